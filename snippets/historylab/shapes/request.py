"""What a request holds beside the chat: the instructions, the tools and the cache's breakpoints."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import is_dataclass
from typing import Any

from historylab.chat import objects
from historylab.chat.messages import Message, checked
from historylab.chat.parts import Part
from historylab.errors import HistoryLabError, suggest
from historylab.shapes import common

# Where the frameworks' tools keep the schema of their arguments.
SCHEMAS = ("tool_call_schema", "params_json_schema", "parameters_json_schema")
BREAKPOINT = {"prompt_cache_breakpoint": {"mode": "explicit"}}
# For each API: the types of the parts that take a mark, text first, and the mark.
MARKS: dict[str, tuple[tuple[str, ...], Part]] = {
    "anthropic": (("text", "tool_result"), {"cache_control": {"type": "ephemeral"}}),
    "anthropic-1h": (
        ("text", "tool_result"),
        {"cache_control": {"type": "ephemeral", "ttl": "1h"}},
    ),
    "completions": (("text",), BREAKPOINT),
    "responses": (("input_text",), BREAKPOINT),
}


def preamble(instructions: Any, tools: Any, loaded: Collection[str]) -> list[Message]:
    """One message that costs what they do. A deferred tool costs nothing until it is `loaded`."""
    with common.at("The instructions"):
        content = getattr(instructions, "content", instructions)
        if isinstance(content, list):
            content = common.as_parts(content)
        message = checked({"role": "system", "content": content})
    if isinstance(tools, str | Mapping) or not hasattr(tools or (), "__iter__"):
        raise HistoryLabError(f"The tools must be a list, not {type(tools).__name__}.")
    schemas = [_schema(tool, number) for number, tool in enumerate(tools or (), 1)]
    if shown := _shown(schemas, loaded):
        # As parts, so that their cache marks are seen.
        definitions = [{"type": "tool", **schema} for schema in shown]
        message["content"] = common.as_parts(message["content"]) + definitions
    return [message] if message["content"] else []


def _shown(schemas: list[Any], loaded: Collection[str]) -> list[dict[str, Any]]:
    shown = []
    for schema in schemas:
        if schema.get("defer_loading") and schema.get("name") not in loaded:
            continue
        if schema.get("type") == "namespace":
            schema = schema | {"tools": _shown(schema.get("tools", []), loaded)}
        shown.append(schema)
    return shown


def _schema(tool: Any, number: int) -> dict[str, Any]:
    """What the model is told of a tool."""
    if isinstance(tool, type) and hasattr(tool, "model_json_schema"):
        return {"name": tool.__name__, "parameters": tool.model_json_schema()}
    for key in SCHEMAS:
        if (schema := getattr(tool, key, None)) is not None:
            schema = schema if isinstance(schema, dict) else schema.model_json_schema()
            told = {"name": tool.name, "description": tool.description, "parameters": schema}
            extras = getattr(tool, "extras", None) or {}  # Where LangChain keeps a vendor's keys.
            is_deferred = getattr(tool, "defer_loading", False) or extras.get("defer_loading")
            return told | {"defer_loading": True} if is_deferred else told
    if is_dataclass(type(tool)) and not objects.fields(tool):  # A hosted tool with no settings.
        return {"name": type(tool).__name__}
    if not isinstance(data := objects.as_data(tool), dict):
        raise HistoryLabError(f"Tool {number}: give its schema, not this {type(tool).__name__}.")
    return data


def check_mark(api: object) -> None:
    if api is not None and api not in list(MARKS):
        raise HistoryLabError(f"Unknown mark {api!r}. {suggest(str(api), MARKS)}")


def unmarked(data: Any) -> Any:
    """The data without cache marks. Apps move them at each request, and it is the same chat."""
    if isinstance(data, list):
        return [unmarked(one) for one in data]
    if not isinstance(data, dict):
        return data
    bare = dict(data)
    bare.pop("prompt_cache_breakpoint", None)
    match bare:
        case {"cache_control": {"type": "ephemeral"} | None}:
            del bare["cache_control"]
    for key in ("content", "additional_kwargs"):
        if key in bare:
            bare[key] = unmarked(bare[key])
    return bare


def with_marks(items: list[Any], ends: Iterable[int], api: str) -> list[Any]:
    """The items with a mark before each of these places, on the nearest that can take one."""
    sent = list(items)
    for end in ends:
        for place in reversed(range(end)):
            if marked := _marked(items[place], api):
                sent[place] = marked
                break
    return sent


def _marked(item: Any, api: str) -> Any:
    """A copy with a mark on its last part, or None if that cannot be."""
    if isinstance(item, tuple):  # One of LangChain's pairs.
        marked = _marked({"role": item[0], "content": item[1]}, api)
        return marked and (item[0], marked["content"])
    data = objects.fields(item)
    if "parts" in data:
        return _with_cache_point(item)
    kinds, mark = MARKS[api]
    content, is_reply = data.get("content"), data.get("role") == "assistant"
    is_clients = not isinstance(item, dict) and "additional_kwargs" not in data
    if not content or is_clients or "clear_at" in data or (is_reply and api == "responses"):
        return None
    if isinstance(content, str):
        content = [{"type": kinds[0], "text": content}]
    last = objects.as_data(content[-1])
    if not isinstance(last, dict) or last.get("type") not in kinds:
        return None
    return objects.replaced(item, content=[*content[:-1], objects.snapshot(mark) | last])


def _with_cache_point(item: Any) -> Any:
    """Pydantic AI has a mark of its own, which it leaves out for a model that has none."""
    from pydantic_ai.messages import CachePoint

    if not item.parts or item.parts[-1].part_kind != "user-prompt":
        return None
    *before, prompt = item.parts
    content = [prompt.content] if isinstance(prompt.content, str) else list(prompt.content)
    prompt = objects.replaced(prompt, content=[*content, CachePoint()])
    return objects.replaced(item, parts=[*before, prompt])
