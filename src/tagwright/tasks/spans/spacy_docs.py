"""A tagger's results in spaCy: spans go to `doc.ents` and, with their scores, to `doc.spans`; plain tags to tokens."""

from typing import TYPE_CHECKING, Any

from tagwright.core.schemes import Scheme
from tagwright.core.spans import Span
from tagwright.tasks.spacy_docs import DocAnnotator
from tagwright.tasks.spans.model import Tagger

if TYPE_CHECKING:
    from spacy.tokens import Doc
    from spacy.tokens import Span as SpacySpan
    from spacy.training import Example as SpacyExample


class SpanAnnotator(DocAnnotator[Tagger]):
    def annotate(self, doc: "Doc", result: list[Span], component_name: str) -> None:
        if self.model.scheme is Scheme.PLAIN:
            _set_tags(doc, result)
        else:
            _set_entities(doc, result, component_name)

    def score(self, examples: "list[SpacyExample]", scorer_options: dict[str, Any]) -> dict[str, Any]:
        from spacy.parts_of_speech import IDS as UNIVERSAL_TAGS
        from spacy.scorer import Scorer, get_ner_prf

        scores: dict[str, Any]
        if self.model.scheme is not Scheme.PLAIN:
            scores = get_ner_prf(examples, **scorer_options)
            return scores
        scores = Scorer.score_token_attr(examples, "tag", **scorer_options)
        if all(label in UNIVERSAL_TAGS for label in self.model.labels):
            scores |= Scorer.score_token_attr(examples, "pos", **scorer_options)
        return scores


def _set_tags(doc: "Doc", found: list[Span]) -> None:
    from spacy.parts_of_speech import IDS as UNIVERSAL_TAGS

    spans, _ = _aligned(doc, found, taken=set())
    for span in spans:
        for token in span:
            token.tag_ = span.label_
            token.pos = UNIVERSAL_TAGS.get(span.label_, token.pos)


def _set_entities(doc: "Doc", found: list[Span], group_name: str) -> None:
    """Entities that are there already stay."""
    from spacy.tokens import SpanGroup

    earlier = doc.ents
    spans, scores = _aligned(doc, found, {token for entity in earlier for token in range(entity.start, entity.end)})
    doc.set_ents([*earlier, *spans])
    doc.spans[group_name] = SpanGroup(doc, name=group_name, attrs={"scores": scores}, spans=spans)


def _aligned(doc: "Doc", found: list[Span], taken: set[int]) -> tuple["list[SpacySpan]", list[float]]:
    """Spans widen to spaCy's tokens. They give way to the `taken` tokens, and to earlier spans."""
    spans, scores, end = [], [], 0
    for each in found:
        span = doc.char_span(each.start, each.end, each.label, alignment_mode="expand")
        if span is not None and span.start >= end and taken.isdisjoint(range(span.start, span.end)):
            spans.append(span)
            scores.append(each.score)
            end = span.end
    return spans, scores
