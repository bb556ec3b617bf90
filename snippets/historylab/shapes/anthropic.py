"""Anthropic's messages, in which calls and results are blocks of the content."""

import re
from collections.abc import Iterable, Iterator
from itertools import takewhile
from typing import Any

from historylab.chat import messages as ours
from historylab.chat import objects
from historylab.chat.blocks import is_signed, within_cache_limit
from historylab.chat.messages import Message
from historylab.chat.parts import DATA_URL, REASONING, Part
from historylab.context.finished import Context
from historylab.errors import HistoryLabError
from historylab.shapes import common
from historylab.shapes.common import Edit, Notes, Outgoing, Shape, field, rest
from historylab.shapes.completions import SYSTEM_KEYS, code_caller, portable
from historylab.shapes.request import with_marks

BLOCKS = ("tool_use", "tool_result", "image", "document", "server_tool_use", "mcp_tool_use")


def claims(item: Any) -> bool:
    data = objects.fields(item)
    return "role" in data and ("stop_reason" in data or common.has_part(data, *BLOCKS))


def _must_be_read(item: Any) -> bool:
    """Without these blocks, a message is also valid as one of ours, so `fit` need not claim it."""
    data = objects.fields(item)
    kinds = ("tool_use", "tool_result", "image", "server_tool_use")
    return "role" in data and common.has_part(data, *kinds)


def from_anthropic(
    messages: Iterable[Any], system: str | Iterable[Any] | None = None
) -> list[Message]:
    """Anthropic's messages or replies as OpenAI-style dicts."""
    instructions = convert({"role": "system", "content": system}, Notes()) if system else []
    return instructions + common.incoming(messages, convert, "Anthropic")


def convert(item: Any, notes: Notes) -> list[Message]:
    if not _content(item) and not item.get("output_config"):
        notes["skipped empty messages"] += 1
        return []
    return [portable(message) for message in read(item)]


def _content(item: Any) -> Any:
    """A system message that only sets the effort has none."""
    is_optional = objects.fields(item).get("output_config")
    return field(item, "content", str, list, default="" if is_optional else common.REQUIRED)


def split(item: Any) -> list[Any]:
    data = objects.fields(item)
    if not common.has_part(data, "tool_result"):
        return [item]
    results = [[block] for block in data["content"] if _is_result(block)]
    others = [block for block in data["content"] if not _is_result(block)]
    return [data | {"content": blocks} for blocks in [*results, others] if blocks]


def _is_result(block: Any) -> bool:
    return objects.fields(block).get("type") == "tool_result"


def merge(items: list[Any]) -> Any:
    return items[0] | {"content": [block for item in items for block in item["content"]]}


def read(item: Any) -> list[Message]:
    """Each `tool_result` block becomes a message of its own."""
    return [_message(piece) for piece in split(item)]


def _message(item: Any) -> Message:
    role, more = field(item, "role", str), rest(item, "role", "content")
    parts, calls = [], []
    for block in common.as_parts(_content(item)):
        kind = field(block, "type", str)
        if kind == "tool_result":
            return more | _result(block)
        if kind == "tool_use":
            call_id, name = field(block, "id", str, default=None), field(block, "name", str)
            call = common.call(call_id, name, block.get("input") or {})
            calls.append(rest(block, "name", "input") | call)
        else:
            parts.append({key: value for key, value in block.items() if value is not None})
    return more | common.message(role, parts, calls)


def _result(block: Part) -> Message:
    content = common.as_content(common.as_parts(field(block, "content", str, list, default="")))
    call_id = field(block, "tool_use_id", str, default=None)
    failed = bool(block.get("is_error")) or block.get("status") == "failed"
    more = rest(block, "type", "tool_use_id", "content", "is_error")
    return more | common.result(call_id, content, failed=failed)


def _result_block(result: Message, content: str | list[Part]) -> Part:
    """The block for one of our results."""
    block = {"type": "tool_result", "tool_use_id": result["tool_call_id"], "content": content}
    if result.get("status") == "running":
        return block | {"status": "running"}
    return block | {"is_error": True} if result.get("is_error") else block


def continues(last: Message, message: Message) -> bool:
    """A reply that paused in one of Anthropic's own tools goes on with that tool's result."""
    match last.get("content"), message:
        case [*_, {"type": "server_tool_use"}], {"role": "assistant", "content": list()}:
            return True
    return False


def write(edit: Edit, *items: Any) -> list[Any]:
    data, *more = objects.as_data(items)
    if more:
        data = merge([data, *more])
    if edit.sent["role"] == "tool":
        [block] = data["content"]
        return [data | {"content": [block | {"content": edit.content(block.get("content"))}]}]
    return [data | {"content": edit.content(data["content"])}]


def new(message: Message, call: Part) -> Message:
    if message["role"] == "user":
        return dict(message)
    return {"role": "user", "content": [_result_block(message, message["content"])]}


def to_anthropic(messages: Outgoing) -> dict[str, Any]:
    """The `messages` and, if there are instructions, the `system` for `messages.create`."""
    given = common.outgoing(messages)
    if isinstance(messages, Context) and messages.cached < len(given):
        given = with_marks(given, [messages.cached], "anthropic")
    instructions = list(takewhile(lambda one: one["role"] in ours.INSTRUCTION_ROLES, given))
    given = within_cache_limit(instructions, given[len(instructions) :])
    system = [block for message in given[: len(instructions)] for block in _blocks(message)]
    turns = _merged(_turns(given[len(instructions) :]))
    for turn in turns:
        if blocks := turn.pop("content"):
            turn["content"] = common.as_content(blocks)
    if system:
        return {"system": common.as_content(system), "messages": turns}
    return {"messages": turns}


def _merged(turns: Iterable[Message]) -> list[Message]:
    """Neighbours of one role as one. A system message waits until a user turn is over."""
    merged: list[Message] = []
    held: list[Message] = []
    for turn in turns:
        if not (turn["content"] or turn.get("output_config")):
            continue
        if turn["role"] == "system":
            held.append(turn)
        elif merged and merged[-1]["role"] == turn["role"]:
            merged[-1]["content"] += turn["content"]
        elif merged and turn["role"] == "assistant":
            merged += [*held, turn]
            held = []
        else:
            merged.append(turn)
    blocks = [block for turn in held for block in turn["content"]]
    if blocks and merged and merged[-1]["role"] == "assistant":  # No system message may go here.
        return [*merged, {"role": "user", "content": blocks}]
    return merged + held


def _turns(messages: list[Message]) -> Iterator[Message]:
    """Each message's role and blocks. Real chats reuse ids, and Anthropic wants each unique."""
    used: set[str] = set()
    waiting: dict[str, list[str]] = {}  # The new ids of the last reply's calls, by their old one.
    running: dict[str, str] = {}
    for message in messages:
        blocks = _blocks(message)
        if message["role"] in ours.RESULT_ROLES:
            old = message.get("tool_call_id") or message.get("name") or ""
            call_id = waiting[old].pop(0) if waiting.get(old) else running.get(old)
            if call_id is None:
                raise HistoryLabError(
                    f"The tool result {common.shown(old)} has no call before it. "
                    "Convert a policy's context, which holds only whole tool groups."
                )
            if message.get("status") == "running":
                running[old] = call_id
            result = _result_block(message | {"tool_call_id": call_id}, common.as_content(blocks))
            yield {"role": "user", "content": [result | _cache_mark(message)]}
            continue
        if message["role"] in ours.INSTRUCTION_ROLES:
            settings = {key: message[key] for key in SYSTEM_KEYS if key in message}
            yield {"role": "system", "content": blocks, **settings}
            continue
        waiting = {}
        for call, stored in zip(ours.calls(message), message.get("tool_calls", [{}]), strict=False):
            call_id = re.sub(r"[^A-Za-z0-9_-]", "_", call.id) or "call"
            while call_id in used:
                call_id += f"_{len(used)}"
            used.add(call_id)
            waiting.setdefault(call.id, []).append(call_id)
            use = {"type": "tool_use", "id": call_id, "name": call.name} | code_caller(stored)
            blocks.append(use | {"input": common.as_input(call.arguments)} | _cache_mark(stored))
        yield {"role": message["role"], "content": blocks}


def _cache_mark(block: Part) -> Part:
    return {"cache_control": block["cache_control"]} if block.get("cache_control") else {}


def _blocks(message: Message) -> list[Part]:
    """The content as blocks. Anthropic refuses blank text, and any reasoning but Claude's."""
    parts = [
        one for one in common.parts_of(message) if one["type"] not in REASONING or is_signed(one)
    ]
    blocks = [_block(part) | _cache_mark(part) for part in parts]
    return [block for block in blocks if block["type"] != "text" or block["text"].strip()]


def _block(part: Part) -> Part:
    match part:
        case {"type": "text", "text": str(text)} | {"type": "refusal", "refusal": str(text)}:
            return common.text_part(text)
        case {"type": "image_url", "image_url": {"url": str(url)} | str(url)}:
            return {"type": "image", "source": _source(url)}
        case {"type": "file", "file": {"file_data": str(url)}} if DATA_URL.match(url):
            return {"type": "document", "source": _source(url)}
        case {"type": "input_audio" | "file" | "image_url"}:
            raise HistoryLabError(
                f"Anthropic has no block for this {part['type']!r} part. "
                "Replace it with text, an image, or a PDF in a data URL."
            )
    return part


def _source(url: str) -> Part:
    if inline := DATA_URL.match(url):
        return {"type": "base64", "media_type": inline[1], "data": inline[2]}
    return {"type": "url", "url": url}


SHAPE = Shape(
    "Anthropic", _must_be_read, read, write, new, split=split, merge=merge, continues=continues
)
