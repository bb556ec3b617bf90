"""Read CSV and TSV as spreadsheets save them: any usual separator, a title, blank rows."""

import csv
import io
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any, NamedTuple

from historylab.errors import HistoryLabError
from historylab.formats import json_files, names
from historylab.formats.accounting import talk
from historylab.formats.json_files import Value
from historylab.formats.names import folded, role_of
from historylab.formats.sources import TextFile
from historylab.shapes.common import Notes, at, shown

SEPARATORS = "\t,;|"
TITLE_ROWS = 20  # How far down the header may stand.
WHO = {*names.WHO_KEYS, *names.NAME_KEYS, "type"}
SAYS = (*names.CONTENT_KEYS, "tool_calls", "tool_call_id")

Row = tuple[int, list[str]]  # The line that a row starts on, and its cells.


class Header(NamedTuple):
    separator: str
    line: int
    names: list[str]


def is_chat(file: TextFile) -> bool:
    return file.suffix in (".csv", ".tsv") or bool(_chat_header(file.text))


def _chat_header(text: str) -> Header | None:
    """The header, or a stand-in for it where the first row is already a role and its text."""
    if header := find_header(text, _is_chat_header):
        return header
    first = find_header(text, lambda row: len(row) == 2 and row[0] in names.ROLES)
    if first and first.line == 1:
        return Header(first.separator, 0, ["role", "content"])
    return None


def _is_chat_header(row: list[str]) -> bool:
    return not WHO.isdisjoint(row) and not set(row).isdisjoint(names.CONTENT_KEYS)


def messages(text: str, notes: Notes) -> list[Value]:
    """Each row as an object. Tool calls, if there is such a column, are JSON."""
    header = _chat_header(text)
    if header is None:
        raise HistoryLabError(
            "no header names a role column and a content column. Add a row such as role,content."
        )
    for name, count in Notes(filter(None, header.names)).items():
        if count > 1:
            raise HistoryLabError(
                f"line {header.line}: {shown(name)} heads two columns. Rename one."
            )
    keys = [name or f"column_{number}" for number, name in enumerate(header.names, 1)]
    found, chat_ids = [], dict[str, str]()
    for line, cells in rows(text, header, notes):
        row: dict[str, Any] = dict(zip(keys, cells, strict=True))
        chat_ids |= {key: row[key] for key in names.CHAT_ID_KEYS if row.get(key)}
        if row.get("tool_calls"):
            with at(f"line {line}"):
                row["tool_calls"] = json_files.within(row["tool_calls"], "tool_calls")
        if any(row.get(key) for key in SAYS) or any(any(talk(row[key], key)) for key in row):
            # Sheets often give a chat's id only on its first row.
            found.append(Value(f"line {line}", row | chat_ids))
        else:
            notes["skipped rows with no text"] += 1
    if not found:
        raise HistoryLabError(f"no row under the header on line {header.line} has any text.")
    return found


def find_header(text: str, is_header: Callable[[list[str]], bool]) -> Header | None:
    """The first row that passes the test, under whichever separator makes it pass."""
    found = []
    for separator in SEPARATORS:
        for line, row in enumerate(islice(io.StringIO(text[: 1 << 16]), TITLE_ROWS), 1):
            cells = next(csv.reader([row], delimiter=separator, skipinitialspace=True))
            columns = [folded(cell) for cell in cells]
            if is_header(columns):
                while not columns[-1]:  # Sheets pad every row to the widest.
                    columns.pop()
                found.append(Header(separator, line, columns))
    return min(found, key=lambda header: header.line, default=None)


def rows(text: str, header: Header, notes: Notes) -> Iterator[Row]:
    """The rows under the header, each as wide as the header."""
    lines = text.split("\n", header.line)
    above, body = lines[: header.line], "".join(lines[header.line :])
    title = [line for line in above[:-1] if line.strip(SEPARATORS + ' "')]
    notes["skipped lines above the header"] += sum(line[:4] != "sep=" for line in title)
    width = len(header.names)
    for line, cells in _cells(body, header):
        if any("\n" in cell and header.separator in cell for cell in cells):
            _check_not_swallowed(line, cells, header, notes)
        if any(cells[width:]):
            raise HistoryLabError(
                f"line {line}: it has more cells than the header has names. "
                f"Put quotes round a text that holds {shown(header.separator)}."
            )
        cells = (cells + [""] * width)[:width]
        pairs = zip(cells, header.names, strict=True)
        if header.line and all(folded(cell[:50]) == name for cell, name in pairs):
            notes["skipped repeats of the header"] += 1
        elif any(cells):
            yield line, cells


def _check_not_swallowed(line: int, cells: list[str], header: Header, notes: Notes) -> None:
    """A text that opens with a quote, as in `"5 inch`, runs on to the next quote in the file."""
    lines = [one.split(header.separator) for one in header.separator.join(cells).split("\n")]
    lines = [one for one in lines if any(one)]
    if all(len(one) == len(cells) and one[0] for one in lines):
        problem = f"a quote on line {line} joins {len(lines)} lines that each look like a row"
        if header.separator == "\t":
            raise HistoryLabError(f"{problem}. Save it as CSV, or remove that quote.")
        notes[problem] += any(role_of(cell) for one in lines[1:] for cell in one)


def _cells(body: str, header: Header, *, quoted: bool = True) -> list[Row]:
    reader = csv.reader(
        io.StringIO(body),
        delimiter=header.separator,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        skipinitialspace=True,
        strict=True,
    )
    found, line = [], header.line + 1
    limit = csv.field_size_limit(2**31 - 1)  # A message may be longer than the default allows.
    try:
        for cells in reader:
            found.append((line, [cell.strip() for cell in cells]))
            line = header.line + reader.line_num + 1
    except csv.Error as error:
        if "end of data" in str(error):
            problem = "a quote opens and never closes. The file may be cut short."
        elif quoted and header.separator == "\t":  # Many programs write TSV with no quoting.
            return _cells(body, header, quoted=False)
        else:
            problem = 'a quoted cell goes on after its closing quote. Write a " within it as "".'
        raise HistoryLabError(f"line {line}: {problem}") from None
    finally:
        csv.field_size_limit(limit)
    return found
