from tagwright.chain.tagset import TagSet
from tagwright.core.examples import Sentence
from tagwright.core.spans import Span
from tagwright.io.data import as_corpus
from tagwright.tasks.spans.supervision import supervision
from tagwright.text.tokens import MAX_SENTENCE


def test_unknown_tags_allow_anything_and_leave_a_neighbouring_span_open(write):
    tags = TagSet(["X"])
    for data in (write("a B-X\nb ?\nc O\nd B-X\n"), [(list("abcd"), ["B-X", None, "O", "B-X"])]):
        rules, allowed = supervision(as_corpus(data).sentences(), tags)
        assert ["".join(tags.names[tag][0] for tag in allowed[rule].nonzero()[0]) for rule in rules] == [
            "BSEI",
            "BOSEI",
            "O",
            "S",
        ]


def test_a_chunk_across_the_sentence_limit_stays_legal():
    tags = TagSet(["X"])
    rules, _ = supervision([Sentence(["a"] * 1200, [Span(990, 1010, "X")])], tags)
    assert tags.closes[rules[MAX_SENTENCE - 1]]
    assert tags.opens[rules[MAX_SENTENCE]]
    assert (tags.label_of[rules[990:1010]] == 0).all()
