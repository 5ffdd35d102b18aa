"""The Hugging Face Hub: our own models there, and other models' input embeddings as vectors for word pieces."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from tagwright.corpus.vectors import Vectors
from tagwright.errors import TagwrightError, require_extra
from tagwright.text.lexicon import CONTINUES

HUB_PREFIX = "hf://"
_EMBEDDINGS = ("word_embeddings.weight", "wte.weight", "embed_tokens.weight", "tok_embeddings.weight", "shared.weight")


@contextmanager
def reaching_hub(name: str, failure: str) -> Iterator[None]:
    require_extra("hub", "huggingface_hub")
    try:
        yield
    except Exception as error:  # The client's errors for a bad name, a missing file and no network share no base.
        cause = (str(error).strip() or repr(error)).splitlines()[0]
        raise TagwrightError(
            f"{failure}; check the name, your access and the network ({cause})", HUB_PREFIX + name
        ) from error


def download_model(name: str, files: list[str], revision: str | None) -> str:
    """The folder in the Hub's cache. `name` may end in @revision."""
    repository, _, own_revision = name.partition("@")
    with reaching_hub(name, "cannot be fetched"):
        from huggingface_hub import snapshot_download

        return snapshot_download(repository, revision=revision or own_revision or None, allow_patterns=files)


def read_piece_vectors(name: str) -> Vectors:
    """Pieces that continue a word start with `CONTINUES`."""
    from huggingface_hub import hf_hub_download
    from safetensors import safe_open

    with reaching_hub(name, "cannot fetch its tokenizer.json and model.safetensors"):
        tokeniser, weights = (hf_hub_download(name, file) for file in ("tokenizer.json", "model.safetensors"))
    with safe_open(weights, "pt") as tensors:  # NumPy has no bfloat16.
        names = [key for key in tensors.keys() if key.endswith(_EMBEDDINGS)]  # noqa: SIM118
        if not names:
            raise TagwrightError("has no word embeddings; choose a text model", HUB_PREFIX + name)
        values: np.ndarray = tensors.get_tensor(names[0]).float().numpy()
    pieces = _pieces(json.loads(Path(tokeniser).read_text(encoding="utf-8")))
    return Vectors(list(pieces), values[list(pieces.values())])


def _pieces(tokeniser: dict[str, Any]) -> dict[str, int]:
    vocabulary = tokeniser["model"]["vocab"]
    if isinstance(vocabulary, list):  # Unigram models list pieces with their scores.
        vocabulary = {piece: row for row, (piece, _) in enumerate(vocabulary)}
    special = {token["content"] for token in tokeniser["added_tokens"]}
    continuing = tokeniser["model"].get("continuing_subword_prefix")
    is_byte_level = "ByteLevel" in json.dumps(tokeniser.get("decoder"))
    pieces: dict[str, int] = {}
    for piece, row in sorted(vocabulary.items(), key=lambda item: item[1]):
        if piece in special or piece.startswith("[unused"):
            continue
        if continuing:
            text = piece.removeprefix(continuing) if piece.startswith(continuing) else " " + piece
        else:
            text = _from_byte_alphabet(piece) if is_byte_level else piece.replace("\u2581", " ")
        if text.strip():
            # Punctuation is looked up as a word of its own, even where it follows a letter.
            pieces.setdefault(text[1:] if text[0] == " " else CONTINUES + text if text[0].isalnum() else text, row)
    return pieces


_PRINTABLE = [*range(0x21, 0x7F), *range(0xA1, 0xAD), *range(0xAE, 0x100)]
_MOVED_BYTES = {0x100 + place: byte for place, byte in enumerate(sorted(set(range(0x100)) - set(_PRINTABLE)))}


def _from_byte_alphabet(piece: str) -> str:
    """Byte-level vocabularies move unprintable bytes up past U+00FF. A piece that is part of a character is dropped."""
    try:
        return piece.translate(_MOVED_BYTES).encode("latin-1").decode()
    except UnicodeError:
        return ""
