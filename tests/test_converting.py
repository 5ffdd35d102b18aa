"""Whatever a text holds, its spans stay on their own words through every format."""

import itertools
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tagwright import TagwrightError
from tagwright.io.data import as_corpus
from tagwright.io.formats import FORMATS
from tagwright.io.offsets import as_text, tokenised

SUFFIXES = {"docbin": "spacy", "spacy": "json", "label-studio": "json", "doccano": "jsonl", "prodigy": "jsonl"}
WORDS = [
    "Ana",
    "lima",
    "Zoe\u0308",
    "北京",
    "😀",
    "👩\u200d💻",
    "co\u00adop",
    "#",
    "#tag",
    '"',
    ".",
    "5",
    "=x",
    "O",
    "B-X",
    "a\\nb",
]
GAPS = [
    " ",
    " ",
    " ",
    "  ",
    "\n",
    "\r\n",
    "\r",
    "\n\n",
    "\t",
    "\u00a0",
    "\u200b",
    "\ufeff",
    "\u200e ",
    "\u2028",
    "\x85",
    ". ",
]
numbers = itertools.count()


@st.composite
def marked_texts(draw):
    """A text and its spans, each of which may take in the gap before it."""
    text, marks = "", []
    for _ in range(draw(st.integers(1, 4))):
        before = len(text)
        text += draw(st.sampled_from(GAPS if text else ["", *GAPS]))
        start = draw(st.sampled_from([len(text), before]))
        text += draw(st.sampled_from(WORDS))
        if draw(st.booleans()):
            text += draw(st.sampled_from(GAPS)) + draw(st.sampled_from(WORDS))
        if not marks or draw(st.booleans()):
            marks.append((start, len(text), draw(st.sampled_from(["PER", "LOC"]))))
    return text + draw(st.sampled_from(["", *GAPS])), marks


def squeezed(text):
    return "".join(text.split()).translate(dict.fromkeys(map(ord, "\u200b\ufeff\u200e")))


def converted(corpus, name, folder):
    path = folder / f"converted{next(numbers)}.{SUFFIXES.get(name, name)}"
    FORMATS[name].write(corpus, path)
    return as_corpus(path)


@pytest.mark.parametrize("name", [name for name, format in FORMATS.items() if format.write and "tag" in format.holds])
@settings(max_examples=60)
@given(examples=st.lists(marked_texts(), min_size=1, max_size=3))
def test_spans_stay_on_their_words(tmp_path_factory, name, examples):
    again = converted(as_corpus(examples), name, tmp_path_factory.getbasetemp())
    expected = [(squeezed(text[start:end]), label) for text, marks in examples for start, end, label in marks]
    texts = list(map(as_text, again.examples))
    assert [(squeezed(text[m.start : m.end]), m.label) for text, marks in texts for m in marks] == expected
    assert squeezed("".join(text for text, _ in texts)) == squeezed("".join(text for text, _ in examples))
    sentences = tokenised(again, split=True).sentences()
    assert [(squeezed("".join(s.words[c.start : c.end])), c.label) for s in sentences for c in s.spans] == expected


@pytest.mark.parametrize("name", ["csv", "tsv", "jsonl", "parquet", "doccano", "label-studio", "prodigy", "spacy"])
@settings(max_examples=60)
@given(
    examples=st.lists(
        st.tuples(
            st.lists(st.sampled_from(["so good", "'", "=1+1", "-5", "@a", ",", ";", '"', "\n", "\t", "😀"]), min_size=1)
            .map("".join)
            .filter(lambda text: text == text.strip()),
            st.sampled_from(["a", "b", "a|b", "+c"]),
        ),
        min_size=1,
        max_size=4,
    )
)
def test_texts_keep_their_characters_and_their_class(tmp_path_factory, name, examples):
    again = converted(as_corpus(examples), name, tmp_path_factory.getbasetemp())
    assert [(document.text, *document.labels) for document in again.examples] == examples


def test_a_users_own_apostrophe_is_read(write):
    assert as_corpus(write("text,label\n'=tis so,a\n'-ish,b\n", "a.csv")).texts() == ["'=tis so", "'-ish"]


def test_a_models_labels_are_no_answers_in_prodigy(cli, write, model_folder, classifier_folder):
    path = write("body,id\nSend mugs to Lima,1\n,2\n", "a.csv")
    result = cli("convert", path, "-m", model_folder, "--to", "prodigy")
    task = json.loads(result.out)
    assert (task["text"], "answer" in task) == ("Send mugs to Lima", False)
    assert [0.5 < span["score"] <= 1 for span in task["spans"]] == [True, True]
    assert "Blank texts, left out: 1" in result.err
    task = json.loads(cli("convert", write("It was awful."), "-m", classifier_folder, "--to", "prodigy").out)
    assert (task.keys(), task["label"]) == ({"text", "label", "score", "meta"}, "negative")


def test_conllu_has_ids_and_the_texts(cli, write, model_folder):
    text = "Send mugs to Lima. Thanks!"
    gold = write(json.dumps({"text": text, "label": [[13, 17, "CITY"]]}))
    for command in [("convert", gold), ("predict", "-m", model_folder, "--text", text)]:
        comments = [line for line in cli(*command, "--to", "conllu").out.splitlines() if line.startswith("# ")]
        assert comments[1:] == ["# sent_id = 1", "# text = Send mugs to Lima.", "# sent_id = 2", "# text = Thanks!"]


def test_a_conllu_file_without_ids_gets_them(cli, write, model_folder):
    rows = [("1-2", "it's"), ("1", "it"), ("2", "'s"), ("3", "Lima")]
    path = write("".join("\t".join([*row, *"________"]) + "\n" for row in rows), "a.conllu")
    assert cli("predict", "-m", model_folder, path, "--to", "conllu").out.startswith(
        "# sent_id = 1\n# text = it's Lima\n1-2"
    )


@pytest.mark.parametrize("options", [["--to", "doccano", "--to-scheme", "bioes"], ["--to", "conll", "--to", "jsonl"]])
def test_an_option_without_effect_is_refused(cli, write, options):
    with pytest.raises(TagwrightError, match=r"has no effect|give it once"):
        cli("convert", write("Ana B-PER\nleft O\n"), *options)
