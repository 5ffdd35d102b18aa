"""What a request to the server holds, under the names that Hugging Face's pipelines use."""

from typing import Annotated, Any, Literal

from msgspec import UNSET, Meta, Struct, UnsetType, field

MOST_INPUTS = 10_000


class Pair(Struct):
    text: str
    text_pair: str


class Parameters(Struct, forbid_unknown_fields=True):
    top_k: Annotated[
        Annotated[int, Meta(ge=1)] | UnsetType | None,
        Meta(description="Classifiers: a list of so many labels; null for all."),
    ] = UNSET
    explain: Annotated[bool, Meta(description="Classifiers: add the n-grams that drove the decision.")] = False
    function_to_apply: Annotated[str | None, Meta(description="Classifiers: only the model's own.")] = None
    ignore_labels: Annotated[list[str] | None, Meta(description="Taggers: leave out spans with these labels.")] = None
    aggregation_strategy: Annotated[
        Literal["none", "simple", "first", "average", "max"] | None,
        Meta(description="Taggers: every strategy gives whole spans, and none is refused."),
    ] = None
    stride: Annotated[int | None, Meta(description="Taggers: all of a text is read, with any stride.")] = None
    offsets: Annotated[
        Literal["code-points", "utf-16"], Meta(description="What start and end count. JavaScript counts in utf-16.")
    ] = "code-points"


class Query(Struct):
    inputs: Annotated[
        str | Pair | Annotated[list[str | Pair], Meta(max_length=MOST_INPUTS)],
        Meta(examples=["Ada Lovelace was born in London."]),
    ]
    parameters: Parameters = field(default_factory=Parameters)

    @property
    def model_inputs(self) -> list[Any]:
        """Texts or pairs, as a model takes them."""
        given = self.inputs if isinstance(self.inputs, list) else [self.inputs]
        return [item if isinstance(item, str) else (item.text, item.text_pair) for item in given]


def length_of(given: str | tuple[str, str]) -> int:
    return len(given) if isinstance(given, str) else sum(map(len, given))
