import multiprocessing
from concurrent.futures import ThreadPoolExecutor

import pytest

import tagwright

from tests.support import TEXT


def test_one_tagger_serves_many_threads(small_tagger):
    texts = [f"Send {n} mugs to Town{n} ." for n in range(300)]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(small_tagger.predict, texts)) == list(small_tagger.predict_many(texts))


def test_a_used_tagger_works_after_a_fork(small_tagger_folder):
    small_tagger, context = tagwright.load(small_tagger_folder, threads=2), multiprocessing.get_context("fork")
    expected, queue = list(small_tagger.predict_many([TEXT])), context.Queue()
    child = context.Process(target=lambda: queue.put(list(small_tagger.predict_many([TEXT]))))
    child.start()
    assert queue.get(timeout=60) == expected
    child.join()


@pytest.mark.slow
def test_threads_that_overflow_the_cache_together_get_the_same_results(small_tagger, small_tagger_folder, monkeypatch):
    texts = [f"Send {n % 97} mugs from Town{n} to City{n // 3} ." * (1 + n % 40) for n in range(1500)]
    expected = list(small_tagger.predict_many(texts))
    monkeypatch.setattr("tagwright.engine.cache.capacity_for", lambda row_size: 50)
    crowded = tagwright.load(small_tagger_folder)
    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(crowded.predict, texts)) == expected


def test_an_interruption_leaves_no_half_made_word_in_the_cache(small_tagger, small_tagger_folder, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    fresh = tagwright.load(small_tagger_folder)
    with monkeypatch.context() as patch:
        patch.setattr("tagwright.engine.cache._store", interrupt)
        with pytest.raises(KeyboardInterrupt):
            fresh.predict(TEXT)
    assert fresh.predict(TEXT) == small_tagger.predict(TEXT)
