"""Taggers of Chinese and Japanese that learn from words, scored on words and on the same text without its spaces."""

from functools import partial
from itertools import accumulate
from pathlib import Path

from common import all_remembered, corpus_file, run_options, timed_training, write_table

from tagwright.core.corpus import Corpus
from tagwright.core.examples import Sentence, TaggedDocument
from tagwright.core.spans import Span
from tagwright.io.data import as_corpus

CORPORA = {"uner-zh": "iob2", "gsd-ja": "bio"}


def raw(document: TaggedDocument) -> TaggedDocument:
    """Its words run together, with a blank line after each sentence."""
    text, spans = "", []
    for sentence in document.sentences:
        spans += _spans(sentence, len(text))
        text += "".join(sentence.words) + "\n\n"
    return TaggedDocument(text=text, spans=spans)


def _spans(sentence: Sentence, offset: int) -> list[Span]:
    starts = list(accumulate(map(len, sentence.words), initial=offset))
    return [Span(starts[start], starts[end], label) for start, end, label, *_ in sentence.spans]


def train_and_score(folder: Path, suffix: str) -> list[float]:
    train, dev, test = (as_corpus(corpus_file(folder / f"{split}.{suffix}")) for split in ("train", "dev", "test"))
    tagger, _ = timed_training(train, dev)
    golds = [gold for words in (dev, test) for gold in (words, Corpus(list(map(raw, words.examples))))]
    return [100 * tagger.evaluate(gold).f1 for gold in golds]


def main() -> None:
    options = run_options(__doc__).parse_args()
    runs = {name: partial(train_and_score, options.data / "open-ner" / name, end) for name, end in CORPORA.items()}
    rows = [[name, *(f"{f1:.1f}" for f1 in scores)] for name, scores in all_remembered(runs, options).items()]
    write_table("unspaced", ["Corpus", "Dev, words", "Dev, raw", "Test, words", "Test, raw"], rows)


if __name__ == "__main__":
    main()
