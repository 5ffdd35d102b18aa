from tests.support import run


def test_info_shows_the_architecture_and_its_parameters(model_folder, tagger):
    lines = [line.split() for line in run("info", model_folder).stdout.splitlines()]
    assert ["labels:", "CITY", "DATE", "PRODUCT", "QUANTITY"] in lines
    assert ["encoders", "window"] in lines
    assert ["word.places", f"{64 * 480 + 480:,}"] in lines
    assert sum(tagger.info["parameter_counts"].values()) == tagger.info["parameters"]
