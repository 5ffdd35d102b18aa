"""A model that is trained on words in a script without spaces reads raw text as well as it reads words."""

import pickle
import random
from dataclasses import replace
from itertools import accumulate

import pytest
from hypothesis import given
from hypothesis import strategies as st

import tagwright
from tagwright.core.schemes import spans_of
from tagwright.io.data import as_corpus
from tagwright.tasks.spans.segmenting import cut_again, segmented
from tagwright.text.conventions import Conventions
from tagwright.text.tokeniser import Tokeniser

SMALL = {"vectors": "none", "threads": 1}
HAN = [chr(0x4E00 + 7 * index) for index in range(60)]
THAI = [chr(0x0E01 + index) + mark for index in range(30) for mark in ("", "\u0e48")]


def made_up(count, seed, letters=HAN):
    """Words, span tags and parts of speech. The words are always the same, and the names are new."""
    choose = random.Random(0)
    nouns, verbs = (["".join(choose.sample(its, 2)) for _ in range(8)] for its in (letters[:15], letters[15:30]))
    choose, examples = random.Random(seed), []
    for _ in range(count):
        person, town = ("".join(choose.sample(letters[32:], 2)) for _ in range(2))
        rows = [(letters[30] + person, "B-PER", "PROPN"), (choose.choice(verbs), "O", "VERB")]
        rows += [(noun, "O", "NOUN") for noun in choose.sample(nouns, choose.randint(1, 3))]
        rows += [("12", "O", "NUM"), (town, "B-LOC", "PROPN"), (letters[31], "I-LOC", "NOUN"), ("。", "O", "PUNCT")]
        examples.append(list(map(list, zip(*rows, strict=True))))
    return examples


def as_words(examples):
    return [(words, tags) for words, tags, _ in examples]


def as_raw(examples):
    texts = []
    for words, tags, _ in examples:
        at = [0, *accumulate(map(len, words))]
        texts.append(("".join(words), [(at[start], at[end], label) for start, end, label, *_ in spans_of(tags)]))
    return texts


@pytest.fixture(scope="module")
def chinese(tmp_path_factory):
    folder = tmp_path_factory.mktemp("trained") / "chinese"
    tagwright.train(as_words(made_up(150, 1)), as_raw(made_up(30, 2)), epochs=3, output=folder, **SMALL)
    return tagwright.load(folder)


def test_raw_text_scores_as_words_do(chinese):
    examples = made_up(100, 3)
    assert chinese.info["training"]["dev_score"] > 0.97
    assert chinese.evaluate(as_words(examples)).f1 > 0.98
    assert chinese.evaluate(as_raw(examples)).f1 > 0.98


def test_given_words_get_one_tag_each(chinese):
    ((words, tags, _),) = made_up(1, 4)
    assert chinese.tag([words]) == [tags] == [chinese.n_best(words, 2)[0][0]]


def test_a_text_is_cut_the_same_alone_in_a_batch_and_after_pickling(chinese):
    texts = [text for text, _ in as_raw(made_up(20, 5))]
    assert list(pickle.loads(pickle.dumps(chinese)).predict_many(texts)) == list(map(chinese.predict, texts))


@given(st.lists(st.text(st.sampled_from([*HAN[:6], *" \n。a1😀\u0301"])), max_size=3))
def test_words_cover_the_text_and_hold_no_space(chinese, texts):
    tokens, _ = chinese.tokeniser(texts)
    words = tokens.words.strings()
    assert "".join(words) == "".join("".join(texts).split())
    assert words == [word for text in texts for sentence in chinese.tokeniser.sentences(text) for word in sentence]


def test_a_rule_matches_however_its_phrase_is_cut(chinese):
    ruled, (a, b, c) = chinese.with_rules({"".join(HAN[:3]): "PER"}), HAN[:3]
    assert ruled.tag([[a + b + c], [a, b + c], [a + b, c]]) == [["B-PER"], ["B-PER", "I-PER"], ["B-PER", "I-PER"]]
    assert ruled.n_best([a + b + c + a], 5) == chinese.n_best([a + b + c + a], 5)


@pytest.mark.slow
def test_parts_of_speech_go_to_whole_words_of_thai():
    model = tagwright.train([(words, parts) for words, _, parts in made_up(150, 1, THAI)], epochs=6, **SMALL)
    right = 0
    for words, _, parts in made_up(50, 2, THAI):
        found = [(span.text, span.label) for span in model.predict("".join(words))]
        if found == list(zip(words, parts, strict=True)):
            right += 1
    assert right >= 47


def test_cutting_again_keeps_the_sentences_that_have_no_text(chinese):
    taught = replace(as_corpus(as_words(made_up(5, 6))), conventions=Conventions())
    assert cut_again(taught, chinese.conventions).sentences() == taught.sentences()


def test_going_on_with_raw_text_keeps_the_segmenter(chinese):
    people = [(text, spans[:1]) for text, spans in as_raw(made_up(40, 6))]
    model = tagwright.train(people, start_from=chinese, epochs=1, threads=1)
    assert model.tokeniser.sentences(people[0][0]) == chinese.tokeniser.sentences(people[0][0])
    assert model.evaluate(as_raw(made_up(50, 7))).f1 > 0.97


@pytest.mark.slow
def test_going_on_from_an_english_model_learns_a_segmenter_and_a_gazetteer_is_kept(write):
    english = tagwright.train([(["to", "Lima"], ["O", "B-LOC"])], gazetteers=write("Lima"), epochs=1, **SMALL)
    model = tagwright.train(as_words(made_up(90, 1)), start_from=english, epochs=6, threads=1)
    assert model.evaluate(as_raw(made_up(50, 2))).f1 > 0.9
    assert model.info["gazetteers"] == english.info["gazetteers"]


def test_every_cutting_keeps_the_spans_and_the_unknown_words():
    def labelled(sentence):
        spans = [("".join(sentence.words[start:end]), label) for start, end, label, *_ in sentence.spans]
        return "".join(sentence.words), spans, "".join(sentence.words[word] for word in sentence.unknown)

    corpus = as_corpus([([*words, "a b"], [*tags[:1], None, *tags[2:], "O"]) for words, tags, _ in made_up(40, 1)])
    _, recut, copies = segmented(corpus, Conventions(), has_spans=True)
    assert list(map(labelled, recut.sentences())) == list(map(labelled, corpus.sentences())) * copies
    assert recut.word_count() > corpus.word_count() * copies


@pytest.mark.parametrize("words", [["a", "cat"] * 200 + ["北京"], list("北京大学")])
def test_other_corpora_get_no_segmenter(words):
    corpus = as_corpus([(words, ["B-X"] + ["O"] * (len(words) - 1))])
    conventions, same, _ = segmented(corpus, Conventions(), has_spans=True)
    assert same is corpus
    assert Tokeniser(conventions).sentences("北京") == [["北", "京"]]
    assert "joins_characters" not in conventions.to_config()
