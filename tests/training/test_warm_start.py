import pytest

import tagwright
from tagwright import TagwrightError

from tests.support import labels_found

URGENT = [
    (f"{verb} {what} {how}".split(), ["O", "O", "B-SPEED" if how != "then" else "O"])
    for verb in ("Send", "Ship")
    for what in ("mugs", "it", "them")
    for how in ("quickly", "fast", "then")
]


def test_a_new_label_leaves_the_old_ones_as_they_were(tagger, orders):
    extended = tagwright.train(URGENT, start_from=tagger, epochs=60)
    assert labels_found(extended, "Send mugs quickly") == {"mugs": "PRODUCT", "quickly": "SPEED"}
    old = [extended.tags.names.index(name) for name in tagger.tags.names]
    before, after = (model.map_emissions(orders.tokens(), lambda scores, *_: scores)[0] for model in (tagger, extended))
    assert after[:, old] == pytest.approx(before, abs=0.02)


def test_going_on_with_some_labels_keeps_the_others(model_folder):
    examples = [(["Send", "two", "mugs", "to", "Mars"], ["O", "O", "O", "O", "B-CITY"]), *URGENT]
    model = tagwright.train(examples, start_from=model_folder, epochs=40)
    assert labels_found(model, "Send two mugs to Mars") == {"two": "QUANTITY", "mugs": "PRODUCT", "Mars": "CITY"}
    assert labels_found(model, "Ship mugs fast") == {"mugs": "PRODUCT", "fast": "SPEED"}


def test_a_classifier_goes_on_only_with_all_its_classes(classifier):
    examples = [
        ("The lamp was great.", "positive"),
        ("The lamp was awful.", "negative"),
        ("When will it come?", "question"),
    ]
    model = tagwright.train(examples, start_from=classifier, epochs=30)
    assert [model.predict(text).label for text in ("When will it come?", "The chair was useless.")] == [
        "question",
        "negative",
    ]
    with pytest.raises(TagwrightError, match="would forget positive"):
        tagwright.train(examples[1:], start_from=classifier)
