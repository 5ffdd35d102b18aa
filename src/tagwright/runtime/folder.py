"""A model on disk: JSON, ONNX and safetensors, with a format version and checksums."""

import hashlib
import json
import os
import shutil
import uuid
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy

from tagwright.corpus.files import Source
from tagwright.errors import TagwrightError

FORMAT_VERSION = 1
MANIFEST = "model.json"
# Where a run's folder keeps its model, apart from the reports that quote the user's sentences.
RUN_MODEL = "model"
_GRAPHS = ("word", "context")
_ARRAYS = ("lexicon", "vocabularies", "chain")
_FILES = [f"{name}.onnx" for name in _GRAPHS] + [f"{name}.safetensors" for name in _ARRAYS]
# What file managers drop into any folder that they show.
_LITTER = (".DS_Store", "Thumbs.db", "desktop.ini")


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
            config, digests = manifest["config"], {name: manifest["sha256"][name] for name in ["config", *_FILES]}
    except (OSError, ValueError, LookupError, TypeError, OverflowError) as error:
        raise damaged(MANIFEST) from error
    if version != FORMAT_VERSION:
        message = f"is in format {version}, and this release reads format {FORMAT_VERSION}; upgrade tagwright"
        raise TagwrightError(message, folder)
    if _config_digest(config) != digests["config"]:
        raise damaged(MANIFEST)

    def content(name: str) -> bytes:
        try:
            data = (path / name).read_bytes()
        except OSError as error:
            raise damaged(name) from error
        if _digest(data) != digests[name]:
            raise damaged(name)
        return data

    graphs = {name: content(f"{name}.onnx") for name in _GRAPHS}
    return SavedModel(
        config, graphs, {name: safetensors.numpy.load(content(f"{name}.safetensors")) for name in _ARRAYS}
    )


def check_replaceable(folder: Source) -> None:
    """Refuse a place where saving would delete anything but an earlier model."""
    path = Path(folder)
    if path.exists() and not path.is_dir():
        raise TagwrightError("is a file, and a model is a folder; choose another name", folder)
    names = {entry.name for entry in path.glob("*")}.difference(_LITTER)
    is_model = MANIFEST in names and b'"format_version"' in (path / MANIFEST).read_bytes()
    if others := sorted(names.difference([MANIFEST, *_FILES] if is_model else [])):
        raise TagwrightError(f"holds other files, such as {others[0]}; choose a new or empty folder", folder)
    if path.resolve() == Path.cwd() or os.path.ismount(path):
        raise TagwrightError(
            "is the current folder or a volume, so it cannot be replaced; name a folder inside it", folder
        )


def write_model(model: SavedModel, folder: Source) -> None:
    """Write beside the folder and then swap, so that a failure leaves whatever was there."""
    check_replaceable(folder)
    path = Path(folder).resolve()
    files = {f"{name}.onnx": model.graphs[name] for name in _GRAPHS}
    files |= {f"{name}.safetensors": safetensors.numpy.save(model.arrays[name]) for name in _ARRAYS}
    digests = {"config": _config_digest(model.config)} | {name: _digest(data) for name, data in files.items()}
    manifest = {"format_version": FORMAT_VERSION, "config": model.config, "sha256": digests}
    files[MANIFEST] = json.dumps(manifest, indent=1).encode() + b"\n"
    new, old = (path.with_name(f"{path.name}.{role}-{uuid.uuid4().hex[:8]}") for role in ("partial", "previous"))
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
