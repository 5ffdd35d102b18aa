from tagwright.io.data import as_corpus
from tagwright.review.page import evaluation_page
from tagwright.tasks.registry import review_of

from tests.support import ORDERS, run

WORDS = ["Send", "two", "mugs", "to", "Cape", "Town", "by", "Friday", "<script>"]
WRONG = ["B-DATE", "O", "B-CITY", "O", "B-CITY", "O", "O", "B-DATE", "O"]


def test_a_planted_wrong_label_is_ranked_first(model_folder, write):
    lines = ORDERS.read_text().split("\n")
    number = next(at for at, line in enumerate(lines) if at > 500 and line.startswith("Lima"))
    lines[number] = "Lima\tB-DATE"
    output = run("check", write("\n".join(lines)), "-m", model_folder).stdout
    assert f"data.txt:{number + 1}: probability" in output.split("the least likely first")[1].splitlines()[1]


def test_a_classifiers_suspects(classifier):
    examples = [("The lamp was great.", "positive"), ("The lamp was awful.", "positive")]
    ((chance, mistake),) = review_of(classifier).suspects(as_corpus(examples))
    assert (mistake.place, chance) == ("example 2", classifier.predict(examples[1][0]).scores["positive"])


def test_errors_have_kinds_and_the_page_is_self_contained(tagger):
    corpus = as_corpus([(WORDS, WRONG)])
    mistakes = list(review_of(tagger).mistakes(corpus))
    assert [mistake.kind for mistake in mistakes][:4] == ["missed", "spurious", "type", "boundary"]
    page = "".join(evaluation_page("<script>", tagger.evaluate(corpus), mistakes))
    assert all(part in page for part in ["By label", "Confusion", "<svg", "Boundary: 1", "&lt;script&gt;"])
    assert not any(part in page for part in ["<script", "src=", "href="])


def test_every_kind_of_model_gets_a_page(classifier_folder, labeller, roles_file, write, tmp_path):
    gold = write("text,label\nThe lamp was awful. <i>,positive\nIt was bad.,<u>\n", "gold.csv")
    assert run("evaluate", classifier_folder, gold, "--html", tmp_path / "page.html").returncode == 0
    page = (tmp_path / "page.html").read_text()
    assert "awful. &lt;i&gt;" in page
    assert "<u>" not in page
    corpus = as_corpus(write(roles_file.read_text().replace("ARG1", "ARG2")))
    assert "Type: 60" in "".join(
        evaluation_page("roles", labeller.evaluate(corpus), review_of(labeller).mistakes(corpus))
    )


def test_a_label_that_only_a_lost_span_has_is_shown(small_tagger):
    review = review_of(small_tagger)
    gold = small_tagger.read_gold([("Send mugs to Lima. Send cups to Oslo.", [(13, 16, "TOWN")])])
    captions = [
        snippet.caption for mistake in review.mistakes(review.sentences_alone(gold)) for snippet in mistake.gold
    ]
    assert "TOWN" in captions
