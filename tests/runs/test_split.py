from collections import Counter

from tagwright.core.corpus import Corpus
from tagwright.core.examples import Sentence, TaggedDocument
from tagwright.core.spans import Span
from tagwright.io.data import as_corpus
from tagwright.runs.split import folds_of, hold_out


def test_splits_of_a_sorted_file_keep_the_proportions_and_the_lone_example():
    corpus = as_corpus(
        [(f"text {n}", label) for label, count in [("a", 180), ("b", 40), ("c", 1)] for n in range(count)]
    )
    train, dev = hold_out(corpus, seed=0)
    assert (dev.label_counts(), train.label_counts()["c"]) == (Counter(a=19, b=4), 1)
    folds = [fold for _, fold in folds_of(corpus, 10, seed=0)]
    assert sorted(id(d) for fold in folds for d in fold.examples) == sorted(map(id, corpus.examples))
    assert {fold.label_counts()["b"] for fold in folds} == {4}


def test_the_dev_split_keeps_documents_whole_and_every_label_in_training(orders):
    rare = [TaggedDocument([Sentence(["x"], [Span(0, 1, f"RARE{index}")])]) for index in range(30)]
    corpus = Corpus([*orders.examples, *rare])
    train, dev = hold_out(corpus, seed=0)
    assert train.label_counts().keys() == corpus.label_counts().keys()
    assert 20 <= len(dev.sentences()) <= 30
    assert sorted(map(id, [*train.examples, *dev.examples])) == sorted(map(id, corpus.examples))


def test_one_long_document_is_split_too(orders):
    train, dev = hold_out(Corpus.of([orders.sentences()]), seed=0)
    assert (len(train.sentences()), len(dev.sentences())) == (180, 20)
