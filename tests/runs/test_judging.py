import pytest
from matplotlib.figure import Figure

import tagwright
from tagwright import TagwrightError

from tests.support import REVIEWS

GOOD_AND_BAD = [("good food", "up"), ("bad food", "down"), ("so good", "up"), ("so bad", "down")]


@pytest.mark.parametrize(
    ("examples", "dev", "message"),
    [
        ([("same", "up"), ("same", "down"), ("same", "up")], None, "it always answers 'up'; pass --set balance=1"),
        (GOOD_AND_BAD, [("good day", "down"), ("bad day", "up")], "0 there, and 100 on the training data"),
    ],
)
def test_a_classifier_that_learned_nothing_leaves_no_model(tmp_path, examples, dev, message):
    with pytest.raises(TagwrightError, match=f"learned nothing.*{message}"):
        tagwright.train(examples, dev, preset="nbsvm", output=tmp_path / "m")
    assert [path.name for path in tmp_path.iterdir()] == ["m.run"]


def test_a_trial_in_memory_that_learned_nothing_is_only_a_warning(caplog):
    model = tagwright.train([("same", "up"), ("same", "down"), ("same", "up")], preset="nbsvm")
    assert model.labels == ["down", "up"]
    assert "learned nothing" in caplog.text


def test_one_answer_to_a_small_dev_set_is_only_a_warning(caplog):
    model = tagwright.train(GOOD_AND_BAD, [("good day", "up"), ("good grief", "down")], preset="nbsvm")
    assert model.predict("bad").label == "down"
    assert "no more accurate than always answering" in caplog.text


def test_a_fold_that_learned_nothing_counts_with_its_score():
    examples = [("same", label) for label in ["up", "up", "up", "down"] * 2]
    assert [fold.accuracy for fold in tagwright.cross_validate(examples, 2, preset="nbsvm")] == [0.75, 0.75]


@pytest.mark.slow
def test_dev_data_without_spans_is_set_aside(orders, caplog):
    tagger = tagwright.train(orders, [(["Thank", "you"], ["O", "O"])], preset="linear-crf", epochs=3)
    assert "dev data has no labels" in caplog.text
    assert "dev_score" not in tagger.info["training"]
    assert tagger.evaluate(orders).f1 > 0.8


@pytest.mark.parametrize(
    ("data", "dev", "name"), [(GOOD_AND_BAD, None, "training"), (REVIEWS, REVIEWS, "training"), (REVIEWS, None, "dev")]
)
def test_every_score_says_which_data_it_is_on(tmp_path, monkeypatch, data, dev, name):
    titles = []
    monkeypatch.setattr(Figure, "savefig", lambda figure, *_, **__: titles.append(figure.axes[-1].get_title()))
    tagwright.train(data, dev, preset="nbsvm", output=tmp_path / "m")
    log = (tmp_path / "m.run" / "log").read_text()
    assert f"On the {name} data: macro F1" in log
    assert f"Scores on the {name} data" in log
    assert titles == [f"accuracy on the {name} data"]
    assert (tmp_path / "m.run" / "results.txt").read_text().startswith("# This is training") == (name == "training")


def test_dev_data_that_shares_much_with_the_training_data_gets_a_warning(caplog):
    tagwright.train(GOOD_AND_BAD, [*GOOD_AND_BAD[:3], ("bad day", "down")], preset="nbsvm")
    assert "75% of the dev examples are in the training data too" in caplog.text
