"""Read JSON and JSON Lines one value at a time, so that a huge export is never held as objects."""

import json
import re
from collections.abc import Iterator
from itertools import count, islice, pairwise
from typing import Any, NamedTuple

from historylab.errors import HistoryLabError
from historylab.formats.sources import NESTING, TOO_DEEP, TextFile
from historylab.shapes.common import Notes, shown

LINES_SUFFIXES = (".jsonl", ".ndjson")
START = re.compile(r'\s*(\{|\[\s*([\[{"\]]|$))')  # Not `[10:32] User:`, as in a transcript.
NOT_SPACE = re.compile(r"[^\s\ufeff]")  # Files that were joined have a mark at each seam.
TOO_SOON = "the JSON ends too soon. It may be cut short."
HALF_EMOJI = re.compile("[\ud800-\udfff]")


class Value(NamedTuple):
    """One line, one element of a list, or a whole file. `data` is an error for a bad line."""

    place: str
    data: Any


class Decimal(float):
    """A number that remembers how it was typed: a fact of 1.50 is not the text 1.5."""

    def __init__(self, typed: str) -> None:
        self.typed = typed

    def __str__(self) -> str:
        return str(self.typed)


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(found := dict(pairs)) < len(pairs):
        twice = Notes(key for key, _ in pairs).most_common(1)[0][0]
        raise HistoryLabError(f"an object has the key {shown(twice)} twice. Remove one.")
    return found


# Not strict, so that a typed text may hold a tab. NaN is how pandas writes an empty cell.
DECODER = json.JSONDecoder(
    object_pairs_hook=_object,
    parse_float=Decimal,
    parse_constant=lambda name: None if name == "NaN" else Decimal(name),
    strict=False,
)


def is_json(file: TextFile) -> bool:
    return bool(START.match(file.text)) or file.suffix in (".json", *LINES_SUFFIXES)


def values(file: TextFile) -> Iterator[Value]:
    """The lines of JSON Lines, the elements of a list, or objects in a row as `jq` prints them."""
    if _has_one_to_a_line(file):
        return (Value(f"line {n}", _line(line, n)) for n, line in _lines(file.text))
    return _items(file.text)


def checked(value: Value) -> Any:
    """Its data, unless it is a bad line."""
    if isinstance(value.data, HistoryLabError):
        raise value.data
    return value.data


def finished(lines: Iterator[Value], notes: Notes) -> Iterator[Value]:
    """The lines of a log. One that is still being written may end on half a line."""
    for line in lines:
        if not isinstance(line.data, HistoryLabError):
            yield line
        elif TOO_SOON in str(line.data) and next(lines, None) is None:
            notes["skipped an unfinished last line"] += 1
        else:
            raise line.data


def _has_one_to_a_line(file: TextFile) -> bool:
    """Judged by several lines, since any one of them may be bad."""
    first = [line for _, line in islice(_lines(file.text), 5)]
    if len(first) < 2 or first[0].strip() in ("[", "{"):
        return False
    whole = [isinstance(_line(line, 1), dict | list) for line in first]
    if file.suffix in LINES_SUFFIXES:
        return any(whole)
    return whole[0] or (True, True) in pairwise(whole)


def _lines(text: str) -> Iterator[tuple[int, str]]:
    lines = enumerate(re.finditer(r"(.*)\n?", text), 1)
    return ((number, line[1]) for number, line in lines if NOT_SPACE.search(line[1]))


def _line(line: str, number: int) -> Any:
    try:
        data, end = _parse(line, _skip(line, 0), number)
    except HistoryLabError as error:
        return error
    return data if end == len(line) else _invalid("Text after its end", line, end, number)


def _items(text: str) -> Iterator[Value]:
    position = _skip(text, 0)
    if is_list := text.startswith("[", position):
        if text[-4096:].rstrip()[-1:] not in ("", "]"):  # Refuse now, not after reading it all.
            raise _invalid("", text, len(text))
        position = _skip(text, position + 1)
    for number in count(1):
        if is_list and text.startswith("]", position):
            position = _skip(text, position + 1)
            break
        data, position = _parse(text, position)
        is_alone = number == 1 and position == len(text)
        yield Value("" if is_alone else f"item {number}", data)
        if not text.startswith((",", "]") if is_list else "{", position):
            if is_list:
                raise _invalid("Expecting ',' or ']'", text, position)
            break
        position = _skip(text, position + text.startswith(",", position))
    if position < len(text):
        raise _invalid("Text after its end", text, position)


def _parse(text: str, position: int, first_line: int = 1) -> tuple[Any, int]:
    """The value at this position, and the position of whatever follows it."""
    try:
        data, end = DECODER.raw_decode(text, position)
    except json.JSONDecodeError as error:
        raise _invalid(error.msg, text, error.pos, first_line) from None
    except (RecursionError, ValueError, HistoryLabError) as error:
        line = first_line + text.count("\n", 0, position)
        cause = TOO_DEEP if isinstance(error, RecursionError) else error
        raise HistoryLabError(f"the value that starts on line {line}: {cause}") from None
    return data, _skip(text, end)


def _skip(text: str, position: int) -> int:
    return found.start() if (found := NOT_SPACE.search(text, position)) else len(text)


def _invalid(cause: str, text: str, position: int, first_line: int = 1) -> HistoryLabError:
    line = first_line + text.count("\n", 0, min(position, len(text) - 1))
    if cause.startswith("Unterminated") or _skip(text, position) == len(text):
        return HistoryLabError(f"line {line}: {TOO_SOON}")
    place = f"line {line}, column {position - text.rfind(chr(10), 0, position)}"
    return HistoryLabError(f"{place}: not valid JSON. {cause.removesuffix(' at')}.")


def sound(data: Any, notes: Notes, depth: int = 0) -> Any:
    """The data, checked for depth, and without the half emoji that no terminal can print."""
    if isinstance(data, str) and not data.isascii():
        data, halves = HALF_EMOJI.subn("\ufffd", data)
        notes["replaced broken characters"] += halves
    if not isinstance(data, dict | list):
        return data
    if depth >= NESTING:
        raise HistoryLabError(TOO_DEEP)
    if isinstance(data, list):
        return [sound(one, notes, depth + 1) for one in data]
    return {sound(key, notes): sound(one, notes, depth + 1) for key, one in data.items()}


def within(text: str, key: str) -> Any:
    """The JSON that a text holds, such as a spreadsheet's cell."""
    if isinstance(data := _line(text, 1), HistoryLabError):
        raise HistoryLabError(f"its {key!r} must be JSON, not {shown(text)}.")
    return sound(data, Notes())
