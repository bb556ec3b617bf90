"""Pydantic AI's messages: requests and responses, each a list of parts."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any

from historylab.chat import objects
from historylab.chat.blocks import loaded_tools
from historylab.chat.messages import Message, time
from historylab.chat.parts import ATTACHMENTS, Part, marked_off, text_part
from historylab.shapes import common
from historylab.shapes.common import Edit, Notes, Shape, field, rest
from historylab.shapes.completions import portable

# What a part holds for the app or the framework, and not for the model.
NOT_SENT = (
    *("part_kind", "timestamp", "metadata", "provider_name", "tool_kind", "ui_visibility"),
    *("outcome", "answered_by", "retry", "scope", "dynamic_ref", "context_id", "record_id"),
)
AT_ONCE = timedelta(seconds=1)


def claims(item: Any) -> bool:
    data = objects.fields(item)
    return data.get("kind") in ("request", "response") and "parts" in data


def convert(item: Any, notes: Notes) -> list[Message]:
    return [portable(message) for message in read(item)] if field(item, "parts", list) else []


def split(item: Any) -> list[Any]:
    data = objects.fields(item)
    if data.get("kind") == "response" or len(data["parts"]) < 2:
        return [item]
    return [objects.replaced(item, parts=[part]) for part in data["parts"]]


def merge(items: list[Any]) -> Any:
    return objects.replaced(items[0], parts=[part for item in items for part in item.parts])


def read(item: Any) -> list[Message]:
    """A response is one message, and so is each part of a request."""
    parts = field(item, "parts", list)
    if field(item, "kind", str) == "response":
        found = [_reply(parts) | rest({"timestamp": item.get("timestamp")})]
    else:
        found = [_request(part) | rest({"timestamp": part.get("timestamp")}) for part in parts]
        for place, message in enumerate(found):
            if message["role"] == "user" and _is_from_a_tool(item, place):
                message["content"] = common.not_typed(message["content"], "tool_output")
    pinned = rest({"pinned": field(item, "metadata", dict, default={}).get("pinned")})
    return [message | pinned for message in found or [{"role": "system", "content": ""}]]


def _is_from_a_tool(request: Part, place: int) -> bool:
    """Whether this user prompt is really the `content` of a `ToolReturn`. Only its time tells.

    That content follows the tool's return at once. The person's prompt can follow one too: it
    was either queued before the tool returned, or merged in from a later run's request.
    """
    parts = request["parts"]
    returns = [_time(part) for part in parts[:place] if _is_success(part)]
    written, sent = _time(parts[place]), _time(request)
    if not written:
        return bool(returns)
    delays = [written - returned for returned in returns if returned and returned <= written]
    if not delays or request.get("run_id"):  # A merged request belongs to no run.
        return bool(delays)
    if sent and abs(sent - written) < min(delays):
        return False
    return min(delays) < AT_ONCE


def _is_success(part: Part) -> bool:
    return (part["part_kind"], part.get("outcome", "success")) == ("tool-return", "success")


def _time(data: Part) -> datetime | None:
    stamp = data.get("timestamp")
    return stamp.replace(tzinfo=None) if isinstance(stamp, datetime) else time(data)


def _reply(given: list[Part]) -> Message:
    parts, calls = [], []
    for part in given:
        kind = field(part, "part_kind", str)
        if kind == "tool-call":
            name, call_id = field(part, "tool_name", str), part.get("tool_call_id")
            call = common.call(call_id, name, part.get("args") or {})
            calls.append(_rest(part, "tool_name", "args", "tool_call_id") | call)
        elif kind == "text":
            parts.append(_rest(part, "content") | text_part(field(part, "content", str)))
        else:
            parts.append(_rest(part) | {"type": "reasoning" if kind == "thinking" else kind})
    return common.message("assistant", parts, calls)


def _request(part: Part) -> Message:
    kind, content = field(part, "part_kind", str), part.get("content")
    if part.get("tool_name"):
        failed = kind == "retry-prompt" or part.get("outcome", "success") != "success"
        result = common.result(part.get("tool_call_id"), _content(content), failed=failed)
        if part.get("tool_kind") == "tool-search":
            result |= rest({"tools_added": list(loaded_tools(content))})
        return _rest(part, "tool_name", "content") | result
    # Any other part is the framework's word, which must not pass for the user's request.
    role = "user" if kind == "user-prompt" or part.get("speaker") == "user" else "system"
    if role == "user" and content:
        content = list(map(_prompt_part, content if isinstance(content, list) else [content]))
    said = {"role": role, "content": _content(content)}
    once = common.FOR_ONE_TURN if kind.startswith("retry") else {}
    return _rest(part, "content", "tool_call_id") | said | once


def _prompt_part(one: Any) -> Any:
    """People type text. Data in a prompt is the app's, and is sent as JSON."""
    return one if isinstance(one, str) or _part(one) else marked_off(common.as_text(one))


def _rest(part: Part, *read: str) -> Part:
    return rest(part, "id", *NOT_SENT, *read) | rest({"item_id": part.get("id")})


def _content(content: Any) -> str | list[Part]:
    """Text, unless there are attachments. What a tool returns is sent as JSON."""
    listed = content if isinstance(content, list) else [content]
    parts = [_part(one) for one in listed]
    if any(parts) or (listed and all(isinstance(one, str) for one in listed)):
        each = zip(parts, listed, strict=True)
        return common.as_content([part or text_part(common.as_text(one)) for part, one in each])
    return "" if content is None else common.as_text(content)


def _part(one: Any) -> Part | None:
    match one:
        case {"kind": "text-content", "content": str(text)}:
            return text_part(text)
        case {"kind": "cache-point"}:
            return text_part("")
        case {"kind": "image-url", "url": str(url)}:
            return common.image_part(url)
        case {"data": bytes(data), "media_type": str(kind)} if kind.startswith("text/"):
            return text_part(marked_off(data.decode(errors="replace")))
        case {"kind": str(kind)} if kind.replace("-", "_") in ATTACHMENTS:
            if found := {key: one[key] for key in ("data", "url", "file_id") if key in one}:
                return {"type": kind.replace("-", "_"), **found}
    return None


def write(edit: Edit, item: Any) -> list[Any]:
    parts, text = [], edit.text  # It takes the place of the first part that says something.
    for part in item.parts:
        if part.part_kind == "tool-call":
            args = edit.call({"id": part.tool_call_id, "args": part.args})["args"]
            parts.append(part if args is part.args else objects.replaced(part, args=args))
        elif part.part_kind == "thinking":
            if edit.keeps_reasoning:
                parts.append(part)
        elif edit.text is None:
            parts.append(part)
        elif text is not None:
            parts.append(_with_text(item, part, text))
            text = None
    return [objects.replaced(item, parts=parts)]


def _with_text(item: Any, part: Any, text: str) -> Any:
    from pydantic_ai.messages import TextPart

    if item.kind == "response" and part.part_kind != "text":
        return TextPart(text)
    cited = {"citations": None} if getattr(part, "citations", None) else {}
    return objects.replaced(part, content=text, **cited)


def new(message: Message, call: Part) -> Any:
    from pydantic_ai.messages import ModelRequest, ToolReturnPart, UserPromptPart

    if message["role"] == "user":
        return ModelRequest([UserPromptPart(message["content"])])
    return ModelRequest([ToolReturnPart(call["function"]["name"], message["content"], call["id"])])


def instructions(items: Sequence[Any]) -> str | None:
    """Every request repeats the agent's instructions, and the newest one's are sent."""
    given = (objects.fields(item).get("instructions") for item in reversed(items))
    return next(filter(None, given), None)


SHAPE = Shape(
    "Pydantic AI",
    claims,
    read,
    write,
    new,
    takes_dicts=False,
    split=split,
    merge=merge,
    instructions=instructions,
)
