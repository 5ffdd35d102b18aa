"""Reviewing a labeller of semantic roles."""

from collections.abc import Collection, Iterator

from tagwright.core.corpus import Corpus
from tagwright.core.examples import RoleSentence
from tagwright.errors import TagwrightError
from tagwright.tasks.review import Mistake, Review, SideBySide, Suspect
from tagwright.tasks.roles.model import RoleLabeller
from tagwright.tasks.spans.mistakes import mistakes_in
from tagwright.tasks.spans.review import TAGS_FILE, tags_side_by_side


class RoleReview(Review[RoleLabeller]):
    predictions_file = TAGS_FILE
    scores_on_threads = False

    def mistakes(self, corpus: Corpus[RoleSentence], labels: Collection[str] | None = None) -> Iterator[Mistake]:
        return mistakes_in(self.model.compare(corpus), self.colours(corpus), labels)

    def suspects(self, corpus: Corpus[RoleSentence]) -> list[Suspect]:
        raise TagwrightError("labels can be ranked with a tagger or a classifier; for roles, use evaluate --html")

    def side_by_side(self, corpus: Corpus[RoleSentence]) -> SideBySide:
        return tags_side_by_side(self.model.compare(corpus))
