"""What vendors add to messages: thinking, compactions, loaded tools, server calls, cache marks."""

from collections.abc import Iterator, Sequence
from typing import Any

from historylab.chat import objects
from historylab.chat.messages import Message, is_plain
from historylab.chat.parts import THINKING, Part

# What Anthropic, LangChain and Pydantic AI call a call that the vendor's server runs.
SERVER_CALLS = ("server_tool_use", "mcp_tool_use", "server_tool_call", "builtin-tool-call")
MOST_CACHE_MARKS = 4
_HOLDERS = ("content", "tool_calls", "additional_kwargs")  # Where else a message has marks.


def may_be_in(message: Message) -> bool:
    """Most messages hold only text and calls, and need no closer look."""
    return type(message.get("content")) is list or "tools" in message or "tools_added" in message


def blocks(message: Message) -> list[Part]:
    """The parts of the content. LangChain wraps those for which it has no form of its own."""
    content = message.get("content")
    if not isinstance(content, list):
        return []
    return [part["value"] if _is_wrapped(part) else part for part in content]


def _is_wrapped(part: Part) -> bool:
    return part["type"] == "non_standard" and isinstance(part.get("value"), dict)


def is_signed(part: Part) -> bool:
    """Whether it is Claude's thinking. Other vendors' has no signature, and no such rule."""
    return part.get("type") in THINKING and ("signature" in part or "data" in part)


def is_bound(part: Part) -> bool:
    """Whether it is thinking that Claude refuses once anything before it has changed."""
    match part:
        case {"type": "reasoning", "extras": {"signature": _}}:  # LangChain's standard form.
            return True
        case {"type": "non_standard", "value": {"type": "redacted_thinking"}}:
            return True
    return is_signed(part)


def compaction(message: Message) -> Part | None:
    """Anthropic's has its summary as `content`, and OpenAI's is encrypted. A failed one is none."""
    for block in blocks(message):
        is_anthropics = "id" not in block and "content" in block
        holds = block.get("content") or (not is_anthropics and block.get("encrypted_content"))
        if block.get("type") == "compaction" and holds:
            return block
    return None


def loaded_tools(value: Any) -> Iterator[str]:
    """The names of the deferred tools that a message loads by referring to them."""
    match value:
        case {"type": "tool_reference"}:
            yield str(value.get("tool_name") or value.get("name"))
        case {"tools_added": list(names)}:
            yield from map(str, names)
        case {"discovered_tools": list(tools)}:
            yield from (str(tool.get("name")) for tool in tools if isinstance(tool, dict))
        case dict():
            for key in ("content", "value", "output", "tool_references", "tool"):
                yield from loaded_tools(value.get(key))
        case list():
            for inner in value:
                yield from loaded_tools(inner)


def defines_tools(message: Message) -> bool:
    """Whether it is the output of OpenAI's tool search, which holds the definitions themselves."""
    return any(isinstance(holder.get("tools"), list) for holder in [message, *blocks(message)])


def may_run_on_server(reply: Message) -> bool:
    """Most replies hold only text and plain calls."""
    made = reply.get("tool_calls") or ()
    return may_be_in(reply) or any("async" in call or "caller" in call for call in made)


def server_calls(reply: Message) -> list[str]:
    """The ids of the calls that the server runs, and that a later reply may go on with."""
    calls = [block for block in blocks(reply) if block.get("type") in SERVER_CALLS]
    calls += [call for call in reply.get("tool_calls") or () if call.get("async")]
    return [str(call.get("tool_call_id") or call.get("id")) for call in calls]


def continued_calls(reply: Message) -> list[str]:
    """The ids of the server's calls whose result it holds, or whose code calls the app's tools."""
    ids = [block.get("tool_use_id") or block.get("tool_call_id") for block in blocks(reply)]
    for call in reply.get("tool_calls") or ():
        if isinstance(caller := call.get("caller"), dict):
            ids.append(caller.get("tool_id") or caller.get("caller_id"))
    return [str(one) for one in ids if one]


def within_cache_limit(instructions: Sequence[Any], messages: Sequence[Any]) -> list[Any]:
    """Both lists as one, with four cache marks at most: the instructions', then the newest.

    A request can have a mark of its own, which falls on its last block. So one is left for that.
    """
    sent = [*instructions, *messages]
    marked = [at for at, one in enumerate(sent) if not is_plain(one) and has_cache_mark(one)]
    if not marked:
        return sent
    last = objects.fields(messages[-1]).get("content") if messages else None
    spare = MOST_CACHE_MARKS
    if not (isinstance(last, list) and last and objects.fields(last[-1]).get("cache_control")):
        spare -= 1

    def limited(value: Any) -> Any:
        nonlocal spare
        if isinstance(value, list):
            items = [limited(one) for one in reversed(value)][::-1]
            return items if any(a is not b for a, b in zip(items, value, strict=True)) else value
        named = objects.fields(value)
        if named.get("cache_control") and (spare := spare - 1) < 0:
            value = {key: one for key, one in named.items() if key != "cache_control"}
        for key in _HOLDERS:
            inner = named.get(key)
            if isinstance(inner, list | dict) and (new := limited(inner)) is not inner:
                value = objects.replaced(value, **{key: new})
        return value

    for at in sorted(marked, key=lambda at: (at >= len(instructions), -at)):
        sent[at] = limited(sent[at])
    return sent


def has_cache_mark(value: Any) -> bool:
    """Whether a message, or any part of it, has one."""
    if type(value) is list:
        return any(map(has_cache_mark, value))
    named = value if type(value) is dict else objects.fields(value)
    for key in _HOLDERS:
        if type(named.get(key)) in (list, dict) and has_cache_mark(named[key]):
            return True
    return "cache_control" in named
