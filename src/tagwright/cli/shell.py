"""`tagwright shell`"""

import sys
from contextlib import suppress

from tagwright.cli.options import Explain, LoadingOptions, ModelOption
from tagwright.cli.terminal import announce_compiling, bracketed, coloured
from tagwright.core.task_name import TaskName


def shell(model: ModelOption = None, explain: Explain = False, *, loading: LoadingOptions) -> None:
    """Type a text and see the result. The arrow keys edit the line and bring back earlier ones."""
    from tagwright.predicting.writers import Predictor
    from tagwright.tasks.loading import load

    with suppress(ImportError):  # Windows' console edits lines by itself.
        import readline  # noqa: F401

    announce_compiling()
    predictor = Predictor(load(model, **loading), explain)
    prompts = ["first>  ", "second> "] if predictor.model.task is TaskName.PAIR else ["> "]
    if is_typed := sys.stdin.isatty():
        print(f"Type {'two texts' if prompts[1:] else 'a text'}, or press Ctrl-D to leave.", file=sys.stderr)
    while True:
        try:
            texts = [input(prompt * is_typed) for prompt in prompts]
        except KeyboardInterrupt:
            print()
            continue
        except EOFError:
            print(end="\n" * is_typed)
            return
        if any(map(str.strip, texts)):
            given = texts if prompts[1:] else texts[0]
            lines = predictor.lines(given, predictor.results([given])[0])
            print(
                coloured(lines) if sys.stdout.isatty() else "".join(bracketed(line) + "\n" for line in lines),
                end="",
                flush=True,
            )
