"""What Typer lacks: groups of options that commands share, and a refusal of repeated options."""

import inspect
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import wraps
from typing import Any, get_args

from typer.core import TyperCommand

from tagwright.errors import TagwrightError


class StrictCommand(TyperCommand):
    """Refuses a second value for an option that takes one, where Typer would drop the first."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        _, _, given = self.make_parser(ctx).parse_args(args=list(args))
        for option, times in Counter(given).items():
            names = [*option.opts, *option.secondary_opts]
            is_lone_flag = getattr(option, "is_flag", False) and not option.secondary_opts
            if times > 1 and not option.multiple and not is_lone_flag:
                raise TagwrightError(f"{' or '.join(names)} is given {times} times; give it once")
        return super().parse_args(ctx, args)


@dataclass(frozen=True)
class Group:
    """A parameter with this annotation stands for all the options of `build`, and receives what that returns."""

    build: Callable[..., object]

    @property
    def options(self) -> Mapping[str, inspect.Parameter]:
        return inspect.signature(self.build).parameters


def ungrouped(command: Callable[..., None]) -> Callable[..., None]:
    """The command as Typer must see it, with each group's options in its signature."""
    groups: dict[str, Group] = {}
    parameters: list[inspect.Parameter] = []
    for name, parameter in inspect.signature(command).parameters.items():
        group = next((part for part in get_args(parameter.annotation) if isinstance(part, Group)), None)
        if group:
            groups[name] = group
            parameters += group.options.values()
        else:
            parameters.append(parameter)

    @wraps(command)
    def call(**given: object) -> None:
        built = {}
        for name, group in groups.items():
            built[name] = group.build(**{option: given.pop(option) for option in group.options})
        command(**given, **built)

    keywords = [parameter.replace(kind=parameter.KEYWORD_ONLY) for parameter in parameters]
    call.__signature__ = inspect.Signature(keywords)  # type: ignore[attr-defined]
    call.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return call
