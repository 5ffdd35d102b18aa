"""Phrases that must, or must not, get a label. They rule tags out before decoding, so the rest stays consistent."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from tagwright.chain.tagset import NO_LABEL_NUMBER, TagSet
from tagwright.core.schemes import OUTSIDE
from tagwright.errors import TagwrightError
from tagwright.io.files import Source
from tagwright.jit import kernel
from tagwright.text.keys import MISSING
from tagwright.text.phrases import MOST_WORDS, POSITIONS, Phrases, phrase_keys, position_in
from tagwright.text.tokeniser import Tokeniser
from tagwright.text.words import Words

NOT = "!"
_ANYTHING = ""  # The demand that allows every tag.


class _Rule(NamedTuple):
    place: str | None
    phrase: str
    demand: str  # LABEL, !LABEL or O.


class Rules(Phrases):
    def __init__(
        self, keys: np.ndarray, values: np.ndarray, allowed: np.ndarray, by_character: np.ndarray | bool = False
    ) -> None:
        """`allowed` [values, positions in the phrase, tags]"""
        super().__init__(keys, values, by_character)
        self._allowed = allowed

    @classmethod
    def of(cls, rules: Source | Mapping[str, str], tags: TagSet, tokeniser: Tokeniser, encoding: str | None) -> "Rules":
        listed = list(_listed(rules, encoding, tags)) if rules else []
        keys, key_numbers = phrase_keys([rule.phrase for rule in listed], tokeniser, folded=False)
        allowed_by = {_ANYTHING: np.ones((POSITIONS, len(tags)), bool)}

        def allowed_by_all(demands: tuple[str, ...]) -> np.ndarray:
            allowed: np.ndarray = np.all([allowed_by[demand] for demand in demands], 0)
            return allowed

        demands_on: dict[int, tuple[str, ...]] = {}  # By the number of a phrase's key.
        for (place, phrase, demand), key_number in zip(listed, key_numbers.tolist(), strict=True):
            if key_number == MISSING:
                units = "characters" if tokeniser.segmenter else "words"
                raise TagwrightError(f"a phrase must have 1 to {MOST_WORDS} {units}, unlike {phrase!r:.60}", place)
            if demand not in allowed_by:
                allowed_by[demand] = _allowed_by(demand, tags, place)
            demands = tuple(sorted({*demands_on.get(key_number, ()), demand}))
            if len(demands) > 1 and not allowed_by_all(demands).any(1).all():
                raise TagwrightError(f"{phrase!r} cannot be both {' and '.join(demands)}; keep one rule", place)
            demands_on[key_number] = demands

        # Phrases with the same demands share a value. The value 0 is for keys that only start a phrase.
        distinct = dict.fromkeys([(_ANYTHING,), *demands_on.values()])
        value_of = {demands: value for value, demands in enumerate(distinct)}
        values = np.zeros(len(keys), np.int64)
        values[list(demands_on)] = [value_of[demands] for demands in demands_on.values()]
        return cls(keys, values, np.array(list(map(allowed_by_all, distinct))), by_character=bool(tokeniser.segmenter))

    def to_arrays(self) -> dict[str, np.ndarray]:
        return super().to_arrays() | {"allowed": self._allowed}

    def apply(self, emissions: np.ndarray, words: Words, word_keys: np.ndarray, sentences: np.ndarray) -> None:
        """Where phrases overlap, the one that starts first counts, and of those the longest."""
        _rule_out(emissions, self.find(words, word_keys, sentences), self._allowed)


def _listed(rules: Source | Mapping[str, str], encoding: str | None, tags: TagSet) -> Iterator[_Rule]:
    if isinstance(rules, Mapping):
        yield from (_Rule(None, phrase, demand) for phrase, demand in rules.items())
        return
    from tagwright.io.name_lists import entries

    form = f"a rule is a phrase, a tab, and LABEL, {NOT}LABEL or {OUTSIDE}"
    rows = entries(rules, encoding, lambda cell: cell.removeprefix(NOT) in (*tags.labels, OUTSIDE))
    if not rows:
        raise TagwrightError(form, rules)
    for place, cells in rows:
        filled = [cell for cell in cells if cell]
        if len(filled) != 2:
            raise TagwrightError(form, place)
        yield _Rule(place, *filled)


def _allowed_by(demand: str, tags: TagSet, place: str | None) -> np.ndarray:
    """[positions in the phrase, tags]"""
    label = demand.removeprefix(NOT)
    if label in tags.labels:
        has_label = tags.label_of == tags.labels.index(label)
    elif demand == OUTSIDE and not tags.plain:
        has_label = tags.label_of == NO_LABEL_NUMBER
    else:
        raise TagwrightError(f"the model has no label {label!r}; its labels are {', '.join(tags.labels):.300}", place)
    if demand.startswith(NOT):
        return np.tile(~has_label, (POSITIONS, 1))
    if tags.plain or label == OUTSIDE:
        return np.tile(has_label, (POSITIONS, 1))
    # The phrase is exactly one span. A position's two bits say whether it is the first word, and whether the last.
    rows = [has_label & (tags.opens == bool(at & 1)) & (tags.closes == bool(at & 2)) for at in range(POSITIONS)]
    return np.array(rows)


@kernel
def _rule_out(emissions: np.ndarray, matches: np.ndarray, allowed: np.ndarray) -> None:
    """`matches` has a start, an end and a value in each row, ordered by start and then by end.

    matches    New York           not the last with its start
               New York Times     counts
                   York Minster   starts inside one that counted
    """
    first_free = 0
    for match in range(len(matches)):
        start, end, value = matches[match, 0], matches[match, 1], matches[match, 2]
        is_longest = match + 1 == len(matches) or matches[match + 1, 0] != start
        if start < first_free or not is_longest:
            continue
        first_free = end
        for word in range(start, end):
            is_allowed, top = allowed[value, position_in(word, start, end)], np.float32(-np.inf)
            for tag in range(len(is_allowed)):
                emissions[word, tag] = emissions[word, tag] if is_allowed[tag] else -np.inf
                top = max(top, emissions[word, tag])
            for tag in range(len(is_allowed)):  # Far above what `Decoder` puts in place of minus infinity.
                emissions[word, tag] += 20 - top
