import pytest
import torch

from tagwright.training.optimiser import clip_gradients


def test_clipping_scales_only_a_gradient_that_is_too_long():
    parameter = torch.zeros(2, requires_grad=True)
    parameter.grad = torch.tensor([6.0, 8.0])
    assert [clip_gradients([parameter], limit) for limit in (20, 5, 5)] == pytest.approx([10, 10, 5])
    torch.testing.assert_close(parameter.grad, torch.tensor([3.0, 4.0]))
