import pytest

from tagwright import TagwrightError
from tagwright.io.formats import read_corpus

from tests.support import labelled_texts


def test_a_folder_for_each_class(tmp_path):
    for label, name in [("neg", "1.txt"), ("pos", "1.txt"), ("pos", ".DS_Store")]:
        (tmp_path / label).mkdir(exist_ok=True)
        (tmp_path / label / name).write_text(f"so {label}\n")
    assert labelled_texts(read_corpus(tmp_path)) == [("so neg", "neg"), ("so pos", "pos")]


def test_folders_of_splits_are_no_classes(tmp_path):
    for split in ("train", "test"):
        (tmp_path / split / "pos").mkdir(parents=True)
        (tmp_path / split / "pos" / "1.txt").write_text("good")
    with pytest.raises(TagwrightError, match="not classes; give one, such as"):
        read_corpus(tmp_path)
