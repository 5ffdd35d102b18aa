"""A classifier's results in spaCy: each label's score goes to `doc.cats`."""

from typing import TYPE_CHECKING, Any

from tagwright.tasks.labels.model import Classifier
from tagwright.tasks.labels.results import Prediction
from tagwright.tasks.spacy_docs import DocAnnotator

if TYPE_CHECKING:
    from spacy.tokens import Doc
    from spacy.training import Example as SpacyExample


class LabelAnnotator(DocAnnotator[Classifier]):
    def annotate(self, doc: "Doc", result: Prediction, component_name: str) -> None:
        doc.cats.update(result.scores)

    def score(self, examples: "list[SpacyExample]", scorer_options: dict[str, Any]) -> dict[str, Any]:
        from spacy.scorer import Scorer

        own_options = {"labels": self.model.labels, "multi_label": self.model.has_several_labels}
        scores: dict[str, Any] = Scorer.score_cats(examples, "cats", **scorer_options | own_options)
        return scores
