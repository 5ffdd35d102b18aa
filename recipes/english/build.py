"""Builds the built-in English model. It can be stopped and run again: the teacher's labels are kept in WORK."""

import argparse
import logging
import random
from collections import Counter
from dataclasses import replace
from itertools import islice
from pathlib import Path

import corpora
import texts
from listings import Listings
from variants import with_variants

import tagwright
from tagwright.core.architecture import Dropout
from tagwright.core.corpus import Corpus
from tagwright.io.hub import read_piece_vectors
from tagwright.io.lexicons import piece_table, word_table
from tagwright.io.vectors import read_vectors
from tagwright.runs.labelling import label_texts
from tagwright.runs.teachers import load_teacher
from tagwright.tasks.spans.presets import TAGGER_PRESETS
from tagwright.tasks.spans.teaching import teacher_documents
from tagwright.text.lexicon import Lexicon

TEACHER = "hf://dslim/bert-base-NER"
PIECES = "google-bert/bert-base-cased"
WIKIPEDIA_DOCUMENTS = 4650
WORD_TABLE_BYTES, WORD_WIDTH, PIECE_WIDTH = 21_000_000, 192, 128
LISTINGS = 2000
EPOCHS = 9
# So much data needs less dropout than a user's corpus does.
PRESET = replace(
    TAGGER_PRESETS["fast"], batch_size=1500, dropout=Dropout(inputs=0.15, word=0.05, tokens=0.05, outputs=0.1)
)


def teacher_labelled(data: Path, work: Path) -> list[corpora.Document]:
    teacher = load_teacher([TEACHER])
    lines = [*texts.wikinews(data / "text"), *islice(texts.wikipedia_names(data / "text"), WIKIPEDIA_DOCUMENTS)]
    return teacher_documents(lines, label_texts(teacher, lines, work / "labels.jsonl"), teacher.tokeniser)


def all_documents(data: Path, work: Path) -> list[corpora.Document]:
    taught, folder = teacher_labelled(data, work), data / "open-ner"
    redocred = corpora.redocred(folder, (sentence for document in taught for sentence in document))
    documents = [*taught, *redocred, *corpora.uner(folder), *corpora.crossner(folder), *corpora.tweets(folder)]
    documents = corpora.without_test_text(documents, folder)
    return [*documents, *Listings(data / "gazetteers" / "world-cities.csv", documents).documents(LISTINGS)]


def lexicon_for(documents: list[corpora.Document], data: Path, vector_file: Path) -> Lexicon:
    """The vector file is in no order, so the commonest words of our own text come first."""
    counts = texts.word_counts(data / "text")
    counts.update(Counter(word for document in documents for sentence in document for word in sentence.words))
    commonest = [word for word, _ in counts.most_common()]
    words = word_table([read_vectors(vector_file, most=10**6)], commonest, WORD_TABLE_BYTES, WORD_WIDTH)
    return Lexicon([words, piece_table(read_piece_vectors(PIECES), PIECE_WIDTH)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with open-ner/, text/ and gazetteers/")
    parser.add_argument("vectors", type=Path, help="Explosion's vectors, as a word2vec file")
    parser.add_argument("work", type=Path)
    options = parser.parse_args()
    logging.basicConfig(format="%(message)s")
    options.work.mkdir(parents=True, exist_ok=True)

    documents = all_documents(options.data, options.work)
    random.Random(0).shuffle(documents)
    dev, train = documents[: len(documents) // 100], documents[len(documents) // 100 :]
    tagwright.train(
        Corpus.of(with_variants(train)),
        Corpus.of(dev),
        preset=PRESET,
        vectors=lexicon_for(documents, options.data, options.vectors),
        epochs=EPOCHS,
        output=options.work / "english",
    )


if __name__ == "__main__":
    main()
