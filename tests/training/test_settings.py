from tagwright.tasks.spans.presets import TAGGER_PRESETS
from tagwright.training.settings import configured


def test_lample_without_characters_still_sees_capitals():
    lample = TAGGER_PRESETS["lample"]
    assert configured(lample, {"characters": "none"}).architecture.features == "casing"
    assert configured(lample, {"characters": "none", "features": "none"}).architecture.features == "none"
    assert configured(lample, {"characters": "cnn"}).architecture.features == "none"
