"""A role labeller's results as columns of brackets, one for each predicate."""

from collections.abc import Iterator, Sequence
from itertools import chain

from tagwright.core.examples import GoldFrame
from tagwright.core.schemes import spans_of
from tagwright.errors import TagwrightError
from tagwright.io.formats.propbank import bracket_rows
from tagwright.io.unlabelled import Sentences
from tagwright.tasks.columns import Columns
from tagwright.tasks.roles.model import RoleLabeller


class BracketColumns(Columns):
    def __init__(self, model: RoleLabeller) -> None:
        self._model = model

    def write(self, sentences: Sentences, texts: Sequence[str | None]) -> Iterator[str]:
        word_lists = list(chain.from_iterable(sentences.documents))
        for words, frames in zip(word_lists, self._model.tag(word_lists), strict=True):
            yield bracket_rows(words, [GoldFrame(predicate, spans_of(tags)) for predicate, tags in frames.items()])


def refuse_conllu(model: RoleLabeller) -> Columns:
    raise TagwrightError("CoNLL-U has no columns for roles; use --to conll")
