"""Options that several commands share."""

from typing import Annotated

from typer import Option

from tagwright.chain.schemes import Scheme

Encoding = Annotated[str | None, Option(help="The input's encoding, if it is not UTF-8.", metavar="NAME")]
TokenColumn = Annotated[int | None, Option(help="The column with the words, from 1.", metavar="N")]
TagColumn = Annotated[int | None, Option(help="The column with the tags, from 1.", metavar="N")]
TagScheme = Annotated[
    Scheme | None, Option(help="How the tags are written, if that is not recognised.", case_sensitive=False)
]
Json = Annotated[bool, Option("--json", help="Print JSON.")]
Threads = Annotated[int, Option(help="How many threads tag.", metavar="N")]
