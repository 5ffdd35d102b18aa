"""A model on disk: JSON, ONNX and safetensors, with a format version and checksums."""

import hashlib
import json
import os
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy

from tagwright.corpus.files import LITTER, Source
from tagwright.corpus.outputs import beside
from tagwright.errors import TagwrightError

FORMAT_VERSION = 1
MANIFEST = "model.json"
# Where a run's folder keeps its model, apart from the reports that quote the user's sentences.
RUN_MODEL = "model"
_GRAPHS = ("word", "context", "verdict")
_ARRAYS = ("lexicon", "vocabularies", "chain", "gazetteer", "rules", "ngrams")
# A model has those that it needs.
FILES = [f"{name}.onnx" for name in _GRAPHS] + [f"{name}.safetensors" for name in _ARRAYS]
_TAGGER_FILES = ["word.onnx", "context.onnx", "lexicon.safetensors", "vocabularies.safetensors", "chain.safetensors"]


@dataclass(frozen=True)
class SavedModel:
    """All of a model, as plain values."""

    config: dict[str, Any]
    graphs: dict[str, bytes]
    arrays: dict[str, dict[str, np.ndarray]]


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _config_digest(config: dict[str, Any]) -> str:
    """Of the values alone, so that a checkout that changes line endings does no harm."""
    return _digest(json.dumps(config, sort_keys=True).encode())


def read_model(folder: Source) -> SavedModel:
    path = Path(folder)
    if (path / RUN_MODEL / MANIFEST).is_file() and not (path / MANIFEST).exists():
        path /= RUN_MODEL
    if not (path / MANIFEST).is_file():
        cause = f"it has no {MANIFEST}" if path.is_dir() else "there is no such folder"
        raise TagwrightError(f"is not a model: {cause}; give the folder that `tagwright train` wrote", folder)

    def damaged(name: str) -> TagwrightError:
        return TagwrightError("is missing, cut short or edited; copy the model again, or train it anew", path / name)

    try:
        manifest = json.loads((path / MANIFEST).read_bytes())
        version = int(manifest["format_version"])
        if version == FORMAT_VERSION:
            config, digests = manifest["config"], dict(manifest["sha256"])
            names = config.get("files", _TAGGER_FILES)
            is_whole = _config_digest(config) == digests.pop("config") and sorted(digests) == sorted(names)
    except (OSError, ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError) as error:
        raise damaged(MANIFEST) from error
    if version != FORMAT_VERSION:
        message = f"is in format {version}, and this release reads format {FORMAT_VERSION}; upgrade tagwright"
        raise TagwrightError(message, folder)
    if not is_whole:
        raise damaged(MANIFEST)
    if unknown := sorted(set(names).difference(FILES)):
        raise TagwrightError(f"has a part that this release does not know, {unknown[0]}; upgrade tagwright", folder)

    def content(name: str) -> bytes:
        try:
            data = (path / name).read_bytes()
        except OSError as error:
            raise damaged(name) from error
        if _digest(data) != digests[name]:
            raise damaged(name)
        return data

    graphs = {name: content(file) for name in _GRAPHS if (file := f"{name}.onnx") in names}
    stored = {name: file for name in _ARRAYS if (file := f"{name}.safetensors") in names}
    config.pop("files", None)
    return SavedModel(config, graphs, {name: safetensors.numpy.load(content(file)) for name, file in stored.items()})


def check_replaceable(folder: Source) -> None:
    """Refuse a place where saving would delete anything but an earlier model."""
    path = Path(folder)
    if path.exists() and not path.is_dir():
        raise TagwrightError("is a file, and a model is a folder; choose another name", folder)
    names = {entry.name for entry in path.glob("*")}.difference(LITTER)
    is_model = MANIFEST in names and b'"format_version"' in (path / MANIFEST).read_bytes()
    if others := sorted(names.difference([MANIFEST, *FILES] if is_model else [])):
        raise TagwrightError(f"holds other files, such as {others[0]}; choose a new or empty folder", folder)
    if path.resolve() == Path.cwd() or os.path.ismount(path):
        raise TagwrightError(
            "is the current folder or a volume, so it cannot be replaced; name a folder inside it", folder
        )


def write_model(model: SavedModel, folder: Source) -> None:
    """Write beside the folder and then swap, so that a failure leaves whatever was there."""
    check_replaceable(folder)
    path = Path(folder).resolve()
    files = {f"{name}.onnx": graph for name, graph in model.graphs.items()}
    files |= {f"{name}.safetensors": safetensors.numpy.save(arrays) for name, arrays in model.arrays.items()}
    config = model.config | {"files": list(files)}
    digests = {"config": _config_digest(config)} | {name: _digest(data) for name, data in files.items()}
    manifest = {"format_version": FORMAT_VERSION, "config": config, "sha256": digests}
    files[MANIFEST] = json.dumps(manifest, indent=1).encode() + b"\n"
    new, old = (beside(path, role) for role in ("partial", "previous"))
    try:
        new.mkdir(parents=True)
        for name, data in files.items():
            with (new / name).open("wb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
        if path.exists():
            path.rename(old)
        new.rename(path)
    except OSError as error:
        raise TagwrightError(f"cannot be written: {error.strerror}", folder) from error
    finally:
        if old.exists() and not path.exists():
            old.rename(path)
        shutil.rmtree(new, ignore_errors=True)
        shutil.rmtree(old, ignore_errors=True)
