"""What Python callers may give as labelled data: paths, or examples in memory."""

from collections.abc import Iterable, Sequence
from typing import Any

from tagwright.core.corpus import Corpus
from tagwright.io.files import Source

Data = Source | Sequence[Source] | Corpus | Iterable[Sequence[Any]]
