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
def test_offsets_are_true_to_the_text_as_given(small_tagger, text):
    assert all(text[span.start : span.end] == span.text == span.text.strip() for span in small_tagger.predict(text))


def test_empty_and_missing_texts_keep_their_slots(small_tagger):
    results = list(small_tagger.predict_many(["", " ", None, TEXT, float("nan")]))
    assert results == [[], [], [], small_tagger.predict(TEXT), []]
    assert small_tagger.tag([[], ["Lima", ""], []])[::2] == [[], []]
    assert small_tagger.tag([]) == list(small_tagger.predict_many([])) == []


def test_predict_many_is_lazy(small_tagger):
    assert len(list(islice(small_tagger.predict_many(f"{TEXT} {n}" for n in count()), 3))) == 3


def test_tag_gives_iob2_and_agrees_with_predict(tagger):
    words = tagger.tokeniser.sentences(TEXT)
    assert tagger.tag(words) == ["O O B-QUANTITY B-PRODUCT I-PRODUCT O B-CITY I-CITY O B-DATE O".split()]  # noqa: SIM905
    assert list(tagger.predict_tokenised([words])) == [[tagger.predict(TEXT)]]


def test_other_mentions_count_within_a_document_only(tagger):
    """The two made-up words look the same to the network, so either gives the document the same mean."""
    same, other = "Cancel the zorkamentle .", "Cancel the zorkumentle ."
    order = "Send two zorkamentle to Lima ."

    def scores(text):
        return [span.score for span in tagger.predict(text)]

    assert scores(order) == scores(order.replace("zorkamentle", "zorkumentle"))
    assert scores(f"{other} {order}")[-3:] != pytest.approx(scores(order), abs=1e-6)
    assert scores(f"{same} {order}")[-3:] != pytest.approx(scores(f"{other} {order}")[-3:], abs=1e-6)
    assert list(tagger.predict_many([same, order]))[1] == tagger.predict(order)


def test_a_word_unseen_in_training_still_has_its_vector(tagger):
    def city_score(word):
        return sum(span.score for span in tagger.predict(f"the {word} for") if span.label == "CITY")

    assert city_score("Zanzibar") > city_score("Zebra")


def test_typography_does_not_change_a_result(tagger):
    def result(text):
        return [(span.label, span.score) for span in tagger.predict(text)]

    plain = result('I\'ll collect the "mugs" in Léon.')
    assert plain
    assert result("I’ll collect the “mugs” in Le\u0301on.") == plain


def test_huge_inputs_are_tagged_to_the_end(tagger):
    spans = tagger.predict(f"{TEXT} " * 20_000 + "x" * 200_000 + f". {TEXT}")
    assert sum(span.text == "Cape Town" for span in spans) == 20_001
    (tags,) = tagger.tag([["mugs", "to", "Lima", "."] * 25_000])
    assert len(tags) == 100_000
    assert tags[-2] == "B-CITY"


@pytest.mark.parametrize(
    "call",
    [
        lambda small_tagger: small_tagger.predict([TEXT]),
        lambda small_tagger: small_tagger.predict_many(TEXT),
        lambda small_tagger: list(small_tagger.predict_many([["a"]])),
        lambda small_tagger: small_tagger.tag(TEXT),
        lambda small_tagger: small_tagger.tag(["a", "sentence"]),
    ],
)
def test_the_wrong_shape_of_input_is_a_type_error(small_tagger, call):
    with pytest.raises(TypeError, match="string"):
        call(small_tagger)


def test_a_label_that_the_model_lacks_is_missed_and_named(tagger):
    scores = tagger.evaluate([(["Send", "mugs", "to", "Lima"], ["B-VERB", "B-PRODUCT", "O", "B-CITY"])])
    assert (scores.precision, scores.recall, scores.unseen_labels) == (1, 2 / 3, ["VERB"])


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


def test_unknown_words_and_lost_spans_in_scoring(tagger):
    words = ["Send", "mugs", "to", "Lima"]
    assert tagger.evaluate([(words, ["O", None, "O", "B-CITY"])]).counts() == (1, 1, 1)
    assert tagger.evaluate([("Send mugs to Lima", [(5, 9, "PRODUCT"), (13, 16, "CITY")])]).counts() == (1, 2, 2)


def test_a_lost_span_leaves_the_other_unknown_words_open(tagger):
    text, lost = "Send mugs to Lima", (0, 2, "DATE")
    assert tagger.evaluate([(text, [lost, (5, 9, "?"), (13, 17, "CITY")])]).counts() == (1, 1, 2)
