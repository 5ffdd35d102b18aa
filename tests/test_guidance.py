"""What users can tell a tagger besides whole labels: rules, gazetteers, unknown tags and a model to go on from."""

import pickle
import random

import pytest

import tagwright
from tagwright import TagwrightError
from tagwright.chain.tagset import TagSet
from tagwright.io.data import as_corpus
from tagwright.io.name_lists import read_gazetteers
from tagwright.tasks.spans.supervision import supervision

from tests.support import TEXT, labels_found, run


def test_rules_constrain_decoding(tagger):
    ruled = tagger.with_rules(
        {"cups to": "DATE", "Friday": "!DATE", "three": "O", "Cape": "PRODUCT", "Cape Town": "CITY"}
    )
    spans = {span.text: span for span in ruled.predict(TEXT)}
    assert (spans["cups to"].label, spans["Cape Town"].label) == ("DATE", "CITY")
    assert spans["cups to"].score == pytest.approx(1)
    assert labels_found(ruled).get("Friday") != "DATE"
    assert "three" not in spans
    assert labels_found(tagger)["Friday"] == "DATE"
    assert labels_found(ruled, "Send mugs to Lima.") == labels_found(tagger, "Send mugs to Lima.")


def test_rules_travel_with_the_model(model_folder, write, tmp_path):
    path = write("\ufeffphrase\tlabel\r\nplease\tDATE\r\n\r\nPlease\tCITY \r\n")
    ruled = tagwright.load(model_folder, rules=path)
    ruled.save(tmp_path / "ruled")
    for model in (ruled, tagwright.load(tmp_path / "ruled"), pickle.loads(pickle.dumps(ruled))):
        assert labels_found(model)["Please"] == "CITY"
    assert '"text": "Please"}' in run("predict", "-m", model_folder, "--rules", path, "--text", TEXT).stdout


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a\tCITY\nb\tTOWN\n", ":2: the model has no label 'TOWN'"),
        ("a\tCITY\na\t!CITY\n", ":2: 'a' cannot be both"),
        ("a CITY\n", ":1: a rule is"),
    ],
)
def test_faulty_rules_are_located(tagger, write, content, message):
    with pytest.raises(TagwrightError, match=message):
        tagger.with_rules(write(content))


def test_min_score(model_folder, classifier_folder, tagger):
    text = "Town by nine to paper Cape three mugs Friday of"
    spans = tagger.predict(text)
    least = sorted(span.score for span in spans)[1]
    assert (
        tagwright.load(model_folder, min_score=least).predict(text) == [s for s in spans if s.score >= least] != spans
    )
    assert tagwright.load(classifier_folder, min_score=1).predict("the").label is None


def test_n_best_sequences_sum_to_one_and_to_the_span_scores(tagger):
    words = ["mugs", "by", "Friday"]
    best = tagger.n_best(words, 1000)
    assert best[0][0] == tagger.tag([words])[0]
    assert len({tuple(tags) for tags, _ in best}) == len(best)
    assert [p for _, p in best] == sorted((p for _, p in best), reverse=True)
    assert sum(p for _, p in best) == pytest.approx(1)
    assert tagger.n_best(words, 3) == best[:3]
    last = tagger.predict(" ".join(words))[-1]
    assert last.score == pytest.approx(sum(p for tags, p in best if tags[2] == "B-DATE"))


def test_a_gazetteer_finds_names_that_training_never_saw(write, tmp_path):
    choose = random.Random(0)
    names = [" ".join("".join(choose.choices("abcdefgh", k=5)) for _ in range(2)) for _ in range(200)]
    examples = [
        (["see", *name.split(), "now"], ["O", *(["O", "O"] if at % 2 else ["B-X", "I-X"]), "O"])
        for at, name in enumerate(names)
    ]
    path = write("\n".join(name.upper() for name in names[::2]))
    tagwright.train(examples[:90], vectors="none", gazetteers=path, epochs=25).save(tmp_path / "m")
    path.unlink()
    assert tagwright.load(tmp_path / "m").evaluate(examples[90:]).f1 > 0.95


def test_gazetteer_files(write):
    files = [
        write('name,country,id\n"Lima, Old",Peru,1\n', "towns.csv"),
        write("Ana\tPER\nOslo\tLOC\n", "kinds.tsv"),
        write("# A remark\nBo\n\n"),
    ]
    assert read_gazetteers(files) == {"towns.csv": ["Lima, Old"], "PER": ["Ana"], "LOC": ["Oslo"], "data.txt": ["Bo"]}


def test_unknown_tags_allow_anything_and_leave_a_neighbouring_span_open(write):
    tags = TagSet(["X"])
    for data in (write("a B-X\nb ?\nc O\nd B-X\n"), [(list("abcd"), ["B-X", None, "O", "B-X"])]):
        rules, allowed = supervision(as_corpus(data).sentences(), tags)
        assert ["".join(tags.names[tag][0] for tag in allowed[rule].nonzero()[0]) for rule in rules] == [
            "BSEI",
            "BOSEI",
            "O",
            "S",
        ]


def test_unknown_words_and_lost_spans_in_scoring(tagger):
    words = ["Send", "mugs", "to", "Lima"]
    assert tagger.evaluate([(words, ["O", None, "O", "B-CITY"])]).spans() == (1, 1, 1)
    assert tagger.evaluate([("Send mugs to Lima", [(5, 9, "PRODUCT"), (13, 16, "CITY")])]).spans() == (1, 2, 2)


URGENT = [
    (f"{verb} {what} {how}".split(), ["O", "O", "B-SPEED" if how != "then" else "O"])
    for verb in ("Send", "Ship")
    for what in ("mugs", "it", "them")
    for how in ("quickly", "fast", "then")
]


def test_a_new_label_leaves_the_old_ones_as_they_were(tagger, orders):
    extended = tagwright.train(URGENT, start_from=tagger, epochs=60)
    assert labels_found(extended, "Send mugs quickly") == {"mugs": "PRODUCT", "quickly": "SPEED"}
    old = [extended.tags.names.index(name) for name in tagger.tags.names]
    before, after = (model.map_scores(orders.tokens(), lambda scores, *_: scores)[0] for model in (tagger, extended))
    assert after[:, old] == pytest.approx(before, abs=0.02)


def test_going_on_with_some_labels_keeps_the_others(model_folder):
    examples = [(["Send", "two", "mugs", "to", "Mars"], ["O", "O", "O", "O", "B-CITY"]), *URGENT]
    model = tagwright.train(examples, start_from=model_folder, epochs=40)
    assert labels_found(model, "Send two mugs to Mars") == {"two": "QUANTITY", "mugs": "PRODUCT", "Mars": "CITY"}
    assert labels_found(model, "Ship mugs fast") == {"mugs": "PRODUCT", "fast": "SPEED"}


def test_a_classifier_goes_on_only_with_all_its_classes(classifier):
    examples = [
        ("The lamp was great.", "positive"),
        ("The lamp was awful.", "negative"),
        ("When will it come?", "question"),
    ]
    model = tagwright.train(examples, start_from=classifier, epochs=30)
    assert [model.predict(text).label for text in ("When will it come?", "The chair was useless.")] == [
        "question",
        "negative",
    ]
    with pytest.raises(TagwrightError, match="would forget positive"):
        tagwright.train(examples[1:], start_from=classifier)
