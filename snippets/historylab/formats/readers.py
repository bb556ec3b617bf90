"""Find the chats in a file, and the reader for each. To add a format, give it a line here."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain, islice
from typing import Any, Literal, NamedTuple

from historylab.chat.history import Chat
from historylab.chat.objects import fields
from historylab.chat.text import whole_characters
from historylab.errors import HistoryLabError
from historylab.formats import (
    accounting,
    claude_code,
    codex,
    exports,
    json_files,
    messages,
    names,
    tables,
    transcript,
)
from historylab.formats.assembly import RECIPE, Continues, Found, assemble, converted, numbered
from historylab.formats.json_files import Value
from historylab.formats.names import folded, keys_shown, one_of, role_of
from historylab.formats.sources import TextFile
from historylab.shapes import anthropic, langchain, pydantic_ai, responses
from historylab.shapes.common import Converter, Notes, at, shown

SEARCHED = 1000  # How many values may pass before one must be a chat or a message.
MESSAGE_LISTS = (
    *("messages", "conversation", "conversations", "turns", "exchanges", "steps"),
    *("input", "contents", "history", "items"),
)
SPAN = ("gen_ai.input.messages", "gen_ai.output.messages")
is_system = one_of(r"(gen_ai_)?system(_prompt|_message|_instructions?)?|instructions|preamble")

Kind = str | None  # The name of a format, if the user gave one.
Unit = Literal["message", "chat", "line"]
Read = Callable[[Iterable[Value], Notes], Found]


class Reader(NamedTuple):
    unit: Unit  # What one item is: a message, a whole chat, or a line of a log.
    claims: Callable[[dict[str, Any]], bool]  # Whether an item can only be of this format.
    read: Read  # From the items of one chat to its messages.


def each(convert: Converter, continues: Continues | None = None) -> Read:
    """Read a format whose messages can be converted one at a time."""
    return lambda items, notes: converted(items, convert, notes, continues)


def _read_anthropic(items: Iterable[Value], notes: Notes) -> Found:
    return converted(items, anthropic.convert, notes, anthropic.continues)._replace(is_claudes=True)


def _read_pydantic_ai(given: Iterable[Value], notes: Notes) -> Found:
    items = list(given)
    if text := pydantic_ai.instructions([item for _, item in items]):
        system = {"kind": "request", "parts": [{"part_kind": "system-prompt", "content": text}]}
        items.insert(0, Value("'instructions'", system))
    return converted(items, pydantic_ai.convert, notes)


# The first to claim an item decides.
READERS = {
    "langchain": Reader("message", langchain.claims, each(langchain.convert)),
    "pydantic-ai": Reader("message", pydantic_ai.claims, _read_pydantic_ai),
    "sharegpt": Reader(
        "message", messages.claims_sharegpt, each(messages.from_sharegpt, messages.are_both_calls)
    ),
    "gemini": Reader("message", messages.claims_gemini, each(messages.from_gemini)),
    "otel": Reader("message", messages.claims_otel, each(messages.from_otel)),
    "openai": Reader("message", messages.claims_openai, each(messages.from_openai)),
    "anthropic": Reader("message", anthropic.claims, _read_anthropic),
    "responses": Reader("message", responses.claims, each(responses.convert, responses.continues)),
    "chatgpt": Reader("chat", exports.claims_chatgpt, exports.read_chatgpt),
    "claude": Reader("chat", exports.claims_claude, exports.read_claude),
    "claude-code": Reader("line", claude_code.claims, claude_code.read),
    "codex": Reader("line", codex.claims, codex.read),
}
# The last two only stand in for JSON: they give plain messages, which are read like any others.
INPUT_FORMATS = (*READERS, "transcript", "csv")


def reader_of(unit: Unit, item: Any, kind: Kind = None) -> Reader | None:
    """The reader of this unit that the user named, or else the one that claims the item."""
    for name, reader in READERS.items():
        if reader.unit != unit:
            continue
        if name == kind or (not kind and type(item) is dict and reader.claims(item)):
            return reader
    return None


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
    is_typed = not kind and not json_files.is_json(file)
    if kind == "csv" or (is_typed and tables.is_chat(file)):
        return _grouped(tables.messages(file.text, notes), kind)
    if kind == "transcript" or is_typed:
        return _grouped(transcript.messages(file.text, notes), kind)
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
        return [Saved(partial(_read_list, [], kind))]
    json_files.checked(passed[0])
    place, data = next((one for one in passed if _is_logged(one.data)), passed[0])
    with at(place):
        raise HistoryLabError(f"{_not_a_chat(data)} {RECIPE}")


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


def _read_log(log: Reader, lines: Iterator[Value], notes: Notes) -> Found:
    """A log is surely of its kind, so a new type of part is kept, with a notice."""
    found = log.read(json_files.finished(lines, notes), notes)
    notes.update(islice(accounting.doubts([], found.messages, {}, notes), 1))
    return found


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
    about = fields(chat)
    given = map(about.get, ("title", "name", "id", *names.CHAT_ID_KEYS))
    titles = (whole_characters(str(one)) for one in given if one and isinstance(one, str | int))
    place = place if place.startswith("line") else ""
    return Saved(partial(_read_chat, chat, kind), next(titles, None), place, about.get("facts"))


def _read_chat(chat: Any, kind: Kind, notes: Notes) -> Found:
    if isinstance(chat, list):
        return _read_list(numbered(chat), kind, notes)
    if export := reader_of("chat", chat, kind):
        return export.read([Value("", chat)], notes)
    if not (keys := _message_lists(fields(chat))):
        raise _not_a_chat(chat)
    rest, instructions = _flat(chat), []
    items = numbered(item for key in keys for item in _listed(key, rest.pop(key)))
    for key in [key for key in rest if is_system(folded(key)) and rest[key]]:
        system = Value(repr(key), _as_message(key, rest.pop(key)) | {"role": "system"})
        instructions += _reader_for([system], None).read([system], notes).messages
    found = _read_list(items, kind, notes, rest)
    names_claude = "claude" in str(chat.get("model"))  # Plain text alone shows no shape.
    return Found(instructions + found.messages, [], found.is_claudes or names_claude)


def _as_message(key: str, instructions: Any) -> dict[str, Any]:
    if key.startswith("gen_ai."):
        return {"parts": _listed(key, instructions)}
    return instructions if "parts" in fields(instructions) else {"content": instructions}


def _flat(chat: dict[str, Any]) -> dict[str, Any]:
    attributes = chat.get("attributes")
    return dict(attributes if isinstance(attributes, dict) and SPAN[0] in attributes else chat)


def _listed(key: str, given: Any) -> list[Any]:
    if isinstance(given, str) and key == "input":
        return [{"role": "user", "content": given}]
    # A span's attributes are often JSON within JSON.
    given = json_files.within(given, key) if isinstance(given, str) else given
    return given if isinstance(given, list) else [given]


def _reader_for(items: list[Value], kind: Kind) -> Reader:
    """The first message that is more than a role and a text shows the format of them all."""
    for _, item in items:
        has_text = type(item) is dict and type(item.get("content")) is str
        if not kind and has_text and "role" in item and "type" not in item:
            continue
        if reader := reader_of("message", item, kind):
            return reader
    return READERS["openai"]


def _read_list(items: list[Value], kind: Kind, notes: Notes, rest: Any = None) -> Found:
    """A user who names the format has looked at the file, so a doubt is then only a notice."""
    found = _reader_for(items, kind).read(items, notes)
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
        title = _chat_id(json_files.checked(value)) or title
        chats.setdefault(title, []).append(value)
    return [Saved(partial(_read_list, items, kind), title) for title, items in chats.items()]


def _chat_id(item: Any) -> str | None:
    for key in fields(item):
        if folded(key) in names.CHAT_ID_KEYS and isinstance(item[key], str | int):
            return whole_characters(str(item.pop(key)))
    return None
