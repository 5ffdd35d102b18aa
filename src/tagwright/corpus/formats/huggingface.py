"""JSON Lines and Parquet as Hugging Face's datasets write them: lists of tokens and tags, or texts and labels."""

from collections.abc import Iterable, Iterator

from tagwright.corpus.examples import Corpus, Document
from tagwright.corpus.files import Source
from tagwright.corpus.formats.columns import spelled_tags
from tagwright.corpus.formats.format import Format, Input, Record, expecting_fields, json_line, string
from tagwright.corpus.formats.rows import column_named, labelled_texts, row_of
from tagwright.corpus.offsets import tokenised
from tagwright.corpus.outputs import write_text, writing
from tagwright.corpus.reading import Task
from tagwright.corpus.tags import tagged_sentences
from tagwright.errors import TagwrightError, require_extra

_TOKEN_NAMES = ("tokens", "words", "sentence", "text")
_TAG_NAMES = ("ner_tags", "tags", "labels", "ner", "label")
_DOCUMENT = "document_id"
_IGNORED = -100  # PyTorch's mark for a tag that is left out of the loss.


def _read(source: Input) -> Corpus | Iterable[Document]:
    first = next(iter(source.sample()), None)
    lists = [name for name, value in first.items() if isinstance(value, list)] if isinstance(first, dict) else []
    asked = source.reading.text_columns[:1]
    names = [column_named(name, list(first), source) for name in asked] if lists and asked else _TOKEN_NAMES  # type: ignore[arg-type]
    words = next((name for name in names if name in lists), None)
    if words is None or source.reading.task in (Task.CLASSIFY, Task.PAIR):
        return labelled_texts(source.records(), source)
    others = [name for name in lists if name != words]
    choices = [column_named(name, others, source) for name in source.reading.label_columns]
    choices = choices or [name for name in _TAG_NAMES if name in others][:1] or others
    if len(choices) != 1:
        raise TagwrightError(f"cannot tell which of {others} has the tags; pass --label-column", source.path)
    return _read_tagged(source, words, choices[0])


def _read_tagged(source: Input, words_at: str, tags_at: str) -> Corpus:
    places, owners, words, tags = [], [], [], []
    for place, record in source.records():
        with expecting_fields(place):
            if len(record[words_at]) != len(record[tags_at]):
                raise TagwrightError(f"{len(record[words_at])} tokens but {len(record[tags_at])} tags", place)
            if record[words_at]:
                words.append(list(map(string, record[words_at])))
                given = record[tags_at]
                tags.append([None if t in (None, _IGNORED) else source.label(t, place, needs_name=True) for t in given])
                places.append(place)
                owners.append(record.get(_DOCUMENT))
    sentences, scheme = tagged_sentences(words, tags, source.reading.scheme, lambda sentence, _: places[sentence])
    source.choices.append(f"words in {words_at}, {scheme} tags in {tags_at}")
    firsts = [at for at, owner in enumerate(owners) if owner is None or not at or owner != owners[at - 1]]
    bounds = zip(firsts, [*firsts[1:], len(owners)], strict=False)
    return Corpus([Document(sentences[first:last], place=places[first]) for first, last in bounds], scheme)


def _records(corpus: Corpus) -> Iterator[Record]:
    if corpus.task.labels_texts:
        yield from (row_of(document, corpus.has_several_labels) for document in corpus.documents)
        return
    for number, document in enumerate(tokenised(corpus, split=True).documents):
        for sentence in document.sentences:
            tags: list[str | None] = list(spelled_tags(sentence, corpus.scheme))
            for word in sentence.unknown:
                tags[word] = None
            yield {_DOCUMENT: number, "tokens": list(sentence.words), "tags" if corpus.plain else "ner_tags": tags}


def _write_parquet(corpus: Corpus, path: Source) -> None:
    require_extra("arrow", "pyarrow")
    import pyarrow.parquet

    with writing(path) as file:
        pyarrow.parquet.write_table(pyarrow.Table.from_pylist(list(_records(corpus))), file)


def _write_lines(corpus: Corpus, path: Source) -> None:
    write_text(map(json_line, _records(corpus)), path)


_HOLDS = (Task.TAG, Task.CLASSIFY, Task.PAIR)
JSON_LINES = Format("jsonl", lambda source: source.has_records, _read, _write_lines, _HOLDS)
PARQUET = Format("parquet", lambda source: source.suffix == ".parquet", _read, _write_parquet, _HOLDS)
