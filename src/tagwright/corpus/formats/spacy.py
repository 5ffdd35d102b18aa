"""spaCy's training examples: JSON with offsets or categories, and .spacy files."""

from collections.abc import Iterator
from functools import partial

from tagwright.corpus.examples import UNKNOWN, Corpus, Document, Mark
from tagwright.corpus.files import Source, open_bytes
from tagwright.corpus.formats.format import Format, Input, Record, as_json_array, expecting_fields, string
from tagwright.corpus.offsets import as_text, sentences_of
from tagwright.corpus.outputs import writing
from tagwright.errors import TagwrightError, require_extra
from tagwright.text.tokeniser import Tokeniser


def _fits(source: Input) -> bool:
    return any(
        (isinstance(record, list) and len(record) == 2 and isinstance(record[1], dict))
        or (
            isinstance(record, dict)
            and (isinstance(record.get("cats"), dict) or {"classes", "annotations"} <= record.keys())
        )
        for record in source.sample()
    )


def _document(source: Input, record: Record, place: str) -> Document:
    text, about = record if isinstance(record, list) else (record["text"], record)
    marks = [source.mark(start, end, label, place) for start, end, label, *_ in about.get("entities", [])]
    labels = [source.label(label, place) for label, share in about.get("cats", {}).items() if share >= 0.5]
    return Document(text=string(text), marks=marks, labels=labels, place=place)


def _read(source: Input) -> Iterator[Document]:
    for place, record in source.records():
        with expecting_fields(place):  # The NER Annotator wraps all its examples in one object.
            examples = record["annotations"] if isinstance(record, dict) and "classes" in record else [record]
            documents = list(map(partial(_document, source, place=place), filter(None, examples)))
        yield from documents


def _categories(document: Document, corpus: Corpus) -> dict[str, float]:
    return {label: float(label in document.labels) for label in corpus.labels}


def _example(document: Document, corpus: Corpus) -> Record:
    text, marks = as_text(document)
    if corpus.task.labels_texts:
        return [text, {"cats": _categories(document, corpus)}]
    return [text, {"entities": [mark[:3] for mark in marks]}]


def _read_doc_bin(source: Input) -> Iterator[Document]:
    require_extra("spacy", "spacy")
    from spacy.tokens import DocBin
    from spacy.vocab import Vocab

    with open_bytes(source.path) as file:
        try:
            docs = list(DocBin().from_bytes(file.read()).get_docs(Vocab()))
        except (ValueError, LookupError, TypeError) as error:
            raise TagwrightError("is no .spacy file, or is cut short; export it again", source.path) from error
    for number, doc in enumerate(docs, 1):
        marks = [Mark(span.start_char, span.end_char, span.label_) for span in doc.ents]
        if doc.has_annotation("ENT_IOB"):
            marks += [Mark(t.idx, t.idx + len(t), UNKNOWN) for t in doc if not t.ent_iob and not t.is_space]
        labels = [label for label, share in doc.cats.items() if share >= 0.5]
        yield Document(text=doc.text, marks=marks, labels=labels, place=f"{source.path} (document {number})")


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
    from spacy.tokens import Doc, DocBin
    from spacy.util import get_words_and_spaces
    from spacy.vocab import Vocab

    docs, vocab, tokeniser = DocBin(), Vocab(), Tokeniser()
    for document in corpus.documents:
        text, marks = as_text(document)
        sentences = document.sentences or sentences_of(text, marks, tokeniser, split=True)
        words = [word for sentence in sentences for word in sentence.words]
        doc = Doc(vocab, *get_words_and_spaces(list(_with_gaps(words, text)), text))
        spans = [span for mark in marks if (span := doc.char_span(*mark[:3], alignment_mode="contract"))]
        if corpus.task.labels_texts:
            doc.cats = _categories(document, corpus)
        else:
            doc.set_ents([s for s in spans if s.label_ != UNKNOWN], missing=[s for s in spans if s.label_ == UNKNOWN])
        docs.add(doc)
    with writing(path) as file:
        file.write(docs.to_bytes())


SPACY = Format("spacy", _fits, _read, as_json_array(_example))
DOC_BIN = Format("docbin", lambda source: source.suffix == ".spacy", _read_doc_bin, _write_doc_bin)
