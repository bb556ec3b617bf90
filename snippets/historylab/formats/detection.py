"""Find the chats in a file, and the reader for each."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain, islice, pairwise
from typing import Any, NamedTuple

from historylab.chat.history import Chat
from historylab.chat.objects import whole_characters
from historylab.errors import HistoryLabError
from historylab.formats import accounting, json_files, names, tables, transcript
from historylab.formats.assembly import RECIPE, Found, Placed, assemble, numbered
from historylab.formats.json_files import Value
from historylab.formats.names import folded, keys_shown, one_of, role_of
from historylab.formats.readers import READERS, Kind, Reader, read_messages, reader_of
from historylab.formats.sources import TextFile
from historylab.shapes.common import Notes, shown

SEARCHED = 1000  # How many values may pass before one must be a chat or a message.
MESSAGE_LISTS = (
    *("messages", "conversation", "conversations", "turns", "exchanges", "steps"),
    *("input", "contents", "history", "items"),
)
SPAN = ("gen_ai.input.messages", "gen_ai.output.messages")
is_system = one_of(r"(gen_ai_)?system(_prompt|_message|_instructions?)?|instructions|preamble")


class Saved(NamedTuple):
    """A chat that is found but not yet converted, so picking one in a thousand costs little."""

    found: Callable[[Notes], Found] | HistoryLabError
    title: str | None = None
    place: str = ""
    facts: Any = None

    def read(self, notes: Notes) -> Chat:
        if isinstance(self.found, HistoryLabError):
            raise self.found
        try:
            return assemble(self.found(notes), notes)
        except HistoryLabError as error:
            raise HistoryLabError(f"{error} {RECIPE}") from None


def saved_chats(file: TextFile, kind: Kind, notes: Notes) -> Iterable[Saved]:
    """The chats of one file, in order."""
    if not kind and not json_files.is_json(file):
        is_table = file.suffix in (".csv", ".tsv") or tables.chat_header(file.text)
        return _grouped((tables if is_table else transcript).messages(file.text, notes), kind)
    if kind in ("csv", "transcript"):
        return _grouped((tables if kind == "csv" else transcript).messages(file.text, notes), kind)
    values, passed = map(_unwrapped, json_files.values(file)), []
    for value in islice(values, SEARCHED):  # The first that is a chat or a message decides.
        passed.append(value)
        if log := reader_of("line", value.data, kind):
            return [Saved(partial(_read_log, log, chain(passed, values)))]
        if _is_chat(value.data):
            return (_saved(one, kind) for one in chain(passed, values))
        if _is_message(value.data):
            return _grouped(chain(passed, values), kind)
    if not passed:
        return _grouped([], kind)
    if isinstance(passed[0].data, HistoryLabError):
        raise passed[0].data
    place, data = next((one for one in passed if _is_logged(one.data)), passed[0])
    raise HistoryLabError(f"{place and f'{place}: '}{_not_a_chat(data)} {RECIPE}")


def _unwrapped(value: Value) -> Value:
    """An object that lists just one chat stands for it. Its other keys are still checked."""
    outer = value.data
    if not isinstance(outer, dict) or _is_chat(outer) or _is_message(outer):
        return value
    for key in outer:
        match outer[key]:
            case [dict(chat)] if _is_chat(chat) and key not in chat:
                hidden = {name: outer[name] for name in chat if name in outer}
                return Value(value.place, outer | chat | {key: hidden})
    return value


def _is_logged(data: Any) -> bool:
    """Whether it is an event with a message inside, as agents log them."""
    return isinstance(data, dict) and "type" in data and _is_message(data.get("message"))


def _read_log(log: Reader, lines: Iterable[Value], notes: Notes) -> Found:
    """A log is surely of its kind, so a new type of part is kept, with a notice."""
    found = log.read(_finished(lines, notes), notes)
    notes.update(islice(accounting.doubts([], found.messages, {}, notes), 1))
    return found


def _finished(lines: Iterable[Value], notes: Notes) -> Iterator[Value]:
    """A log that is still being written may end on half a line."""
    for line, following in pairwise(chain(lines, [None])):
        if line and not isinstance(line.data, HistoryLabError):
            yield line
        elif line and (following or json_files.TOO_SOON not in str(line.data)):
            raise line.data
        else:
            notes["skipped an unfinished last line"] += 1


def _not_a_chat(data: Any) -> HistoryLabError:
    if _is_logged(data):
        return HistoryLabError("it is an agent's log, but only Claude Code's and Codex's are read.")
    found = f"an object with {keys_shown(data)}" if data and type(data) is dict else shown(data)
    return HistoryLabError(f"expected a chat with a list of 'messages', or a message, not {found}.")


def _is_message(data: Any, *, by_name: bool = True) -> bool:
    """Whether it has a speaker and a text. `by_name` lets any name count as a speaker."""
    if names.is_pair(data):
        return by_name or bool(role_of(data[0]))
    if not isinstance(data, dict):
        return False
    keys = set(map(folded, data))
    if "role" in keys:
        return True
    if keys.isdisjoint(names.CONTENT_KEYS):
        is_item = data.get("type") in ("reasoning", "compaction") or "call_id" in data
        # Any line of a log has a type and an id, as the other items of the Responses API do.
        return is_item or reader_of("message", data) not in (None, READERS["responses"])
    if any(isinstance(data.get(key), list) for key in MESSAGE_LISTS):
        return False
    if keys & {*names.WHO_KEYS, "parts"} or role_of(str(data.get("type"))):
        return True
    # A name and a value are a fact.
    return by_name and "value" not in keys and not keys.isdisjoint(names.NAME_KEYS)


def _is_messages(data: Any, *, by_name: bool = True) -> bool:
    return isinstance(data, list) and any(_is_message(one, by_name=by_name) for one in data[:5])


def _is_chat(data: Any) -> bool:
    if not isinstance(data, dict):
        return _is_messages(data)
    if reader_of("chat", data):
        return True
    return not _is_message(data, by_name=False) and bool(_message_lists(data))


def _message_lists(chat: dict[str, Any]) -> list[str]:
    """The keys that hold the messages: one, or those of a request and its reply."""
    if in_span := [key for key in SPAN if key in _flat(chat)]:
        return in_span
    match chat:
        case {"input": str() | list(), "output": [dict(), *_]}:
            return ["input", "output"]
    lists = [key for key in chat if isinstance(chat[key], list) and key != "facts"]
    usual = [key for key in lists if folded(key) in MESSAGE_LISTS]
    usual.sort(key=lambda key: key != "messages")
    for key in usual + lists:  # Under an unusual key, a name is too little to show a speaker.
        if _is_messages(chat[key], by_name=key in usual):
            return [key]
    return [key for key in usual if key == "messages" or not chat[key]][:1]


def _saved(value: Value, kind: Kind) -> Saved:
    place, chat = value
    if isinstance(chat, HistoryLabError):
        return Saved(chat)
    about = chat if isinstance(chat, dict) else {}
    titles = map(about.get, ("title", "name", "id", *names.CHAT_ID_KEYS))
    title = next((str(one) for one in titles if one and isinstance(one, str | int)), None)
    place = place if place.startswith("line") else ""
    return Saved(
        partial(_read_chat, chat, kind),
        title and whole_characters(title),
        place,
        about.get("facts"),
    )


def _read_chat(chat: Any, kind: Kind, notes: Notes) -> Found:
    if isinstance(chat, list):
        return _read_list(numbered(chat), kind, notes)
    if not isinstance(chat, dict):
        raise _not_a_chat(chat)
    if export := reader_of("chat", chat, kind):
        return export.read([Value("", chat)], notes)
    if not (keys := _message_lists(chat)):
        raise _not_a_chat(chat)
    instructions, items, rest = _split(chat, keys, notes)
    found = _read_list(items, kind, notes, rest)
    names_claude = "claude" in str(chat.get("model"))  # Plain text alone shows no shape.
    return Found(instructions + found.messages, [], found.is_claudes or names_claude)


def _split(
    chat: dict[str, Any], keys: list[str], notes: Notes
) -> tuple[list[Placed], list[Value], dict[str, Any]]:
    """The instructions as messages, the items under these keys, and the rest of the object."""
    rest, instructions = _flat(chat), []
    items = numbered(item for key in keys for item in _listed(key, rest.pop(key)))
    for key in [key for key in rest if is_system(folded(key)) and rest[key]]:
        given = rest.pop(key)
        if key.startswith("gen_ai."):
            given = {"parts": _listed(key, given)}
        said = given if isinstance(given, dict) and "parts" in given else {"content": given}
        system = Value(repr(key), {**said, "role": "system"})
        instructions += read_messages([system], None, notes).messages
    return instructions, items, rest


def _flat(chat: dict[str, Any]) -> dict[str, Any]:
    attributes = chat.get("attributes")
    return dict(attributes if isinstance(attributes, dict) and SPAN[0] in attributes else chat)


def _listed(key: str, given: Any) -> list[Any]:
    if isinstance(given, str) and key == "input":
        return [{"role": "user", "content": given}]
    # A span's attributes are often JSON within JSON.
    given = json_files.within(given, key) if isinstance(given, str) else given
    return given if isinstance(given, list) else [given]


def _read_list(items: list[Value], kind: Kind, notes: Notes, rest: Any = None) -> Found:
    """A user who names the format has looked at the file, so a doubt is then only a notice."""
    found = read_messages(items, kind, notes)
    if doubt := next(accounting.doubts(items, found.messages, rest or {}, notes), None):
        if not kind:
            raise HistoryLabError(f"{doubt}.")
        notes[doubt] += 1
    return found


def _grouped(values: Iterable[Value], kind: Kind) -> list[Saved]:
    """One chat, or one for each id where the messages say which chat they belong to."""
    chats: dict[str | None, list[Value]] = {}
    title = None
    for value in values:
        if isinstance(value.data, HistoryLabError):
            raise value.data
        title = _chat_id(value.data) or title
        chats.setdefault(title, []).append(value)
    chats = chats or {None: []}
    return [Saved(partial(_read_list, items, kind), title) for title, items in chats.items()]


def _chat_id(item: Any) -> str | None:
    for key in item if isinstance(item, dict) else ():
        if folded(key) in names.CHAT_ID_KEYS and isinstance(item[key], str | int):
            return whole_characters(str(item.pop(key)))
    return None
