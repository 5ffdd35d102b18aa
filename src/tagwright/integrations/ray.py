"""A model as a step of Ray Data."""

from typing import Any

from tagwright.errors import require_extra
from tagwright.predicting.tables import with_results
from tagwright.tasks.model import Model


class Predictor:
    """A callable class for `map_batches`, on batches in the "pyarrow" format. Each actor gets the model once."""

    def __init__(self, model: Model, *columns: str) -> None:
        self._model, self._columns = model, list(columns or ["text"])

    def __call__(self, batch: Any) -> Any:
        return with_results(self._model, batch, self._columns)


def predict(dataset: Any, model: Model, *columns: str, **ray_options: object) -> Any:
    """The dataset with the model's results beside its own columns. `ray_options` go to `map_batches`."""
    require_extra("ray", "ray", "pyarrow")
    import ray

    # By reference to Ray's object store, from which every actor is filled, and any that replaces a lost one.
    ray_options = {"batch_size": 8192, "num_cpus": 1} | ray_options
    return dataset.map_batches(
        _Stored, fn_constructor_args=([ray.put(model)], *columns), batch_format="pyarrow", **ray_options
    )


class _Stored(Predictor):
    def __init__(self, reference: list[Any], *columns: str) -> None:
        import ray

        super().__init__(ray.get(reference[0]), *columns)
