"""Labelled sentences, whatever they were read from."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from tagwright.chain.schemes import OUTSIDE, Chunk, Scheme, chunks_of, recognise, split_tag
from tagwright.errors import TagwrightError
from tagwright.text.tokens import Tokens

# Words and their tags.
Example = tuple[Sequence[str], Sequence[str]]


@dataclass(frozen=True, slots=True)
class Sentence:
    words: Sequence[str]
    chunks: Sequence[Chunk]
    unknown: Sequence[int] = ()  # Words that may have any tag.
    unmarked: Sequence[str] = ()  # Labels that nobody looked for: words outside the chunks may have them.


@dataclass(frozen=True)
class Corpus:
    documents: Sequence[Sequence[Sentence]]
    scheme: Scheme = Scheme.IOB2

    @classmethod
    def of(cls, examples: Iterable[Example], scheme: Scheme | None = None) -> "Corpus":
        """From (words, tags) pairs, each a document of its own."""
        pairs = list(examples)
        for number, pair in enumerate(pairs, 1):
            if len(pair) != 2 or not all(is_word_list(side) for side in pair):
                raise TypeError(f"example {number} must be a pair of lists of strings: (words, tags)")
            if len(pair[0]) != len(pair[1]):
                raise TagwrightError(f"example {number} has {len(pair[0])} words but {len(pair[1])} tags")
        pairs = [pair for pair in pairs if len(pair[0])]
        if not pairs:
            raise TagwrightError("there are no examples")
        scheme = checked_scheme(
            [tags for _, tags in pairs], scheme, lambda message, at, _: TagwrightError(f"example {at + 1}: {message}")
        )
        return cls([[Sentence(words, chunks_of(tags, scheme))] for words, tags in pairs], scheme)

    @property
    def plain(self) -> bool:
        return self.scheme is Scheme.PLAIN

    def sentences(self) -> list[Sentence]:
        return [sentence for document in self.documents for sentence in document]

    def label_counts(self) -> Counter[str]:
        return Counter(chunk.label for sentence in self.sentences() for chunk in sentence.chunks)

    def word_count(self) -> int:
        return sum(len(sentence.words) for sentence in self.sentences())

    def tokens(self) -> Tokens:
        return Tokens.of([[sentence.words for sentence in document] for document in self.documents])

    def without_documents(self) -> "Corpus":
        return replace(self, documents=[[sentence] for sentence in self.sentences()])


def is_word_list(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str) and all(isinstance(item, str) for item in value)


def checked_scheme(
    sentences: Sequence[Sequence[str]], scheme: Scheme | None, error_at: Callable[[str, int, int], TagwrightError]
) -> Scheme:
    """The scheme of these tags, once it is clear that no typing slip would become a label of its own."""
    is_guessed = scheme is None
    scheme = scheme or recognise(sentences)
    counts = Counter(tag for tags in sentences for tag in tags)
    is_prefixed = scheme not in (Scheme.PLAIN, Scheme.BARE)
    spellings: dict[str, str] = {}
    for tag, _ in counts.most_common():
        role, label = split_tag(tag) if is_prefixed else ("", tag)
        if not tag:
            message = "the tag is empty; words outside any span take O"
        elif is_prefixed and not role and tag != OUTSIDE:
            message = f"the tag {tag!r} is neither O nor like B-PER, as the others are; correct it, or pass --scheme"
        elif scheme is not Scheme.PLAIN and spellings.setdefault(label.casefold(), label) != label:
            message = f"the label {label!r} is elsewhere spelled {spellings[label.casefold()]!r}; use one spelling"
        elif is_prefixed or not is_guessed:
            continue
        elif counts[tag] * 2 > counts.total() and tag in ("0", "o"):
            message = f"most words have the tag {tag!r}; write the capital letter O outside spans, or pass --scheme"
        elif re.fullmatch(r"[BIbi]-.+|.+[-_][BI]", tag):
            message = f"the tag {tag!r} marks part of a span; write all tags like B-PER, I-PER and O, or pass --scheme"
        else:
            continue
        sentence = next(index for index, tags in enumerate(sentences) if tag in tags)
        raise error_at(message, sentence, list(sentences[sentence]).index(tag))
    return scheme
