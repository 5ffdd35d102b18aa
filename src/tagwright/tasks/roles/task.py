"""The parts of the task of semantic roles."""

from typing import TYPE_CHECKING

from tagwright.tasks.roles.columns import BracketColumns, refuse_conllu
from tagwright.tasks.roles.data import RoleData
from tagwright.tasks.roles.model import RoleLabeller
from tagwright.tasks.roles.review import RoleReview
from tagwright.tasks.roles.serving import RoleServing
from tagwright.tasks.spans.description import ChainDescription
from tagwright.tasks.task import Task

if TYPE_CHECKING:
    from tagwright.training.learner import Learner


def _learner() -> "type[Learner]":
    from tagwright.tasks.roles.learner import RoleLearner

    return RoleLearner


ROLES = Task(
    description=ChainDescription,
    model=RoleLabeller,
    data=RoleData(),
    learner=_learner,
    review=RoleReview,
    serving=RoleServing,
    hub_pipeline="token-classification",
    columns={"conll": BracketColumns, "conllu": refuse_conllu},
)
