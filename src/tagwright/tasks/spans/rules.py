"""Phrases that must, or must not, get a label. They rule tags out before decoding, so the rest stays consistent."""

from collections.abc import Iterator, Mapping

import numpy as np

from tagwright.chain.tagset import TagSet
from tagwright.core.schemes import OUTSIDE
from tagwright.errors import TagwrightError
from tagwright.io.files import Source
from tagwright.io.name_lists import entries
from tagwright.jit import kernel
from tagwright.text.keys import MISSING
from tagwright.text.phrases import MOST_WORDS, POSITIONS, Phrases, phrase_keys, position_in
from tagwright.text.tokeniser import Tokeniser
from tagwright.text.words import Words

NOT = "!"


class Rules(Phrases):
    def __init__(
        self, keys: np.ndarray, values: np.ndarray, allowed: np.ndarray, by_character: np.ndarray | bool = False
    ) -> None:
        """`allowed` [values, positions in the phrase, tags]"""
        super().__init__(keys, values, by_character)
        self._allowed = allowed

    @classmethod
    def of(cls, rules: Source | Mapping[str, str], tags: TagSet, tokeniser: Tokeniser, encoding: str | None) -> "Rules":
        places, phrases, verdicts = (
            map(list, zip(*_listed(rules, encoding, tags), strict=True)) if rules else ([], [], [])
        )
        keys, positions = phrase_keys(phrases, tokeniser, folded=False)
        tables = {"": np.ones((POSITIONS, len(tags)), bool)}
        verdicts_at: dict[int, tuple[str, ...]] = {}
        for place, phrase, verdict, position in zip(places, phrases, verdicts, positions.tolist(), strict=True):
            if position == MISSING:
                units = "characters" if tokeniser.segmenter else "words"
                raise TagwrightError(f"a phrase must have 1 to {MOST_WORDS} {units}, unlike {phrase!r:.60}", place)
            if verdict not in tables:
                tables[verdict] = _allowed_by(verdict, tags, place)
            together = verdicts_at[position] = tuple(sorted({*verdicts_at.get(position, ()), verdict}))
            if len(together) > 1 and not np.all([tables[each] for each in together], 0).any(1).all():
                raise TagwrightError(f"{phrase!r} cannot be both {' and '.join(together)}; keep one rule", place)
        numbers = {together: number for number, together in enumerate(dict.fromkeys([("",), *verdicts_at.values()]))}
        values = np.zeros(len(keys), np.int64)
        values[list(verdicts_at)] = [numbers[together] for together in verdicts_at.values()]
        allowed = np.array([np.all([tables[each] for each in together], 0) for together in numbers])
        return cls(keys, values, allowed, by_character=bool(tokeniser.segmenter))

    def to_arrays(self) -> dict[str, np.ndarray]:
        return super().to_arrays() | {"allowed": self._allowed}

    def apply(self, scores: np.ndarray, words: Words, word_keys: np.ndarray, sentences: np.ndarray) -> None:
        """Where phrases overlap, the one that starts first counts, and of those the longest."""
        _rule_out(scores, self.find(words, word_keys, sentences), self._allowed)


def _listed(
    rules: Source | Mapping[str, str], encoding: str | None, tags: TagSet
) -> Iterator[tuple[str | None, str, str]]:
    if isinstance(rules, Mapping):
        yield from ((None, phrase, verdict) for phrase, verdict in rules.items())
        return
    rows = entries(rules, encoding, lambda cell: cell.removeprefix(NOT) in (*tags.labels, OUTSIDE))
    for place, cells in rows or [(str(rules), [])]:
        if len(cells := list(filter(None, cells))) != 2:
            raise TagwrightError(f"a rule is a phrase, a tab, and LABEL, {NOT}LABEL or {OUTSIDE}", place)
        yield place, cells[0], cells[1]


def _allowed_by(verdict: str, tags: TagSet, place: str | None) -> np.ndarray:
    label = verdict.removeprefix(NOT)
    if label not in tags.labels and (verdict != OUTSIDE or tags.plain):
        raise TagwrightError(f"the model has no label {label!r}; its labels are {', '.join(tags.labels):.300}", place)
    has_label = tags.label_of == (tags.labels.index(label) if label in tags.labels else -1)
    if verdict != label or tags.plain or label == OUTSIDE:
        return np.tile(has_label == (verdict == label), (POSITIONS, 1))
    return np.array(
        [has_label & (tags.opens == bool(at & 1)) & (tags.closes == bool(at & 2)) for at in range(POSITIONS)]
    )


@kernel
def _rule_out(scores: np.ndarray, matches: np.ndarray, allowed: np.ndarray) -> None:
    free = 0
    for match in range(len(matches)):
        start, end, rule = matches[match, 0], matches[match, 1], matches[match, 2]
        if start >= free and (match + 1 == len(matches) or matches[match + 1, 0] != start):
            free = end
            for word in range(start, end):
                row, top = allowed[rule, position_in(word, start, end)], np.float32(-np.inf)
                for tag in range(len(row)):
                    scores[word, tag] = scores[word, tag] if row[tag] else -np.inf
                    top = max(top, scores[word, tag])
                for tag in range(len(row)):  # Far above what `Decoder` puts in place of minus infinity.
                    scores[word, tag] += 20 - top
