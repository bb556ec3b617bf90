"""What a shape is, and what each needs: checked access to foreign data, and our own messages."""

import json
import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

from historylab.chat import messages as ours
from historylab.chat import objects
from historylab.chat.history import Chat
from historylab.chat.messages import OUR_KEYS, Message, as_object, checked, sendable
from historylab.chat.parts import CALLS, REASONING, marked_off, reworded
from historylab.chat.parts import Part as Part
from historylab.chat.parts import text_part as text_part
from historylab.context.finished import Context
from historylab.errors import HistoryLabError, Notice

Notes = Counter[str]  # What was skipped or assumed, and how often.
Converter = Callable[[Any, Notes], list[Message]]  # One foreign item gives any number of ours.

TYPE_NAMES: dict[type, str] = {str: "text", list: "a list", dict: "an object"}
REQUIRED: Any = object()
MOST_NOTES = 12
FOR_ONE_TURN = {"clear_at": "next_user_message"}  # Anthropic's words for a note that does not last.
Outgoing = Iterable[Mapping[str, Any]] | Context | Chat


class Shape(NamedTuple):
    """One library's messages, called items here to tell them from ours.

    Attributes:
        name: What errors call it.
        claims: Whether only this shape has such an item.
        read: An item's data as our messages, one for each piece of `split`. They hold all it sends.
        write: The items of one message, with an edit made.
        new: An item for a quotation, or for a placeholder that answers the given call.
        takes_dicts: Whether a dict of a role and a text is an item too.
        split: An item that holds several messages, as an item for each.
        merge: The reverse of `split`, if an item can hold several messages.
        continues: Whether a message is a further piece of the one before it.
        instructions: Those that a list of items carries beside its messages.
    """

    name: str
    claims: Callable[[Any], bool]
    read: Callable[[Any], list[Message]]
    write: Callable[..., list[Any]]
    new: Callable[[Message, Part], Any]
    takes_dicts: bool = True
    split: Callable[[Any], list[Any]] = lambda item: [item]
    merge: Callable[[list[Any]], Any] | None = None
    continues: Callable[[Message, Message], bool] = lambda last, message: False
    instructions: Callable[[Sequence[Any]], str | None] = lambda items: None


class Edit:
    """How the message that is to be sent differs from the stored one."""

    def __init__(self, stored: Message, sent: Message) -> None:
        self.sent = sent
        self.text: str | None = None  # What takes the place of all that was said, if anything does.
        if _said(stored) != _said(sent):
            self.text = "\n".join(ours.texts(sent))
        self.keeps_reasoning = _said(sent) != ours.parts_in(sent)
        calls = zip(ours.calls(stored), ours.calls(sent), strict=True)
        self.arguments = {new.id: new.arguments for old, new in calls if new != old}

    def content(self, content: Any) -> str | list[Part]:
        """Text, or a list of blocks among which the calls stand, with the edit made."""
        if not isinstance(content, list):
            return content if self.text is None else self.text
        blocks = [
            self.call(block) if block["type"] in CALLS else block
            for block in as_parts(objects.as_data(content))
            if self.keeps_reasoning or block["type"] not in REASONING
        ]
        return blocks if self.text is None else reworded(blocks, self.text)

    def call(self, call: Part) -> Part:
        """A call with its new arguments, as text or as an object, as the old ones were."""
        new = self.arguments.get(call.get("call_id") or call.get("id", ""))
        if new is None:
            return call
        if "function" in call:
            return call | {"function": call["function"] | {"arguments": new}}
        key = next((key for key in ("input", "args") if key in call), "arguments")
        rest = {name: value for name, value in call.items() if name != "partial_json"}
        return rest | {key: new if isinstance(call.get(key), str) else as_input(new)}


def _said(message: Message) -> list[Part]:
    return [one for one in ours.parts_in(message) if one["type"] not in REASONING]


def field(item: object, key: str, *types: type, default: Any = REQUIRED) -> Any:
    """`item[key]` if it has one of these types, or the default if it is missing or null."""
    if not isinstance(item, dict):
        raise HistoryLabError(f"expected an object with {key!r}, not {shown(item)}.")
    value = item.get(key)
    if isinstance(value, types):
        return value
    if value is not None:
        wanted = " or ".join(TYPE_NAMES[kind] for kind in types)
        raise HistoryLabError(f"its {key!r} must be {wanted}, not {shown(value)}.")
    if default is REQUIRED:
        raise HistoryLabError(f"it has no {key!r}.")
    return default


def shown(value: object) -> str:
    """A user's value, short and printable enough for a one-line message."""
    if isinstance(value, list | dict):
        return "a list" if isinstance(value, list) else "an object"
    text = repr(value)
    return text if len(text) <= 60 else f"{text[:56]}...{text[-1]}"


@contextmanager
def at(place: str) -> Iterator[None]:
    """Put the place in front of any error that is raised within."""
    try:
        yield
    except HistoryLabError as error:
        raise HistoryLabError(f"{place}: {error}" if place else str(error)) from None


def announce(notes: Notes, where: str) -> None:
    """Give one notice that counts all that was skipped or assumed."""
    if counted := [f"{what} ({count})" for what, count in notes.items() if count]:
        if len(counted) > MOST_NOTES:
            counted[MOST_NOTES:] = [f"and {len(counted) - MOST_NOTES} more kinds"]
        warnings.warn(f"{where}: {'; '.join(counted)}.", Notice, stacklevel=4)


def incoming(items: Iterable[Any], convert: Converter, library: str) -> list[Message]:
    """Convert a library's messages one by one."""
    notes = Notes()
    messages = []
    for number, item in enumerate(listed(items), 1):
        with at(f"Message {number}"):
            messages += convert(plain(item), notes)
    announce(notes, f"{library} messages")
    return messages


def outgoing(source: Outgoing) -> list[Message]:
    """Checked copies of the messages of a list or a context."""
    messages = []
    failed = {id(one) for one in source.failed} if isinstance(source, Context) else ()
    for number, one in enumerate(listed(getattr(source, "messages", source)), 1):
        with at(f"Message {number}"):
            messages.append(sendable(checked(one)))
        if id(one) in failed:
            messages[-1]["is_error"] = True
    return messages


def listed(items: object) -> Iterable[Any]:
    """The items, if they are a list of messages and not just one."""
    if hasattr(items, "to_messages"):  # What a LangChain prompt gives.
        return list(items.to_messages())
    is_one = isinstance(items, str | bytes | Mapping) or hasattr(items, "model_dump")
    if is_one or not isinstance(items, Iterable):
        raise HistoryLabError("Give a list of messages. For a single one, write [message].")
    return items


def plain(item: Any) -> Any:
    """The data of a client library's object, which is a Pydantic model. Other values as given."""
    return item.model_dump() if hasattr(item, "model_dump") else item


def image_part(url: str) -> Part:
    return {"type": "image_url", "image_url": {"url": url}}


def data_url(media_type: str, data: str) -> str:
    return f"data:{media_type};base64,{data}"


def as_parts(content: str | list[Any] | None) -> list[Part]:
    """Content as a list of parts, however it was given."""
    if not content:
        return []
    given = [content] if isinstance(content, str) else content
    return [text_part(part) if isinstance(part, str) else plain(part) for part in given]


def parts_of(message: Message) -> list[Part]:
    """All that a checked message says besides its calls. A refusal counts as text."""
    refusal = field(message, "refusal", str, default=None)
    return as_parts(message.get("content")) + as_parts(refusal)


def as_content(parts: list[Part]) -> str | list[Part]:
    """Plain text where that loses nothing, or else the parts."""
    match parts:
        case [{"type": "text", "text": text, **more}] if not more:
            return str(text)
    return parts or ""


def not_typed(content: str | list[Part] | None, tag: str) -> str | list[Part]:
    """The content of a `user` message that the person did not type, with its text marked off."""
    parts = as_parts(content)
    for place, part in enumerate(parts):
        if part["type"] == "text" and part.get("text"):
            parts[place] = part | {"text": marked_off(field(part, "text", str), tag)}
    return as_content(parts)


def as_text(value: object) -> str:
    """Arguments or a result as text, which is how Chat Completions holds them."""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)


def as_input(arguments: str) -> dict[str, Any]:
    """A call's arguments where they must be an object. Anything else is wrapped in one."""
    parsed = as_object(arguments)
    return {"arguments": arguments} if parsed is None else parsed


def rest(data: Part, *read: str) -> Part:
    """What the data holds besides these keys."""
    return {k: v for k, v in data.items() if k not in read and v not in (None, "", [], {})}


def has_part(data: Part, *kinds: str) -> bool:
    """Whether the content has a part of one of these types."""
    content = data.get("content")
    if isinstance(content, list):
        for part in content:
            if objects.fields(part).get("type") in kinds:
                return True
    return False


def call(call_id: str | None, name: str, arguments: object) -> Part:
    function = {"name": name, "arguments": as_text(arguments)}
    return {"id": call_id, "type": "function", "function": function}


def message(role: str, parts: list[Part], calls: list[Part]) -> Message:
    if calls:
        return {"role": role, "content": as_content(parts) or None, "tool_calls": calls}
    return {"role": role, "content": as_content(parts)}


def said(role: str, parts: list[Part], calls: list[Part]) -> list[Message]:
    """The message that holds these parts and calls, or none if there are neither."""
    return [message(role, parts, calls)] if parts or calls else []


def join(reply: Message, piece: Message) -> None:
    """Add a further piece to a reply. A key that both have, such as `phase`, stays on its part."""
    parts, more = as_parts(piece["content"]), rest(piece, "role", "content", "tool_calls")
    if parts:
        shared = [key for key in more if key in reply and key not in OUR_KEYS]
        first = parts[0] | {key: more.pop(key) for key in shared}
        reply["content"] = [*as_parts(reply["content"]), first, *parts[1:]]
    if "tool_calls" in piece:
        reply.setdefault("tool_calls", []).extend(piece["tool_calls"])
    reply |= more | {key: reply[key] for key in OUR_KEYS if reply.get(key)}


def result(call_id: str | None, content: str | list[Part], *, failed: bool = False) -> Message:
    answer = {"role": "tool", "tool_call_id": call_id, "content": content}
    return {**answer, "is_error": True} if failed else answer
