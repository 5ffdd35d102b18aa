"""`tagwright shell`"""

import sys
from collections.abc import Iterator
from contextlib import suppress

from tagwright.cli.options import Explain, LoadingOptions, ModelOption
from tagwright.cli.terminal import announce_compiling
from tagwright.core.markup import bracketed, coloured


def shell(model: ModelOption = None, explain: Explain = False, *, loading: LoadingOptions) -> None:
    """Type a text and see the result. The arrow keys edit the line and bring back earlier ones."""
    from tagwright.tasks.loading import load
    from tagwright.tasks.registry import predictor_of

    with suppress(ImportError):  # Windows' console edits lines by itself.
        import readline  # noqa: F401

    announce_compiling()
    opened = load(model, **loading)
    predictor = predictor_of(opened, explains=explain)
    for texts in _typed(opened.texts_per_input):
        given = opened.input_of(texts)
        (result,) = predictor.results([given])
        lines = predictor.draw(given, result)
        shown = coloured(lines) if sys.stdout.isatty() else "".join(bracketed(line) + "\n" for line in lines)
        print(shown, end="", flush=True)


def _typed(texts_per_input: int) -> Iterator[list[str]]:
    """Each input that is not blank. There are prompts only if somebody is typing."""
    is_typed = sys.stdin.isatty()
    prompts = [""] * texts_per_input
    if is_typed:
        wanted, prompts = ("a text", ["> "]) if texts_per_input == 1 else ("two texts", ["first>  ", "second> "])
        print(f"Type {wanted}, or press Ctrl-D to leave.", file=sys.stderr)
    while True:
        try:
            texts = list(map(input, prompts))
        except KeyboardInterrupt:
            print()
            continue
        except EOFError:
            if is_typed:
                print()
            return
        if any(map(str.strip, texts)):
            yield texts
