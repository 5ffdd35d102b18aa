"""Rules say which labels a phrase must or must not have."""

import pickle

import pytest

import tagwright
from tagwright import TagwrightError

from tests.support import TEXT, labels_found, run


def test_rules_constrain_decoding(tagger):
    ruled = tagger.with_rules(
        {"cups to": "DATE", "Friday": "!DATE", "three": "O", "Cape": "PRODUCT", "Cape Town": "CITY"}
    )
    spans = {span.text: span for span in ruled.predict(TEXT)}
    assert (spans["cups to"].label, spans["Cape Town"].label) == ("DATE", "CITY")
    assert spans["cups to"].score == pytest.approx(1)
    assert labels_found(ruled).get("Friday") != "DATE"
    assert "three" not in spans
    assert labels_found(tagger)["Friday"] == "DATE"
    assert labels_found(ruled, "Send mugs to Lima.") == labels_found(tagger, "Send mugs to Lima.")


def test_rules_travel_with_the_model(model_folder, write, tmp_path):
    path = write("\ufeffphrase\tlabel\r\nplease\tDATE\r\n\r\nPlease\tCITY \r\n")
    ruled = tagwright.load(model_folder, rules=path)
    ruled.save(tmp_path / "ruled")
    for model in (ruled, tagwright.load(tmp_path / "ruled"), pickle.loads(pickle.dumps(ruled))):
        assert labels_found(model)["Please"] == "CITY"
    assert '"text": "Please"}' in run("predict", "-m", model_folder, "--rules", path, "--text", TEXT).stdout


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a\tCITY\nb\tTOWN\n", ":2: the model has no label 'TOWN'"),
        ("a\tCITY\na\t!CITY\n", ":2: 'a' cannot be both"),
        ("a CITY\n", ":1: a rule is"),
    ],
)
def test_faulty_rules_are_located(small_tagger, write, content, message):
    with pytest.raises(TagwrightError, match=message):
        small_tagger.with_rules(write(content))


@pytest.mark.parametrize(
    "text",
    ["Pattern,PRODUCT\nLima,!CITY\n", "PRODUCT,Pattern\n!CITY,Lima\n", "phrase,rule\nPattern,PRODUCT\nLima,!CITY\n"],
)
def test_rules_keep_every_entry(tagger, write, text):
    spans = tagger.with_rules(write(text, "a.csv")).predict("Send Pattern to Lima")
    assert ("Pattern", "PRODUCT") in [(span.text, span.label) for span in spans]
    assert "CITY" not in [span.label for span in spans if span.text == "Lima"]
