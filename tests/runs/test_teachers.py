import json
import os
import shutil

import huggingface_hub
import pytest
import torch

import tagwright
from tagwright import Span, TagwrightError
from tagwright.core.schemes import Scheme
from tagwright.core.task_name import TaskName
from tagwright.io.model_folder import write_model
from tagwright.runs import distilling
from tagwright.runs.labelling import label_texts
from tagwright.runs.teachers import load_teacher
from tagwright.tasks.spans.committee import SpanCommittee
from tagwright.text.tokeniser import Tokeniser

from tests.support import SAVED, TEXT, inputs_for


class Scripted:
    """Gives every text the same spans, and remembers what it was asked."""

    task, scheme, tokeniser = TaskName.TAG, Scheme.IOB2, Tokeniser()

    def __init__(self, spans, labels=("X",), fingerprint="scripted"):
        self.spans, self.labels, self.fingerprint, self.asked = spans, list(labels), fingerprint, []

    def predict_many(self, texts):
        for text in texts:
            self.asked.append(text)
            yield self.spans


PIECES = {"[PAD]": 0, "[UNK]": 0, "[CLS]": 0, "[SEP]": 0, "to": 0, "Hang": 1, "##zhou": 3, "Bay": 2, "##s": 1}


def save_bert(
    folder, tags=("O", "B-LOC", "I-LOC", "B-PER"), *, pieces=PIECES, kind="Token", scale=100, lower=False, layers=0
):
    """A BERT with no layers and a fixed tag for each piece. `Hang` opens a LOC and `##zhou` claims to be a PER."""
    import transformers

    torch.manual_seed(0)
    sizes = {"hidden_size": 4, "num_hidden_layers": layers, "num_attention_heads": 1, "max_position_embeddings": 16}
    config = transformers.BertConfig(vocab_size=len(pieces), id2label=dict(enumerate(tags)), **sizes)
    network = getattr(transformers, f"BertFor{kind}Classification")(config)
    network.bert.embeddings.word_embeddings.weight.data = scale * torch.eye(4)[list(pieces.values())]
    network.classifier.weight.data = 5 * torch.eye(4)
    network.save_pretrained(folder)
    vocabulary = {piece: row for row, piece in enumerate(pieces)}
    transformers.BertTokenizer(vocab=vocabulary, do_lower_case=lower, model_max_length=16).save_pretrained(folder)
    return str(folder)


@pytest.fixture(scope="module")
def hub_teacher(tmp_path_factory):
    return load_teacher([save_bert(tmp_path_factory.mktemp("teacher"))])


def test_a_word_takes_the_tag_of_its_first_piece(hub_teacher):
    spans, nothing = hub_teacher.predict_many(["😀 to  Hangzhou Bays to Hang", ""])
    assert [(span.start, span.text, span.label) for span in spans] == [(6, "Hangzhou Bays", "LOC"), (23, "Hang", "LOC")]
    assert spans[0].score > 0.99
    assert nothing == []


def test_a_sentence_longer_than_the_teachers_window_is_not_cut_off(hub_teacher):
    (spans,) = hub_teacher.predict_many(["to Hangzhou Bays " * 100])
    assert [(span.text, span.label) for span in spans] == [("Hangzhou Bays", "LOC")] * 100


@pytest.mark.parametrize(
    ("tags", "texts", "expected"),
    [
        (["DET", "NOUN", "VERB", "O"], [], ["DET", "NOUN", "NOUN", "VERB"]),
        (["O", "N", "V", "S"], [], ["O", "N", "N", "V"]),
        (["O", "NC", "VM", "AQ"], ["Hang Bay Hang Bay to"], ["O", "NC", "NC", "VM"]),
        (["O", "LOC", "S", "PER"], ["to to to Hang"], ["LOC", "S"]),
    ],
)
def test_an_o_among_parts_of_speech_is_a_tag_like_any_other(tmp_path, tags, texts, expected):
    (spans,) = load_teacher([save_bert(tmp_path, tags)], inputs=texts).predict_many(["to Hang Hang Bay"])
    assert [span.label for span in spans] == expected


@pytest.mark.parametrize(
    "change", [{"scale": 1}, {"lower": True}, {"tags": ("O", "B-GPE", "I-GPE", "B-PER")}], ids=lambda c: next(iter(c))
)
def test_a_changed_hugging_face_teacher_has_another_fingerprint(hub_teacher, tmp_path, change):
    assert load_teacher([save_bert(tmp_path / "m")]).fingerprint == hub_teacher.fingerprint
    assert load_teacher([save_bert(tmp_path / "m", **change)]).fingerprint != hub_teacher.fingerprint


@pytest.mark.parametrize("others", [[], [str(SAVED / "ensemble")]], ids=["alone", "in a committee"])
def test_a_teacher_with_new_rules_or_a_new_temperature_labels_again(tmp_path, others):
    original = tagwright.load(SAVED / "ensemble")
    warmer = original.saved.described(temperature=3.0)
    answers = []
    for saved in [original.saved, original.with_rules({"Please": "DATE"}).saved, warmer, original.saved]:
        write_model(saved, tmp_path / "m")
        answers += label_texts(load_teacher([str(tmp_path / "m"), *others]), [TEXT], tmp_path / "labels.jsonl")
    first, with_rule, when_warmer, again = answers
    assert again == first
    assert first not in (with_rule, when_warmer)
    assert len((tmp_path / "labels.jsonl").read_text().splitlines()) == 3


@pytest.mark.parametrize("name", ["classifier", "nbsvm", "pairs", "roles"])
def test_teachers_must_be_of_one_task(name):
    with pytest.raises(TagwrightError, match=f"{name}: was trained on .*, not on tagged words"):
        load_teacher([str(SAVED / "tagger"), str(SAVED / name)])


def test_a_hugging_face_classifier_cannot_teach_tags_and_a_nan_model_nothing(tmp_path):
    with pytest.raises(TagwrightError, match="was trained on labelled texts, not on tagged words"):
        load_teacher([save_bert(tmp_path, kind="Sequence")], task=TaskName.TAG)
    with pytest.raises(TagwrightError, match="NaN"):
        load_teacher([save_bert(tmp_path, scale=torch.nan)])


def test_a_hugging_face_classifier_answers_as_it_does_at_home(tmp_path):
    import transformers

    folder = save_bert(tmp_path, ("a", "b", "c", "d"), kind="Sequence", layers=1)
    at_home = transformers.pipeline("text-classification", folder, top_k=None)
    for given, theirs in [
        ("to Hangzhou", "to Hangzhou"),
        (("Bay", "to Bays"), {"text": "Bay", "text_pair": "to Bays"}),
    ]:
        task = TaskName.CLASSIFY if isinstance(given, str) else TaskName.PAIR
        (answer,) = load_teacher([folder], task=task).predict_many([given])
        assert answer.scores == pytest.approx({each["label"]: each["score"] for each in at_home([theirs])[0]}, abs=1e-6)


@pytest.mark.parametrize("name", ["classifier", "pairs"])
def test_a_classifiers_labels_are_kept_and_its_committee_averages(name, tmp_path):
    teacher, path = load_teacher([str(SAVED / name)] * 2), tmp_path / "labels.jsonl"
    alone = tagwright.load(SAVED / name)
    inputs = inputs_for(alone)
    label_texts(teacher, inputs, path)
    size, again = path.stat().st_size, label_texts(teacher, inputs, path)
    assert path.stat().st_size == size
    assert [answer[:2] for answer in again] == [answer[:2] for answer in alone.predict_many(inputs)]


@pytest.mark.parametrize("name", ["config.json", "model.safetensors", "tokenizer.json"])
def test_a_malformed_hugging_face_teacher_is_one_line(tmp_path, name):
    folder = save_bert(tmp_path)
    (tmp_path / name).write_text("[1]")
    with pytest.raises(TagwrightError, match=r"^[^\n]*cannot be loaded as a teacher[^\n]*$"):
        load_teacher([folder])


def test_loading_a_teacher_leaves_the_callers_logging(tmp_path):
    import transformers

    transformers.logging.set_verbosity_warning()
    load_teacher([save_bert(tmp_path)])
    assert transformers.logging.get_verbosity() == transformers.logging.WARNING


def test_a_tagwright_model_on_the_hub_can_teach(tmp_path, monkeypatch):
    def download(repository, *, revision, allow_patterns):
        assert (repository, revision) == ("org/name", "v1")
        for path in (SAVED / "tagger").iterdir():
            if path.name in allow_patterns:
                shutil.copy(path, tmp_path)
        return str(tmp_path)

    monkeypatch.setattr(huggingface_hub, "snapshot_download", download)
    assert list(load_teacher(["hf://org/name@v1"]).predict_many([TEXT])) == [
        tagwright.load(SAVED / "tagger").predict(TEXT)
    ]


def test_words_that_a_part_of_speech_teacher_leaves_out_are_not_taught(write, tmp_path, monkeypatch):
    teacher = Scripted([Span(2, 3, "O", 0.9, "b")], labels="NO")
    teacher.scheme, taught = Scheme.PLAIN, []

    def train_student(options, corpus, *_):
        taught.extend(corpus.sentences())
        return tagwright.load(SAVED / "tagger")

    monkeypatch.setattr(distilling, "load_teacher", lambda *_: teacher)
    monkeypatch.setattr(distilling, "teacher_task", lambda *_: teacher.task)
    monkeypatch.setattr(distilling, "run", train_student)
    tagwright.distill([write("a b c\na b c")], ["teacher"], tmp_path / "student")
    assert [(sentence.spans, sentence.unknown) for sentence in taught] == [([Span(1, 2, "O")], [0, 2])]


@pytest.mark.skipif(os.name == "nt", reason="Windows has no modes")
def test_labels_are_as_private_as_their_text(write, tmp_path):
    text, path = write("a 1"), tmp_path / "labels.jsonl"
    label_texts(Scripted([]), ["a 1"], path, sources=[text])
    text.chmod(0o600)
    label_texts(Scripted([]), ["a 1"], path, sources=[text])
    assert path.stat().st_mode & 0o777 == 0o600


def test_two_runs_cannot_add_to_one_file_of_labels(tmp_path):
    def start_another(_):
        label_texts(Scripted([]), ["b"], tmp_path / "labels.jsonl")

    with pytest.raises(TagwrightError, match="in use by another run; wait for it, or choose another --labels"):
        label_texts(Scripted([]), ["a"], tmp_path / "labels.jsonl", start_another)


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
    assert list(SpanCommittee(members).predict_many(["a b c"])) == [[long._replace(score=pytest.approx(0.6)), other]]
