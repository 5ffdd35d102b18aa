import numpy as np
import pytest
import torch

from tagwright.chain.decode import Decoder
from tagwright.chain.tagset import TagSet
from tagwright.core.spans import Span
from tagwright.nn.losses import CrfHead, SoftmaxHead


@pytest.mark.parametrize("head_type", [CrfHead, SoftmaxHead])
@pytest.mark.parametrize("scale", [1, 100])
def test_loss_gradient_matches_numerical_gradient(head_type, scale):
    torch.manual_seed(0)
    tags = TagSet(["X", "Y"])
    head = head_type(tags)
    allowed = np.eye(len(tags), dtype=bool)[tags.encode([Span(0, 3, "X"), Span(4, 5, "Y")], 7)]
    allowed[5] = True
    scores = (scale * torch.randn(7, len(tags), dtype=torch.float64)).requires_grad_()
    transitions = torch.randn(len(tags) + 1, len(tags) + 1, dtype=torch.float64, requires_grad=True)

    def loss(scores, transitions):
        return torch.func.functional_call(head, {"transitions": transitions}, (scores, allowed, np.array([0, 4, 7])))

    assert torch.autograd.gradcheck(loss, (scores, transitions), eps=1e-4, atol=1e-4)


def test_softmax_head_decodes_legally_even_where_illegal_tags_score_best():
    tags = TagSet(["X"])
    scores = np.zeros((3, len(tags)), np.float32)
    scores[:, tags.encode([Span(0, 3, "X")], 3)[1]] = 9
    found = Decoder(tags, SoftmaxHead(tags).transitions.numpy())(scores, np.array([0, 3]))
    assert (found.starts.tolist(), found.ends.tolist()) == ([0], [3])
