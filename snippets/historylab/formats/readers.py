"""Every format that is read. To add one, write its two functions and give it a line here."""

from collections.abc import Callable, Iterable
from typing import Any, Literal, NamedTuple

from historylab.formats import claude_code, codex, exports, messages
from historylab.formats.assembly import Continues, Found, converted
from historylab.formats.json_files import Value
from historylab.shapes import anthropic, langchain, pydantic_ai, responses
from historylab.shapes.common import Converter, Notes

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


def read_messages(items: list[Value], kind: Kind, notes: Notes) -> Found:
    """Messages in any one format. The first that is more than a role and a text shows which."""
    for _, item in items:
        has_text = type(item) is dict and type(item.get("content")) is str
        if not kind and has_text and "role" in item and "type" not in item:
            continue
        if reader := reader_of("message", item, kind):
            return reader.read(items, notes)
    return READERS["openai"].read(items, notes)
