"""Pretrained transformers from Hugging Face, as backbones and as teachers."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import torch

from tagwright.core.architecture import LONGEST_PASSAGE
from tagwright.errors import TagwrightError, require_extra
from tagwright.io.hub import HUB_PREFIX
from tagwright.text.passages import PassageCutter
from tagwright.training.weights import weights_digest

ENGLISH_BACKBONE = f"{HUB_PREFIX}FacebookAI/roberta-base"
MULTILINGUAL_BACKBONE = f"{HUB_PREFIX}FacebookAI/xlm-roberta-base"

_MOST_WEIGHTS = 1_500_000_000  # A graph holds at most 2 GB.
_RESERVED_POSITIONS = 2  # RoBERTa and its kin start counting after their padding piece.
_ATTENTION_DROPOUTS = ("attention_probs_dropout_prob", "attention_dropout")


class Pretrained(NamedTuple):
    name: str  # Without the path to a folder, which is nobody else's business.
    network: Any
    cutter: PassageCutter
    missing_weights: list[str]  # Those that the files lack, and that start at random.

    @property
    def outputs(self) -> list[str]:
        """The names of its tags or labels."""
        return [name for _, name in sorted(self.network.config.id2label.items())]

    def fingerprint(self, reading: str) -> str:
        """Of its content, because a name may come to stand for another model, and of how its outputs are read."""
        config = self.network.config.to_diff_dict()
        config.pop("transformers_version", None)
        facts = [config, self.cutter.tokenizer.decode(), self.cutter.length, reading, weights_digest(self.network)]
        return hashlib.sha256(json.dumps(facts, sort_keys=True, default=str).encode()).hexdigest()[:16]


def load_backbone(name: str) -> Pretrained:
    remedy = "choose a text encoder with safetensors weights, such as " + ENGLISH_BACKBONE
    backbone = load_pretrained(name, "AutoModel", f"cannot be loaded as a backbone; {remedy}", closes_gaps=True)
    network = backbone.network
    if getattr(network, "pooler", None):  # It sums up a text for tasks that are not ours.
        network.pooler = None
    lacks_weights = any(not weight.startswith("pooler.") for weight in backbone.missing_weights)
    reads_forwards = any(getattr(module, "is_causal", False) for module in network.modules())
    if lacks_weights or reads_forwards or network.config.is_encoder_decoder or network.main_input_name != "input_ids":
        raise TagwrightError(f"is not a whole text encoder; {remedy}", name)
    if network.num_parameters() > _MOST_WEIGHTS:
        raise TagwrightError(f"has more than the {_MOST_WEIGHTS:,} weights allowed; choose a smaller backbone", name)
    return backbone


def load_pretrained(name: str, kind: str, failure: str, *, closes_gaps: bool = False) -> Pretrained:
    """`name` is a folder, or hf://org/name with or without @revision. `kind` names a class of `transformers`.

    `closes_gaps` is the `PassageCutter`'s. A model that others fine-tuned must get its words as they gave them.
    """
    require_extra("train", "transformers")
    import transformers

    source, revision = name, ""
    if name.startswith(HUB_PREFIX):
        source, _, revision = name.removeprefix(HUB_PREFIX).partition("@")
    elif not Path(name).is_dir():
        raise TagwrightError(f"is no folder; name a model on the Hub like {ENGLISH_BACKBONE}", name)
    trust = {"revision": revision or None, "trust_remote_code": False}
    try:
        with _quietly():
            tokenizer = transformers.AutoTokenizer.from_pretrained(source, add_prefix_space=True, **trust)
            config = transformers.AutoConfig.from_pretrained(source, **trust)
            # With that dropout PyTorch cannot use its fast attention on a CPU.
            config.update({setting: 0.0 for setting in _ATTENTION_DROPOUTS if hasattr(config, setting)})
            network, loading = getattr(transformers, kind).from_pretrained(
                source, config=config, use_safetensors=True, dtype=torch.float32, output_loading_info=True, **trust
            )
    except Exception as error:  # Errors in the config, the tokeniser and the weights share no base.
        cause = (str(error).strip() or repr(error)).splitlines()[0]
        raise TagwrightError(f"{failure} ({cause})", name) from error
    if not tokenizer.is_fast or len(tokenizer) <= len(set(tokenizer.all_special_ids)):
        raise TagwrightError("has no usable tokeniser; choose a model with a tokenizer.json", name)
    if not all(weights.isfinite().all() for weights in network.parameters()):
        raise TagwrightError("has NaN or infinite weights; choose another model", name)
    length = min(LONGEST_PASSAGE, tokenizer.model_max_length)
    if positions := getattr(config, "max_position_embeddings", None):
        length = min(length, positions - _RESERVED_POSITIONS)
    cutter = PassageCutter(tokenizer.backend_tokenizer.to_str().encode(), length, closes_gaps=closes_gaps)
    public_name = name if name.startswith(HUB_PREFIX) else Path(name).resolve().name
    return Pretrained(public_name, network, cutter, list(loading["missing_keys"]))


@contextmanager
def _quietly() -> Iterator[None]:
    """The caller's own settings come back afterwards."""
    from transformers import logging

    verbosity, shows_bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        if shows_bars:
            logging.enable_progress_bar()
