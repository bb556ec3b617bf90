"""Codex's logs, which hold an item of the Responses API on each `response_item` line."""

import re
from collections.abc import Iterable
from typing import Any

from historylab.chat.messages import INSTRUCTION_ROLES, Message
from historylab.errors import HistoryLabError
from historylab.formats.assembly import Cut, Found, converted, not_typed
from historylab.formats.json_files import Value
from historylab.shapes import common, responses
from historylab.shapes.common import Notes, Part, field

# How the texts open that Codex itself sends under the role `user`.
BY_CODEX = re.compile(
    r"<\w+_(context|instructions|notification)\b"
    r"|<(turn_aborted|skill|user_shell_command|user_action|hook_prompt|recommended_plugins)\b"
    r"|# AGENTS\.md instructions"
    r"|Another language model started to solve this problem"
    r"|Warning: (apply_patch was requested|The maximum number of unified|Your account was flagged)"
)
# An editor puts its open files and its selection before the person's request.
EDITOR_CONTEXT = re.compile(
    r"\s*# (?:Context from my IDE setup|Files mentioned by the user):.*\n## My request for Codex:",
    re.DOTALL,
)


def claims(line: dict[str, Any]) -> bool:
    return line.get("type") in ("session_meta", "response_item") and "payload" in line


def read(lines: Iterable[Value], notes: Notes) -> Found:
    """The items that the model was sent. Other lines repeat them, or are bookkeeping."""
    items: list[Value | Cut] = []
    for place, line in lines:
        match line:
            case {"type": "response_item", "payload": dict(item)} if _is_sent(item):
                items.append(Value(place, item | {"timestamp": line.get("timestamp")}))
            case {"payload": {"base_instructions": {"text": str(text)}}} if not items:
                items.append(Value(place, {"role": "system", "content": text}))
            case {"payload": {"type": "thread_rolled_back", "num_turns": int(turns)}}:
                while turns > 0 and items:
                    turns -= _is_the_persons(items.pop())
                    notes["skipped items that were rolled back"] += 1
            case {"type": "compacted", "payload": dict(payload)}:
                sent = _replacement(place, payload)
                if not _has_turns(items):
                    items += sent
                elif payload.get("message"):
                    items.append(Cut(sent))
                else:  # OpenAI wrote the summary, and only its models can read it.
                    items.append(Cut([]))
    if not _has_turns(items):
        raise HistoryLabError("it is a log of Codex, but holds no message.")
    return converted(items, _from_codex, notes, responses.continues)


def _is_sent(item: object) -> bool:
    """A snapshot is only the state of the working tree."""
    return isinstance(item, dict) and item.get("type") != "ghost_snapshot"


def _has_turns(items: list[Value | Cut]) -> bool:
    return any(
        isinstance(one, Cut) or one.data.get("role") not in INSTRUCTION_ROLES for one in items
    )


def _replacement(place: str, payload: dict[str, Any]) -> list[Value]:
    """What took the place of the history. Older logs give only the summary."""
    match payload:
        case {"replacement_history": [_, *_] as kept}:
            return [Value(place, item) for item in kept if _is_sent(item)]
        case {"message": str(text)} if text:
            return [Value(place, {"role": "user", "content": [not_typed(text, "app-note")]})]
    return []


def _is_the_persons(item: Value | Cut) -> bool:
    """Codex counts only these as turns, and not the notes that it sends itself."""
    if isinstance(item, Cut) or item.data.get("role") != "user":
        return False
    parts = common.as_parts(field(item.data, "content", str, list, default=""))
    return not all(_is_by_codex(part) for part in parts)


def _is_by_codex(part: Part) -> bool:
    return bool(BY_CODEX.match(field(part, "text", str, default="").lstrip()))


def _from_codex(item: Any, notes: Notes) -> list[Message]:
    messages = responses.convert(item, notes)
    for message in messages:
        if message["role"] == "user":
            parts = common.as_parts(message["content"])
            marked = [one for part in parts for one in _with_codex_marked(part)]
            message["content"] = common.as_content(marked)
    return messages


def _with_codex_marked(part: Part) -> list[Part]:
    text = field(part, "text", str, default="")
    if _is_by_codex(part):
        return [not_typed(text, "app-note")]
    if context := EDITOR_CONTEXT.match(text):
        return [not_typed(context[0], "app-note"), *common.as_parts(text[context.end() :])]
    return [part]
