import importlib.util
import itertools
import operator

import pytest
import torch

from tagwright.nn.cells import Gru, Rnn

from tests.support import ROOT

specification = importlib.util.spec_from_file_location("latch", ROOT / "examples" / "latch.py")
latch = importlib.util.module_from_spec(specification)
specification.loader.exec_module(latch)


def rnn_step(x, h, u, w, b):
    return (x @ u.T + h @ w.T + b).sigmoid()


def gru_step(x, h, u, w, b):
    (xr, xz, xh), (hr, hz, hh) = (x @ u.T + b).chunk(3), (h @ w.T).chunk(3)
    reset, update = (xr + hr).sigmoid(), (xz + hz).sigmoid()
    return update * h + (1 - update) * (xh + reset * hh).tanh()


@pytest.mark.parametrize(("kind", "step"), [(Rnn, rnn_step), (Gru, gru_step)])
@torch.no_grad()
def test_cells_follow_their_equations_and_start_anew_after_a_gap(kind, step):
    torch.manual_seed(0)
    cell, inputs = kind(3, 4), torch.randn(6, 3)
    weights = [parameter.normal_()[0] for parameter in (cell.input_weights, cell.state_weights, cell.biases)]
    expected = torch.stack(
        list(itertools.accumulate(inputs, lambda h, x: step(x, h, *weights), initial=torch.zeros(4)))
    )
    steps, gap = torch.nn.functional.pad(inputs, (0, 1)), torch.tensor([[0, 0, 0, 1]])
    torch.testing.assert_close(cell(torch.cat([steps, gap, steps])[:, None])[:, 0], torch.cat([expected[1:], expected]))


@pytest.mark.parametrize(
    ("weights", "rule"),
    [(latch.RNN_LATCH, operator.or_), (latch.GRU_LATCH, operator.or_), (latch.GRU_TOGGLE, operator.xor)],
)
def test_scalar_weights_latch_and_toggle(weights, rule):
    sequences = [[*bits, *[0] * 100] for bits in itertools.product([0, 1], repeat=8)]
    expected = torch.tensor([list(itertools.accumulate(bits, rule)) for bits in sequences]).float().T
    states = latch.states(latch.cell_with(*weights), torch.tensor(sequences).float().T)
    torch.testing.assert_close(states, expected, atol=0.01, rtol=0)


@pytest.mark.slow
def test_the_latch_example_draws_four_plots(tmp_path):
    latch.main(tmp_path, epochs=1)
    assert [path.read_bytes()[:4] for path in tmp_path.iterdir()] == [b"\x89PNG"] * 4
