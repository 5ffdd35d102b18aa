"""A spaCy component: `nlp.add_pipe("tagwright", config={"model": "my-model"})`.

spaCy imports this file whenever it starts, so nothing heavy is imported until a text comes.
"""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import tee
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any, Self

import srsly
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import split_requirement

from tagwright import __version__
from tagwright.errors import TagwrightError

if TYPE_CHECKING:
    from tagwright.tasks.spacy_docs import DocAnnotator


class Component:
    """Spans go to `doc.ents` and, with scores, to `doc.spans[name]`; tags to `token.tag_`; labels to `doc.cats`."""

    def __init__(self, name: str, model: str | None, min_score: float) -> None:
        self.name, self._source, self._min_score = name, model, min_score

    @cached_property
    def _annotator(self) -> "DocAnnotator":
        """The model is opened late, because a saved pipeline has its own copy, and the original may be gone."""
        return self._open()

    def __call__(self, doc: Doc) -> Doc:
        return self._annotated(doc, self._annotator.model.predict(doc.text))

    def pipe(self, docs: Iterable[Doc], *, batch_size: int = 0) -> Iterator[Doc]:
        """The model makes batches of the size that suits it."""
        docs, copies = tee(docs)
        return map(self._annotated, docs, self._annotator.model.predict_many(doc.text for doc in copies))

    def score(self, examples: Iterable[Example], **scorer_options: object) -> dict[str, Any]:
        """For `nlp.evaluate`."""
        return self._annotator.score(list(examples), scorer_options)

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        from tagwright.io.model_folder import files_of

        return bytes(srsly.msgpack_dumps(files_of(self._annotator.model.saved)))

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        from tagwright.io.model_folder import FILES, MANIFEST

        files = srsly.msgpack_loads(data)
        with TemporaryDirectory() as folder:  # So that they are checked as any model's folder is.
            for name in files.keys() & {MANIFEST, *FILES}:
                Path(folder, name).write_bytes(files[name])
            return self.from_disk(folder)

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        self._annotator.model.save(path)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        self._source = str(path)
        self._annotator = self._open()  # Now, while the folder is sure to be there.
        return self

    def _open(self) -> "DocAnnotator":
        from tagwright.tasks.loading import load
        from tagwright.tasks.registry import task_of

        model = load(self._source, min_score=self._min_score)
        if annotator := task_of(model).spacy:
            return annotator(model)
        raise TagwrightError(f"a Doc has no place for {model.task.data}; use the model's own predict")

    def _annotated(self, doc: Doc, result: object) -> Doc:
        self._annotator.annotate(doc, result, self.name)
        return doc


@Language.factory("tagwright", default_config={"model": None, "min_score": 0.0}, assigns=["doc.ents", "doc.cats"])  # type: ignore[untyped-decorator]
def make_component(nlp: Language, name: str, model: str | None, min_score: float) -> Component:
    # `spacy package` looks for a factory's package by its top_level.txt, which only setuptools writes.
    requirements = nlp.meta.get("requirements", [])
    if not any(split_requirement(requirement)[0] == "tagwright" for requirement in requirements):
        nlp.meta["requirements"] = [*requirements, f"tagwright>={__version__}"]
    return Component(name, model, min_score)
