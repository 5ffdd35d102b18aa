from tagwright.core.corpus import Corpus
from tagwright.core.examples import Sentence
from tagwright.core.spans import Span
from tagwright.tasks.spans.swapping import with_swapped_copies


def marked(sentence):
    phrases = [(" ".join(sentence.words[span.start : span.end]), span.label) for span in sentence.spans]
    return " ".join(sentence.words), *phrases


def test_copies_have_the_gold_contexts_and_the_phrases_that_the_teacher_is_sure_of():
    whole = Sentence(["Ada", "left", "Acme", "today"], [Span(0, 1, "PER"), Span(2, 3, "ORG")], unmarked=["LOC"])
    partly_known = Sentence(["Bo", "Ng"], [Span(0, 1, "PER")], unknown=[1])
    taught = Sentence(["Cy", "Li", "or", "Maybe"], [Span(0, 2, "PER"), Span(3, 4, "PER")], unknown=[3])

    first, second, *copies = with_swapped_copies(
        Corpus.of([[whole, partly_known]]), Corpus.of([[taught]]), 20
    ).sentences()
    assert (first, second, len(copies)) == (whole, partly_known, 20)
    assert set(map(marked, copies)) == {
        marked(whole),
        ("Cy Li left Acme today", ("Cy Li", "PER"), ("Acme", "ORG")),
    }
    assert all(copy.unmarked == ["LOC"] for copy in copies)
