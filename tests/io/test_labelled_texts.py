import csv
import io
import json

import pytest

from tagwright import Reading, TagwrightError
from tagwright.io.data import as_corpus
from tagwright.io.formats import read_corpus

from tests.support import json_lines, label_studio_task, labelled_texts, notes_of

TEXTS = [
    ("It was good, really", "pos"),
    ('"Bad" is the word', "neg"),
    ("I liked it a lot", "pos"),
    ("No; never again", "neg"),
] * 2
QUOTED = [('"' + text.replace('"', '""') + '"', label) for text, label in TEXTS]


def rows(template, examples=QUOTED):
    return "".join(template.format(*example) + "\n" for example in examples)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", "text,label\n" + rows("{},{}")),
        ("a.csv", rows("{},{}")),
        ("a.csv", rows("{1},{0}")),
        ("a.csv", "\ufeffSatz;Klasse\r\n" + rows("{};{} \r")),
        ("a.csv", "My reviews,,\n,,\nid,Text,Label\n" + rows("7,{},{}\n,,")),
        ("a.csv", "sep=;\ntext;label\n" + rows("{};{}")),
        ("a.csv", "Reviews,2024\ntext,label\n" + rows("{},{}")),
        ("a.csv", "What people wrote,Our verdict\n" + rows("{},{}")),
        ("a.csv", "text,label\n" + rows("{},{}") + ",8\n"),
        ("a.tsv", rows("{}\t{}", TEXTS)),
        ("a.tsv", rows("{}\t{}", TEXTS).replace("pos\n", "pos\t\n", 1)),
        ("a.txt", rows('"__label__{1} {0}"', [(text.replace('"', '""'), label) for text, label in TEXTS])),
        ("a.txt", json_lines({"text": text, "label": label, "entities": []} for text, label in TEXTS)),
        ("a.txt", json_lines({"text": text, "label": label} for text, label in [*TEXTS, ("Hm", float("nan"))])),
        ("a.txt", "label\ttext\n" + rows("{1}\t{0}")),
        ("a.txt", rows("__label__{1} {0}", TEXTS)),
        ("a.txt", rows("{1} {0}", TEXTS)),
        ("a.txt", json_lines({"text": text, "label": label} for text, label in TEXTS)),
        ("a.txt", json_lines({"text": text, "label": [label]} for text, label in TEXTS)),
        ("a.txt", json_lines({"text": text, "cats": {"pos": 0, "neg": 0} | {label: 1}} for text, label in TEXTS)),
        ("a.json", json.dumps([label_studio_task(text, [{"choices": [label]}]) for text, label in TEXTS])),
    ],
)
def test_labelled_texts_as_people_save_them(write, name, content):
    assert labelled_texts(read_corpus(write(content, name))) == TEXTS


@pytest.mark.parametrize(
    ("name", "template", "texts"),
    [
        ("a.tsv", "{}\t{}", ["这部电影真的非常好看我很喜欢", "剧情太差了完全看不下去浪费时间"]),
        ("a.txt", "{1}\t{0}", ["这部电影真的非常好看我很喜欢", "剧情太差了完全看不下去浪费时间"] * 5),
        ("a.tsv", "{}\t{}", [f"Name{number}" for number in range(60)]),
        ("a.tsv", "{}\t{}", ["It was very good", "It was very bad"] * 5),
        ("a.txt", "{},{}", ["It was good", "It was bad"] * 4),
    ],
)
def test_labelled_texts_are_not_taken_for_words(write, name, template, texts):
    examples = list(zip(texts, ["UP", "DOWN"] * 30, strict=False))
    empty_row = "\n" if len(texts) == 10 else ""
    content = rows(template, examples[:2]) + empty_row + rows(template, examples[2:])
    assert labelled_texts(read_corpus(write(content, name))) == examples


def test_a_table_of_ten_columns_need_not_be_conllu(write):
    content = rows("{}\t{}\t{}" + "\t" * 6 + "\tx", [(at, *example) for at, example in enumerate(TEXTS, 1)])
    with pytest.raises(TagwrightError, match="--label-column"):
        read_corpus(write(content, "a.tsv"))


def test_a_header_that_is_only_guessed_is_reported(write):
    assert "a.csv:1: ['Satz', 'Klasse']" in notes_of(read_corpus(write("Satz,Klasse\n" + rows("{},{}"), "a.csv")))


def test_the_first_quote_of_a_tsv_may_come_late(write):
    content = "text\tlabel\n" + "so it is\ta\n" * 1200 + '"say ""hi"""\tb\n"one\ntwo"\tb\n'
    corpus = read_corpus(write(content, "a.tsv"))
    assert corpus.texts()[-2:] == ['say "hi"', "one\ntwo"]
    assert corpus.examples[-1].place.endswith("a.tsv:1203")


@pytest.mark.parametrize(
    ("given", "read"),
    [
        (["C", "C#", "F", "F#"], ["C", "C#", "F", "F#"]),
        (["A#X", "A#Y", "A#Z", "B#X", "B#Y", "B#Z"], ["A#X", "A#Y", "A#Z", "B#X", "B#Y", "B#Z"]),
        (["a;b", "a", "b"], ["a", "b"]),
        (["1.0", "1", "0.0"], ["0", "1"]),
        (["café", "café", "cafe\u0301", "\uff43afé"], ["café"]),
        (["__label__a", "__label__b"], ["__label__a", "__label__b"]),
    ],
)
def test_what_counts_as_one_label(write, given, read):
    assert read_corpus(write("label,text\n" + rows("{},so it is", zip(given)), "a.csv")).labels == read


def test_quoted_newlines_and_long_cells(write):
    text = "one\ntwo\n\n" + "three " * 50_000
    for delimiter in ",\t":
        content = f'text,label\n"{text}",a\nfour,b\n'.replace(",", delimiter)
        assert labelled_texts(read_corpus(write(content, "a.csv"))) == [(text, "a"), ("four", "b")]


def test_labels_that_differ_in_case_become_one_and_say_so(write):
    corpus = read_corpus(write("text,label\na,Positive\nb,positive \nc,positive\nd,\ne,bad\n", "a.csv"))
    assert corpus.label_counts() == {"positive": 3, "bad": 1}
    assert "Labels 'Positive', read as 'positive': 1" in notes_of(corpus)
    assert "without a label, left out: 1" in notes_of(corpus)


@pytest.mark.parametrize(
    ("name", "content", "reading"),
    [
        ("a.txt", "__label__a __label__b one\n__label__b two\n", None),
        ("a.csv", "text,label\none,a|b\ntwo,b\n", None),
        ("a.csv", "text,label\none,\"['a', 'b']\"\ntwo,['b']\n", None),
        (
            "a.json",
            json.dumps([{"text": "one", "topic": {"choices": ["a", "b"]}}, {"text": "two", "topic": "b"}]),
            None,
        ),
        ("a.csv", "text,a,b\none,1,1\ntwo,0,1\n", Reading(label_columns=["a", "b"])),
    ],
)
def test_several_labels(write, name, content, reading):
    assert labelled_texts(read_corpus(write(content, name), reading)) == [("one", "a", "b"), ("two", "b")]


def test_snli_skips_undecided_pairs(write):
    records = [
        {"annotator_labels": ["x"], "gold_label": g, "sentence1": "a b", "sentence2": "c"} for g in ("neutral", "-")
    ]
    corpus = read_corpus(write(json_lines(records)))
    assert (corpus.task, labelled_texts(corpus)) == ("pair", [("a b", "c", "neutral")])
    assert "label -, left out: 1" in notes_of(corpus)


def test_a_line_of_only_a_byte_order_mark_is_empty(write):
    assert labelled_texts(read_corpus(write("a one\n\ufeff \n"), Reading(format="label-first"))) == [("one", "a")]


def delimited(rows, delimiter=","):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows([list(rows[0]), *(row.values() for row in rows)])
    return text.getvalue()


def test_links_and_html_in_texts_are_no_spans(write):
    texts = ["See [this](http://a.org) or [that](b.md) <b>now</b>", "Try x[i](y) or <Foo>z</Foo> here"]
    path = write(delimited([{"text": text, "label": label} for text, label in zip(texts, "ab", strict=True)]), "a.csv")
    assert as_corpus(path).texts() == texts
    with pytest.raises(TagwrightError, match="no labels"):
        as_corpus(write(texts[0]))


@pytest.mark.parametrize(
    "more",
    [
        {"entities": {"hashtags": [], "urls": []}},
        {"entities": {"hashtags": [{"text": "so", "indices": [0, 2]}]}},
        {"keywords": [{"text": "so", "type": "word"}]},
        {"boxes": [[0.5, 1.5, 2.5]]},
        {"tokens": ["so", "it"], "lemmas": ["so", "be"]},
        {"id": 1, "data": {"host": "a"}},
        {"doc_id": "d1", "copy": "SO IT"},
    ],
    ids=str,
)
def test_other_fields_leave_classes_as_classes(write, more):
    examples = [("so it", "a"), ("so it", "b")] * 3
    assert (
        labelled_texts(as_corpus(write(json_lines({"text": text, "label": y} | more for text, y in examples))))
        == examples
    )


@pytest.mark.parametrize(
    ("header", "first"),
    [("", "Where is my order?,question"), ("message,spam\n", "Buy it now please,spam"), (",0,1\n", "It is so,x")],
)
def test_a_class_may_be_a_word_that_also_names_columns(write, header, first):
    rows = [first, *(f"The {n} lamp is <e1>very</e1> good,{label}" for n in range(5) for label in ("spam", "ham"))]
    numbered = [f"{at},{row}" if header[:1] == "," else row for at, row in enumerate(rows)]
    assert labelled_texts(as_corpus(write(header + "\n".join(numbered), "a.csv"))) == [
        tuple(row.split(",")) for row in rows
    ]


def test_unlabelled_text_is_no_classes(write):
    with pytest.raises(TagwrightError, match="no labels that can be recognised"):
        as_corpus(write("i want a flight\nshow me what i need\nwhat can i show\n" * 20))


@pytest.mark.parametrize(
    ("text", "reading"),
    [
        (
            json_lines({"text": t, "label": y} for t, y in [("one", [1, 0]), ("two", [0, 0])]),
            Reading(label_names=["a", "b"]),
        ),
        ("text,a,b\none,1,0\ntwo,0,0\n", Reading(label_columns=["a", "b"])),
        (json_lines({"text": t, "label": "a", "answer": y} for t, y in [("one", "accept"), ("two", "reject")]), None),
        (json_lines({"text": t, "cats": {"a": y}} for t, y in [("one", 1.0), ("two", 0.0)]), None),
        ("text,label\none,a\ntwo,\n", Reading(several_labels=True)),
    ],
)
def test_texts_that_were_denied_every_label_are_kept(write, text, reading):
    corpus = as_corpus(write(text), reading)
    assert (labelled_texts(corpus), corpus.has_several_labels) == ([("one", "a"), ("two",)], True)


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        ("__label__a__label__b one\n__label__b two\n", ["a", "b"]),
        ("text,label\none,Home|Garden\ntwo,Toys\nthree,Home|Kitchen\n", ["Home|Garden", "Home|Kitchen", "Toys"]),
        ("text,label\none,a|b\ntwo,b|c\n", ["a", "b", "c"]),
        ("(1 (2 so) (1 bad))\n(3 (2 so) (3 good))\n", ["1", "3"]),
    ],
)
def test_labels_that_are_joined(write, text, labels):
    assert as_corpus(write(text)).labels == labels
