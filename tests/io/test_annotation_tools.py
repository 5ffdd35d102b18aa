import json

import pyarrow as pa
import pyarrow.parquet
import pytest
from spacy.tokens import Doc, DocBin
from spacy.tokens import Span as SpacySpan
from spacy.vocab import Vocab

from tagwright import Reading, TagwrightError
from tagwright.core.spans import Span
from tagwright.io.data import as_corpus
from tagwright.io.formats import FORMATS, read_corpus
from tagwright.io.offsets import tokenised

from tests.support import json_lines, label_studio_task, notes_of, quoted_spans, words_and_spans

TEXT = "😀 Ana left\r\nNew York."
SPANS = [("Ana", "PER"), ("New York", "LOC")]


def in_every_tool(marks, text=TEXT):
    objects = [{"start": start, "end": end, "label": label} for start, end, label in marks]
    values = [
        {"start": a, "end": b, "labels": [label], "text": quote}
        for (a, b, label), (quote, _) in zip(marks, SPANS, strict=True)
    ]
    return [
        json_lines([{"text": text, "label": marks}]),
        json_lines([{"data": text, "labels": marks}]),
        json_lines(
            [
                {
                    "text": text,
                    "entities": [{"start_offset": a, "end_offset": b, "label": label} for a, b, label in marks],
                }
            ]
        ),
        json_lines([{"text": text, "entities": [{"start": a, "end": b, "type": label} for a, b, label in marks]}]),
        json_lines([{"text": text, "spans": objects, "answer": "accept"}]),
        json.dumps([label_studio_task(text, values)]),
        json.dumps([{"id": 1, "text": text, "label": values}], indent=2),
        json.dumps([[text, {"entities": marks}]], indent=1),
        json.dumps({"classes": ["PER"], "annotations": [[text, {"entities": marks}], None]}),
    ]


@pytest.mark.parametrize("content", in_every_tool([[2, 5, "PER"], [12, 20, "LOC"]]))
def test_each_tools_export(write, content):
    corpus = read_corpus(write(content))
    assert (quoted_spans(corpus), notes_of(corpus)) == (SPANS, "")


@pytest.mark.parametrize(
    ("marks", "cause"),
    [
        ([[3, 6, "PER"], [13, 21, "LOC"]], "UTF-16"),
        ([[2, 5, "PER"], [11, 19, "LOC"]], "CRLF"),
        ([[3, 6, "PER"], [12, 20, "LOC"]], "UTF-16 units and count CRLF"),
        ([[2, 4, "PER"], [12, 19, "LOC"]], "include their end"),
    ],
)
@pytest.mark.parametrize("tool", [0, 5], ids=["unquoted", "quoted"])
def test_offsets_that_count_otherwise_are_mended(write, marks, cause, tool):
    content = in_every_tool(marks)[tool]
    corpus = read_corpus(write(content * 2 if tool == 0 else content))
    assert quoted_spans(corpus)[:2] == SPANS
    assert cause in notes_of(corpus)


def test_offsets_that_fit_either_counting_are_reported(write):
    assert "may count an emoji as two: 1" in notes_of(
        read_corpus(write(json_lines([{"text": "😀我在北京住", "label": [[3, 5, "X"]]}])))
    )


def test_doccano_gets_utf16_offsets_that_read_back(tmp_path):
    corpus, path = as_corpus([("我😀在北京住", [(0, 1, "PER"), (3, 5, "LOC")])]), tmp_path / "a.jsonl"
    FORMATS["doccano"].write(corpus, path)
    assert json.loads(path.read_bytes())["label"] == [[0, 1, "PER"], [4, 6, "LOC", "北京"]]
    assert quoted_spans(read_corpus(path)) == quoted_spans(corpus)


def test_spans_over_a_field_of_another_name(write):
    content = json_lines([{"body": "Ana left", "label": [[0, 3, "PER"]]}])
    assert quoted_spans(read_corpus(write(content), Reading(text_columns=["body"]))) == SPANS[:1]
    results = [{"to_name": "body", "value": {"start": 0, "end": 3, "labels": ["PER"]}}, {"type": "relation"}]
    task = {"data": {"text": "A title", "body": "Ana left"}, "annotations": [{"result": results}]}
    corpus = read_corpus(write(json.dumps([task])))
    assert quoted_spans(corpus) == SPANS[:1]
    assert "neither spans nor choices, left out: 1" in notes_of(corpus)


def test_a_span_that_misses_its_quote_is_named(write):
    with pytest.raises(TagwrightError, match=r"data.txt:1 \(record 1\): the span 6-9 covers 'lef', not 'Ana'"):
        read_corpus(write(in_every_tool([[6, 9, "PER"], [12, 20, "LOC"]])[5]))


def test_rejected_and_cancelled_annotations_are_left_out(write):
    span = {"start": 0, "end": 3, "label": "PER"}
    prodigy = json_lines(
        {"text": "Ana", "spans": [span], "answer": answer} for answer in ("reject", "accept", "ignore")
    )
    tasks = [
        label_studio_task("Ana", [span | {"labels": ["PER"]}], was_cancelled=is_cancelled)
        for is_cancelled in (True, False, True)
    ]
    for content in (prodigy, json.dumps(tasks)):
        corpus = read_corpus(write(content))
        assert quoted_spans(corpus) == [("Ana", "PER")]
        assert "left out: 2 " in notes_of(corpus)


def test_a_yes_to_one_span_leaves_the_other_words_unknown(write):
    record = {"text": "Ana met Bo", "spans": [{"start": 0, "end": 3, "label": "PER"}], "_view_id": "ner"}
    (sentence,) = tokenised(read_corpus(write(json_lines([record])))).sentences()
    assert (sentence.spans, sentence.unknown) == ([Span(0, 1, "PER")], [1, 2])


def test_brat(write, tmp_path):
    write(TEXT + " left and right arm", "a.txt")
    write("T1\tPER 2 5\tAna\r\nA1\tSure T1\r\nT2\tLOC 12 20\tNew York\r\nT3\tPART 22 26;37 40\tleft arm\r\n", "a.ann")
    write("Nobody has labelled this.", "b.txt")
    corpus = read_corpus(tmp_path)
    assert "without an .ann file, left out: 1" in notes_of(corpus)
    assert quoted_spans(corpus) == [*SPANS, ("left", "?"), ("arm", "?")]
    assert "a.ann:4" in notes_of(corpus)


def test_integer_tags_need_names_unless_the_file_has_them(write, tmp_path):
    row, names = {"tokens": ["Ana", "left"], "ner_tags": [1, 0], "pos_tags": [5, 6]}, ["O", "B-PER"]
    with pytest.raises(TagwrightError, match="--label-names"):
        read_corpus(write(json_lines([row])))
    for given_names in (names, ["1=B-PER", "0=O"]):
        assert quoted_spans(read_corpus(write(json_lines([row])), Reading(label_names=given_names))) == [("Ana", "PER")]
    about = {"info": {"features": {"ner_tags": {"feature": {"names": names, "_type": "ClassLabel"}, "_type": "List"}}}}
    about["info"]["features"]["dropped"] = {"names": names}
    pyarrow.parquet.write_table(
        pa.Table.from_pylist([row], metadata={"huggingface": json.dumps(about)}), tmp_path / "a.parquet"
    )
    assert quoted_spans(read_corpus(tmp_path / "a.parquet")) == [("Ana", "PER")]


@pytest.mark.parametrize(
    ("text", "value", "cause"),
    [
        ("/data/upload/1/a.txt", {"start": 0, "end": 3}, "paths of uploaded files"),
        ("<p>Ana</p>", {"start": "/p[1]", "end": "/p[1]", "startOffset": 0, "endOffset": 3}, "HTML"),
    ],
)
def test_label_studio_spans_that_cannot_be_placed(write, text, value, cause):
    task = {"data": {"text": text}, "annotations": [{"result": [{"value": value | {"labels": ["PER"]}}]}]}
    with pytest.raises(TagwrightError, match=cause):
        as_corpus(write(json.dumps([task])))


def test_a_doc_bin_gives_what_was_set(tmp_path):
    def read(*docs):
        DocBin(docs=docs).to_disk(tmp_path / "a.spacy")
        return tokenised(as_corpus(tmp_path / "a.spacy"))

    vocab, words = Vocab(), ["Ana", "left"]
    marked, untouched = read(Doc(vocab, words, ents=["B-PER", "O"]), Doc(vocab, words)).sentences()
    assert (marked.spans, marked.unknown, untouched.unknown) == ([Span(0, 1, "PER")], [], [0, 1])
    doc = Doc(vocab, words)
    doc.spans["sc"] = [SpacySpan(doc, 0, 1, "PER")]
    assert words_and_spans(read(doc)) == [(words, [Span(0, 1, "PER")])]
    tagged = read(Doc(vocab, words * 2, pos=["PROPN", "VERB"] * 2, sent_starts=[True, False] * 2))
    assert (tagged.plain, words_and_spans(tagged)) == (True, [(words, [Span(0, 1, "PROPN"), Span(1, 2, "VERB")])] * 2)
    FORMATS["docbin"].write(tagged, tmp_path / "b.spacy")
    (written,) = DocBin().from_disk(tmp_path / "b.spacy").get_docs(vocab)
    assert ([token.pos_ for token in written if token.text.strip()], written.ents) == (["PROPN", "VERB"] * 2, ())
    assert words_and_spans(as_corpus(tmp_path / "b.spacy")) == words_and_spans(tagged)


def test_brat_spans_over_a_line_break_and_quotes_with_invisible_characters(write, tmp_path):
    write("Ana\nRuiz met Bo\u200f Li", "a.txt")
    write("T1\tPER 0 3;4 8\tAna Ruiz\nT2\tPER 13 19\tBo Li\n", "a.ann")
    corpus = as_corpus(tmp_path)
    assert [mark[:2] for mark in corpus.examples[0].spans] == [(0, 8), (13, 19)]
    assert "invisible character, mended: 1" in notes_of(corpus)
    FORMATS["brat"].write(corpus, tmp_path / "out")
    assert (tmp_path / "out" / "000001.ann").read_text().startswith("T1\tPER 0 3;4 8\tAna Ruiz\n")
