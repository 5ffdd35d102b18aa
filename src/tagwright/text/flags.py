"""Flags say of each word whether a gazetteer lists it, or whether the other text of a pair has it too."""

import numpy as np

FLAGS = "marks"  # The input for each word's flags, as saved graphs name it.


def with_flags(inputs: dict[str, np.ndarray], flags: np.ndarray) -> dict[str, np.ndarray]:
    """The context part's inputs, with these [words, flags] after any that they have."""
    return inputs | {FLAGS: np.hstack([inputs[FLAGS], flags]) if FLAGS in inputs else flags}
