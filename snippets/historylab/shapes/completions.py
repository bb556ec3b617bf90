"""OpenAI's Chat Completions messages, which are also our own. Every other shape is read as them."""

from typing import Any

from historylab.chat import objects
from historylab.chat.messages import (
    INSTRUCTION_ROLES,
    OUR_KEYS,
    RESULT_ROLES,
    Message,
    calls,
    for_any_host,
    sendable,
)
from historylab.chat.parts import Part, goes_back, marked_off, text_part
from historylab.errors import HistoryLabError
from historylab.shapes import common
from historylab.shapes.common import Outgoing, Shape, field

KEYS = ("role", "content", "name", "tool_call_id", "is_error", "function_call", "refusal", "audio")
SYSTEM_KEYS = ("clear_at", "output_config")  # Of Anthropic's system messages.
CALL_KEYS = ("id", "type", "function", "custom", "async")


def claims(item: Any) -> bool:
    data = objects.fields(item)
    has_calls = "role" in data and bool(data.get("tool_calls") or data.get("function_call"))
    has_own_parts = common.has_part(data, "image_url", "file")
    return has_calls or has_own_parts or data.get("role") in RESULT_ROLES


def read(item: Any) -> list[Message]:
    is_clients_reply = "annotations" in item  # It has no `content` when that is null.
    return [{"content": None, **item} if is_clients_reply else item]


def portable(message: Message) -> Message:
    """A message that was read from another shape, made fit to store and to send as one of ours.

    What a vendor needs back stays. What a log or an app added would be refused, so it goes.
    """
    ready = _only(message, *KEYS, *SYSTEM_KEYS, *OUR_KEYS)
    if message.get("status") == "running":
        ready["status"] = "running"
    if isinstance(message["content"], list):
        ready["content"] = common.as_content([_twin(part) for part in message["content"]])
    if "tool_calls" in message:
        made = field(message, "tool_calls", list, default=[])
        ready["tool_calls"] = [_only(call, *CALL_KEYS) | code_caller(call) for call in made]
    return ready


def code_caller(call: Part) -> Part:
    """Which code made a call, if Anthropic's server was running any. It needs that back."""
    match call:
        case {"caller": {"tool_id": _} as caller}:
            return {"caller": caller}
    return {}


def _only(data: Part, *keys: str) -> Part:
    if not isinstance(data, dict):
        raise HistoryLabError(f"expected an object, not {common.shown(data)}.")
    return {key: one for key, one in data.items() if key in keys or (one and goes_back(key))}


def _twin(part: Part) -> Part:
    """OpenAI's form of a part. One that has none passes through unchanged."""
    match field(part, "type", str), part:
        case "text", _:  # Citations are left out: they point at turns that may not be sent.
            twin = text_part(field(part, "text", str))
        case "image", {"url": str(url)} | {"source": {"url": str(url)}}:
            twin = common.image_part(url)
        case "input_image", {"image_url": str(url)}:
            twin = common.image_part(url)
        case "image", {"base64": str(data), "mime_type": str(kind)}:
            twin = common.image_part(common.data_url(kind, data))
        case "image", {"source": {"data": str(data), "media_type": str(kind)}}:
            twin = common.image_part(common.data_url(kind, data))
        case "document", {"source": {"type": "text", "data": str(data)}}:
            about = [field(part, key, str, default="") for key in ("title", "context")]
            twin = text_part(marked_off("\n".join(filter(None, [*about, data]))))
        case "input_image" | "input_file", _:
            keys = ("file_id", "file_data", "file_url", "filename")
            twin = {"type": "file", "file": {key: part[key] for key in keys if part.get(key)}}
        case _:
            return {key: value for key, value in part.items() if value is not None}
    return twin | _only(part)


def alternate(messages: Outgoing) -> list[Message]:
    """The messages with each run of one role joined into one. Tool groups stay as they are."""
    runs: list[list[Message]] = []
    for message in map(for_any_host, common.outgoing(messages)):
        if message["role"] in INSTRUCTION_ROLES:
            # Strict templates know one system message, and only at the start.
            leading = not runs or runs[-1][0]["role"] == "system"
            message["role"] = "system" if leading else "user"
        if runs and _continues(runs[-1][-1], message):
            runs[-1].append(message)
        else:
            runs.append([message])
    return [_joined(run) if len(run) > 1 else run[0] for run in runs]


def _continues(last: Message, message: Message) -> bool:
    return last["role"] == message["role"] and last["role"] not in RESULT_ROLES and not calls(last)


def _joined(run: list[Message]) -> Message:
    """One message. Where the speakers differ, each name moves in front of its words."""
    one_speaker = len({message.get("name") for message in run}) == 1
    parts = [part for message in run for part in _parts(message, named=not one_speaker)]
    moved = ("refusal",) if one_speaker else ("refusal", "name")
    joined = {key: value for key, value in run[-1].items() if key not in moved}
    if all(part == text_part(part.get("text", "")) for part in parts):
        return joined | {"content": "\n\n".join(part["text"] for part in parts)}
    return joined | {"content": parts}


def _parts(message: Message, *, named: bool) -> list[Part]:
    parts = common.parts_of(message)
    if not (named and parts and "name" in message):
        return parts
    if parts[0]["type"] == "text":
        return [{**parts[0], "text": f"{message['name']}: {parts[0]['text']}"}, *parts[1:]]
    return [text_part(f"{message['name']}:"), *parts]


SHAPE = Shape(
    "Chat Completions",
    claims,
    read,
    write=lambda edit, item: [sendable(edit.sent)],
    new=lambda message, call: dict(message),
)
