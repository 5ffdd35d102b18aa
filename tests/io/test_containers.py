import openpyxl
import pytest

from tagwright import Reading
from tagwright.core.spans import Span
from tagwright.io.containers.delimited import delimited_file_rows
from tagwright.io.data import as_corpus
from tagwright.io.inputs import Input

from tests.support import json_lines, labelled_texts, notes_of, words_and_spans


def test_a_quote_may_be_a_word(write):
    for text in ('1,",O\n1,Ana,B-PER\n1,",O\n', '1\t""""\tO\n1\tAna\tB-PER\n1\t""""\tO\n'):
        assert words_and_spans(as_corpus(write(text, "a.csv"))) == [(['"', "Ana", '"'], [Span(1, 2, "PER")])]


def test_the_first_span_may_come_late(write):
    rows = [{"text": "Lima", "spans": [], "label": "a"}] * 5100 + [{"text": "Lima", "spans": [[0, 4, "LOC"]]}]
    assert as_corpus(write(json_lines(rows))).labels == ["LOC"]


def test_a_workbook_may_have_a_sheet_of_remarks(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Read me first"])
    sheet = book.create_sheet()
    for row in [("text", "label"), ("so good", 1), ("so bad", 0)]:
        sheet.append(row)
    book.save(tmp_path / "a.xlsx")
    corpus = as_corpus(tmp_path / "a.xlsx")
    assert (labelled_texts(corpus), "left out: 1" in notes_of(corpus)) == ([("so good", "1"), ("so bad", "0")], True)


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ('text\nAna\n""\nBo\n', [["Ana"], [""], ["Bo"]]),
        ("id,text\n1,  Ana\n,\n\n \n3,Bo\n", [["1", "  Ana"], ["", ""], ["", ""], [" ", ""], ["3", "Bo"]]),
        ('id, text\n1, "Ana, Bo"\n', [["1", "Ana, Bo"]]),
        ("Satz\nAna; Bo\nBo; Cy\n", [["Ana; Bo"], ["Bo; Cy"]]),
        ("text,3,\na,b,c\n", [["a", "b", "c"]]),
    ],
)
def test_a_table_to_predict_on_keeps_every_row_and_cell(write, content, expected):
    sheet = delimited_file_rows(Input(write(content, "a.csv"), Reading(text_columns=["Satz"]), is_labelled=False))
    assert [list(row.cells.values()) for row in sheet] == expected
