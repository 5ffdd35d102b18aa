"""Users' changes to a preset, from options or a TOML file."""

import tomllib
from collections.abc import Collection, Iterator, Mapping
from dataclasses import asdict
from difflib import get_close_matches
from typing import Any

from pydantic import TypeAdapter, ValidationError

from tagwright.core.architecture import TRANSFORMER, Architecture
from tagwright.errors import TagwrightError
from tagwright.io.files import Source, read_text
from tagwright.nn.encoders import ENCODERS
from tagwright.training.presets import Preset

Settings = Mapping[str, Any]


def read_settings(path: Source) -> dict[str, Any]:
    try:
        return dict(_flattened(tomllib.loads(read_text(path))))
    except tomllib.TOMLDecodeError as error:
        raise TagwrightError(f"is not valid TOML: {error}", path) from None


def configured(preset: Preset, settings: Settings) -> Preset:
    """Names are the fields of `Preset` and `Architecture`, and those of `Dropout` after "dropout."."""
    values = asdict(preset)
    # For each setting, the dict within `values` that holds it.
    homes = {name: values for name in values if name not in ("name", "architecture", "dropout")}
    homes |= dict.fromkeys(values["architecture"], values["architecture"])
    homes |= {f"dropout.{name}": values["dropout"] for name in values["dropout"]}

    settings = dict(_flattened(settings))
    # Words are looked up in lower case, so without characters or features nothing would show their capitals.
    has_only_characters = preset.architecture.characters != "none" and preset.architecture.features == "none"
    if has_only_characters and settings.get("characters") == "none":
        values["architecture"]["features"] = "casing"
    for given, value in settings.items():
        name = _own_name(given)
        if name not in homes:
            nearest = get_close_matches(name, homes, n=3, cutoff=0.4) or ["encoder", "characters", "head"]
            raise TagwrightError(f"there is no setting {given!r}; did you mean {' or '.join(nearest)}?")
        home, field = homes[name], name.removeprefix("dropout.")
        if isinstance(home[field], list | tuple) and not isinstance(value, list | tuple):
            value = str(value).replace(",", " ").split()
        home[field] = value
    changed = _validated(values)
    if changed.architecture.is_transformer and not preset.architecture.is_transformer:
        raise TagwrightError(f"a transformer is a preset, not an encoder; pass --preset {TRANSFORMER}")
    return changed


def _validated(values: dict[str, Any]) -> Preset:
    try:
        preset = TypeAdapter(Preset).validate_python(values)
    except ValidationError as error:
        fault = error.errors()[0]
        name = ".".join(part for part in fault["loc"] if isinstance(part, str)).removeprefix("architecture.")
        raise TagwrightError(f"the setting {name} cannot be {fault['input']!r}: {fault['msg'].lower()}") from None
    for encoder in preset.architecture.encoders:
        if encoder not in ENCODERS and encoder != TRANSFORMER:
            raise TagwrightError(f"the setting encoders cannot be {encoder!r}: choose from {', '.join(ENCODERS)}")
    return preset


def check_fit(architecture: Architecture, unread: Collection[str]) -> None:
    """Refuse settings that are each in range, but make no sense together, or for a task that leaves these `unread`."""
    has_network = bool(architecture.encoders)
    faults = {
        "the window must be an odd number of words": architecture.window % 2 == 0,
        "no filter can be wider than the window": max(architecture.filter_widths, default=0) > architecture.window,
        "it takes an encoder, or n-grams for a classifier": not (has_network or architecture.ngrams),
        "n-grams are for classifying single texts": architecture.ngrams and "ngrams" in unread,
        "a classifier has one encoder": len(architecture.encoders) > 1 and "combination" in unread,
        "a classifier's network needs a pooling": has_network and not architecture.pooling and "pooling" not in unread,
        "only pairs have shared words": architecture.marks_shared_words and "marks_shared_words" in unread,
    }
    for fault, holds in faults.items():
        if holds:
            raise TagwrightError(f"{fault}; change the settings")


def setting_names(settings: Settings) -> list[str]:
    return [_own_name(given) for given, _ in _flattened(settings)]


def _own_name(given: str) -> str:
    name = given.replace("-", "_").removeprefix("architecture.")
    return "encoders" if name == "encoder" else name


def _flattened(settings: Settings) -> Iterator[tuple[str, Any]]:
    for name, value in settings.items():
        if isinstance(value, Mapping):
            yield from ((f"{name}.{inner}", item) for inner, item in _flattened(value))
        else:
            yield name, value
