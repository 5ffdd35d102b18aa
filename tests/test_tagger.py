import multiprocessing
from concurrent.futures import ThreadPoolExecutor
from itertools import count, islice

import pytest
from hypothesis import given
from hypothesis import strategies as st

import tagwright

from tests.support import TEXT


def test_predict_gives_spans_with_offsets_and_probabilities(tagger):
    spans = tagger.predict(TEXT)
    expected = [("three", "QUANTITY"), ("paper cups", "PRODUCT"), ("Cape Town", "CITY"), ("Friday", "DATE")]
    assert [(span.text, span.label) for span in spans] == expected
    assert all(isinstance(span, tagwright.Span) and 0.5 < span.score <= 1 for span in spans)


@given(st.lists(st.sampled_from([TEXT, "😀", "e\u0301", "  ", "\r\n", "\ud800", "\0"]) | st.text()).map("".join))
def test_offsets_are_true_to_the_text_as_given(tagger, text):
    assert all(text[span.start : span.end] == span.text == span.text.strip() for span in tagger.predict(text))


def test_empty_and_missing_texts_keep_their_slots(tagger):
    results = list(tagger.predict_many(["", " ", None, TEXT, float("nan")]))
    assert results == [[], [], [], tagger.predict(TEXT), []]
    assert tagger.tag([[], ["Lima", ""], []])[::2] == [[], []]
    assert tagger.tag([]) == list(tagger.predict_many([])) == []


def test_predict_many_is_lazy(tagger):
    assert len(list(islice(tagger.predict_many(f"{TEXT} {n}" for n in count()), 3))) == 3


def test_tag_gives_iob2_and_agrees_with_predict(tagger):
    words = tagger.tokeniser.sentences(TEXT)
    assert tagger.tag(words) == ["O O B-QUANTITY B-PRODUCT I-PRODUCT O B-CITY I-CITY O B-DATE O".split()]  # noqa: SIM905
    assert list(tagger.predict_tokenised([words])) == [[tagger.predict(TEXT)]]


def test_other_mentions_count_within_a_document_only(tagger):
    first, second = "Cancel the zork .", "Send two zork to Lima ."
    alone = tagger.predict(second)
    assert list(tagger.predict_many([first, second]))[1] == alone
    assert [span.score for span in tagger.predict(f"{first} {second}")[-3:]] != [span.score for span in alone]


def test_a_word_unseen_in_training_still_has_its_vector(tagger):
    def city_score(word):
        return sum(span.score for span in tagger.predict(f"the {word} for") if span.label == "CITY")

    assert city_score("Zanzibar") > city_score("Zebra")


def test_typography_does_not_change_a_result(tagger):
    def result(text):
        return [(span.label, span.score) for span in tagger.predict(text)]

    assert result("I’ll collect the “mugs” in Le\u0301on.") == result('I\'ll collect the "mugs" in Léon.')


def test_huge_inputs_are_tagged_to_the_end(tagger):
    spans = tagger.predict(f"{TEXT} " * 20_000 + "x" * 200_000 + f". {TEXT}")
    assert sum(span.text == "Cape Town" for span in spans) == 20_001
    (tags,) = tagger.tag([["mugs", "to", "Lima", "."] * 25_000])
    assert len(tags) == 100_000
    assert tags[-2] == "B-CITY"


@pytest.mark.parametrize(
    "call",
    [
        lambda tagger: tagger.predict([TEXT]),
        lambda tagger: tagger.predict_many(TEXT),
        lambda tagger: list(tagger.predict_many([["a"]])),
        lambda tagger: tagger.tag(TEXT),
        lambda tagger: tagger.tag(["a", "sentence"]),
    ],
)
def test_the_wrong_shape_of_input_is_a_type_error(tagger, call):
    with pytest.raises(TypeError, match="string"):
        call(tagger)


def test_one_tagger_serves_many_threads(tagger):
    texts = [f"Send {n} mugs to Town{n} ." for n in range(300)]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(tagger.predict, texts)) == list(tagger.predict_many(texts))


def test_a_used_tagger_works_after_a_fork(model_folder):
    tagger, context = tagwright.load(model_folder, threads=2), multiprocessing.get_context("fork")
    expected, queue = list(tagger.predict_many([TEXT])), context.Queue()
    child = context.Process(target=lambda: queue.put(list(tagger.predict_many([TEXT]))))
    child.start()
    assert queue.get(timeout=60) == expected
    child.join()


def test_a_label_that_the_model_lacks_is_missed_and_named(tagger):
    scores = tagger.evaluate([(["Send", "mugs", "to", "Lima"], ["B-VERB", "B-PRODUCT", "O", "B-CITY"])])
    assert (scores.precision, scores.recall, scores.unseen_labels) == (1, 2 / 3, ["VERB"])


def test_threads_that_overflow_the_cache_together_get_the_same_results(tagger, model_folder, monkeypatch):
    texts = [f"Send {n % 97} mugs from Town{n} to City{n // 3} ." * (1 + n % 40) for n in range(1500)]
    expected = list(tagger.predict_many(texts))
    monkeypatch.setattr("tagwright.engine.cache.capacity_for", lambda row_size: 50)
    crowded = tagwright.load(model_folder)
    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(crowded.predict, texts)) == expected


def test_an_interruption_leaves_no_half_made_word_in_the_cache(tagger, model_folder, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    fresh = tagwright.load(model_folder)
    with monkeypatch.context() as patch:
        patch.setattr("tagwright.engine.cache._store", interrupt)
        with pytest.raises(KeyboardInterrupt):
            fresh.predict(TEXT)
    assert fresh.predict(TEXT) == tagger.predict(TEXT)
