"""A spaCy component: `nlp.add_pipe("tagwright", config={"model": "my-model"})`.

spaCy imports this file whenever it starts, so nothing heavy is imported until a text comes.
"""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import tee
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self

import srsly  # type: ignore[import-untyped]
from spacy.language import Language
from spacy.parts_of_speech import IDS as UNIVERSAL_TAGS
from spacy.scorer import Scorer, get_ner_prf
from spacy.tokens import Doc, SpanGroup
from spacy.training import Example
from spacy.util import split_requirement

from tagwright import __version__
from tagwright.errors import TagwrightError


class Component:
    """Spans go to `doc.ents` and, with scores, to `doc.spans[name]`; tags to `token.tag_`; labels to `doc.cats`."""

    def __init__(self, name: str, model: str | None, min_score: float) -> None:
        self.name, self._source, self._min_score = name, model, min_score

    @cached_property
    def _model(self) -> Any:
        """Opened late, because a saved pipeline has its own copy, and the original may be gone.

        It must not be named `model`: spaCy looks for that on every component, which would open it early.
        """
        from tagwright.tasks.loading import load

        model = load(self._source, min_score=self._min_score)
        if model.task not in ("tag", "classify"):
            raise TagwrightError(f"a Doc has no place for {model.task.data}; use the model's own predict")
        return model

    def __call__(self, doc: Doc) -> Doc:
        return self._annotated(doc, self._model.predict(doc.text))

    def pipe(self, docs: Iterable[Doc], *, batch_size: int = 0) -> Iterator[Doc]:
        """The model makes batches of the size that suits it."""
        docs, copies = tee(docs)
        return map(self._annotated, docs, self._model.predict_many(doc.text for doc in copies))

    def score(self, examples: Iterable[Example], **options: Any) -> dict[str, Any]:
        """For `nlp.evaluate`, under the names that spaCy's own components use."""
        examples, model = list(examples), self._model
        scores: dict[str, Any]
        if model.task == "classify":
            options |= {"labels": model.labels, "multi_label": model.has_several_labels}
            scores = Scorer.score_cats(examples, "cats", **options)
        elif model.saved.config["plain"]:
            scores = Scorer.score_token_attr(examples, "tag", **options)
            if all(label in UNIVERSAL_TAGS for label in model.labels):
                scores |= Scorer.score_token_attr(examples, "pos", **options)
        else:
            scores = get_ner_prf(examples, **options)
        return scores

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        from tagwright.io.model_folder import files_of

        return bytes(srsly.msgpack_dumps(files_of(self._model.saved)))

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        from tagwright.io.model_folder import FILES, MANIFEST

        files = srsly.msgpack_loads(data)
        with TemporaryDirectory() as folder:  # So that they are checked as any model's folder is.
            for name in files.keys() & {MANIFEST, *FILES}:
                Path(folder, name).write_bytes(files[name])
            return self.from_disk(folder)

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        self._model.save(path)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        self._source = str(path)
        self.__dict__.pop("_model", None)
        self._model  # noqa: B018  Opened now, while the folder is sure to be there.
        return self

    def _annotated(self, doc: Doc, result: Any) -> Doc:
        if self._model.task == "classify":
            doc.cats.update(result.scores)
            return doc
        # Spans widen to spaCy's tokens. They give way to entities that are there already, and to earlier spans.
        is_plain, kept, scores, end = self._model.saved.config["plain"], [], [], 0
        taken = {word for entity in doc.ents for word in range(entity.start, entity.end)} if not is_plain else set()
        for found in result:
            span = doc.char_span(found.start, found.end, found.label, alignment_mode="expand")
            if span is not None and span.start >= end and taken.isdisjoint(range(span.start, span.end)):
                kept.append(span)
                scores.append(found.score)
                end = span.end
        if not is_plain:
            doc.set_ents([*(doc.ents if taken else ()), *kept])
            doc.spans[self.name] = SpanGroup(doc, name=self.name, attrs={"scores": scores}, spans=kept)
        for span in kept if is_plain else ():
            for token in span:
                token.tag_ = span.label_
                token.pos = UNIVERSAL_TAGS.get(span.label_, token.pos)
        return doc


@Language.factory("tagwright", default_config={"model": None, "min_score": 0.0}, assigns=["doc.ents", "doc.cats"])  # type: ignore[untyped-decorator]
def make_component(nlp: Language, name: str, model: str | None, min_score: float) -> Component:
    # `spacy package` looks for a factory's package by its top_level.txt, which only setuptools writes.
    requirements = nlp.meta.get("requirements", [])
    if not any(split_requirement(requirement)[0] == "tagwright" for requirement in requirements):
        nlp.meta["requirements"] = [*requirements, f"tagwright>={__version__}"]
    return Component(name, model, min_score)
