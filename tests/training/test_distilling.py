import json
import random

import tagwright
from tagwright.chain.tagset import TagSet
from tagwright.core.examples import Corpus, Sentence
from tagwright.core.schemes import Chunk
from tagwright.tasks.spans.supervision import supervision
from tagwright.training.distilling import mixed

from tests.support import TEXT, run


def test_gold_data_does_not_deny_a_label_that_only_the_teacher_has():
    taught, gold = (Corpus.of([[Sentence(["a", "b"], [Chunk(0, 1, label)])]]) for label in "XY")
    tags = TagSet(["X", "Y"])
    rules, allowed = supervision(mixed(taught, gold).sentences(), tags)
    choices = [{tags.names[tag][-1] for tag in allowed[rule].nonzero()[0]} for rule in rules]
    assert choices == [{"X"}, {"O", "Y"}, {"Y"}, {"O", "X"}]


def test_distill_from_a_tagwright_model(model_folder, tagger, orders, write, tmp_path):
    sentences = [" ".join(sentence.words) for sentence in orders.sentences()]
    text = write("".join(" ".join(random.Random(seed).sample(sentences, 3)) + "\n" for seed in range(150)))
    gold = write("Hurry\tB-URGENCY\n!\tO\n\n" * 10, "gold.conll")
    result = run("distill", text, "--teacher", model_folder, "--gold", gold, "--epochs", 10, "-o", tmp_path / "student")
    assert result.returncode == 0, result.stderr
    report = json.loads(result.stdout)
    assert report["agreement"] > 0.95
    assert report["speed_up"] > 0
    student = tagwright.load(tmp_path / "student")
    assert [span[:3] for span in student.predict(TEXT)] == [span[:3] for span in tagger.predict(TEXT)]
    assert student.tag([["Hurry", "!"]]) == [["B-URGENCY", "O"]]
    assert len((tmp_path / "student.run" / "labels.jsonl").read_text().splitlines()) == 150
