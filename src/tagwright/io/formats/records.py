"""JSON Lines and Parquet, written as Hugging Face's datasets have them: tokens and tags, or texts and labels."""

from collections.abc import Iterator

from tagwright.core.corpus import Corpus
from tagwright.core.task_name import TaskName
from tagwright.errors import require_extra
from tagwright.io.containers.records import json_evidence, json_rows, parquet_rows
from tagwright.io.files import Source, check_unpacked
from tagwright.io.formats.columns import spelled_tags
from tagwright.io.formats.format import Format, Record, as_text_file, json_line
from tagwright.io.offsets import tokenised
from tagwright.io.outputs import writing
from tagwright.io.shapes.labels import survive_joining
from tagwright.io.shapes.word_lists import DOCUMENT_ID


def _records(corpus: Corpus) -> Iterator[Record]:
    if corpus.task.labels_texts:
        is_listed = corpus.has_several_labels or not survive_joining(corpus)
        for document in corpus.examples:
            label = list(document.labels) if is_listed else next(iter(document.labels), None)
            yield dict(zip(["text", "text_pair"], document.texts, strict=False)) | {"label": label}
        return
    for number, document in enumerate(tokenised(corpus, split=True).examples):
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


_HOLDS = (TaskName.TAG, TaskName.CLASSIFY, TaskName.PAIR)
_write_lines = as_text_file(lambda corpus: map(json_line, _records(corpus)))
JSON_LINES = Format("jsonl", json_rows, json_evidence, write=_write_lines, holds=_HOLDS, writes_tags=True)
PARQUET = Format("parquet", parquet_rows, suffixes=(".parquet",), write=_write_parquet, holds=_HOLDS, writes_tags=True)
