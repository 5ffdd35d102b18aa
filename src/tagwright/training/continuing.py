"""Going on from a trained model, with new data and perhaps new labels."""

import logging
from dataclasses import asdict, replace

from tagwright.core.corpus import Corpus
from tagwright.core.examples import Sentence
from tagwright.core.spans import Span
from tagwright.core.task_name import TaskName
from tagwright.errors import TagwrightError
from tagwright.fitting.presets import PRESETS, Preset
from tagwright.fitting.settings import configured
from tagwright.fitting.warm_start import Parent
from tagwright.io.model_folder import SavedModel
from tagwright.tasks.spans.model import Tagger
from tagwright.text.words import bounds_of

log = logging.getLogger(__name__)

# A span that the model which made it doubts is neither taught nor denied.
LEAST_SCORE = 0.6
_MOST_MEMBERS = 8


def continuing(saved: SavedModel, corpus: Corpus) -> tuple[Parent, Preset]:
    config = saved.config
    old, new = set(config["labels"]), set(corpus.labels)
    marks_spans = corpus.task is TaskName.TAG and not corpus.plain
    if config.get("plain", corpus.plain) != corpus.plain:
        raise TagwrightError("only one of the model and the data marks spans; check --tag-column")
    if not saved.graphs or ("linear" in config["architecture"]["encoders"] and new - old):
        raise TagwrightError("a linear model cannot go on this way; train it anew, on the old and the new data")
    if old - new and corpus.task.labels_texts:
        raise TagwrightError(f"the model would forget {', '.join(sorted(old - new)):.200}; add examples of each")
    presets = PRESETS[corpus.task]
    preset = presets.get(config["training"].get("preset"), presets["fast"])
    known = asdict(preset.architecture).keys() & config["architecture"].keys()
    preset = configured(preset, {name: config["architecture"][name] for name in known})
    encoders = preset.architecture.encoders
    is_frozen = marks_spans and not old & new and len(encoders) < _MOST_MEMBERS
    if is_frozen:
        log.info("The data has none of the model's labels, so those stay as they are, and a new part learns the rest.")
        preset = configured(preset, {"encoders": (*encoders, encoders[0]), "combination": "sum"})
    elif marks_spans and old - new:
        log.info("The data does not mark %s, so the model's own spans stand in.", ", ".join(sorted(old - new)))
    return Parent(saved, is_continued=True, is_frozen=is_frozen), replace(
        preset, learning_rate=preset.inherited_learning_rate
    )


def left_open(corpus: Corpus, labels: list[str]) -> Corpus:
    """With words outside the spans free to have these labels."""
    documents = [replace(d, sentences=[replace(s, unmarked=labels) for s in d.sentences]) for d in corpus.examples]
    return replace(corpus, examples=documents) if labels else corpus


def with_own_spans(corpus: Corpus, saved: SavedModel, labels: list[str]) -> Corpus:
    """With the model's spans of these labels where the corpus has none, so that it does not unlearn them."""
    found = Tagger(saved).predict_tokenised([s.words for s in document.sentences] for document in corpus.examples)
    documents = [
        replace(
            document,
            sentences=[
                _joined(s, [x for x in spans if x.label in labels])
                for s, spans in zip(document.sentences, its, strict=True)
            ],
        )
        for document, its in zip(corpus.examples, found, strict=True)
    ]
    return replace(corpus, examples=documents)


def _joined(sentence: Sentence, spans: list[Span]) -> Sentence:
    starts = bounds_of([len(word) + 1 for word in sentence.words])
    taken = {word for start, end, _, *_ in sentence.spans for word in range(start, end)}
    chunks, unknown = list(sentence.spans), set(sentence.unknown)
    for span in spans:
        words = range(*starts.searchsorted([span.start, span.end]).tolist())
        if taken.isdisjoint(words) and span.score >= LEAST_SCORE:
            chunks.append(Span(words.start, words.stop, span.label))
        elif taken.isdisjoint(words):
            unknown.update(words)
    return replace(sentence, spans=sorted(chunks), unknown=sorted(unknown))
