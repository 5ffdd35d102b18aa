"""What is written replaces no input, is as private as its source, and is what its name says."""

import os
import pty
import stat
import subprocess
import zipfile

import pytest

from tagwright import TagwrightError
from tagwright.io.files import read_text

from tests.support import COMMAND

COLUMNS = "Ana\tB-PER\nleft\tO\n\n"


def test_no_input_is_overwritten(cli, write, small_tagger_folder, tmp_path):
    rules, link = write("Lima\tCITY\n", "rules.tsv"), tmp_path / "link"
    link.symlink_to(rules)
    write("Ana", "a.txt")
    annotations = write("T1\tPER 0 3\tAna\n", "a.ann")
    for arguments in [
        ["predict", "-m", small_tagger_folder, "--text", "a", "--rules", rules, "-o", link],
        ["predict", "-m", small_tagger_folder, "--text", "a", "-o", small_tagger_folder / "model.json"],
        ["convert", tmp_path, "--to", "conll", "-o", tmp_path / "new.conll"],
        ["convert", annotations, "--to", "conll", "-o", tmp_path / "a.txt"],
    ]:
        with pytest.raises(TagwrightError, match=r"both input and output|inside the input folder"):
            cli(*arguments)
    assert (rules.read_text(), (tmp_path / "a.txt").read_text()) == ("Lima\tCITY\n", "Ana")


@pytest.mark.slow
def test_nor_is_one_that_a_stream_is_redirected_to(write):
    path = write(COLUMNS)
    with path.open() as stdin, path.open("a") as stdout:
        for arguments, streams in [(["-", "-o", path], {"stdin": stdin}), ([path], {"stdout": stdout})]:
            result = subprocess.run(
                [*COMMAND, "convert", "--to", "jsonl", *arguments], stderr=subprocess.PIPE, check=False, **streams
            )
            assert result.returncode == 2
            assert b"both input and output" in result.stderr
    assert path.read_text() == COLUMNS


def test_outputs_are_no_more_readable_than_their_source(cli, write, small_tagger_folder, tmp_path):
    path, older = write(COLUMNS), write("", "older.jsonl")
    path.chmod(0o600)
    older.chmod(0o644)
    cli("convert", path, "--to", "brat", "-o", tmp_path / "brat")
    cli("convert", path, "--to", "jsonl", "-o", older)
    cli("predict", "-m", small_tagger_folder, path, "-o", tmp_path / "new.jsonl")
    modes = [stat.S_IMODE((tmp_path / name).stat().st_mode) for name in ("brat", "older.jsonl", "new.jsonl")]
    assert modes == [0o700, 0o600, 0o600]


def test_a_private_folder_makes_its_files_private(cli, write, tmp_path):
    (tmp_path / "private").mkdir(0o700)
    for name, mode in [("private/a.txt", 0o600), ("a.txt", 0o644)]:
        write(COLUMNS, name).chmod(0o644)
        write("", "out.jsonl").chmod(0o644)
        cli("convert", tmp_path / name, "--to", "jsonl", "-o", tmp_path / "out.jsonl")
        assert stat.S_IMODE((tmp_path / "out.jsonl").stat().st_mode) == mode


@pytest.mark.parametrize("suffix", ["zip", "gz", "xz", "bz2"])
def test_a_file_is_packed_as_its_name_says(cli, write, tmp_path, suffix):
    output = tmp_path / f"out.conll.{suffix}"
    cli("convert", write(COLUMNS), "--to", "conll", "-o", output)
    assert read_text(output) == COLUMNS
    assert zipfile.is_zipfile(output) == (suffix == "zip")


@pytest.mark.parametrize(("to", "name"), [("conll", "a.tar.gz"), ("brat", "a.zip"), ("parquet", "a.parquet.zip")])
def test_other_packings_are_refused(cli, write, tmp_path, to, name):
    with pytest.raises(TagwrightError):
        cli("convert", write(COLUMNS), "--to", to, "-o", tmp_path / name)
    assert not (tmp_path / name).exists()


def test_convert_escapes_control_characters_on_a_terminal(write):
    ours, theirs = pty.openpty()
    path = write("text,label\nso \x1b[2J good,a\n", "a.csv")
    subprocess.run([*COMMAND, "convert", path, "--to", "fasttext"], stdout=theirs, check=True)
    assert os.read(ours, 4096) == b"__label__a so \\x1b[2J good\r\n"


@pytest.mark.slow
def test_redirected_output_is_utf8_under_any_code_page(write):
    path, environment = write("北京\tB-地名\n在\tO\n"), os.environ | {"PYTHONIOENCODING": "cp1252"}
    assert "地名" in subprocess.check_output([*COMMAND, "check", path], env=environment).decode()


def test_a_full_disk_is_one_line(write):
    with open("/dev/full", "w") as full:  # noqa: PTH123
        result = subprocess.run(
            [*COMMAND, "convert", write(COLUMNS), "--to", "jsonl"], stdout=full, stderr=subprocess.PIPE, check=False
        )
    assert (result.returncode, result.stderr.count(b"\n")) == (2, 1)
