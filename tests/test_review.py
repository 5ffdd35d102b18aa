import json

from tagwright.io.data import as_corpus
from tagwright.review.checks import check
from tagwright.review.mistakes import mistakes_of, suspects
from tagwright.review.page import evaluation_page
from tagwright.tasks.reliability import Reliability
from tagwright.text.lexicon import Lexicon

from tests.support import ORDERS, run

WORDS = ["Send", "two", "mugs", "to", "Cape", "Town", "by", "Friday", "<script>"]
WRONG = ["B-DATE", "O", "B-CITY", "O", "B-CITY", "O", "O", "B-DATE", "O"]


def test_check_locates_what_is_odd(write):
    sentence = "we O\nflew O\nto O\nLima {}\n\n"
    train = write(sentence.format("B-LOC") * 5 + sentence.format("O") + sentence.format("B-PER"), "train.conll")
    dev = write("a B-NEW\n\n" + sentence.format("B-LOC"), "dev.conll")
    report = json.loads(run("check", train, "--dev", dev, "--json").stdout)
    assert "words in column 1, iob2 tags in column 2" in report["read_as"]
    assert (report["labels"], report["coverage"]["words"]) == ({"LOC": 5, "PER": 1}, 1)
    places = {
        kind: [line.split(": ")[0].split("/")[-1] for line in lines] for kind, lines in report["problems"].items()
    }
    assert places == {
        "labels with fewer than 5 examples": ["train.conll:34"],
        "phrases that are labelled in different ways": ["train.conll:29", "train.conll:34"],
        "labels that only the dev data has": ["dev.conll:1"],
        "dev examples that are in the training data too": ["dev.conll:3"],
    }


def test_check_on_spans_and_on_texts():
    problems = check(as_corpus([("ab cd", [(0, 1, "X"), (3, 5, "X"), (3, 4, "Y")])]), None, Lexicon([])).problems
    assert problems["spans that overlap a longer or earlier one, left out"] == ["example 1: 'c (Y)'"]
    assert problems["spans that cut a word or cross sentences, whose words count as unknown"] == ["example 1: 'a'"]
    problems = check(as_corpus([("So good", "a"), ("so  good", "b"), (" ", "a")]), None, Lexicon([])).problems
    assert (problems["empty texts"], len(problems["texts that are labelled in different ways"])) == (["example 3"], 1)


def test_a_planted_wrong_label_is_ranked_first(model_folder, write):
    lines = ORDERS.read_text().split("\n")
    number = next(at for at, line in enumerate(lines) if at > 500 and line.startswith("Lima"))
    lines[number] = "Lima\tB-DATE"
    output = run("check", write("\n".join(lines)), "-m", model_folder).stdout
    assert f"data.txt:{number + 1}: probability" in output.split("the least likely first")[1].splitlines()[1]


def test_a_classifiers_suspects(classifier):
    examples = [("The lamp was great.", "positive"), ("The lamp was awful.", "positive")]
    ((chance, mistake),) = suspects(classifier, as_corpus(examples))
    assert (mistake.place, chance) == ("example 2", classifier.predict(examples[1][0]).scores["positive"])


def test_errors_have_kinds_and_the_page_is_self_contained(tagger):
    corpus = as_corpus([(WORDS, WRONG)])
    mistakes = list(mistakes_of(tagger, corpus))
    assert [mistake.kind for mistake in mistakes][:4] == ["missed", "spurious", "type", "boundary"]
    page = "".join(evaluation_page("<script>", tagger.evaluate(corpus), mistakes))
    assert all(part in page for part in ["By label", "Confusion", "<svg", "Boundary: 1", "&lt;script&gt;"])
    assert not any(part in page for part in ["<script", "src=", "href="])


def test_every_kind_of_model_gets_a_page(classifier_folder, labeller, roles_file, write, tmp_path):
    gold = write("text,label\nThe lamp was awful. <i>,positive\nIt was bad.,<u>\n", "gold.csv")
    assert run("evaluate", classifier_folder, gold, "--html", tmp_path / "page.html").returncode == 0
    assert "awful. &lt;i&gt;" in (page := (tmp_path / "page.html").read_text())
    assert "<u>" not in page
    corpus = as_corpus(write(roles_file.read_text().replace("ARG1", "ARG2")))
    assert "Type: 60" in "".join(evaluation_page("roles", labeller.evaluate(corpus), mistakes_of(labeller, corpus)))


def test_calibration_error_of_a_worked_example():
    reliability = Reliability()
    reliability.add([("A", 0.75, True), ("B", 0.75, False), ("A", 1.0, True), ("B", 1.0, True)])
    assert reliability.error == 0.5 * 0.25
