"""The parts of the task of semantic roles."""

from typing import TYPE_CHECKING

from tagwright.tasks.roles.data import RoleData
from tagwright.tasks.roles.model import RoleLabeller
from tagwright.tasks.roles.review import RoleReview
from tagwright.tasks.roles.serving import RoleServing
from tagwright.tasks.spans.description import ChainDescription
from tagwright.tasks.task import Task

if TYPE_CHECKING:
    from tagwright.tasks.columns import Layouts
    from tagwright.training.learner import Learner


def _learner() -> "type[Learner]":
    from tagwright.tasks.roles.learner import RoleLearner

    return RoleLearner


def _columns() -> "Layouts":
    from tagwright.tasks.roles.columns import BracketColumns, refuse_conllu

    return {"conll": BracketColumns, "conllu": refuse_conllu}


ROLES = Task(
    description=ChainDescription,
    model=RoleLabeller,
    data=RoleData(),
    learner=_learner,
    review=RoleReview,
    serving=RoleServing,
    hub_pipeline="token-classification",
    columns=_columns,
)
