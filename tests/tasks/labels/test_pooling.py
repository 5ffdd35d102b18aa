import numpy as np
import pytest

from tagwright.tasks.labels.pooling import Pool


@pytest.mark.parametrize("cut", [1, 3, 4, 6])
def test_pooling_does_not_depend_on_where_blocks_end(cut):
    states, texts = np.random.default_rng(0).normal(size=(7, 5)).astype(np.float32), np.array([0, 0, 4, 4, 7, 7])
    pool = Pool(["max", "sum", "mean", "last"], texts, 5)
    pool.add(states[:cut], 0)
    pool.add(states[cut:], cut)
    for text, rows in [(1, states[:4]), (3, states[4:])]:
        np.testing.assert_allclose(pool.values[text], [rows.max(0), rows.sum(0), rows.mean(0), rows[-1]], atol=1e-6)
    assert not pool.values[[0, 2, 4]].any()
