"""The built-in model's F1 on PER, ORG and LOC."""

import argparse
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from common import print_table

import tagwright
from tagwright.core.corpus import Corpus
from tagwright.io.formats import read_corpus

TESTS = {
    "WikiGold": "open-ner/wikigold/all.txt",
    "UNER EWT test": "open-ner/uner-en-ewt/test.iob2",
    "CoNLL-2003 test": "tagging/conll2003/test.txt",
    "WNUT-17 test (PER and LOC)": "tagging/wnut17/test.conll",
}
_WNUT = {"person": "PER", "location": "LOC"}


def rewritten(corpus: Corpus, spell: Callable[[str], str]) -> Corpus:
    """With every word respelled, and WNUT-17's labels renamed."""
    documents = [
        [
            replace(
                sentence,
                words=list(map(spell, sentence.words)),
                spans=[span._replace(label=_WNUT.get(span.label, span.label)) for span in sentence.spans],
            )
            for sentence in document.sentences
        ]
        for document in corpus.examples
    ]
    return Corpus.of(documents)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with open-ner/ and tagging/")
    parser.add_argument("--model", help="default: the built-in one")
    options = parser.parse_args()

    tagger, rows = tagwright.load(options.model), []
    for name, path in TESTS.items():
        corpus = read_corpus(options.data / path)
        sentences = Corpus.of([sentence] for sentence in corpus.sentences())
        alone = [rewritten(sentences, spell) for spell in (str, str.lower, str.upper)]
        labels = _WNUT.values() if "WNUT" in name else ("PER", "ORG", "LOC")
        scores = [tagger.evaluate(form).counts(*labels).f1 for form in [rewritten(corpus, str), *alone]]
        rows.append([name, *(f"{100 * f1:.1f}" for f1 in scores)])
    print_table(["Test set", "Documents", "Sentences alone", "In lower case", "In capitals"], rows)


if __name__ == "__main__":
    main()
