"""Models that label raw text for a student, and the file that keeps their labels."""

import json
import logging
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import tee
from pathlib import Path
from typing import Protocol, runtime_checkable

from tagwright.core.schemes import Scheme
from tagwright.core.spans import Span, as_dicts
from tagwright.engine.batching import batched
from tagwright.errors import TagwrightError
from tagwright.io.files import Source
from tagwright.io.guards import file_mode
from tagwright.io.hub import HUB_PREFIX, download_model
from tagwright.io.model_folder import MANIFEST
from tagwright.runs.journals import append
from tagwright.runs.locks import locked
from tagwright.tasks.loading import load
from tagwright.text.tokeniser import Tokeniser

log = logging.getLogger(__name__)

# A Hub teacher reads this many characters in about half a minute, which is the most that a stop can lose.
_CHARACTERS_PER_WRITE = 60_000
_LEAST_SUPPORT = 0.25
_LINE_OPENING = b'{"text": '
_HUB_CONFIG = "config.json"


@runtime_checkable
class Teacher(Protocol):
    """Anything that finds spans in raw text, as a tagger does."""

    labels: list[str]
    scheme: Scheme
    tokeniser: Tokeniser

    @property
    def fingerprint(self) -> str:
        """Changes with anything that could change its labels, so that those on disk are never stale."""

    def predict_many(self, texts: Iterable[str]) -> Iterator[list[Span]]: ...


class Committee:
    """A span's score is its mean over the members that have its label. Of overlapping spans, the best is kept."""

    def __init__(self, members: Sequence[Teacher]) -> None:
        if len({member.scheme for member in members}) > 1:
            raise TagwrightError("some teachers mark spans and others tag every word; choose one kind")
        self._members = members
        self._voters = Counter(label for member in members for label in member.labels)
        self.labels = sorted(self._voters)
        self.scheme, self.tokeniser = members[0].scheme, members[0].tokeniser
        self.fingerprint = "+".join(member.fingerprint for member in members)

    def predict_many(self, texts: Iterable[str]) -> Iterator[list[Span]]:
        copies = tee(texts, len(self._members))
        answers = [member.predict_many(copy) for member, copy in zip(self._members, copies, strict=True)]
        return map(self._vote, zip(*answers, strict=True))

    def _vote(self, answers: Sequence[list[Span]]) -> list[Span]:
        scores: defaultdict[Span, float] = defaultdict(float)  # By the span, less its own score.
        for spans in answers:
            for span in spans:
                scores[span._replace(score=0)] += span.score / self._voters[span.label]
        kept = []
        taken: set[int] = set()
        for span in sorted(scores, key=scores.__getitem__, reverse=True):
            if scores[span] >= _LEAST_SUPPORT and taken.isdisjoint(range(span.start, span.end)):
                taken.update(range(span.start, span.end))
                kept.append(span._replace(score=scores[span]))
        return sorted(kept)


def load_teacher(names: Sequence[str], threads: int = 1, texts: Sequence[str] = ()) -> Teacher:
    """Each name is a folder or hf://org/name, and holds a Tagwright tagger or a Hugging Face model.

    `texts` are those to be labelled. They show what a Hugging Face model's tags mean, if their names do not.
    """
    members = [_load_member(str(name), threads, texts) for name in names]
    if not members:
        raise TagwrightError("name a teacher: hf://org/name, or a model's folder")
    return members[0] if len(members) == 1 else Committee(members)


def _load_member(name: str, threads: int, texts: Sequence[str]) -> Teacher:
    if _is_hugging_face_model(name):
        from tagwright.runs.hub_teacher import HubTeacher

        return HubTeacher(name, texts)
    model = load(name, threads=threads)
    if not isinstance(model, Teacher):
        raise TagwrightError(f"was trained on {model.task.data}, and only a tagger can teach; choose another", name)
    return model


def _is_hugging_face_model(name: str) -> bool:
    if name.startswith(HUB_PREFIX):
        folder = Path(download_model(name.removeprefix(HUB_PREFIX), [MANIFEST, _HUB_CONFIG], None))
        return not (folder / MANIFEST).is_file()
    return (Path(name) / _HUB_CONFIG).is_file() and not (Path(name) / MANIFEST).is_file()


def label_texts(
    teacher: Teacher,
    texts: Sequence[str],
    path: Path,
    on_progress: Callable[[float], None] | None = None,
    sources: Sequence[Source] = (),
) -> list[list[Span]]:
    """Each text's spans. They are added to `path` as they come, and those that it has already are not made again.

    `sources` are the files that the texts came from.
    """
    if path.exists() and not path.is_file():
        raise TagwrightError("is no file; name one for the teacher's labels", path)
    fingerprint, mode = teacher.fingerprint, file_mode(sources, path)
    with locked(path, "--labels"):
        known = _read_labels(path, fingerprint) if path.exists() else {}
        append("", path, mode)  # So that a bad place fails at once, and an older file becomes private too.
        missing = [text for text in dict.fromkeys(texts) if text not in known]
        log.info("Labelling %s texts into %s (%s are there already)", f"{len(missing):,}", path, f"{len(known):,}")
        total, done = sum(map(len, missing)), 0
        for batch in batched(missing, len, _CHARACTERS_PER_WRITE):
            known.update(zip(batch, teacher.predict_many(batch), strict=True))
            records = ({"text": text, "spans": as_dicts(known[text]), "teacher": fingerprint} for text in batch)
            append("".join(json.dumps(record) + "\n" for record in records), path, mode)
            done += sum(map(len, batch))
            if on_progress:
                on_progress(done / max(1, total))
    return [known[text] for text in texts]


def _read_labels(path: Path, fingerprint: str) -> dict[str, list[Span]]:
    known = {}
    with path.open("r+b") as file:
        for number, line in enumerate(file, 1):
            if _is_cut_short(line, is_first=number == 1):
                file.truncate(file.tell() - len(line))
                break
            try:
                record = json.loads(line)
                if record["teacher"] == fingerprint:
                    known[record["text"]] = [Span(**span) for span in record["spans"]]
            except (ValueError, LookupError, TypeError):
                raise TagwrightError(
                    "is no line of teacher's labels; remove it, or choose another file", path, number
                ) from None
    return known


def _is_cut_short(line: bytes, *, is_first: bool) -> bool:
    """By a kill or a full disk. A first line must also look like the start of ours, or the file may be another."""
    if line.endswith(b"\n"):
        return False
    starts_like_ours = _LINE_OPENING.startswith(line[: len(_LINE_OPENING)])
    return not is_first or (starts_like_ours and not line.endswith(b"}"))
