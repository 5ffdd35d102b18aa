"""`tagwright serve` and `push`"""

from functools import partial
from typing import Annotated

from typer import Argument, Option

from tagwright.cli.options import LoadingOptions, ModelArgument, ModelOption


def serve(
    model: ModelOption = None,
    host: Annotated[str, Option(metavar="H", help="0.0.0.0 lets other machines in.")] = "127.0.0.1",
    port: Annotated[int, Option(metavar="N", min=0, max=65535)] = 8000,
    workers: Annotated[int, Option(metavar="N", help="Processes, each with a copy of the model.", min=1)] = 1,
    token: Annotated[
        str | None, Option(metavar="SECRET", envvar="TAGWRIGHT_TOKEN", help="Require this bearer token.")
    ] = None,
    allow_host: Annotated[
        list[str] | None, Option(metavar="NAME", help="Accept this name as Host and Origin, for a proxy. Repeatable.")
    ] = None,
    max_body: Annotated[int, Option(metavar="BYTES", help="Larger requests get status 413.", min=1)] = 16_000_000,
    max_text: Annotated[
        int | None, Option(metavar="CHARACTERS", help="Default: 2 million to tag, 1 million to classify.", min=1)
    ] = None,
    max_queue: Annotated[int, Option(metavar="N", help="More long requests at once get status 503.", min=1)] = 256,
    *,
    loading: LoadingOptions,
) -> None:
    """Serve a model over HTTP, with a page to try it on."""
    from tagwright.server.running import run
    from tagwright.server.settings import ServerSettings
    from tagwright.tasks.loading import load

    settings = ServerSettings(token, allow_host, max_body, max_text, max_queue)
    run(partial(load, model, **loading), host, port, workers, settings)


def push(
    model: ModelArgument,
    repository: Annotated[str, Argument(metavar="ORG/NAME")],
    public: Annotated[bool, Option("--public", help="A new repository is private otherwise.")] = False,
) -> None:
    """Upload a model to the Hugging Face Hub, with a card that describes it."""
    from tagwright.integrations import hub
    from tagwright.tasks.loading import load

    print(hub.push(load(model), repository, private=not public))
