"""spaCy's training examples: JSON with offsets or categories, and .spacy files."""

from collections.abc import Iterator
from typing import Any

from tagwright.core.corpus import Corpus
from tagwright.core.examples import Example, TaggedDocument
from tagwright.core.spans import UNKNOWN
from tagwright.core.task_name import TaskName
from tagwright.errors import TagwrightError, require_extra
from tagwright.io.containers.records import json_rows
from tagwright.io.containers.rows import Cells, Row, Rows
from tagwright.io.files import Source, open_bytes
from tagwright.io.formats.format import Format, Record, as_json_array
from tagwright.io.inputs import Input
from tagwright.io.offsets import as_text, sentences_of
from tagwright.io.outputs import writing
from tagwright.text.tokeniser import Tokeniser


def _categories(document: Example, corpus: Corpus) -> dict[str, float]:
    return {label: float(label in document.labels) for label in corpus.labels}


def _example(document: TaggedDocument, corpus: Corpus) -> Record:
    text, marks = as_text(document)
    if corpus.task.labels_texts:
        return [text, {"cats": _categories(document, corpus)}]
    return [text, {"entities": [mark[:3] for mark in marks]}]


def _doc_bin_rows(source: Input) -> Rows:
    """A column for each kind of annotation that any document has."""
    require_extra("spacy", "spacy")
    from spacy.tokens import DocBin
    from spacy.vocab import Vocab

    with open_bytes(source.path) as file:
        try:
            docs = list(DocBin().from_bytes(file.read()).get_docs(Vocab()))
        except (ValueError, LookupError, TypeError) as error:
            raise TagwrightError("is no .spacy file, or is cut short; export it again", source.path) from error
    rows = [Row(f"{source.path} (document {number})", {"text": doc.text}) for number, doc in enumerate(docs, 1)]
    if not source.is_labelled:
        return Rows(source, rows)
    groups = list(dict.fromkeys(name for doc in docs for name, spans in doc.spans.items() if spans))
    has_entities = any(doc.ents for doc in docs)
    tag_names = {"tags": "pos_", "fine_tags": "tag_"}
    tag_names = {column: name for column, name in tag_names.items() if any(getattr(t, name) for d in docs for t in d)}
    if any(doc.cats for doc in docs) and source.reading.task != TaskName.TAG and not source.reading.label_columns:
        tag_names = {}
    for row, doc in zip(rows, docs, strict=True):
        if has_entities or (doc.has_annotation("ENT_IOB") and not (groups or tag_names)):
            unset = [(token.idx, token.idx + len(token), UNKNOWN) for token in doc if not token.ent_iob]
            row.cells["entities"] = _offsets(doc.ents) + [each for each in unset if doc.text[each[0] : each[1]].strip()]
        for name in groups:
            row.cells[name] = _offsets(doc.spans[name]) if name in doc.spans else [(0, len(doc.text), UNKNOWN)]
        if doc.cats:
            row.cells["cats"] = doc.cats
        if tag_names:
            row.cells.update(_tagged_words(doc, tag_names))
    return Rows(source, rows)


def _offsets(spans: Any) -> list[tuple[int, int, str]]:
    return [(span.start_char, span.end_char, span.label_) for span in spans]


def _tagged_words(doc: Any, tag_names: dict[str, str]) -> Cells:
    sentences = doc.sents if doc.has_annotation("SENT_START") else [doc]
    tokens = [[token for token in sentence if not token.text.isspace()] for sentence in sentences]
    names = {"tokens": "text"} | tag_names
    return {column: [[getattr(t, name) or None for t in its] for its in tokens] for column, name in names.items()}


def _with_gaps(words: list[str], text: str) -> Iterator[str]:
    """spaCy needs a token for the invisible characters that the tokeniser skips."""
    end = 0
    for word in words:
        start = text.index(word, end)
        yield from [*text[end:start].split(), word]
        end = start + len(word)
    yield from text[end:].split()


def _write_doc_bin(corpus: Corpus, path: Source) -> None:
    require_extra("spacy", "spacy")
    from spacy.parts_of_speech import IDS
    from spacy.tokens import Doc, DocBin
    from spacy.util import get_words_and_spaces
    from spacy.vocab import Vocab

    docs, vocab, tokeniser = DocBin(), Vocab(), Tokeniser()
    are_universal = IDS.keys() >= set(corpus.labels)
    for document in corpus.examples:
        text, marks = as_text(document)
        sentences = document.sentences or sentences_of(text, marks, tokeniser, split=True)
        words = [word for sentence in sentences for word in sentence.words]
        doc = Doc(vocab, *get_words_and_spaces(list(_with_gaps(words, text)), text))
        spans = [span for mark in marks if (span := doc.char_span(*mark[:3], alignment_mode="contract"))]
        decided = [span for span in spans if span.label_ != UNKNOWN]
        if corpus.task.labels_texts:
            doc.cats = _categories(document, corpus)
        elif corpus.plain:
            for span in decided:
                setattr(span[0], "pos_" if are_universal else "tag_", span.label_)
            _set_sentence_starts(doc, [len(sentence.words) for sentence in sentences])
        else:
            doc.set_ents(decided, missing=[span for span in spans if span.label_ == UNKNOWN])
        docs.add(doc)
    with writing(path, corpus.paths) as file:
        file.write(docs.to_bytes())


def _set_sentence_starts(doc: Any, lengths: list[int]) -> None:
    tokens, first = [token for token in doc if not token.text.isspace()], 0
    for length in lengths:
        for at, token in enumerate(tokens[first : first + length]):
            token.is_sent_start = at == 0
        first += length


SPACY = Format("spacy", json_rows, write=as_json_array(_example))
DOC_BIN = Format("docbin", _doc_bin_rows, suffixes=(".spacy",), write=_write_doc_bin)
