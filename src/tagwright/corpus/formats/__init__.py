"""The table of formats. A format is one file here and one row of `FORMATS`."""

from dataclasses import replace

from tagwright.corpus.examples import Corpus, Document
from tagwright.corpus.files import Source
from tagwright.corpus.formats import (
    brat,
    columns,
    delimited,
    doccano,
    folders,
    huggingface,
    label_studio,
    lines,
    prodigy,
    propbank,
    spacy,
)
from tagwright.corpus.formats.format import Format, Input
from tagwright.corpus.mending import mended_marks, one_spelling
from tagwright.corpus.reading import Reading, Task
from tagwright.errors import TagwrightError

# The first that fits an input reads it.
FORMATS = {
    format.name: format
    for format in [
        brat.BRAT,
        folders.FOLDERS,
        spacy.DOC_BIN,
        label_studio.LABEL_STUDIO,
        spacy.SPACY,
        prodigy.PRODIGY,
        huggingface.PARQUET,
        doccano.DOCCANO,
        huggingface.JSON_LINES,
        lines.FASTTEXT,
        propbank.PROPBANK,
        columns.CONLLU,
        columns.CONLL,
        delimited.TSV,
        delimited.CSV,
        lines.LABEL_FIRST,
    ]
}


def format_named(name: str) -> Format:
    if name not in FORMATS:
        raise TagwrightError(f"there is no format {name!r}; choose from {', '.join(sorted(FORMATS))}")
    return FORMATS[name]


def read_corpus(path: Source, reading: Reading | None = None) -> Corpus:
    source = Input(path, reading := reading or Reading())
    format = (
        format_named(reading.format) if reading.format else next((f for f in FORMATS.values() if f.fits(source)), None)
    )
    if format is None:
        raise TagwrightError("is a folder of neither brat's .ann files nor one folder of texts for each class", path)
    content = format.read(source)
    corpus = content if isinstance(content, Corpus) else corpus_of(list(content), source)
    if not corpus.documents:
        left_out = "".join(f". {line}" for line in source.notes.summary())
        raise TagwrightError(f"holds no examples{left_out}", path)
    if reading.task and corpus.task != reading.task:
        remedy = "check --task, and --format or --text-column if the file was misread"
        raise TagwrightError(f"holds {corpus.task.data}, where {Task(reading.task).data} are needed; {remedy}", path)
    return replace(corpus, source="; ".join([format.name, *source.choices]), notes=source.notes)


def corpus_of(documents: list[Document], source: Input) -> Corpus:
    """Of raw texts. Where they have both marks and labels, the task says which are wanted, and otherwise marks are."""
    has_marks, has_labels = any(d.marks for d in documents), any(d.labels for d in documents)
    wanted = source.reading.task
    if not has_labels or (has_marks and wanted not in (Task.CLASSIFY, Task.PAIR)):
        is_predicted = any(mark.score is not None for document in documents for mark in document.marks)
        return Corpus(mended_marks(one_spelling(documents, source.notes), source.notes), is_predicted=is_predicted)
    if all(len(document.labels) < 2 for document in documents):  # Then having none is not a class, but unfinished work.
        for document in documents:
            if not document.labels:
                source.notes.add("texts without a label, left out", document.place)
        documents = [document for document in documents if document.labels]
    task = Task.CLASSIFY if documents[0].partner is None else Task.PAIR
    return Corpus(one_spelling(documents, source.notes), task=task)
