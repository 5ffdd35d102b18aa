"""How well the tokeniser agrees with a treebank, from the `# text` lines of its CoNLL-U files."""

import argparse
from itertools import accumulate, pairwise
from pathlib import Path

from common import print_table

from tagwright.io.formats import read_corpus
from tagwright.tasks.scores import Counts
from tagwright.text.conventions import Conventions
from tagwright.text.tokeniser import Tokeniser


def paragraphs(path: Path) -> list[list[tuple[str, list[str]]]]:
    """Each paragraph's sentences, as text and as words."""
    found: list[list[tuple[str, list[str]]]] = [[]]
    sentences = iter(read_corpus(path).sentences())
    for line in path.read_text(encoding="utf-8").split("\n"):
        if line.startswith(("# newpar", "# newdoc")):
            found.append([])
        elif line.startswith("# text = "):
            found[-1].append((line.removeprefix("# text = "), list(next(sentences).words)))
    return list(filter(None, found))


def f1(pairs: list[tuple[list[str], list[str]]]) -> str:
    """Over the pieces' places among the characters that are not spaces."""
    correct = predicted = gold = 0
    for pair in pairs:
        theirs, ours = (set(pairwise(accumulate((len("".join(p.split())) for p in side), initial=0))) for side in pair)
        correct, predicted, gold = correct + len(theirs & ours), predicted + len(ours), gold + len(theirs)
    return f"{100 * Counts(correct, predicted, gold).f1:.2f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("train", type=Path, help="the file to learn conventions from")
    parser.add_argument("test", type=Path)
    options = parser.parse_args()

    learned = Conventions.learn(sentence.words for sentence in read_corpus(options.train).sentences())
    test, rows = paragraphs(options.test), []
    for name, conventions in [("Learned from the training file", learned), ("Default", Conventions())]:
        cut = Tokeniser(conventions).sentences
        tokens = [(words, [w for s in cut(text) for w in s]) for paragraph in test for text, words in paragraph]
        texts = [[text for text, _ in paragraph] for paragraph in test]
        sentences = [(gold, list(map("".join, cut(" ".join(gold))))) for gold in texts]
        rows.append([name, f1(tokens), f1(sentences)])
    print_table(["Conventions", "Token F1", "Sentence F1"], rows)


if __name__ == "__main__":
    main()
