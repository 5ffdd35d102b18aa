"""Labels as an Arrow column."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from tagwright.core.span_arrays import owner_bounds
from tagwright.tasks.arrow import lists, strings, structs
from tagwright.tasks.labels.results import LIKELY, LabelResult, SeveralLabelsResult


def label_column(
    probabilities: np.ndarray, labels: Sequence[str], min_score: float, is_null: pa.Array, *, has_several: bool
) -> pa.Array:
    """From [inputs, labels]."""
    names = strings(labels)
    best, scores = probabilities.argmax(1), probabilities.max(1)
    is_unsure = scores < min_score
    fields = [names.take(pa.array(best, mask=is_unsure)), scores]
    if not has_several:
        return structs(fields, LabelResult, is_null)
    owners, likely = np.nonzero((probabilities > LIKELY) & ~is_unsure[:, None])
    likely_scores = probabilities[owners, likely]
    order = np.lexsort([-likely_scores, owners])  # By input, and within each the likeliest first.
    listed = structs([names.take(likely[order]), likely_scores[order]], LabelResult)
    return structs([*fields, lists(owner_bounds(owners, len(best)), listed)], SeveralLabelsResult, is_null)
