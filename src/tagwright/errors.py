"""The one error that users are meant to see."""

from importlib.util import find_spec
from os import PathLike


class TagwrightError(ValueError):
    """A mistake in what the user gave. Its message is one line: where, the cause and the remedy."""

    def __init__(self, message: str, path: str | PathLike[str] | None = None, line: int | None = None) -> None:
        place = "" if path is None else f"{path}: " if line is None else f"{path}:{line}: "
        super().__init__(place + message)


class MissingExtraError(TagwrightError, ImportError):
    """A feature's packages are not installed."""


def require_extra(extra: str, *modules: str) -> None:
    if missing := [module for module in modules if find_spec(module) is None]:
        raise MissingExtraError(f"this needs {missing[0]}; in Tagwright's folder, run: pip install '.[{extra}]'")
