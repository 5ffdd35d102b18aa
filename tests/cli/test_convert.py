import json

import pytest

from tagwright import TagwrightError

from tests.support import SAVED, json_lines, run


def test_a_models_labels_are_no_answers_in_prodigy(cli, write, model_folder, classifier_folder):
    path = write("body,id\nSend mugs to Lima,1\n,2\n", "a.csv")
    result = cli("convert", path, "-m", model_folder, "--to", "prodigy")
    task = json.loads(result.out)
    assert (task["text"], "answer" in task) == ("Send mugs to Lima", False)
    assert [0.5 < span["score"] <= 1 for span in task["spans"]] == [True, True]
    assert "Blank texts, left out: 1" in result.err
    task = json.loads(cli("convert", write("It was awful."), "-m", classifier_folder, "--to", "prodigy").out)
    assert (task.keys(), task["label"]) == ({"text", "label", "score", "meta"}, "negative")


def test_conllu_has_ids_and_the_texts(cli, write, small_tagger_folder):
    text = "Send mugs to Lima. Thanks!"
    gold = write(json.dumps({"text": text, "label": [[13, 17, "CITY"]]}))
    for command in [("convert", gold), ("predict", "-m", small_tagger_folder, "--text", text)]:
        comments = [line for line in cli(*command, "--to", "conllu").out.splitlines() if line.startswith("# ")]
        assert comments[1:] == ["# sent_id = 1", "# text = Send mugs to Lima.", "# sent_id = 2", "# text = Thanks!"]


def test_a_conllu_file_without_ids_gets_them(cli, write, small_tagger_folder):
    rows = [("1-2", "it's"), ("1", "it"), ("2", "'s"), ("3", "Lima")]
    path = write("".join("\t".join([*row, *"________"]) + "\n" for row in rows), "a.conllu")
    assert cli("predict", "-m", small_tagger_folder, path, "--to", "conllu").out.startswith(
        "# sent_id = 1\n# text = it's Lima\n1-2"
    )


@pytest.mark.parametrize("options", [["--to", "doccano", "--to-scheme", "bioes"], ["--to", "conll", "--to", "jsonl"]])
def test_an_option_without_effect_is_refused(cli, write, options):
    with pytest.raises(TagwrightError, match=r"has no effect|give it once"):
        cli("convert", write("Ana B-PER\nleft O\n"), *options)


@pytest.mark.slow
def test_half_an_emoji_is_shown_or_refused(write, tmp_path):
    path = write(json_lines([{"text": "cut \ud83d", "label": "a"}]))
    assert "\\ud83d" in run("check", path).stdout
    result = run("convert", path, "--to", "parquet", "-o", tmp_path / "a.parquet")
    assert result.returncode == 2
    assert "half an emoji" in result.stderr


@pytest.mark.slow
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
        "meta": {"scores": [result["value"]["score"]]},
        "label": [[5, 9, "PRODUCT"]],
    }


def test_a_model_of_pairs_is_refused_before_its_table_is_read(cli, write):
    table = write("first,second\na b,c d\n", "pairs.csv")
    columns = ["--text-column", "first", "--text-column", "second"]
    with pytest.raises(TagwrightError, match="pairs of texts cannot be written as doccano"):
        cli("convert", table, "-m", SAVED / "pairs", "--to", "doccano", *columns)
