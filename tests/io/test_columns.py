import gzip

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tagwright import Reading, TagwrightError
from tagwright.core.schemes import Scheme
from tagwright.core.spans import Span
from tagwright.io.containers.columns import parse_table
from tagwright.io.data import as_corpus
from tagwright.io.formats import read_corpus
from tagwright.io.inputs import Input
from tagwright.io.unlabelled import Sentences, parts_in

CLEAN = "Zoë B-PER\nsaw O\nNew B-LOC\nYork I-LOC\n\nYes O\n"
EXPECTED = [(["Zoë", "saw", "New", "York"], [(0, 1, "PER"), (2, 4, "LOC")]), (["Yes"], [])]


def content(path, **reading):
    sentences = read_corpus(path, Reading(**reading)).sentences()
    return [(sentence.words, [span.identity for span in sentence.spans]) for sentence in sentences]


def with_rows(row):
    sentences = [[line.split() for line in block.splitlines()] for block in CLEAN.split("\n\n")]
    return "\n\n".join("\n".join(row.format(*f, n=n) for n, f in enumerate(rows, 1)) for rows in sentences)


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.replace(" ", "\t"),
        CLEAN.replace(" ", "   "),
        CLEAN.replace(" ", "\t", 2),
        CLEAN.replace("saw ", "saw\t\t"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", " \t\n"),
        CLEAN.replace("\n\n", "\n\n\u00a0\n\n"),
        "\n\n" + CLEAN.strip(),
        "\ufeff" + CLEAN,
        "# sent_id = 3\n# a remark\n# remark\n#\n" + CLEAN,
        "# text = a b O\n" + with_rows("{n}\t{0}\t{1}\t-\t-"),
        CLEAN.replace("B-PER", "B-PER unsure"),
        "Word Tag\n" + CLEAN,
        "label\ttoken\n" + with_rows("{1}\t{0}"),
        with_rows("{1} {0}"),
        with_rows("7\t{0}\t{1}"),
        with_rows("doc.txt\t1-{n}\t{0}\t{1}"),
        with_rows('"{0}"\t"{1}"'),
        "word tag ner\n" + with_rows("{0} NN{n} {1}"),
        "word tag\n" + CLEAN + "\n\ufeffword tag\n",
        "# id 1\tdomain=en\n" + with_rows("{0} _ _ {1}"),
        with_rows("{n}\t{0}\t{1}\t-\t-"),
        with_rows("{0} NN I-NP {1}"),
        CLEAN.replace(" O", " 0"),
        CLEAN.replace(" O", " o").replace("B-", "b-").replace("I-", "i-"),
        CLEAN.replace("B-PER", "PER-B").replace("B-LOC", "LOC-B").replace("I-LOC", "LOC-I"),
        CLEAN.replace(" ", ","),
        with_rows("{0} {1} O"),
        "# global.columns = LEMMA FORM NER\n" + with_rows("x{n}\t{0}\t{1}"),
    ],
)
def test_a_file_as_people_save_it_reads_like_the_clean_one(write, text):
    assert content(write(text)) == EXPECTED


def test_gzip_and_named_encodings(write):
    assert content(write(gzip.compress(CLEAN.encode()), "data.txt.gz")) == EXPECTED
    for encoding in ("utf-16", "latin-1"):
        assert content(write(CLEAN.encode(encoding)), encoding=encoding) == EXPECTED


@pytest.mark.parametrize("token", ["San Remo", "San\u00a0Remo", "#monday", "#", "a\u2028b", "docstart", "="])
def test_odd_tokens_stay_tokens(write, token):
    assert content(write(f"{token}\tB-LOC\nis\tO\n"))[0] == ([token, "is"], [(0, 1, "LOC")])


def test_a_hash_with_a_plain_tag_is_a_token(write):
    assert content(write("# SYM\none NUM\n")) == [(["#", "one"], [(0, 1, "SYM"), (1, 2, "NUM")])]


@pytest.mark.parametrize(
    "mark", ["-DOCSTART- -X- O O\n\n", "-DOCSTART-\n", "-docstart- O\n", "DOCSTART\tO\n", "# newdoc\n"]
)
def test_document_marks(write, mark):
    documents = read_corpus(write(mark + CLEAN + "\n" + mark + "No O\n")).examples
    assert [[sentence.words[0] for sentence in document.sentences] for document in documents] == [
        ["Zoë", "Yes"],
        ["No"],
    ]


def test_without_marks_each_sentence_is_a_document(write):
    assert [len(document.sentences) for document in read_corpus(write(CLEAN)).examples] == [1, 1]


def test_conllu_ranges_and_empty_nodes_are_not_tagged_but_are_kept(write):
    rows = [("1-2", "don't", "_"), ("1", "do", "AUX"), ("2", "n't", "PART"), ("2.1", "go", "VERB")]
    lines = ["# text = don't", *("\t".join([n, word, "_", tag, *"______"]) for n, word, tag in rows)]
    assert content(write("\n".join(lines))) == [(["do", "n't"], [(0, 1, "AUX"), (1, 2, "PART")])]
    written = list(parse_table(lines, "x").with_column(["A", "B"]))
    assert written == [lines[0], *(f"{line}\t{tag}" for line, tag in zip(lines[1:], "_AB_", strict=True))]


def test_plain_tags_may_come_first_or_be_zero(write):
    assert content(write("DET The\nNOUN dog\n")) == [(["The", "dog"], [(0, 1, "DET"), (1, 2, "NOUN")])]
    assert content(write("a 0\nb 0\nc 1\n"), scheme=Scheme.PLAIN)[0][1][0] == (0, 1, "0")


def test_options_choose_columns_and_scheme(write):
    path = write("a DT x\nb NN y\n")
    assert content(path, tag_column=2) == [(["a", "b"], [(0, 1, "DT"), (1, 2, "NN")])]
    assert content(path, token_column=3, tag_column=1)[0][0] == ["x", "y"]
    assert content(write("a X\nb X\n"), scheme=Scheme.BARE) == [(["a", "b"], [(0, 2, "X")])]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN.replace("saw O", "saw"), r"data.txt:2: 1 column where other lines have 2"),
        (CLEAN.replace("New ", "The New "), r"data.txt:3: 3 columns .* use tabs"),
        (CLEAN.replace("I-LOC", "I-loc"), r"data.txt:4: the label 'loc' is elsewhere spelled 'LOC'"),
        ("#foo bar B-X\n" + CLEAN, "data.txt:1: 3 columns"),
        (CLEAN.replace("saw O", "saw X"), r"data.txt:2: the tag 'X' is neither O nor"),
        ("Plan B-2\nBoeing B-52\n", "no labels that can be recognised"),
        ("Bayern B-ORG B-LOC\nin O O\nRom B-LOC O\n", "--tag-column"),
        (b"a O\n\xe9 O\n", r"data.txt:2: is not utf-8 text.*--encoding"),
        (CLEAN.replace("ë", "e").encode("utf-16-le"), "--encoding"),
        ("a DT x\nb NN y\n", "--tag-column"),
        ("a\nb\n", "no tag column"),
        ("\n\n", "holds no words"),
    ],
)
def test_a_faulty_file_gets_its_line_and_cause(write, text, message):
    with pytest.raises(TagwrightError, match=message):
        read_corpus(write(text))


def test_a_codec_that_is_no_text_encoding(write):
    with pytest.raises(TagwrightError, match="no encoding"):
        content(write(CLEAN), encoding="hex")


def test_unreadable_files(write, tmp_path):
    for path in (tmp_path / "absent", tmp_path, write(gzip.compress(CLEAN.encode())[:-9], "cut.gz")):
        with pytest.raises(TagwrightError, match=path.name):
            read_corpus(path)


def test_examples_in_memory_are_checked():
    with pytest.raises(TypeError, match="example 1 must be a pair"):
        as_corpus([(["a", "b"], [1, 2])])
    with pytest.raises(TagwrightError, match="example 2 has 2 words but 1 tags"):
        as_corpus([(["a"], ["O"]), (["a", "b"], ["O"])])


@pytest.mark.parametrize(
    ("text", "is_columns"),
    [
        (CLEAN, True),
        ("-DOCSTART- -X- O O\n\n" + with_rows("{0} NN I-NP {1}"), True),
        ("Barack Obama\nAngela Merkel\n", False),
        ("I left\nI came\n", False),
        ("Plan B\nVitamin B\n", False),
        ("One sentence here.\n\nAnd another one.\n", False),
        ("Paris\nRome\n", False),
        ("O Brasil venceu\nO Porto perdeu\nMaria chegou ontem\n", False),
        ("E-mail Barack Obama\nE-mail Angela Merkel\n", False),
        ("flights to Paris\ntrains to Paris\nhotels in London\n", False),
        (CLEAN.replace("saw O", "saw"), True),
        ("-DOCSTART- O", True),
        ("The pilot flew a Boeing B-52", False),
        ("Vitamin B-12\nPlan B\nHighway I-95\n", False),
        ("My blood is type O", False),
        ("Jackie O\nKaren O\n", False),
        ("Send an E-mail\nTake a U-turn\nA steel I-beam\n", False),
        ("The DET\ndog NOUN\nran VERB\n\nIt PRON\nfell VERB\n", True),
    ],
)
def test_text_is_told_from_columns(write, text, is_columns):
    (part,) = parts_in(Input(write(text, "obama.bio.txt"), Reading(), is_labelled=False))
    assert isinstance(part, Sentences) is is_columns


@given(
    text=st.lists(st.sampled_from(["a", "1", "#", "O", "B-X", "I-X", "-DOCSTART-", " ", "\t", "\n", "\n"])).map("".join)
)
def test_any_file_is_read_or_refused_clearly(tmp_path_factory, text):
    path = tmp_path_factory.getbasetemp() / "generated.txt"
    path.write_text(text)
    try:
        sentences = read_corpus(path).sentences()
    except TagwrightError as error:
        assert str(error).startswith(str(path))  # noqa: PT017
    else:
        assert all(0 <= c.start < c.end <= len(s.words) for s in sentences for c in s.spans)


@pytest.mark.parametrize("name", ["a.txt", "a.tsv", "a.csv"])
@pytest.mark.parametrize("task", [None, "tag"])
@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("New York\tPROPN\nis\tAUX\n", ["New York", "is"]),
        ("Hà Nội\tNp\nthủ đô\tN\n\nViệt Nam\tNp\nđẹp\tA\n", ["Hà Nội", "thủ đô"]),
        ("word\tlabel\nThe\tDET\ndog\tNOUN\n", ["The", "dog"]),
        ("Yes\tINTJ\n,\tPUNCT\nsir\tNOUN\n", ["Yes", ",", "sir"]),
        ("Yes uh\n, ,\nsir nn\n", ["Yes", ",", "sir"]),
        ("the\tat\ndog\tnn\n" * 40, ["the", "dog"] * 40),
    ],
    ids=lambda value: str(value)[:12],
)
def test_plain_tags_are_not_taken_for_labelled_texts(write, text, words, task, name):
    assert content(write(text, name), task=task)[0][0] == words


@pytest.mark.parametrize(
    ("tags", "scheme"),
    [
        ("B-X I-X B-X O B-ARGM-LOC", Scheme.IOB2),
        ("I-X I-X B-X O I-ARGM-LOC", Scheme.IOB1),
        ("B-X E-X S-X O S-ARGM-LOC", Scheme.BIOES),
        ("B-X L-X U-X O U-ARGM-LOC", Scheme.BILOU),
    ],
)
def test_schemes_are_recognised_and_a_type_keeps_its_hyphens(write, tags, scheme):
    corpus = read_corpus(write("".join(f"w{at} {tag}\n" for at, tag in enumerate(tags.split()))))
    assert (corpus.scheme, corpus.sentences()[0].spans) == (
        scheme,
        [Span(0, 2, "X"), Span(2, 3, "X"), Span(4, 5, "ARGM-LOC")],
    )


def test_neighbours_with_one_plain_tag_stay_apart(write):
    assert content(write("( -LRB-\nbus NOUN\nstop NOUN\n"))[0][1] == [(0, 1, "-LRB-"), (1, 2, "NOUN"), (2, 3, "NOUN")]


def test_spaces_around_the_fields_of_roles(write):
    assert list(content(write("We \t-\t(ARG0*)\nleft\tleave\t (V*)\n"))[1][0]) == ["We", "left"]
