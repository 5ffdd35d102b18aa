"""Every task, by its name."""

from tagwright.core.corpus import Corpus
from tagwright.core.task_name import TaskName
from tagwright.errors import TagwrightError
from tagwright.tasks.labels.model import Classifier
from tagwright.tasks.labels.task import PAIRS, TEXTS
from tagwright.tasks.model import Model
from tagwright.tasks.predictor import Predictor
from tagwright.tasks.review import Review
from tagwright.tasks.roles.model import RoleLabeller
from tagwright.tasks.roles.task import ROLES
from tagwright.tasks.serving import Serving
from tagwright.tasks.spans.model import Tagger
from tagwright.tasks.spans.task import SPANS
from tagwright.tasks.task import Task

TASKS = {TaskName.TAG: SPANS, TaskName.SRL: ROLES, TaskName.CLASSIFY: TEXTS, TaskName.PAIR: PAIRS}

# What `load` and `train` give, so that an editor offers each one's own methods.
AnyModel = Tagger | RoleLabeller | Classifier
BuiltInModel = Tagger


def task_of(owner: Model | Corpus) -> Task:
    return TASKS[owner.task]


def review_of(model: Model) -> Review:
    return task_of(model).review(model)


def serving_of(model: Model) -> Serving:
    return task_of(model).serving(model)


def predictor_of(model: Model, *, explains: bool) -> Predictor:
    if not explains:
        return Predictor(model)
    if explainer := task_of(model).explainer:
        return explainer(model)
    raise TagwrightError(f"--explain is for classifiers, and this model was trained on {model.task.data}")
