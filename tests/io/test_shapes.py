"""The same data in every container and shape reads the same, and each refusal's advice works."""

import csv
import io
import json
import re
import shlex
from itertools import accumulate

import openpyxl
import pyarrow as pa
import pyarrow.parquet
import pytest

from tagwright import Reading, TagwrightError
from tagwright.core.schemes import tags_of
from tagwright.core.spans import Span
from tagwright.io.data import as_corpora, as_corpus

from tests.support import json_lines, labelled_texts, notes_of, words_and_spans

SENTENCES = [
    (["Ana", "Ruiz", "left", "Lima", "."], [Span(0, 2, "PER"), Span(3, 4, "LOC")]),
    (["Well", ",", "nobody", "came"], []),
    (["We", "saw", "Bo", "in", "Cape", "Town"], [Span(2, 3, "PER"), Span(4, 6, "LOC")]),
]
WORDS = [words for words, _ in SENTENCES]
TEXTS = [" ".join(words) for words in WORDS]
TAGS = [tags_of(chunks, len(words)) for words, chunks in SENTENCES]
COLUMNS = "\n".join("".join(map("{}\t{}\n".format, *pair)) for pair in zip(WORDS, TAGS, strict=True))


def records(words_key, spans_key, span, text_key=None):
    """`span` makes an entry from the label, the quote, and the offsets in characters and in words."""
    rows = []
    for words, chunks in SENTENCES:
        at = list(accumulate((len(word) + 1 for word in words), initial=0))
        spans = [span(label, " ".join(words[i:j]), at[i], at[j] - 1, i, j) for i, j, label, *_ in chunks]
        cells = {text_key: " ".join(words), words_key: words, spans_key: spans}
        rows.append({key: cell for key, cell in cells.items() if key})
    return rows


def delimited(rows, delimiter=","):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows([list(rows[0]), *(row.values() for row in rows)])
    return text.getvalue()


@pytest.fixture(params=["jsonl", "array", "wrapped", "csv", "tsv", "xlsx"])
def save(request, write, tmp_path):
    def save(rows):
        if request.param == "xlsx":
            book = openpyxl.Workbook()
            for row in [list(rows[0]), *(row.values() for row in rows)]:
                book.active.append([json.dumps(cell) if isinstance(cell, list | dict) else cell for cell in row])
            book.save(tmp_path / "a.xlsx")
            return tmp_path / "a.xlsx"
        return {
            "jsonl": lambda: write(json_lines(rows)),
            "array": lambda: write(json.dumps(rows, indent=1), "a.json"),
            "wrapped": lambda: write(json.dumps({"version": 1, "examples": rows}), "a.json"),
            "csv": lambda: write(delimited(rows), "a.csv"),
            "tsv": lambda: write(delimited(rows, "\t"), "a.tsv"),
        }[request.param]()

    return save


def word_rows(number):
    """`number` gives a row's id from the numbers of its sentence and its word."""
    return [
        {"id": number(sentence, at), "word": word, "pos": "NV"[at % 2], "tag": tag}
        for sentence, pair in enumerate(zip(WORDS, TAGS, strict=True))
        for at, (word, tag) in enumerate(zip(*pair, strict=True))
    ]


SHAPES = {
    "id on every row": word_rows(lambda sentence, _: sentence),
    "id on the first row": word_rows(lambda sentence, word: "" if word else f"Sentence: {sentence}"),
    "numbered words": word_rows(lambda _, word: word + 1),
    "lists": [{"tokens": words, "ner_tags": tags} for words, tags in zip(WORDS, TAGS, strict=True)],
    "joined tags": [{"text": text, "labels": " ".join(tags)} for text, tags in zip(TEXTS, TAGS, strict=True)],
    "tags with commas": [{"sentence": text, "y": ",".join(tags)} for text, tags in zip(TEXTS, TAGS, strict=True)],
    "triples": records(None, "label", lambda label, quote, a, b, i, j: [a, b, label], "text"),
    "label first": records(None, "found", lambda label, quote, a, b, i, j: [label, a, b], "text"),
    "other keys": records(
        None, "x", lambda label, quote, a, b, *_: {"entity_type": label, "start_position": a, "end_position": b}, "body"
    ),
    "pairs": records(None, "x", lambda label, quote, a, b, *_: {"name": quote, "span": [a, b], "type": label}, "text"),
    "lengths": records(None, "x", lambda label, _, a, b, i, j: {"offset": a, "length": b - a, "tag": label}, "text"),
    "words": records("tokens", "entities", lambda label, *at: {"start": at[-2], "end": at[-1], "type": label}),
    "words, end in": records("tokenized_text", "ner", lambda label, *at: [at[-2], at[-1] - 1, label]),
    "words beside a text": records("tokens", "spans", lambda label, *at: [at[-2], at[-1], label], "text"),
    "characters beside words": records("tokens", "spans", lambda label, _, a, b, i, j: [a, b, label], "text"),
    "mentions": records(None, "entities", lambda label, quote, *_: {"text": quote, "type": label}, "text"),
    "mentions by label": [
        {"text": text, "entities": {label: [" ".join(words[i:j])] for i, j, label, *_ in chunks}}
        for text, (words, chunks) in zip(TEXTS, SENTENCES, strict=True)
    ],
    "ids last": [{"word": row["word"], "tag": row["tag"], "n": row["id"]} for row in word_rows(lambda at, _: at)],
    "ids with NA below": word_rows(lambda sentence, word: "NA" if word else sentence),
    "words with their tags": [
        {"sentence": list(map(list, zip(*pair, strict=True)))} for pair in zip(WORDS, TAGS, strict=True)
    ],
    "a span a row": [
        {"text": row["text"], "start": start, "end": end, "label": label}
        for row in records(None, "spans", lambda label, quote, a, b, *_: [a, b, label], "text")
        for start, end, label in row["spans"] or [["", "", ""]]
    ],
    "mentions of tagged words": [
        {
            "text": text,
            "entities": [{"word": word, "entity": tag} for word, tag in zip(*pair, strict=True) if tag != "O"],
        }
        for text, *pair in zip(TEXTS, WORDS, TAGS, strict=True)
    ],
    "mentions, label first": records(None, "entities", lambda label, quote, *_: [label, quote], "text"),
    "inline": [
        {"text": text}
        for text in ["[Ana Ruiz](PER) left [Lima](LOC) .", TEXTS[1], "We saw [Bo](PER) in [Cape Town](LOC)"]
    ],
}


@pytest.mark.parametrize("shape", SHAPES)
def test_every_shape_in_every_container(save, shape):
    corpus = as_corpus(save(SHAPES[shape]))
    assert (words_and_spans(corpus), notes_of(corpus)) == (SENTENCES, "")


def inline(template):
    marked = [list(words) for words in WORDS]
    for words, (_, chunks) in zip(marked, SENTENCES, strict=True):
        for start, end, label, *_ in reversed(chunks):
            words[start:end] = [template.replace("LABEL", label).replace("TEXT", " ".join(words[start:end]))]
    return "".join(" ".join(words) + "\n" for words in marked)


def conllu(misc):
    rows = (
        "".join(
            f"{at}\t{word}\t_\tX\t_\t_\t0\tdep\t_\t{misc(tag)}\n"
            for at, (word, tag) in enumerate(zip(*pair, strict=True), 1)
        )
        for pair in zip(WORDS, TAGS, strict=True)
    )
    return "\n".join(rows)


WEBANNO = "#FORMAT=WebAnno TSV 3.3\n#T_SP=custom.Name|identifier|value\n\n" + "".join(
    f"{sentence}-{at}\t0-0\t{word}\t{'_' if tag == 'O' else '*'}\t{'_' if tag == 'O' else tag[2:] + '[1]'}\t\n"
    for sentence, pair in enumerate(zip(WORDS, TAGS, strict=True), 1)
    for at, (word, tag) in enumerate(zip(*pair, strict=True), 1)
)
RASA = 'version: "3.1"\nnlu:\n- intent: tell\n  examples: |\n' + re.sub(
    "(?m)^(?=.)", "    - ", inline('[TEXT]{"entity": "LABEL", "role": "x"}')
)


@pytest.mark.parametrize(
    "text",
    [
        inline("[TEXT](LABEL)"),
        inline('<ENAMEX TYPE="LABEL">TEXT</ENAMEX>'),
        inline("<LABEL>TEXT</LABEL>"),
        RASA,
        delimited(SHAPES["other keys"]).replace("}, {", "}\n {"),
        delimited([{"tokens": tuple(words), "tags": tuple(tags)} for words, tags in zip(WORDS, TAGS, strict=True)]),
        json.dumps({key: [row[key] for row in SHAPES["triples"]] for key in ("text", "label")}),
        json_lines(row | {"entities": f"```json\n{json.dumps(row['entities'])}\n```"} for row in SHAPES["mentions"]),
        COLUMNS.replace("\tO", "\t-"),
        WEBANNO,
        conllu(lambda tag: f"SpaceAfter=No|name={tag}").replace("\tX\t", "\t_\t"),
        conllu(lambda tag: "_" if tag == "O" else f"NER={tag}").replace("\tX\t", "\t_\t"),
        "tokens,tags\n"
        + "".join(f'"{words}","{tags}"\n'.replace("', '", "' '") for words, tags in zip(WORDS, TAGS, strict=True)),
        "".join(f"s{row['id']}\t{row['word']}\t{row['tag']}\n" for row in SHAPES["id on every row"]),
        json.dumps(
            {
                "sents": WORDS,
                "vertexSet": [
                    [{"sent_id": at, "pos": [i, j], "type": label}]
                    for at, (_, its) in enumerate(SENTENCES)
                    for i, j, label, *_ in its
                ],
                "labels": [{"r": "in", "h": 0, "t": 1}],
            }
        ),
    ],
    ids=lambda text: text[:25],
)
def test_other_files_of_the_same_sentences(write, text):
    assert words_and_spans(as_corpus(write(text))) == SENTENCES


def test_documents_come_from_marks_or_from_a_column(write):
    rows = [
        f"{row['id'] // 2},{row['id'] % 2},{row['word']!r},{row['tag']}".replace("'", '"')
        for row in SHAPES["id on every row"]
    ]
    numbered = conllu(lambda _: "_").replace("\t_\tX\t_\t_\t0\tdep\t_\t_", "\tO").split("\n\n")
    marked = f"# newdoc\n{numbered[0]}\n\n{numbered[1]}\n\n# newdoc\n{numbered[2]}"
    for path in (write("doc_id,sentence_id,word,tag\n" + "\n".join(rows), "a.csv"), write(marked)):
        assert [[s.words for s in document.sentences] for document in as_corpus(path).examples] == [
            WORDS[:2],
            WORDS[2:],
        ]


def test_plain_tags_beside_the_ids_of_many_sentences(write):
    rows = "".join(f"{at // 9},word{at % 50},{'ab'[at % 2]}\n" for at in range(5400))
    corpus = as_corpus(write("sentence_id,word,label\n" + rows, "a.csv"))
    assert (corpus.plain, len(corpus.sentences()), corpus.word_count()) == (True, 600, 5400)


def test_rasa_also_gives_its_intents(write):
    assert labelled_texts(as_corpus(write(RASA), task="classify")) == [(text, "tell") for text in TEXTS]


def test_a_dash_is_unknown_and_a_label_may_have_a_space(write):
    (sentence,) = as_corpus(
        write("Ana -X- _ -\nleft -X- _ O\nCape -X- _ B-Home Town\nTown -X- _ I-Home Town\n")
    ).sentences()
    assert (sentence.spans, sentence.unknown) == ([Span(2, 4, "Home Town")], [0])


def test_mentions_are_whole_words_and_the_missing_are_counted(write):
    mentions = [{"text": "Lima", "type": "LOC"}, {"text": "Lima", "type": "LOC"}, {"text": "Peru", "type": "LOC"}]
    corpus = as_corpus(write(json_lines([{"text": "Lima, Limassol or Lima", "entities": mentions}])))
    assert [mark[:2] for mark in corpus.examples[0].spans] == [(0, 4), (18, 22)]
    assert re.fullmatch(r"Mentions that are not in their text.*: 1 .*'Peru'\)", notes_of(corpus))


def test_folders_and_several_paths_are_one_corpus(tmp_path):
    paths = [tmp_path / "news" / "a.txt", tmp_path / "news" / "b.txt", tmp_path / "web" / "c.txt"]
    for path, block in zip(paths, COLUMNS.split("\n\n"), strict=True):
        path.parent.mkdir(exist_ok=True)
        path.write_text(block)
    (tmp_path / "README.md").write_text("About these files")
    assert words_and_spans(as_corpus(tmp_path)) == words_and_spans(as_corpus(paths)) == SENTENCES
    assert words_and_spans(as_corpus(tmp_path / "news")) == SENTENCES[:2]
    assert "not data, left out: 1" in notes_of(as_corpus(tmp_path))


def test_files_of_words_and_of_texts_join(write):
    paths = [write(COLUMNS), write(json_lines(SHAPES["triples"]), "b.jsonl")]
    assert words_and_spans(as_corpus(paths)) == SENTENCES * 2
    with pytest.raises(TagwrightError, match="give files of one kind"):
        as_corpus([*paths, write("text,label\nso good,a\n", "c.csv")])


def test_parallel_files(write, tmp_path):
    paths = [write("\n".join(TEXTS), "seq.in"), write("\n".join(map(" ".join, TAGS)), "seq.out")]
    write("a\nb\na\n", "label")
    assert words_and_spans(as_corpus(tmp_path)) == words_and_spans(as_corpus(paths)) == SENTENCES
    assert labelled_texts(as_corpus(tmp_path, task="classify")) == list(zip(TEXTS, "aba", strict=True))
    for path in paths:
        with pytest.raises(TagwrightError, match=f"parallel files; give their folder, {tmp_path}"):
            as_corpus(path)


def test_training_and_test_data_are_not_joined_unless_named(write, tmp_path):
    paths = [write(COLUMNS, "train.conll"), write(COLUMNS, "test.conll")]
    with pytest.raises(TagwrightError, match=r"such as \S+train.conll, or name each"):
        as_corpus(tmp_path)
    assert words_and_spans(as_corpus(paths)) == SENTENCES * 2


def choices(text, **answers):
    results = [{"from_name": name, "to_name": "text", "value": {"choices": [it]}} for name, it in answers.items()]
    return {"data": {"text": text, "label": "imported"}, "annotations": [{"result": results}]}


QUESTIONS = json.dumps([choices("so late", topic="post", urgent="no"), choices("so dear", topic="price", urgent="yes")])
TWO_LAYERS = re.sub("(?m)(?<=.)$", "\tO", COLUMNS).replace("I-PER\tO", "I-PER\tB-LOCpart")
UNKNOWN_KEYS = records(None, "spans", lambda label, quote, a, b, *_: {"START": a, "b": b, "c": label}, "text")
NAMES = {"tokens": ["Ana", "Ruiz", "met", "Bo", "Li", "."], "entities": [[0, 1, "PER"], [3, 4, "PER"]]}


@pytest.mark.parametrize(
    ("text", "advice", "labels"),
    [
        (TWO_LAYERS, "--tag-column 2", {"PER": 2, "LOC": 2}),
        (TWO_LAYERS.replace("\tO\n", "\t_\n"), "--tag-column 3", {"LOCpart": 1}),
        (
            json_lines([{"text": "Yes, Ana", "spans": [{"token_start": 1, "token_end": 2, "label": "X"}]}]),
            "--offsets words",
            {"X": 1},
        ),
        (TWO_LAYERS, "--tag-column 3", {"LOCpart": 1}),
        (conllu(lambda tag: f"name={tag}"), "--tag-column 10", {"PER": 2, "LOC": 2}),
        (conllu(lambda tag: f"name={tag}"), "--tag-column 4", {"X": 15}),
        (QUESTIONS, "--label-column urgent", {"no": 1, "yes": 1}),
        (
            json_lines(row | {"more": [[0, row["text"].index(" "), "X"]]} for row in SHAPES["triples"]),
            "--label-column more",
            {"X": 3},
        ),
        (json_lines([NAMES]), "--offsets words-inclusive", {"PER": 2}),
        (
            json_lines(records(None, "label", lambda label, *at: [at[-2], at[-1], label], "text")),
            "--offsets words",
            {"PER": 2, "LOC": 2},
        ),
        (
            json_lines(UNKNOWN_KEYS).replace('"b"', '"END"').replace('"c"', '"LABEL"').replace("LABEL", "Z"),
            "--span-keys START,END,Z",
            {"PER": 2, "LOC": 2},
        ),
        ("Ana 1\nleft 0\nit 0\n\nBo 1\nran 0\n", "--label-names O,B-PER,I-PER", {"PER": 2}),
        ("weather the weather now\nmusic some music please\n" * 5, "--format label-first", {"weather": 5, "music": 5}),
        ("text,a,b\none two,1,0\nthree four,0,1\n", "--label-column a --label-column b", {"a": 1, "b": 1}),
        (
            "a,b,label\none two three,four five six,x\nseven eight nine,ten and more,y\n",
            "--text-column b",
            {"x": 1, "y": 1},
        ),
    ],
    ids=lambda value: str(value)[:24],
)
def test_following_a_refusals_advice_works(cli, write, text, advice, labels):
    path, arguments = write(text), shlex.split(advice)
    with pytest.raises(TagwrightError) as refusal:
        cli("check", path)
    assert all(word in str(refusal.value) for word in arguments if ",Z" not in word)
    assert json.loads(cli("check", path, "--json", *arguments).out)["labels"] == labels


@pytest.mark.parametrize(
    ("text", "option"),
    [
        (QUESTIONS, "--label-column=label"),
        (json_lines(SHAPES["triples"]), "--scheme=bioes"),
        (json_lines(SHAPES["triples"]), "--token-column=1"),
        (json_lines(SHAPES["triples"]), "--header"),
        (json_lines(SHAPES["lists"]), "--offsets=words"),
        (COLUMNS, "--label-names=O,B-PER"),
        (COLUMNS, "--several-labels"),
        ("__label__a one\n__label__b two\n", "--text-column=2"),
    ],
    ids=lambda value: value[:20],
)
def test_an_option_without_effect_is_refused(cli, write, text, option):
    with pytest.raises(TagwrightError, match=r"has no effect|has no column"):
        cli("check", write(text), option)


def test_an_option_may_be_for_the_dev_data_alone(write):
    dev = write(TWO_LAYERS, "dev.txt")
    _, corpus = as_corpora(write(json_lines(SHAPES["triples"])), dev, Reading(tag_column=2))
    assert words_and_spans(corpus) == SENTENCES


def test_label_studios_short_export_has_one_row_for_each_finished_task(save):
    tasks = [(1, 7, "so late", "a"), (1, 8, "so late", "b"), (2, None, "so dear", None), (3, 9, "so bad", "a")]
    rows = [{"id": task, "annotator": who, "annotation_id": who, "text": t, "mood": y} for task, who, t, y in tasks]
    corpus = as_corpus(save(rows))
    assert labelled_texts(corpus) == [("so late", "b"), ("so bad", "a")]
    assert [len(places) for places in corpus.notes.places.values()] == [1, 1]


def test_words_in_rows_of_parquet(tmp_path):
    pyarrow.parquet.write_table(pa.Table.from_pylist(SHAPES["id on every row"]), tmp_path / "a.parquet")
    assert words_and_spans(as_corpus(tmp_path / "a.parquet")) == SENTENCES
