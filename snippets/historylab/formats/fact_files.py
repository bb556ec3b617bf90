"""Read facts from YAML, JSON or CSV, and write them as YAML. Every scalar is text, as typed."""

import re
from collections import Counter
from collections.abc import Iterable
from difflib import get_close_matches
from typing import Any

from historylab.errors import HistoryLabError, suggest
from historylab.formats import json_files, sources, tables
from historylab.formats.names import folded
from historylab.formats.sources import FACTS_BYTES, Source, TextFile, name_of, text_files
from historylab.scoring.facts import KEYS, Fact, as_dict, parse_facts
from historylab.shapes.common import Notes, announce, at, shown

LIST_KEYS = ("value", "stale", "gist")
COLUMN_ALIASES = {"fact": "name", "fact_name": "name", "values": "value", "questions": "question"}
OPTIONAL = ("stale", "gist", "question")  # Programs write a bare null for these, to mean none.
CUT_SHORT = {  # What follows a bare text, where YAML would change a fact unseen.
    r" #\S": "YAML reads ' #' as a comment. Put quotes round the whole text.",
    r"(?<=\d),\d{3}": "YAML splits a list at each comma. Put quotes round a number.",
}


def load_facts(source: Source) -> list[Fact]:
    """Read facts from YAML, JSON or CSV: a path, an open file, or `"-"` for standard input."""
    notes = Notes()
    with at(name_of(source)):
        files = text_files(source, FACTS_BYTES, notes)
        facts = [fact for file in files for fact in _facts(file, notes)]
        if not facts:
            raise HistoryLabError("it holds no facts. Give each a 'name' and a 'value'.")
    announce(notes, name_of(source))
    return facts


def dump_facts(facts: Iterable[Fact]) -> str:
    """The facts as YAML, which `load_facts` reads back unchanged."""
    import yaml

    items = [{key: _shortest(one) for key, one in as_dict(fact).items()} for fact in facts]
    # Unescaped, these would be read back as other line ends.
    plain = not any(mark in str(items) for mark in ("\\x85", "\\u2028", "\\u2029"))
    return yaml.safe_dump(items, allow_unicode=plain, sort_keys=False, width=1 << 20)


def _shortest(value: Any) -> Any:
    return value[0] if isinstance(value, list | tuple) and len(value) == 1 else value


def _facts(file: TextFile, notes: Notes) -> list[Fact]:
    head = file.text.lstrip()
    if file.suffix not in (".yaml", ".yml"):
        if file.suffix in (".json", ".jsonl") or re.match(r'[\[{\s]+"', head):
            return facts_from_json(*map(json_files.checked, json_files.values(file)))
        if file.suffix in (".csv", ".tsv") or _is_table(head):
            return _from_table(file.text, notes)
    return facts_from_json(*filter(None, _yaml_documents(file.text)))


def facts_from_json(*documents: Any) -> list[Fact]:
    """Each document is a list of facts, one fact, or an object with a list under `facts`."""
    items = []
    for data in documents:
        if isinstance(data, dict):
            data = next((data[key] for key in data if folded(key) == "facts"), data)
        items += data if isinstance(data, list) else [data]
    items = json_files.sound(items, Notes())
    return parse_facts([_fact(item, number) for number, item in enumerate(items, 1)])


def _fact(item: Any, number: int) -> Any:
    if not isinstance(item, dict):
        return item
    fact = {folded(key) if folded(key) in KEYS else key: _typed(item[key]) for key in item}
    if len(fact) < len(item):
        raise HistoryLabError(f"Fact {number}: two keys differ only in spelling. Remove one.")
    return fact


def _typed(value: Any) -> Any:
    if isinstance(value, list):
        return [_typed(one) for one in value]
    if isinstance(value, bool):
        return str(value).lower()
    return str(value) if isinstance(value, int | float) else value


def _yaml_documents(text: str) -> list[Any]:
    import yaml

    size = Counter[str]()
    try:
        return [_yaml_data(node, size) for node in yaml.compose_all(text, yaml.BaseLoader)]
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark
        place = f"line {mark.line + 1}, column {mark.column + 1}: " if mark else ""
        raise HistoryLabError(
            f"{place}not valid YAML ({error.problem}). "
            "Indent with spaces, and put quotes round a text that holds ': '."
        ) from None
    except (yaml.reader.ReaderError, ValueError, OverflowError):
        raise HistoryLabError("it holds a control character or a bad escape. Remove it.") from None
    except RecursionError:
        raise HistoryLabError(sources.TOO_DEEP) from None


def _yaml_data(node: Any, size: Counter[str]) -> Any:
    """Lists, dicts and texts, where a usual loader would turn 0042 into 34."""
    size["values"] += 1 + len(node.value) // 100  # An alias counts each time it is used.
    if size["values"] > sources.YAML_VALUES:
        raise _error(node, f"it expands to over {sources.YAML_VALUES:,} values. Trim it.")
    if not node.tag.startswith("tag:yaml.org"):
        raise _error(node, "a text that starts with '!' needs quotes round it.")
    if node.id == "sequence":
        return [_yaml_data(one, size) for one in node.value]
    if node.id == "scalar":
        end = node.end_mark
        for pattern, problem in CUT_SHORT.items():
            if not node.style and re.compile(pattern).match(end.buffer, end.pointer):
                raise _error(node, problem)
        return node.value
    found = {}
    for key, value in node.value:
        name = str(_yaml_data(key, size))
        if name in found:
            raise _error(key, f"the key {shown(name)} stands twice. Start each fact with '- '.")
        found[name] = _yaml_data(value, size)
        if name in OPTIONAL and value.value in ("null", "~") and not value.style:
            found[name] = ""
    return found


def _error(node: Any, problem: str) -> HistoryLabError:
    return HistoryLabError(f"line {node.start_mark.line + 1}: {problem}")


def _column(name: str) -> str:
    """A list may take several columns, such as `value 1` and `value 2`."""
    name = name.rstrip("0123456789").rstrip("_")
    return COLUMN_ALIASES.get(name, name)


def _is_table(head: str) -> bool:
    return not head.startswith("- ") and bool(tables.find_header(head, _is_header))


def _is_header(row: list[str]) -> bool:
    return {"name", "value"} <= set(map(_column, row))


def _from_table(text: str, notes: Notes) -> list[Fact]:
    """A column of remarks does no harm, but a mistyped one would lose part of each fact."""
    header = tables.find_header(text, _is_header)
    if header is None:
        raise HistoryLabError("no header names the columns 'name' and 'value'. Add or mend it.")
    columns = [_column(name) for name in header.names]
    with at(f"line {header.line}"):
        for name in columns:
            if name not in KEYS and _is_mistyped(name):
                raise HistoryLabError(f"unknown column {shown(name)}. {suggest(name, KEYS)}")
            if name in ("name", "required") and columns.count(name) > 1:
                raise HistoryLabError(f"{name!r} heads two columns. Remove one.")
    rows = tables.rows(text, header, notes)
    return parse_facts([_row(columns, cells, notes) for _, cells in rows])


def _is_mistyped(name: str) -> bool:
    """Remarks are often headed "requirement" or "requested", so `required` takes a closer match."""
    near = get_close_matches(name, KEYS, 1, 0.7)
    return bool(get_close_matches(name, near, 1, 0.85) if near == ["required"] else near)


def _row(columns: list[str], cells: list[str], notes: Notes) -> dict[str, Any]:
    """One fact. Within a cell, `|` or a line end parts the items of a list."""
    fact: dict[str, Any] = {}
    for column, cell in zip(columns, cells, strict=True):
        if column in LIST_KEYS:
            listed = [one.strip() for one in re.split(r"[|\n]", cell)]
            fact.setdefault(column, []).extend(filter(None, listed))
        elif column == "question":  # One may hold a line end, so each has its own column.
            fact.setdefault(column, []).extend(filter(None, [cell]))
        elif column in KEYS:
            fact[column] = cell
        elif cell:
            notes[f"ignored {shown(column)}"] += 1
    return fact
