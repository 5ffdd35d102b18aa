import json
import random

import pytest
import torch
from conftest import TEXT, run

import tagwright
from tagwright import Span, TagwrightError
from tagwright.chain.schemes import Chunk, Scheme
from tagwright.chain.tagset import TagSet
from tagwright.corpus.examples import Corpus, Mark, Sentence
from tagwright.corpus.offsets import sentences_of
from tagwright.text.tokeniser import Tokeniser
from tagwright.training.distilling import mixed
from tagwright.training.supervision import supervision
from tagwright.training.teachers import Committee, label_texts, load_teacher


class Scripted:
    """Gives every text the same spans, and remembers what it was asked."""

    scheme, tokeniser = Scheme.IOB2, Tokeniser()

    def __init__(self, spans, labels=("X",), fingerprint="scripted"):
        self.spans, self.labels, self.fingerprint, self.asked = spans, list(labels), fingerprint, []

    def predict_many(self, texts):
        for text in texts:
            self.asked.append(text)
            yield self.spans


@pytest.fixture(scope="module")
def hub_teacher(tmp_path_factory):
    """A BERT with no layers and a fixed tag for each piece. `Hang` opens a LOC and `##zhou` claims to be a PER."""
    import transformers

    tags = ["O", "B-LOC", "I-LOC", "B-PER"]
    pieces = {"[PAD]": 0, "[UNK]": 0, "[CLS]": 0, "[SEP]": 0, "to": 0, "Hang": 1, "##zhou": 3, "Bay": 2, "##s": 1}
    sizes = {"hidden_size": 4, "num_hidden_layers": 0, "num_attention_heads": 1, "max_position_embeddings": 16}
    config = transformers.BertConfig(vocab_size=len(pieces), id2label=dict(enumerate(tags)), **sizes)
    network = transformers.BertForTokenClassification(config)
    network.bert.embeddings.word_embeddings.weight.data = 100 * torch.eye(4)[list(pieces.values())]
    network.classifier.weight.data = 5 * torch.eye(4)
    folder = tmp_path_factory.mktemp("teacher")
    network.save_pretrained(folder)
    vocabulary = {piece: row for row, piece in enumerate(pieces)}
    transformers.BertTokenizer(vocab=vocabulary, do_lower_case=False, model_max_length=16).save_pretrained(folder)
    return load_teacher([str(folder)])


def test_a_word_takes_the_tag_of_its_first_piece(hub_teacher):
    spans, nothing = hub_teacher.predict_many(["😀 to  Hangzhou Bays to Hang", ""])
    assert [(span.start, span.text, span.label) for span in spans] == [(6, "Hangzhou Bays", "LOC"), (23, "Hang", "LOC")]
    assert spans[0].score > 0.99
    assert nothing == []


def test_a_sentence_longer_than_the_teachers_window_is_not_cut_off(hub_teacher):
    (spans,) = hub_teacher.predict_many(["to Hangzhou Bays " * 100])
    assert [(span.text, span.label) for span in spans] == [("Hangzhou Bays", "LOC")] * 100


def test_labelling_resumes_after_a_kill_and_never_takes_another_teachers_labels(tmp_path):
    path, spans = tmp_path / "labels.jsonl", [Span(0, 1, "X", 0.9, "a")]
    label_texts(Scripted(spans), ["a 1", "a 2"], path)
    path.write_bytes(path.read_bytes()[:-20])
    again, other = Scripted(spans), Scripted([], fingerprint="other")
    assert label_texts(again, ["a 1", "a 2", "a 3", "a 3"], path) == [spans] * 4
    assert again.asked == ["a 2", "a 3"]
    assert label_texts(other, ["a 1"], path) == [[]]
    assert len([json.loads(line) for line in path.read_text().splitlines()]) == 4


@pytest.mark.parametrize("content", ["my notes", '{"text": "mine"}'])
def test_a_file_that_is_no_label_file_is_left_alone(write, content):
    path = write(content)
    with pytest.raises(TagwrightError, match=r"data\.txt:1"):
        label_texts(Scripted([]), ["a"], path)
    assert path.read_text() == content


def test_a_committee_averages_over_the_members_that_know_a_label():
    long, short, other = Span(0, 3, "X", 0.9, "a b"), Span(0, 1, "X", 0.9, "a"), Span(4, 5, "Y", 0.8, "c")
    members = [Scripted([long]), Scripted([long]), Scripted([short, other], labels="XY")]
    assert list(Committee(members).predict_many(["a b c"])) == [[long._replace(score=pytest.approx(0.6)), other]]


def test_doubted_and_misaligned_spans_become_unknown_and_never_outside():
    marks = [Mark(0, 3, "X"), Mark(4, 7, "X", is_sure=False), Mark(8, 10, "X")]
    (sentence,) = sentences_of("one two three four", marks, Tokeniser())
    assert (sentence.chunks, sentence.unknown) == ([(0, 1, "X"), (1, 2, "X")], [1, 2])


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
