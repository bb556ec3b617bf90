"""Check that what was read accounts for the whole conversation, in a file of any format.

Many formats look enough like plain messages to be read in part. The signs of that are talk
under a key that nothing read, parts that nothing understood, and more than one branch.
"""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from itertools import pairwise
from typing import Any

from historylab.chat.parts import ATTACHMENTS, REASONING
from historylab.chat.text import whole_characters
from historylab.formats import names
from historylab.formats.assembly import Placed
from historylab.formats.json_files import Value
from historylab.formats.names import folded, one_of, role_of
from historylab.formats.sources import NESTING
from historylab.shapes.common import Notes, shown

# Tests of keys, as `folded` spells them.
is_talk = one_of(
    r"((user|human|assistant|ai|bot|model|agent|tool|function|final|last|next|new)_)*"
    r"((prompt|instruction|question|query|input|message|response|reply|answer|completion|output"
    r"|result|observation)s?|replies|chosen|rejected|swipes|versions|variants|alternatives|edits)"
)
is_who = one_of(r"(\w+_)?(role|speaker|sender|who|from)|(is|from)_\w*(user|bot|human|me)")
is_of_call = one_of(r"(tool_)?(call|use)_id|args|arguments")
is_not_talk = one_of(
    r"(.*_)?(name|title|description|facts|tools|functions|error|role|author|sender|speaker)"
)
is_never_sent = one_of("|".join([*names.TIME_KEYS, "artifact|response_metadata|instructions"]))
marks_aside = one_of(
    r"(is_)?((deleted|discarded|superseded|rejected|thought|draft)=(1|true)"
    r"|(active|selected|current|chosen)=(0|false))"
    r"|(\w+_)?(type|kind)=\w*((tool|function).?(call|use)|think|thought|reason)\w*"
)
is_known_part = one_of(  # Those of the shapes that we read, which are sent as they are.
    "|".join([*ATTACHMENTS, *REASONING, "text|text-plain|refusal|compaction|search_result"])
    + r"|non_standard|(server|mcp|item|tool_search)_\w+|tool_reference"
    + r"|\w+.tool.(result|return|call)|(?!tool_|function_)\w+_call(_output)?"
)
is_id = one_of(r"(?!parent|prev)\w*(id|key|index)")
is_parent = one_of(r"(parent|prev|previous)(_(message|msg|node|turn))?(_(id|uuid|key))?")
is_children = one_of(r"child(ren)?(_\w+)?")
is_attempt = one_of(
    r"(\w+_)?(version|variant|attempt|retry|candidate|sibling|branch)(_\w+)?|\w*regenerat\w+"
)
is_reply_to = one_of(r"(in_)?(reply|response|responds|replies)_to(_\w+)?")
is_rank = one_of(r"(\w+_)?(id|seq|sequence|index|order|position|turn|step|at|time|created|sent)")
BODIES = (*names.CONTENT_KEYS, "data", "kwargs")  # LangChain keeps a message under the last two.
CALL_KEYS = {"id", "type", "function"}
SAYS = ("content", "tool_calls", "function_call", "refusal", "audio", "tool_call_id")
PROSE = re.compile(r"[^\W\d]{2}\S{0,40} +\S{0,40}[^\W\d]|[^\0-\u2fff]{2}")  # Two words, or Chinese.
RAW_JSON = re.compile(r"""\s*(\[\s*)?\{.{0,200}?["'](text|content|parts)["']\s*:""", re.DOTALL)


def doubts(
    items: list[Value], messages: list[Placed], rest: dict[str, Any], notes: Notes
) -> Iterator[str]:
    """Each sign that these messages are not the chat that the items and the `rest` hold."""
    holds = _holder(messages)
    spoken = [one for _, one in messages if one.get("role") not in ("tool", "function", "system")]
    for key, value in rest.items():
        said = list(talk(value, folded(key), speaks=not spoken or key in ("text", "content")))
        missing = [text for text in said if not holds(text)]
        is_as_long = isinstance(value, list) and len(value) == len(items)
        if not missing:
            notes[f"ignored {shown(key)}"] += any(talk(value, folded(key), speaks=True))
        elif is_as_long and len(missing) < len(said) / 2:
            notes[f"skipped the items of {shown(key)}, another copy of the chat"] += len(value)
        else:
            yield _left_out(key, missing[0])
    objects = [one for one in items if isinstance(one.data, dict) and not names.is_bare(one.data)]
    yield from _out_of_line([item for _, item in objects])
    for place, item in objects:
        for doubt in _in_message(item, holds):
            yield f"{place}: {doubt}"
    yield from _unknown_parts(messages)
    texts = [one["content"] for one in spoken if isinstance(one.get("content"), str)]
    raw = [text for text in texts if RAW_JSON.match(text)]
    if len(raw) > max(1, len(spoken) / 2):
        yield "most of its messages hold JSON in place of their text"
    if spoken and not any(one.get(key) for one in spoken for key in SAYS):
        yield "none of its messages has any text"


def _left_out(key: str, text: str) -> str:
    return f"{shown(key)} holds talk that would be left out, such as {shown(text)}"


def _unknown_parts(messages: list[Placed]) -> Iterator[str]:
    for place, message in messages:
        if not isinstance(message.get("content"), list):
            continue
        for part in message["content"]:
            if isinstance(part, dict) and not is_known_part(str(part.get("type"))):
                kind = shown(part["type"]) if "type" in part else names.keys_shown(part)
                yield f"{place}: it has a part of an unknown kind, {kind}"


def talk(data: Any, key: str = "", *, speaks: bool = False, depth: int = 0) -> Iterator[str]:
    """The texts in some data that look like messages. `speaks` says that it is within one."""
    if depth > NESTING or is_not_talk(key):
        return
    if isinstance(data, str):
        is_text = speaks and (key in names.CONTENT_KEYS or is_talk(key)) and data.strip()
        is_prose = (speaks or is_talk(key)) and PROSE.search(data)
        if is_text or is_prose:
            yield data
    elif isinstance(data, list):
        speaks = speaks or (names.is_pair(data) and bool(role_of(data[0])))
        for one in data:
            yield from talk(one, key, speaks=speaks or _has_speaker(one), depth=depth + 1)
    elif isinstance(data, dict):
        keys = {folded(inner): one for inner, one in data.items()}
        filled = [inner for inner, one in keys.items() if one is not None]
        # A tool's name alone is only a setting.
        is_call = any(map(is_of_call, filled)) or (
            "tool_name" in keys and any(map(is_talk, filled))
        )
        if is_call:
            yield from (str(keys[name]) for name in ("name", "tool_name") if keys.get(name))
        # Beside a message's own text, only a key that is named for talk holds more.
        is_message = _has_speaker(data) and any(map(keys.get, names.CONTENT_KEYS))
        speaks = is_call or (not is_message and (speaks or is_talk(key)))
        for inner, one in keys.items():
            is_said = speaks or (inner in names.CONTENT_KEYS and _has_speaker(data))
            yield from talk(one, inner, speaks=is_said, depth=depth + 1)


def _has_speaker(data: Any) -> bool:
    pairs = data.items() if isinstance(data, dict) else ()
    return any(is_who(folded(key)) or value in names.SIDES for key, value in pairs)


def _holder(messages: list[Placed]) -> Callable[[str], bool]:
    """A test of whether a text stands in the messages, if only within their JSON arguments."""
    held = cache(lambda: {text for _, one in messages for text in _texts(one)})
    return lambda text: held() >= {*_texts(text)}


def _texts(data: Any) -> Iterator[str]:
    waiting = [data]
    while waiting:
        if isinstance(one := waiting.pop(), str) and one.startswith(("{", "[")):
            with suppress(ValueError, RecursionError):
                one = json.loads(one)
        if isinstance(one, str):
            yield whole_characters(one).strip().casefold()
        elif isinstance(one, dict | list):
            waiting += one.values() if isinstance(one, dict) else one


def _in_message(item: dict[str, Any], holds: Callable[[str], bool]) -> Iterator[str]:
    keys = {folded(key): value for key, value in item.items()}
    body = next((key for key in BODIES if keys.get(key)), "")
    is_empty = not body and not any(map(item.get, SAYS))
    for given, (key, value) in zip(item, keys.items(), strict=False):
        if key == "role" or is_never_sent(key):
            continue
        if key == body:  # It is read, but for blocks that only resemble Anthropic's.
            value = list(filter(_is_odd_block, value)) if isinstance(value, list) else None
        elif key == "tool_calls" and isinstance(value, list):
            value = [one for one in value if not (type(one) is dict and one.keys() <= CALL_KEYS)]
        elif isinstance(keys.get(body), str) and marks_aside(f"{key}={value}"[:60].lower()):
            yield f"its {shown(given)} is {shown(value)}, so it may not be a plain turn"
        speaks = is_empty or key in names.CONTENT_KEYS
        for text in talk(value, key, speaks=speaks):
            if not holds(text):
                yield _left_out(given, text)


def _is_odd_block(block: Any) -> bool:
    is_tools = isinstance(block, dict) and block.get("type") in ("tool_use", "tool_result")
    return is_tools and block.keys().isdisjoint(("input", "content"))


def _out_of_line(items: list[dict[str, Any]]) -> Iterator[str]:
    """Each sign that these messages are not one path from the oldest to the newest."""
    keys = {key: folded(key) for item in items for key in item}
    has_times = any(name in (*names.TIME_KEYS, "date", "time") for name in keys.values())
    for key, name in keys.items():
        if _shows_branches(items, key, keys):
            yield f"its {shown(key)} shows more than one branch, and they would be joined"
        elif is_rank(name) and not has_times and _counts_down(items, key):
            yield f"its {shown(key)} counts down, so the newest message may come first"


def _shows_branches(items: list[dict[str, Any]], key: str, keys: dict[str, str]) -> bool:
    name = keys[key]
    if is_parent(name):
        parents = [str(item.get(key)) for item in items]
        columns = [[str(item.get(one)) for item in items] for one in keys if is_id(keys[one])]
        # The messages' own ids are those that vary, and that the parents name.
        own = [ids for ids in columns if len(set(ids)) > 1 and set(ids) & set(parents) - {"None"}]
        return bool(own) and not any(ids[:-1] == parents[1:] for ids in own)
    if is_children(name):
        return any(isinstance(item.get(key), list) and len(item[key]) > 1 for item in items)
    if not is_attempt(name) and not is_reply_to(name):
        return False
    who = [one for one in keys if keys[one] in names.WHO_KEYS]
    in_a_row = [(a, b) for a, b in pairwise(items) if all(a.get(k) == b.get(k) for k in who)]
    if is_attempt(name):
        return any(a.get(key) != b.get(key) for a, b in in_a_row)
    return any(a.get(key) and a.get(key) == b.get(key) for a, b in in_a_row)


def _counts_down(items: list[dict[str, Any]], key: str) -> bool:
    """Whether this key holds numbers that fall by one, or times that fall."""
    if len(items) < 2 or not all(key in item for item in items):
        return False
    texts = (str(item[key]) for item in items)
    ranks = (float(text) if text.isdecimal() else names.order(text) for text in texts)
    return all(a == b + 1 or a > b > names.EARLIEST for a, b in pairwise(ranks))
