from tagwright.training.presets import preset_named
from tagwright.training.settings import configured


def test_lample_without_characters_still_sees_capitals():
    lample = preset_named("lample")
    assert configured(lample, {"characters": "none"}).architecture.features == "casing"
    assert configured(lample, {"characters": "none", "features": "none"}).architecture.features == "none"
    assert configured(lample, {"characters": "cnn"}).architecture.features == "none"
