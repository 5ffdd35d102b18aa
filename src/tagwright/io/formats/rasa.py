"""Rasa's training data in YAML: intents, whose examples have their entities inside the text."""

import re
from collections.abc import Iterator
from typing import Any

from tagwright.errors import TagwrightError
from tagwright.io.containers.rows import Row, Rows
from tagwright.io.formats.format import Format
from tagwright.io.inputs import Certainty, Input, expecting_fields
from tagwright.io.shapes.inline import without_brackets


def _certainty(source: Input) -> Certainty:
    has_intents = any(re.match(r"\s*- intent:", line) for line in source.head)
    return Certainty.DECLARED if has_intents and "nlu:" in map(str.rstrip, source.head) else Certainty.NONE


def _rows(source: Input) -> Iterator[Row]:
    import yaml

    try:
        content = yaml.load(source.text(), yaml.BaseLoader)  # It builds only strings, so an intent `yes` stays one.
    except (yaml.YAMLError, RecursionError) as error:
        raise TagwrightError(f"is not valid YAML: {' '.join(str(error).split()):.200}", source.path) from None
    with expecting_fields(str(source.path)):
        for block in content["nlu"]:
            if "intent" not in block:
                name = next(iter(block.values()))  # The first key says which of the three it is.
                source.notes.add("synonyms, patterns and lists, left out", str(source.path), name)
                continue
            for number, example in enumerate(_examples(block["examples"]), 1):
                text, spans = without_brackets(example)
                cells = {"text": text, "entities": [span.identity for span in spans], "intent": block["intent"]}
                yield Row(f"{source.path} (intent {block['intent']}, example {number})", cells)


def _examples(given: Any) -> list[str]:
    if isinstance(given, list):
        return [(example if isinstance(example, str) else example["text"]).strip() for example in given]
    return [line.strip().removeprefix("-").strip() for line in given.split("\n") if line.strip()]


RASA = Format("rasa", lambda source: Rows(source, _rows(source)), _certainty)
