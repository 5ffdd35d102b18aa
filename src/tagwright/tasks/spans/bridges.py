"""Mending the cuts between the parts of a long sentence, so that no span is split there.

The words around each cut are tagged once more, as a sentence of their own, and their spans replace those at the cut:

    parts    ... ------------------------|------------------------ ...
    bridge             ------------------------------------
    result   ... ppppppppppppppppppbbbbbbbbbbbbpppppppppppppppppp ...
"""

from collections.abc import Callable

import numpy as np

from tagwright.core.span_arrays import SpanArrays
from tagwright.text.layout import items_of
from tagwright.text.tokens import Tokens

_HALF_BRIDGE = 100
# So many words on either side of a cut lacked their context in the parts.
_NEAR_CUT = 10


def bridged(tokens: Tokens, find_in_parts: Callable[[Tokens], SpanArrays]) -> SpanArrays:
    found, cuts = find_in_parts(tokens), tokens.cuts()
    if not len(cuts):
        return found
    sentence_ends = tokens.sentences[tokens.sentences.searchsorted(cuts)]
    lefts, rights = cuts - _HALF_BRIDGE, np.minimum(cuts + _HALF_BRIDGE, sentence_ends)
    edges = np.column_stack([lefts, rights]).ravel()
    words, bounds = items_of(edges, np.arange(0, len(edges), 2))  # Every second run lies between two bridges.
    across = find_in_parts(Tokens(tokens.words.take(words), bounds, np.arange(len(bounds))))
    across = across._replace(starts=words[across.starts], ends=words[across.ends - 1] + 1)

    stretches, done = [], 0
    for left, cut, right in zip(lefts.tolist(), cuts.tolist(), rights.tolist(), strict=True):
        # Changing over is safe only where neither tagging is inside a span.
        places = np.arange(left, right + 1)
        places = places[_is_outside(found, places) & _is_outside(across, places)]
        before, after = places[places <= cut - _NEAR_CUT], places[places >= min(cut + _NEAR_CUT, right)]
        if len(before) and len(after):
            stretches += [_between(found, done, before[-1]), _between(across, before[-1], after[0])]
            done = after[0]
    return SpanArrays.joined([*stretches, _between(found, done, len(tokens.words.starts))])


def _is_outside(found: SpanArrays, places: np.ndarray) -> np.ndarray:
    """Whether as many spans have ended as have started, at each place between two words."""
    is_outside: np.ndarray = found.starts.searchsorted(places) == found.ends.searchsorted(places, side="right")
    return is_outside


def _between(found: SpanArrays, start: int, end: int) -> SpanArrays:
    return found.take(slice(*found.starts.searchsorted([start, end])))
