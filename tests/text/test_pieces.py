"""Vectors from a Hub model, against the pieces that the tokenizers library cuts."""

import json
import random

import numpy as np
import pytest
import safetensors.numpy
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, trainers

from tagwright import TagwrightError
from tagwright.io.hub import read_piece_vectors
from tagwright.io.lexicons import build_lexicon
from tagwright.text.lexicon import Lexicon
from tagwright.text.words import Words

NAME = "org/name"
SYLLABLES = [
    ["ka", "fé", "Zo", "ë", "ñu", "Hang", "zhou", "ing", "19", "a-b", "o'c", "x.y"],
    ["का", "ल", "ला", "ली", "हि", "न्दी"],
    ["北", "京", "大", "学", "の", "が", "カ"],
    ["ที่", "นี่", "กา"],
    ["서", "울", "에"],
    ["Ο", "Δ", "ΟΣ", "ά"],
]


def made_up_words(seed, count):
    choose = random.Random(seed)
    return ["".join(choose.choices(choose.choice(SYLLABLES), k=choose.randint(1, 5))) for _ in range(count)]


def trained(model, trainer, normalizer, pre_tokenizer):
    tokenizer = Tokenizer(model)
    tokenizer.normalizer, tokenizer.pre_tokenizer = normalizer, pre_tokenizer
    sizes = {"vocab_size": 250, "special_tokens": ["[UNK]"], "show_progress": False}
    tokenizer.train_from_iterator([" " + " ".join(made_up_words(0, 3000))], trainer(**sizes))
    return tokenizer


def bert(**settings):
    normalizer = normalizers.BertNormalizer(**settings)
    return trained(models.WordPiece(), trainers.WordPieceTrainer, normalizer, pre_tokenizers.BertPreTokenizer())


def sentencepiece(model, trainer, *steps):
    return trained(model, trainer, normalizers.Sequence(list(steps)), pre_tokenizers.Metaspace())


TOKENIZERS = {
    "cased BERT": lambda: bert(lowercase=False),
    "uncased BERT": lambda: bert(lowercase=True),
    "uncased BERT with accents": lambda: bert(lowercase=True, strip_accents=False),
    "XLM-R": lambda: sentencepiece(models.Unigram(), trainers.UnigramTrainer, normalizers.NFKC()),
    "uncased unigram": lambda: sentencepiece(models.Unigram(), trainers.UnigramTrainer, normalizers.Lowercase()),
    "SentencePiece merges": lambda: sentencepiece(models.BPE(), trainers.BpeTrainer, normalizers.NFKC()),
    "RoBERTa": lambda: trained(models.BPE(), trainers.BpeTrainer, None, pre_tokenizers.ByteLevel()),
}


@pytest.fixture
def publish(tmp_path, monkeypatch):
    """Makes a tokenizer the Hub's, with random embeddings whose first number is their row."""

    def publish(tokenizer):
        tokenizer.save(str(tmp_path / "tokenizer.json"))
        values = np.random.default_rng(0).normal(size=(tokenizer.get_vocab_size(), 16)).astype(np.float32)
        values[:, 0] = np.arange(len(values))
        safetensors.numpy.save_file({"embeddings.word_embeddings.weight": values}, tmp_path / "model.safetensors")
        monkeypatch.setattr("huggingface_hub.hf_hub_download", lambda name, file: str(tmp_path / file))

    return publish


def saved_table():
    (table,) = Lexicon.from_arrays(build_lexicon([f"hf://{NAME}"], []).to_arrays()).tables
    return table


@pytest.mark.parametrize("kind", TOKENIZERS)
def test_words_get_the_pieces_of_the_models_own_tokenizer(publish, kind):
    tokenizer = TOKENIZERS[kind]()
    publish(tokenizer)
    words, ids = made_up_words(1, 400), read_piece_vectors(NAME).vectors.values[:, 0]
    rows, bounds = saved_table().cut(Words.of(words).normalised())
    for index, word in enumerate(words):
        ours = [tokenizer.id_to_token(int(at)) for at in ids[rows[bounds[index] : bounds[index + 1]]]]
        theirs = [piece for piece in tokenizer.encode(" " + word).tokens if piece not in ("▁", "Ġ")]
        assert sorted(ours) == sorted(theirs)  # Two orders of the same pieces are equally likely.


@pytest.mark.parametrize("kind", ["cased BERT", "XLM-R", "RoBERTa"])
def test_words_that_differ_in_a_mark_or_a_character_have_vectors_of_their_own(publish, kind):
    publish(TOKENIZERS[kind]())
    words = ["काल", "काला", "काली", "北", "京", "の", "kafé", "ka", "हिन्दी" * 5 + "ला", "हिन्दी" * 5 + "ली"]
    vectors = saved_table().look_up(Words.of(words))
    assert vectors.any(axis=1).all()
    assert len(np.unique(vectors, axis=0)) == len(words)


def wordpiece(*pieces):
    return Tokenizer(models.WordPiece({piece: row for row, piece in enumerate(pieces)}))


def test_a_word_has_the_mean_of_the_pieces_that_are_known(publish):
    publish(wordpiece("Hang", "zhou", "-", "##zhou"))
    table, words = saved_table(), Words.of(["Hang", "zhou", "-", "Hang-zhou", "Hang-?zhou", "Hangzhou", "", "q"])
    hang, zhou, dash, hyphenated, with_unknown, joined, *unknown = table.look_up(words)
    np.testing.assert_allclose([hyphenated, with_unknown], [(hang + dash + zhou) / 3] * 2, atol=1e-6)
    assert not np.allclose(joined, (hang + zhou) / 2)
    assert not np.any(unknown)
    assert Lexicon([table]).covers(words).tolist() == [True] * 3 + [False] * 5


def test_a_letter_that_normalised_spelling_takes_apart_finds_its_piece(publish):
    publish(wordpiece("ท", "##ำ", "##า"))
    rows, _ = saved_table().cut(Words.of(["ทำ"]).normalised())
    assert read_piece_vectors(NAME).vectors.values[rows, 0].tolist() == [0, 1]


def test_merges_may_be_written_as_strings(publish, tmp_path):
    publish(TOKENIZERS["RoBERTa"]())
    expected, path = read_piece_vectors(NAME).scores, tmp_path / "tokenizer.json"
    content = json.loads(path.read_bytes())
    content["model"]["merges"] = [" ".join(pair) for pair in content["model"]["merges"]]
    path.write_text(json.dumps(content))
    np.testing.assert_array_equal(read_piece_vectors(NAME).scores, expected)


def test_a_tokenizer_that_cannot_be_followed_is_refused(publish):
    publish(Tokenizer(models.BPE({"a</w>": 0}, [], end_of_word_suffix="</w>")))
    with pytest.raises(TagwrightError, match="choose another model"):
        read_piece_vectors(NAME)


def test_scores_that_do_not_fit_the_pieces_are_refused(publish):
    publish(wordpiece("a", "b"))
    arrays = Lexicon([saved_table()]).to_arrays()
    with pytest.raises(ValueError, match="do not fit"):
        Lexicon.from_arrays(arrays | {"0.tokenizer_pieces.scores": np.zeros(1, np.float32)})
