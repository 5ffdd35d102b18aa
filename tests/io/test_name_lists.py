import pytest

from tagwright.io.name_lists import read_gazetteers


def test_gazetteer_files(write):
    files = [
        write('name,country,id\n"Lima, Old",Peru,1\n', "towns.csv"),
        write("Ana\tPER\nOslo\tLOC\n", "kinds.tsv"),
        write("# A remark\nBo\n\n"),
    ]
    assert read_gazetteers(files) == {"towns.csv": ["Lima, Old"], "PER": ["Ana"], "LOC": ["Oslo"], "data.txt": ["Bo"]}


@pytest.mark.parametrize(
    "text",
    [
        "Acme,company\nLima,city\nOslo,city\n",
        "company,Acme\ncity,Lima\ncity,Oslo\n",
        "type;name\ncompany;Acme\ncity;Lima\ncity;Oslo\n",
    ],
)
def test_a_list_of_names_keeps_every_entry(write, text):
    assert read_gazetteers([write(text, "a.csv")]) == {"company": ["Acme"], "city": ["Lima", "Oslo"]}
