import shutil
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import create_autospec

import huggingface_hub

import tagwright
from tagwright.integrations import hub

from tests.support import TEXT


def test_loading_from_the_hub_at_a_revision(small_tagger_folder, small_tagger, monkeypatch):
    asked = []

    def download(name, **options):
        asked.append((name, options["revision"]))
        return small_tagger_folder

    monkeypatch.setattr(huggingface_hub, "snapshot_download", download)
    for model in (tagwright.load("hf://org/name", revision="v1"), tagwright.load("hf://org/name@v1")):
        assert model.predict(TEXT) == small_tagger.predict(TEXT)
    assert asked == [("org/name", "v1")] * 2


def test_pushing_sends_the_model_and_a_card_privately(small_tagger, tmp_path, monkeypatch):
    api = create_autospec(huggingface_hub.HfApi)  # So that the real client's signatures are checked.
    api().create_repo.return_value, api().file_exists.return_value = SimpleNamespace(repo_id="org/name"), False
    api().upload_folder.side_effect = lambda **options: shutil.copytree(options["folder_path"], tmp_path / "sent")
    monkeypatch.setattr(huggingface_hub, "HfApi", api)
    hub.push(small_tagger, "hf://org/name")
    api().create_repo.assert_called_once_with("org/name", private=True, exist_ok=True)
    assert tagwright.load(tmp_path / "sent").predict(TEXT) == small_tagger.predict(TEXT)
    card = huggingface_hub.ModelCard.load(Path(tmp_path / "sent" / "README.md"))
    assert (card.data.library_name, card.data.pipeline_tag) == ("tagwright", "token-classification")
    assert '"QUANTITY"' in card.text
