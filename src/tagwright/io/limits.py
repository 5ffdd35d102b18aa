"""What data cannot be trained on, because it is too large or was plainly misread."""

from tagwright.core.corpus import Corpus
from tagwright.errors import TagwrightError
from tagwright.io.files import Source

# A tag costs time with the square of their number. So many are nearly always a column of words, chosen by mistake.
MOST_TAGS = 2000
MOST_CLASSES = 10_000
# A batch holds whole texts, and each of their words takes some kilobytes in training.
MOST_TRAINING_CHARACTERS = 2_000_000


def check_trainable(corpus: Corpus, path: Source | None) -> None:
    labels, option = len(corpus.labels), "--label-column" if corpus.task.labels_texts else "--tag-column"
    most = MOST_CLASSES if corpus.task.labels_texts else MOST_TAGS if corpus.plain else MOST_TAGS // 4
    if not labels:
        raise TagwrightError(f"every tag is O, so there is nothing to learn; check {option}", path)
    if labels > most:
        raise TagwrightError(f"{labels:,} different labels are more than the {most:,} allowed; check {option}", path)
    if corpus.plain and labels > max(20, 0.8 * len({word for s in corpus.sentences() for word in s.words})):
        raise TagwrightError("there are nearly as many tags as words; give one word and its tag a line", path)
    if not corpus.task.labels_texts:
        return
    if labels == 1 and not corpus.has_several_labels:
        raise TagwrightError(f"every text has the label {corpus.labels[0]!r}; add others, or check {option}", path)
    if labels > max(20, 0.8 * len(corpus.examples)) and not corpus.has_several_labels:
        raise TagwrightError(f"nearly every text has a label of its own; check {option}", path)
    for document in corpus.examples:
        if (length := sum(map(len, document.texts))) > MOST_TRAINING_CHARACTERS:
            message = f"a text of {length:,} characters is over the {MOST_TRAINING_CHARACTERS:,} allowed in training"
            raise TagwrightError(f"{message}; split it", document.place)
