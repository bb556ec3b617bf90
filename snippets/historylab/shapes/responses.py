"""The items of OpenAI's Responses API. One reply is several items, which stay together.

There are over forty types. One with a `call_id` is a call or its output, and any other is a
part of the reply.
"""

from typing import Any

from historylab.chat import objects
from historylab.chat.messages import OUR_KEYS, Message
from historylab.chat.parts import Part, text_part
from historylab.errors import HistoryLabError
from historylab.shapes import common
from historylab.shapes.common import Edit, Notes, Shape, field, rest
from historylab.shapes.completions import portable

PARTS = ("input_text", "output_text", "input_image", "input_file")
# The app's own tools, and where each keeps its arguments. Their outputs are plain text.
TOOLS = {"function_call": "arguments", "custom_tool_call": "input"}
# The keys that pair these items, which have no `call_id`.
PAIRED_BY = {
    "local_shell_call_output": "id",
    "mcp_approval_request": "id",
    "mcp_approval_response": "approval_request_id",
}
# Items that need no id, and that the app sends as it would an instruction.
SETTINGS = ("configuration_update", "compaction_trigger")
BLANK_SCREEN = "data:image/gif;base64,R0lGODlhAQABAIAAAAAAAP///yH5BAEAAAAALAAAAAABAAEAAAIBRAA7"


def claims(item: Any) -> bool:
    data = objects.fields(item)
    if "role" in data:
        is_typed = data.get("type") in ("message", "additional_tools")
        return is_typed or "phase" in data or common.has_part(data, *PARTS)
    is_item = data.keys() & {"call_id", "encrypted_content", "approval_request_id", "summary", "id"}
    is_named = data.get("type") in (*SETTINGS, "tool_search_output")
    return is_named or (isinstance(data.get("type"), str) and bool(is_item))


def convert(item: Any, notes: Notes) -> list[Message]:
    """One item. Join it to the message before it, if it `continues` that."""
    return [portable(_message(item))]


def _message(item: Any) -> Message:
    kind = field(item, "type", str, default="message")
    if kind == "message":
        content = common.as_content(_parts(field(item, "content", str, list)))
        said = {"role": field(item, "role", str), "content": content}
        return _rest(item, "role", "content") | said
    paired_by = PAIRED_BY.get(kind, "call_id")
    call_id = field(item, paired_by, str, default=None)
    ours = {key: item[key] for key in OUR_KEYS if key in item}
    if call_id is None and kind.removesuffix("_output") not in TOOLS:
        part = {key: value for key, value in item.items() if key not in OUR_KEYS}
        role = "developer" if kind in SETTINGS else item.get("role", "assistant")
        once = common.FOR_ONE_TURN if kind == "compaction_trigger" else {}
        return {"role": role, "content": [part], **ours, **once}
    if kind.endswith(("_output", "_response")):
        key = _output_key(item)
        content = common.as_content(_parts(item.get(key)))
        failed = item.get("status") == "failed"
        return _rest(item, paired_by, key) | common.result(call_id, content, failed=failed)
    return {"role": "assistant", "content": None, "tool_calls": [_call(item, call_id)], **ours}


def _call(item: Part, call_id: str | None) -> Part:
    kind = item["type"]
    if kind not in TOOLS:  # No text could stand in for a missing output, so it counts as running.
        return common.call(call_id, kind, _request(item)) | {"async": True}
    name, arguments = field(item, "name", str), common.as_text(item.get(TOOLS[kind], ""))
    more = _rest(item, "call_id", "name", TOOLS[kind], *OUR_KEYS)
    if kind == "function_call":
        return more | common.call(call_id, name, arguments)
    return more | {"id": call_id, "type": "custom", "custom": {"name": name, "input": arguments}}


def _rest(item: Part, *read: str) -> Part:
    return rest(item, "type", "id", *read) | rest({"item_id": item.get("id")})


def _request(item: Part) -> Part:
    """What a call to one of OpenAI's built-in tools asks for."""
    return rest(item, "type", "id", "call_id", "status", *OUR_KEYS)


def _output_key(item: Part) -> str:
    return "result" if "result" in item else "output"


def _parts(content: Any) -> list[Part]:
    found = []
    for part in common.as_parts([content] if isinstance(content, dict) else content):
        if not isinstance(part, dict) or "type" not in part:
            part = text_part(common.as_text(part))
        elif part["type"] in ("input_text", "output_text"):
            part = rest(part) | text_part(field(part, "text", str))
        found.append(part)
    return found


def continues(last: Message, message: Message) -> bool:
    """The API refuses reasoning without what follows it, and calls without their outputs."""
    if not last["role"] == message["role"] == "assistant":
        return False
    if _has(message, 0, "reasoning"):
        return "tool_calls" in last or _has(last, -1, "reasoning")
    is_result = _has(message, 0, "tool_search_output")
    return is_result or "tool_calls" in last or _has(last, 0, "reasoning")


def _has(message: Message, place: int, kind: str) -> bool:
    content = message["content"]
    return isinstance(content, list) and content[place].get("type") == kind


def write(edit: Edit, *items: Any) -> list[Any]:
    written: list[Any] = []
    text = edit.text  # It takes the place of the first item that says something.
    for item in items:
        data = objects.as_data(item)
        message = _message(data)
        if message["role"] == "tool":
            written.append(item if text is None else _with_output(data, text))
        elif "tool_calls" in message:
            new = edit.arguments.get(message["tool_calls"][0]["id"])
            written.append(item if new is None else _with_arguments(data, new))
        elif edit.text is None or data.get("type") == "reasoning":
            written.append(item)
        elif text is not None and data.get("type", "message") == "message":
            written.append(data | {"content": _as_content(data, text)})
            text = None
        else:  # It goes, and so does the reasoning that led to it.
            while written and objects.fields(written[-1]).get("type") == "reasoning":
                written.pop()
            if text:
                written.append({"role": message["role"], "content": text})
            text = None
    return written


def _as_content(message: Part, text: str) -> str | list[Part]:
    if message["role"] == "assistant" and isinstance(message["content"], list):
        return [{"type": "output_text", "text": text, "annotations": []}]
    return text


def _with_output(item: Part, text: str) -> Part:
    key = _output_key(item)
    match item.get(key):
        case None:
            return item
        case {"type": "computer_screenshot"}:
            return item | {key: {"type": "computer_screenshot", "image_url": BLANK_SCREEN}}
        case [*_, {"outcome": outcome}]:
            return item | {key: [{"stdout": text, "stderr": "", "outcome": outcome}]}
        case str() | list():
            return item | {key: text}
    raise HistoryLabError(f"the output of a {item['type']!r} item cannot be shortened.")


def _with_arguments(item: Part, arguments: str) -> Part:
    if item["type"] in TOOLS:
        return item | {TOOLS[item["type"]]: arguments}
    if (request := common.as_input(arguments)).keys() != _request(item).keys():
        raise HistoryLabError(f"a shortened {item['type']!r} item must keep its keys.")
    return item | request


def new(message: Message, call: Part) -> Part:
    if message["role"] == "user":
        return dict(message)
    kind = "custom_tool_call_output" if "custom" in call else "function_call_output"
    return {"type": kind, "call_id": call["id"], "output": message["content"]}


SHAPE = Shape("Responses", claims, lambda item: [_message(item)], write, new, continues=continues)
