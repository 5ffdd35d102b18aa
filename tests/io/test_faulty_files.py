import pytest
from hypothesis import given
from hypothesis import strategies as st

from tagwright import Reading, TagwrightError
from tagwright.io.formats import FORMATS, read_corpus
from tagwright.tasks.registry import task_of

from tests.support import json_lines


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
        corpus = read_corpus(path, Reading(format=name))
        corpus = task_of(corpus).data.cut(corpus, None)
    except TagwrightError as error:
        assert "generated" in str(error)  # noqa: PT017
    else:
        assert all(0 <= c.start < c.end <= len(s.words) for s in corpus.sentences() for c in s.spans)
