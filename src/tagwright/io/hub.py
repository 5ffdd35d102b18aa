"""The Hugging Face Hub: our own models there, and other models' input embeddings as vectors for word pieces."""

import json
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from safetensors import safe_open

from tagwright.errors import TagwrightError, require_extra
from tagwright.io.vectors import Vectors
from tagwright.text.pieces import CONTINUES, SENTENCEPIECE_SPACE, Alphabet, Cutting, Method
from tagwright.text.words import normalised_spelling

HUB_PREFIX = "hf://"
_EMBEDDINGS = ("word_embeddings.weight", "wte.weight", "embed_tokens.weight", "tok_embeddings.weight", "shared.weight")


class PieceVectors(NamedTuple):
    vectors: Vectors  # A piece that continues a word starts with `CONTINUES`.
    scores: np.ndarray  # As `PieceCutter` takes them.
    cutting: Cutting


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


def read_piece_vectors(name: str) -> PieceVectors:
    with reaching_hub(name, "cannot fetch its tokenizer.json and model.safetensors"):
        from huggingface_hub import hf_hub_download

        tokenizer_file, weights = (hf_hub_download(name, file) for file in ("tokenizer.json", "model.safetensors"))
    with safe_open(weights, "pt") as tensors:  # NumPy has no bfloat16.
        names = [key for key in tensors.keys() if key.endswith(_EMBEDDINGS)]  # noqa: SIM118
        if not names:
            raise TagwrightError("has no word embeddings; choose a text model", HUB_PREFIX + name)
        values: np.ndarray = tensors.get_tensor(names[0]).float().numpy()
    tokenizer = json.loads(Path(tokenizer_file).read_text(encoding="utf-8"))
    if tokenizer["model"].get("end_of_word_suffix"):
        fault = "has a tokenizer that marks the ends of words, which is not supported; choose another model"
        raise TagwrightError(fault, HUB_PREFIX + name)
    rows, scores = _rows(tokenizer), _scores(tokenizer["model"])
    cutting = _cutting(tokenizer, rows)
    spellings = _spellings(rows, cutting, tokenizer["model"].get("continuing_subword_prefix"))
    pieces = list(spellings.values())
    return PieceVectors(
        Vectors(list(spellings), values[[rows[piece] for piece in pieces]]),
        np.array([scores.get(piece, -np.inf) for piece in pieces], np.float32),
        cutting,
    )


def _rows(tokenizer: dict[str, Any]) -> dict[str, int]:
    """Each ordinary piece's row in the embeddings, in their order."""
    vocabulary = tokenizer["model"]["vocab"]
    if isinstance(vocabulary, list):  # Unigram models list pieces with their scores.
        vocabulary = {piece: row for row, (piece, _) in enumerate(vocabulary)}
    special = {token["content"] for token in tokenizer["added_tokens"]}
    in_order = sorted(vocabulary.items(), key=lambda item: item[1])
    return {piece: row for piece, row in in_order if piece not in special and not piece.startswith("[unused")}


def _scores(model: dict[str, Any]) -> dict[str, float]:
    if isinstance(model["vocab"], list):
        return dict(model["vocab"])
    scores: dict[str, float] = {}
    for rank, merge in enumerate(model.get("merges", [])):
        parts = merge.split(" ") if isinstance(merge, str) else merge  # Files have "a b" or ["a", "b"].
        scores.setdefault("".join(parts), -rank)
    return scores


def _cutting(tokenizer: dict[str, Any], pieces: Collection[str]) -> Cutting:
    model = tokenizer["model"]
    if isinstance(model["vocab"], list):
        method = Method.LIKELIEST
    elif "merges" in model and not model.get("continuing_subword_prefix"):
        method = Method.MERGES
    else:
        method = Method.LONGEST_FIRST

    steps = _steps(tokenizer.get("normalizer")) | _steps(tokenizer.get("pre_tokenizer"))
    if "ByteLevel" in steps:
        alphabet = Alphabet.BYTES
    elif method is not Method.LONGEST_FIRST and any(piece.startswith(SENTENCEPIECE_SPACE) for piece in pieces):
        alphabet = Alphabet.SENTENCEPIECE
    else:
        alphabet = Alphabet.WORDPIECE

    bert = steps.get("BertNormalizer", {})
    has_capitals = any(piece != piece.lower() for piece in pieces)
    lowers_case = "Lowercase" in steps or bert.get("lowercase") or not has_capitals
    # Unless it is told otherwise, BERT strips accents whenever it lowers case.
    bert_strips = bert.get("lowercase") if bert.get("strip_accents") is None else bert["strip_accents"]
    return Cutting(method, alphabet, bool(lowers_case), "StripAccents" in steps or bool(bert_strips))


def _steps(stage: dict[str, Any] | None) -> dict[str, dict[str, Any]]:
    """The steps of a normalizer or a pre-tokenizer, by their types."""
    if not stage:
        return {}
    steps = {stage["type"]: stage}
    for inner in stage.get("normalizers", []) + stage.get("pretokenizers", []):
        steps |= _steps(inner)
    return steps


def _spellings(pieces: Collection[str], cutting: Cutting, continuing: str | None) -> dict[str, str]:
    """The spelling by which each piece is looked up, to the piece."""
    spellings = {}
    for piece in pieces:
        if continuing and piece.startswith(continuing):
            spellings[CONTINUES + piece.removeprefix(continuing)] = piece
        else:
            spellings[piece] = piece
    if cutting.alphabet is not Alphabet.BYTES:
        # Words come in normalised spelling, which takes some letters apart, such as the Thai vowel AM.
        for spelling in list(spellings):
            normalised = normalised_spelling(spelling)
            if len(normalised) > len(spelling) and not normalised.isascii() and normalised not in spellings:
                spellings[normalised] = spellings.pop(spelling)
    return spellings
