"""JSON Lines and Parquet, written as Hugging Face's datasets have them: tokens and tags, or texts and labels."""

from collections.abc import Iterator

from tagwright.corpus.containers.records import json_evidence, json_rows, parquet_rows
from tagwright.corpus.examples import Corpus
from tagwright.corpus.files import Source, check_unpacked
from tagwright.corpus.formats.columns import spelled_tags
from tagwright.corpus.formats.format import Format, Record, as_text_file, json_line
from tagwright.corpus.offsets import tokenised
from tagwright.corpus.outputs import writing
from tagwright.corpus.reading import Task
from tagwright.corpus.shapes.labels import survive_joining
from tagwright.corpus.shapes.word_lists import DOCUMENT_ID
from tagwright.errors import require_extra


def _records(corpus: Corpus) -> Iterator[Record]:
    if corpus.task.labels_texts:
        is_listed = corpus.has_several_labels or not survive_joining(corpus)
        for document in corpus.documents:
            label = list(document.labels) if is_listed else next(iter(document.labels), None)
            yield dict(zip(["text", "text_pair"], document.texts, strict=False)) | {"label": label}
        return
    for number, document in enumerate(tokenised(corpus, split=True).documents):
        for sentence in document.sentences:
            tags: list[str | None] = list(spelled_tags(sentence, corpus.scheme))
            for word in sentence.unknown:
                tags[word] = None
            yield {DOCUMENT_ID: number, "tokens": list(sentence.words), "tags" if corpus.plain else "ner_tags": tags}


def _write_parquet(corpus: Corpus, path: Source) -> None:
    require_extra("arrow", "pyarrow")
    import pyarrow.parquet

    check_unpacked(path)
    with writing(path, corpus.paths) as file:
        pyarrow.parquet.write_table(pyarrow.Table.from_pylist(list(_records(corpus))), file)


_HOLDS = (Task.TAG, Task.CLASSIFY, Task.PAIR)
_write_lines = as_text_file(lambda corpus: map(json_line, _records(corpus)))
JSON_LINES = Format("jsonl", json_rows, json_evidence, write=_write_lines, holds=_HOLDS, writes_tags=True)
PARQUET = Format("parquet", parquet_rows, suffixes=(".parquet",), write=_write_parquet, holds=_HOLDS, writes_tags=True)
