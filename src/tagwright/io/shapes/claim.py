"""What a shape says of rows that it recognises."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from tagwright.core.corpus import Corpus


class Claim(NamedTuple):
    columns: Sequence[str]  # Those that hold tags or spans, and so are no classes.
    read: Callable[[], Corpus]
