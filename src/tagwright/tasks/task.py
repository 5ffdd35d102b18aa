"""The one interface between a task and everything else. Callers ask `task_of(...)`, and never which task it is."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from tagwright.core.description import Description
from tagwright.io.files import Source
from tagwright.tasks.data import TaskData
from tagwright.tasks.model import Model
from tagwright.tasks.predictor import Predictor
from tagwright.tasks.review import Review
from tagwright.tasks.serving import Serving
from tagwright.tasks.spacy_docs import DocAnnotator

if TYPE_CHECKING:
    from tagwright.tasks.columns import Layouts
    from tagwright.tasks.teaching import Teaching
    from tagwright.training.learner import Learner

RulesSource = Source | Mapping[str, str]  # A file of rules, or each phrase's label.


@dataclass(frozen=True)
class Task:
    description: type[Description]
    model: type[Model]  # It decodes, scores, and declares and draws its results.
    data: TaskData
    learner: Callable[[], "type[Learner]"]  # A function, because only training may import PyTorch.
    review: type[Review]
    serving: type[Serving]
    hub_pipeline: str  # What the Hugging Face Hub calls such models.

    # What not every task has.
    # The layouts, by the name that `--to` takes. A function, so that opening a model does not import every format.
    columns: Callable[[], "Layouts"] = dict
    explainer: type[Predictor] | None = None
    with_rules: Callable[[Any, RulesSource], Model] | None = None
    teaching: Callable[[], "Teaching"] | None = None  # A function, because it may import PyTorch.
    spacy: type[DocAnnotator] | None = None
