"""Numbers and excerpts, as messages and reports write them."""

from collections.abc import Iterable, Sequence
from itertools import groupby

MOST_NAMED = 5


def count_of(count: int, noun: str) -> str:
    """As in "1 chat" and "1,200 chats"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def some(names: Sequence[str]) -> str:
    """The first few, and how many more there are."""
    more = f" and {len(names) - MOST_NAMED:,} more" if len(names) > MOST_NAMED else ""
    return ", ".join(names[:MOST_NAMED]) + more


def percentage(part: int, whole: int) -> str:
    """Rounded down, so that 100% means that nothing is missing."""
    return f"{1000 * part // whole / 10:g}%" if whole else "-"


def share(ratio: float | None) -> str:
    """A ratio from 0 to 1, as a percentage."""
    return "-" if ratio is None else percentage(round(ratio * 10_000), 10_000)


def span(first: int, last: int) -> str:
    """As in "4" and "4-9"."""
    return str(first) if first == last else f"{first}-{last}"


def spans(numbers: Iterable[int]) -> str:
    """As in "1, 4-9"."""
    runs = groupby(enumerate(numbers), key=lambda pair: pair[1] - pair[0])
    listed = ([number for _, number in run] for _, run in runs)
    return ", ".join(span(run[0], run[-1]) for run in listed)


def excerpt(text: str, length: int = 120) -> str:
    """The start of a text, on one line."""
    line = " ".join(text.split())
    return line if len(line) <= length else f"{line[: length - 3].rstrip()}..."
