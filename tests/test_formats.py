import json

import pyarrow as pa
import pyarrow.parquet
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tagwright import Reading, TagwrightError
from tagwright.io.data import as_corpus
from tagwright.io.formats import FORMATS, read_corpus
from tagwright.io.offsets import tokenised

from tests.support import json_lines, label_studio_task, labelled_texts, notes_of, quoted_spans, run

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


def test_spaces_are_trimmed_and_the_longest_overlap_wins(write):
    marks = [[0, 4, "PER"], [4, 12, "LOC"], [4, 18, "ORG"], [4, 18, "ORG"], [4, 18, "FAC"]]
    corpus = read_corpus(write("\n" + json_lines([{"text": "Ana New York Times", "label": marks}])))
    assert quoted_spans(corpus) == [("Ana", "PER"), ("New York Times", "ORG")]
    assert [[place.split(":")[1] for place in places] for places in corpus.notes.places.values()] == [
        ["2"],
        ["2"],
        ["2", "2"],
    ]


def test_a_span_inside_a_token_is_unknown_in_training_and_split_on_converting(write):
    corpus = read_corpus(write(json_lines([{"text": "see ref2020-05-01 now", "label": [[7, 17, "DATE"]]}])))
    (sentence,) = tokenised(corpus).sentences()
    assert (sentence.chunks, sentence.unknown, len(sentence.lost)) == ([], [1], 1)
    (sentence,) = tokenised(corpus, split=True).sentences()
    assert (sentence.words, sentence.chunks) == (["see", "ref", "2020-05-01", "now"], [(2, 3, "DATE")])


def test_words_are_cut_finer_where_many_spans_need_it(write):
    corpus = tokenised(read_corpus(write(json_lines([{"text": "a Lima-based firm", "label": [[2, 6, "LOC"]]}]) * 5)))
    assert corpus.conventions.split_hyphens
    assert corpus.sentences()[0].chunks == [(1, 2, "LOC")]


@pytest.mark.parametrize(
    ("text", "start", "end"), [("我住在北京。", 3, 5), ("ไปกรุงเทพวันนี้", 2, 9), ("a  Zoe\u0308 👩\u200d💻", 3, 7)]
)
def test_other_scripts_give_usable_tokens(text, start, end):
    (sentence,) = tokenised(as_corpus([(text, [(start, end, "X")])])).sentences()
    ((first, last, _),) = sentence.chunks
    assert "".join(sentence.words[first:last]) == text[start:end]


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
    assert (sentence.chunks, sentence.unknown) == ([(0, 1, "PER")], [1, 2])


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
    empty_row = "\n" * (len(texts) == 10)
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
    assert corpus.documents[-1].place.endswith("a.tsv:1203")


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


def test_a_folder_for_each_class(tmp_path):
    for label, name in [("neg", "1.txt"), ("pos", "1.txt"), ("pos", ".DS_Store")]:
        (tmp_path / label).mkdir(exist_ok=True)
        (tmp_path / label / name).write_text(f"so {label}\n")
    assert labelled_texts(read_corpus(tmp_path)) == [("so neg", "neg"), ("so pos", "pos")]


def test_folders_of_splits_are_no_classes(tmp_path):
    for split in ("train", "test"):
        (tmp_path / split / "pos").mkdir(parents=True)
        (tmp_path / split / "pos" / "1.txt").write_text("good")
    with pytest.raises(TagwrightError, match="not classes; give one, such as"):
        read_corpus(tmp_path)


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


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "text,label\nfine,a\nnot, quoted,b\nfine,a\n", "a.csv:3: 3 columns.*put quotes"),
        ("a.csv", 'text,label\nfine,a\n"open,b\nfine,a\n', "a.csv:3: the quotes"),
        ("a.csv", "text,mood,city\n" + "a b c,up,Rome\nd e f,down,Oslo\n" * 4, "--label-column with one of mood, city"),
        ("a.csv", "text,label\nAna left,B-PER O O\n", "a.csv:2: 2 tokens but 3 tags"),
        ("a.csv", 'text,label\nAna left,"[{""start"": 0}]"\n', "a.csv:2: .*--span-keys"),
        ("a.csv", "tokens,tags\n" + "['a' 'b'],B-X O\n" * 3 + "['a' 'b',B-X O\n", "a.csv:5: .*is no list"),
        ("a.jsonl", json_lines({"text": "a", "label": y} for y in [[1, 0]] * 9 + [[1]]), "a.jsonl:10: .*not 2 times"),
        ("a.csv", "id,label\n1,0\n2,1\n", "which column has the texts"),
        ("a.jsonl", '{"text": "a", "spans": [{"start": 0, "end": 1, "label": "X", "text": 5}]}', "5 is no text"),
        ("a.jsonl", '{"text": "a", "label": "x"}\n{"text": "b"\n', "a.jsonl:2: is not valid JSON"),
        ("a.jsonl", '{"text": "a", "label": [[0, 1, "X"]]}\n{"label": []}\n', "a.jsonl:2: .*has no 'text'"),
        ("a.jsonl", '{"text": "a", "label": [[0, 9, "X"]]}\n', "a.jsonl:1: the span 0-9 is not within"),
        ("a.jsonl", '{"tokens": ["a"], "tags": []}\n', "a.jsonl:1: 1 tokens but 0 tags"),
        ("a.json", "[" * 100_000, "not valid JSON"),
        ("a.parquet", "PAR1", "cannot be read as Parquet"),
        ("a.spacy", "nothing", "no .spacy file"),
    ],
    ids=lambda value: value[:20],
)
def test_faults_are_named(write, name, content, message):
    with pytest.raises(TagwrightError, match=message):
        read_corpus(write(content, name))


MARKED = [
    ("😀 Ana left St. Kitts. She is back\nin  Lima-Este", [(2, 5, "PER"), (11, 20, "LOC"), (38, 42, "LOC")]),
    ("No\0 one\u200b", []),
]
EXAMPLES = {
    "tag": MARKED,
    "classify": [("=cmd() is 'so' \"good\"", ["+1", "b"]), ("'-so bad, 😀", ["b"])],
    "pair": [("a b", "-c", "x"), ("d", "e", "y")],
}


@pytest.mark.parametrize(
    ("name", "task"), [(f.name, task) for f in FORMATS.values() if f.write for task in f.holds if task in EXAMPLES]
)
def test_every_format_round_trips(tmp_path, name, task):
    suffix = {"docbin": "spacy", "spacy": "json"}.get(name, name)
    corpus, path = as_corpus(EXAMPLES[task]), tmp_path / f"out.{suffix}"
    FORMATS[name].write(corpus, path)
    again = read_corpus(path)
    assert again.source.split(";")[0] in (name, "jsonl")
    annotations_of = quoted_spans if task == "tag" else labelled_texts
    assert annotations_of(again) == annotations_of(corpus)
    if task == "tag" and again.documents[0].text:
        assert again.texts() == corpus.texts()


def test_no_cell_that_we_write_is_a_formula(tmp_path):
    FORMATS["csv"].write(as_corpus([("=1+1", "@a"), ("-5", "+b")]), tmp_path / "a.csv")
    assert (tmp_path / "a.csv").read_text().splitlines()[1:] == ["'=1+1,'@a", "-5,'+b"]


def test_a_long_number_is_searched_for_formulas_once(tmp_path):
    corpus = as_corpus([("-" + "1" * 300_000 + "x", "a")])
    FORMATS["csv"].write(corpus, tmp_path / "a.csv")
    assert labelled_texts(read_corpus(tmp_path / "a.csv")) == labelled_texts(corpus)


def test_half_an_emoji_is_shown_or_refused(write, tmp_path):
    path = write(json_lines([{"text": "cut \ud83d", "label": "a"}]))
    assert "\\ud83d" in run("check", path).stdout
    result = run("convert", path, "--to", "parquet", "-o", tmp_path / "a.parquet")
    assert (result.returncode, "half an emoji" in result.stderr) == (2, True)


def test_a_line_of_only_a_byte_order_mark_is_empty(write):
    assert labelled_texts(read_corpus(write("a one\n\ufeff \n"), Reading(format="label-first"))) == [("one", "a")]


def test_convert_keeps_documents_and_unknown_tags_and_changes_schemes(write, tmp_path):
    content = "-DOCSTART-\tO\n\nCape\tB-LOC\nTown\tI-LOC\n\nit\t?\nis\tO\n\n-DOCSTART-\tO\n\nAna\tB-PER\n\n"
    assert run("convert", write(content), "--to", "parquet", "-o", tmp_path / "a.parquet").returncode == 0
    expected = content.replace("I-LOC", "L-LOC").replace("B-PER", "U-PER")
    assert run("convert", tmp_path / "a.parquet", "--to", "conll", "--to-scheme", "bilou").stdout == expected
    assert "both input and output" in run("convert", write(content), "--to", "conll", "-o", write(content)).stderr


def test_pre_annotations(model_folder, write):
    (task,) = json.loads(run("convert", "-", "-m", model_folder, "--to", "label-studio", stdin="Send mugs\n").stdout)
    (result,) = task["predictions"][0]["result"]
    assert (task["data"], result["type"], result["from_name"], result["to_name"]) == (
        {"text": "Send mugs"},
        "labels",
        "label",
        "text",
    )
    assert result["value"].items() >= {"start": 5, "end": 9, "text": "mugs", "labels": ["PRODUCT"]}.items()
    predicted = run("predict", "-m", model_folder, "--text", "Send mugs").stdout
    assert json.loads(run("convert", write(predicted), "--to", "doccano").stdout) == {
        "text": "Send mugs",
        "label": [[5, 9, "PRODUCT"]],
    }


KEYS = "text label labels spans start end entities tokens ner_tags data annotations result value cats answer choices"
JSON = st.recursive(
    st.none() | st.booleans() | st.integers(-1, 4) | st.floats() | st.sampled_from(["", "a b", "B-X", "accept"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS.split()), inner, max_size=4),
)
PIECES = ["text", "label", "a b", "__label__x", "1", ",", ";", "\t", '"', " ", "\n", "\n", "(V*)", "*", "{", "["]


@given(
    content=st.lists(JSON, max_size=3).map(lambda records: json_lines(records))
    | st.lists(st.sampled_from(PIECES)).map("".join),
    name=st.sampled_from([None, None, *FORMATS]),
    suffix=st.sampled_from(["txt", "csv", "jsonl"]),
)
def test_any_file_is_read_or_refused_clearly(tmp_path_factory, content, name, suffix):
    path = tmp_path_factory.getbasetemp() / f"generated.{suffix}"
    path.write_text(content)
    try:
        corpus = tokenised(read_corpus(path, Reading(format=name)))
    except TagwrightError as error:
        assert "generated" in str(error)  # noqa: PT017
    else:
        assert all(0 <= c.start < c.end <= len(s.words) for s in corpus.sentences() for c in s.chunks)


@given(text=st.text("ab .-\n😀北\u0301", min_size=1), cuts=st.lists(st.integers(0, 30), unique=True))
def test_marks_survive_being_split_into_words(text, cuts):
    cuts = sorted(cut for cut in cuts if cut <= len(text))
    corpus = as_corpus([(text, [(start, end, "X") for start, end in zip(cuts[::2], cuts[1::2], strict=False)])])
    chunks = ["".join(s.words[c.start : c.end]) for s in tokenised(corpus, split=True).sentences() for c in s.chunks]
    assert chunks == ["".join(quote.split()) for quote, _ in quoted_spans(corpus)]
