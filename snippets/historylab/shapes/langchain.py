"""LangChain's messages. `langchain_core` is imported only to make new ones."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from historylab.chat import messages as ours
from historylab.chat import objects
from historylab.chat.messages import Message
from historylab.chat.parts import CALLS, Part, goes_back
from historylab.errors import HistoryLabError, suggest
from historylab.shapes import common
from historylab.shapes.common import Edit, Notes, Outgoing, Shape, field, rest
from historylab.shapes.completions import portable

if TYPE_CHECKING:
    from langchain_core.messages import BaseMessage

ROLES = {"human": "user", "ai": "assistant"} | {role: role for role in ours.ROLES}
ROLE_KEY = "__openai_role__"  # Where LangChain notes that a system message is a developer's.
SOURCE_KEY = "lc_source"  # Where it notes that its middleware wrote a message, such as a summary.
CALL_KEYS = ("type", "id", "call_id", "name", "function", "args", "arguments", "input")


def claims(item: Any) -> bool:
    if isinstance(item, tuple):
        return len(item) == 2 and isinstance(item[0], str)
    match objects.fields(item):
        case {"lc": _} | {"additional_kwargs": _} | {"type": "human" | "ai"}:
            return True
        case {"type": str(kind), "data": dict()}:
            return kind.lower().removesuffix("messagechunk") in (*ROLES, "chat")
    return False


def from_langchain(messages: Iterable[Any]) -> list[Message]:
    """LangChain's messages, as objects or as saved dicts, as OpenAI-style dicts."""
    return common.incoming(messages, convert, "LangChain")


def convert(item: Any, notes: Notes) -> list[Message]:
    return [portable(message) for message in read(item)]


def read(item: Any) -> list[Message]:
    kind, data = _unwrapped(item)
    extra = field(data, "additional_kwargs", dict, default={})
    blocks = common.as_parts(field(data, "content", str, list, default=""))
    parts = [block for block in blocks if field(block, "type", str) not in CALLS]
    calls = _calls(data, extra, [block for block in blocks if block["type"] in CALLS])
    if "content" not in data and not calls:
        raise HistoryLabError("it has no 'content'.")
    message = common.message(_role(kind, data, extra), parts, calls)
    if message["role"] == "tool":
        call_id = field(data, "tool_call_id", str, default=None)
        message = common.result(call_id, message["content"], failed=data.get("status") == "error")
    elif message["role"] == "user" and extra.get(SOURCE_KEY):
        message["content"] = common.not_typed(parts, "notification")
    more = rest(extra, "tool_calls", "parsed", ROLE_KEY) | rest({"name": data.get("name")})
    return [more | message]


def _unwrapped(item: Any) -> tuple[str, dict[str, Any]]:
    """A message's type and its fields, from any form that LangChain accepts or saves."""
    match item:
        case str():
            return "human", {"content": item}
        case [str(kind), content]:
            return kind, {"content": content}
        case {"lc": _, "id": [*_, str(name)], "kwargs": dict(data)}:
            return name, data
        case {"type": str(kind), "data": dict(data)}:
            return kind, data
        case {"role": str(kind)} if "type" not in item:
            return kind, item
    return field(item, "type", str), item


def _role(kind: str, data: dict[str, Any], extra: dict[str, Any]) -> str:
    kind = kind.strip().lower().removesuffix("chunk").removesuffix("message")
    if kind == "chat":
        kind = field(data, "role", str).lower()
    if kind not in ROLES:
        raise HistoryLabError(f"unknown type {common.shown(kind)}. {suggest(kind, ROLES)}")
    return "developer" if extra.get(ROLE_KEY) == "developer" else ROLES[kind]


def _calls(data: Part, extra: Part, blocks: list[Part]) -> list[Part]:
    """LangChain repeats each call in the provider's own form, which may carry a signature."""
    made = [*field(data, "tool_calls", list, default=[])]
    made += field(data, "invalid_tool_calls", list, default=[])
    raw = field(extra, "tool_calls", list, default=[])
    calls = [_call(one) for one in made or raw]
    by_id = {call["id"]: call for call in calls}
    calls += [call for call in map(_call, blocks) if call["id"] not in by_id]
    for twin in map(_call, raw + blocks):
        by_id.get(twin["id"], {}).update(rest(twin, "id", "function"))
    return calls


def _call(made: Any) -> Part:
    tool = field(made, "function", dict, default=made)
    arguments = [tool[key] for key in ("args", "arguments", "input") if tool.get(key) is not None]
    more = rest(made, *CALL_KEYS, "index", "partial_json", "error")
    if "call_id" in made:  # As in OpenAI's Responses API, where `id` names the item.
        more |= rest({"item_id": made.get("id")})
    call_id = field(made, "call_id" if "call_id" in made else "id", str, default=None)
    name = field(tool, "name", str, default="")
    return more | common.call(call_id, name, arguments[0] if arguments else {})


def write(edit: Edit, item: Any) -> list[Any]:
    if isinstance(item, tuple):
        return [(item[0], edit.content(item[1]))]
    changes: dict[str, Any] = {"content": edit.content(item.content)}
    if edit.arguments:
        extra = changes["additional_kwargs"] = dict(item.additional_kwargs)
        for key in ("tool_calls", "invalid_tool_calls"):
            changes[key] = list(map(edit.call, getattr(item, key)))
        if "tool_calls" in extra:
            extra["tool_calls"] = list(map(edit.call, extra["tool_calls"]))
        if "function_call" in extra:
            extra["function_call"] = edit.sent["function_call"]
    return [objects.replaced(item, **changes)]


def to_langchain(messages: Outgoing) -> "list[BaseMessage]":
    """A context's messages as LangChain's, ready for `model.invoke`."""
    try:
        from langchain_core.messages import messages_from_dict
    except ImportError:
        raise HistoryLabError(
            "to_langchain needs LangChain. Install it with: pip install langchain-core"
        ) from None
    return messages_from_dict([_saved(message) for message in common.outgoing(messages)])


def _saved(message: Message) -> dict[str, Any]:
    """The message as `messages_to_dict` would save it."""
    role = message["role"]
    kept = ("function_call", "refusal", "audio")
    extra = {key: one for key, one in message.items() if one and (key in kept or goes_back(key))}
    if any(goes_back(key) for call in message.get("tool_calls", ()) for key in call):
        extra["tool_calls"] = message["tool_calls"]  # LangChain's own form has no place for these.
    data: Part = {"content": message.get("content") or "", "additional_kwargs": extra}
    if role == "developer":
        extra[ROLE_KEY] = role
    if role == "tool":
        data["tool_call_id"] = message.get("tool_call_id") or ""
        data["status"] = "error" if message.get("is_error") else "success"
    for call in ours.calls(message) if message.get("tool_calls") else ():
        parsed = ours.as_object(call.arguments)  # Those that do not parse are kept apart.
        key = "invalid_tool_calls" if parsed is None else "tool_calls"
        arguments = call.arguments if parsed is None else parsed
        data.setdefault(key, []).append({"id": call.id, "name": call.name, "args": arguments})
    if "name" in message or role == "function":
        data["name"] = message.get("name", "")
    kind = {"user": "human", "assistant": "ai", "developer": "system"}.get(role, role)
    return {"type": kind, "data": data}


SHAPE = Shape(
    "LangChain", claims, read, write, lambda one, call: to_langchain([one])[0], takes_dicts=False
)
