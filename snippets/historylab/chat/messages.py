"""Check an OpenAI-style message, and read its text and its tool calls."""

import json
import re
from collections.abc import Mapping
from datetime import datetime
from typing import Any, NamedTuple, TypeGuard

from historylab.chat import objects, parts
from historylab.chat.parts import Part
from historylab.chat.parts import goes_back as goes_back
from historylab.chat.text import whole_characters
from historylab.errors import HistoryLabError, suggest

Message = dict[str, Any]

INSTRUCTION_ROLES = ("system", "developer")
RESULT_ROLES = ("tool", "function")
ROLES = (*INSTRUCTION_ROLES, "user", "assistant", *RESULT_ROLES)
OUR_KEYS = ("timestamp", "pinned")  # Stored with a message, and never sent.
SAYS = ("content", "tool_calls", "function_call", "refusal", "audio", "output_config")
USE_FIT = "For messages in another library's shape, use policy.fit."


class Call(NamedTuple):
    """One tool call. A legacy `function_call` has no id, so its name stands in for one."""

    id: str
    name: str
    arguments: str


def is_plain(message: Any) -> TypeGuard[Message]:
    """Whether it is just a role and a text. Most are, so they get shortcuts."""
    return type(message) is dict and len(message) == 2 and type(message.get("content")) is str


def checked(message: object) -> Message:
    """A private copy of the message, or an error that says what is wrong with it."""
    if is_plain(message) and message.get("role") in ROLES:
        return message.copy()
    if hasattr(message, "model_dump"):  # A reply straight from the `openai` client.
        message = {"content": None, **message.model_dump(exclude_none=True)}
    if not isinstance(message, Mapping):
        kind = type(message).__name__
        advice = f" {USE_FIT}" if objects.fields(message) else ""
        raise HistoryLabError(f"expected a role and content, not {kind}.{advice}")
    stored: Message = {k: v if type(v) is str else objects.as_data(v) for k, v in message.items()}
    _check_role(stored)
    _check_content(stored)
    _check_calls(stored)
    for key in ("name", "tool_call_id"):
        if stored.get(key) is not None and not isinstance(stored[key], str):
            raise HistoryLabError(f"its {key!r} must be text.")
    if not isinstance(stored.get("pinned", False), bool):
        raise HistoryLabError(f"its 'pinned' must be true or false, not {stored['pinned']!r:.40}.")
    if isinstance(stored.get("timestamp"), datetime):
        stored["timestamp"] = stored["timestamp"].isoformat()
    return stored


def _check_role(message: Message) -> None:
    if "role" not in message:
        advice = f" {USE_FIT}" if message.keys() & {"type", "parts"} else ""
        raise HistoryLabError(f"it has no 'role'. Give one of: {', '.join(ROLES)}.{advice}")
    if (role := message["role"]) not in ROLES:
        raise HistoryLabError(f"unknown role {role!r}. {suggest(role, ROLES)}")


def _check_content(message: Message) -> None:
    if message.keys().isdisjoint(SAYS):
        raise HistoryLabError("it has no 'content'.")
    content = message.get("content")
    if isinstance(content, list):
        if not all(isinstance(part, dict) and type(part.get("type")) is str for part in content):
            raise HistoryLabError("each part of its content must be an object with a 'type'.")
        if any(part["type"] == "text" and not parts.text_key(part) for part in content):
            raise HistoryLabError("a part of type 'text' must hold text under 'text'.")
    elif content is not None and not isinstance(content, str):
        kind = type(content).__name__
        raise HistoryLabError(f"its content must be text, a list of parts or null, not {kind}.")


def _check_calls(message: Message) -> None:
    try:
        found = calls(message)
    except (AttributeError, KeyError, TypeError, ValueError):
        found = None
    if found is None or not all(isinstance(c.id, str) and isinstance(c.name, str) for c in found):
        raise HistoryLabError("each tool call needs an 'id', and a 'function' with a 'name'.")
    if found and message["role"] != "assistant":
        raise HistoryLabError("only the assistant can make tool calls.")


def copy(message: Message) -> Message:
    """A copy that shares no list or dict. Far faster than `deepcopy`."""
    if is_plain(message):
        return message.copy()
    return {k: v if type(v) is str else objects.snapshot(v) for k, v in message.items()}


def sendable(message: Message) -> Message:
    """A copy without what an API would refuse."""
    if is_plain(message):
        return message | {"content": whole_characters(message["content"])}
    return copy(objects.mapped(outgoing(message), whole_characters))


def outgoing(message: Message) -> Message:
    """What is sent of a message: not our own keys, nor empty fields, nor a call twice."""
    ready = message.copy()
    for key in OUR_KEYS:
        ready.pop(key, None)
    for key in ("tool_calls", "function_call", "name", "annotations"):
        if key in ready and not ready[key]:
            del ready[key]
    if "name" in ready:
        ready["name"] = sendable_name(ready["name"])
    if isinstance(audio := ready.get("audio"), dict) and "id" in audio:
        ready["audio"] = {"id": audio["id"]}  # The server has the sound.
    if isinstance(content := ready.get("content"), list) and content:
        said = [part for part in parts_in(message) if not parts.is_blank(part)]
        ready["content"] = said or (None if "tool_calls" in ready else "")
    return ready


def for_any_host(message: Message) -> Message:
    """Without the keys that Chat Completions lacks, and that some of its hosts refuse."""
    return {key: one for key, one in message.items() if key not in ("is_error", "annotations")}


def sendable_name(name: str) -> str:
    """OpenAI refuses a name with a space, a slash, a bar or an angle bracket."""
    return name if name.isalnum() else re.sub(r"[\s<|\\/>]", "_", name)


def parts_in(message: Message) -> list[Part]:
    """The content as parts, without those that only repeat its `tool_calls`."""
    content = message.get("content") or []
    if isinstance(content, str):
        return [parts.text_part(content)]
    repeats = parts.CALLS if message.get("tool_calls") else ()
    return [part for part in content if part["type"] not in repeats]


def texts(message: Message) -> list[str]:
    """The pieces of text in the content."""
    content = message.get("content")
    if isinstance(content, str):
        return [content]
    pieces = [*map(parts.words, parts_in(message)), message.get("refusal")]
    return [piece for piece in pieces if isinstance(piece, str)]


def attachments(message: Message) -> int:
    """How many parts are images, audio or files."""
    return sum(map(parts.is_attachment, parts_in(message)))


def shortened(
    message: Message, text: str | None = None, arguments: Mapping[int, str] | None = None
) -> Message:
    """A copy with this text as all its content, or with new arguments for calls, by their index.

    Its reasoning, signatures and ids stay, since vendors need them back.
    """
    short = dict(message)
    if text is not None:
        said = parts.reworded(parts_in(message), text)
        short["content"] = text if said in ([], [parts.text_part(text)]) else said
    if arguments and message.get("function_call"):
        short["function_call"] = message["function_call"] | {"arguments": arguments[0]}
    elif arguments:
        short["tool_calls"] = made = list(message["tool_calls"])
        for index, new in arguments.items():
            kind, key = (
                ("custom", "input") if made[index].get("custom") else ("function", "arguments")
            )
            made[index] = made[index] | {kind: made[index][kind] | {key: new}}
    return short


def calls(message: Message) -> tuple[Call, ...]:
    """The tool calls that the message makes."""
    if legacy := message.get("function_call"):
        return (read_call(legacy["name"], legacy),)
    made = message.get("tool_calls") or ()
    return tuple([read_call(call["id"], call.get("function") or call["custom"]) for call in made])


def read_call(call_id: str, tool: Message) -> Call:
    """The call that a `function` or `custom` object describes."""
    arguments = tool.get("arguments", tool.get("input", ""))
    if not isinstance(arguments, str):
        arguments = json.dumps(arguments, ensure_ascii=False)
    return Call(call_id, tool["name"], arguments)


def as_object(arguments: str) -> dict[str, Any] | None:
    """A call's arguments as a dict, or None where the model wrote something else."""
    try:
        parsed = json.loads(arguments or "{}")
    except (ValueError, RecursionError):
        return None
    return parsed if isinstance(parsed, dict) else None


def text(message: Message) -> str:
    """All that the message says: its content, then each call as `name(arguments)`."""
    if is_plain(message):
        return str(message["content"])
    made = [f"{call.name}({call.arguments})" for call in calls(message)]
    return "\n".join(filter(None, texts(message) + made))


def time(message: Message) -> datetime | None:
    """When the message was written, by the writer's own clock."""
    stamp = message.get("timestamp")
    if stamp is None:
        return None
    try:
        return datetime.fromisoformat(stamp).replace(tzinfo=None)
    except (TypeError, ValueError):
        raise HistoryLabError(
            f"its timestamp {stamp!r} is not an ISO date such as 2026-03-14T09:30:00."
        ) from None
