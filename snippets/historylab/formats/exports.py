"""The data exports of ChatGPT and Claude. Each keeps every edit of a chat as a branch."""

import re
from collections.abc import Iterable
from itertools import groupby
from typing import Any

from historylab.chat.messages import Message
from historylab.errors import HistoryLabError
from historylab.formats.assembly import Found, converted, not_typed, numbered
from historylab.formats.json_files import Value
from historylab.formats.names import order
from historylab.shapes import anthropic, common
from historylab.shapes.common import Notes, Part, at, field, shown

Parents = dict[str, str | None]
ROOT = "00000000-0000-4000-8000-000000000000"  # What Claude's first message gives as its parent.
TYPED = ("text", "multimodal_text", "audio_transcription")  # Any other is a quotation or a file.
HIDDEN = ("thoughts", "reasoning_recap", "model_editable_context")
THOUGHT = ("Thought", "Reasoned")  # Some models' thinking is saved as a tool's result.
# Citations and widgets stand in the text between private characters. An entity holds its name.
MARKUP = re.compile(
    r'\ue200(?:entity\ue202\["[^"]*", ?"([^"]*)")?[^\ue200\ue201]*\ue201|[\ue203-\ue206]'
    r"|【[\d:]+†[^【】]*】"
)


def claims_chatgpt(chat: dict[str, Any]) -> bool:
    return isinstance(chat.get("mapping"), dict)


def read_chatgpt(items: Iterable[Value], notes: Notes) -> Found:
    """The messages on the branch that the user last saw."""
    [(_, chat)] = items
    parents, messages = {}, {}
    for key, node in field(chat, "mapping", dict).items():
        place = f"message {shown(key)}"
        with at(place):
            parents[key] = field(node, "parent", str, default=None)
            if message := field(node, "message", dict, default=None):
                messages[key] = Value(place, message)
    leaf = field(chat, "current_node", str, default=None)
    seen = _branch(parents, messages, leaf or _newest_leaf(parents, messages, "create_time"))
    notes["skipped messages on other branches"] += len(messages) - len(seen)
    return converted(seen, _from_chatgpt, notes)


def _from_chatgpt(item: Any, notes: Notes) -> list[Message]:
    """One message. The assistant calls a tool by naming it as the recipient."""
    author, content = field(item, "author", dict), field(item, "content", dict, default={})
    role, recipient = field(author, "role", str), field(item, "recipient", str, default="all")
    metadata = field(item, "metadata", dict, default={})
    if content.get("content_type") == "user_editable_context":  # Hidden, but sent to the model.
        given = (
            field(content, key, str, default="") for key in ("user_profile", "user_instructions")
        )
        return common.said("system", common.as_parts("\n\n".join(filter(None, given))), [])
    is_thinking = role == "tool" and (
        author.get("name") == "a8km123" or str(metadata.get("finished_text")).startswith(THOUGHT)
    )
    is_hidden = metadata.get("is_visually_hidden_from_conversation")
    if is_hidden or is_thinking or content.get("content_type") in HIDDEN:
        notes["skipped hidden messages"] += 1
        return []
    parts = _parts(content, role, notes)
    if role == "assistant" and recipient != "all":
        arguments = "\n".join(part.get("text", "") for part in parts)
        return common.said(role, [], [common.call(None, recipient, arguments)])
    if parts or role == "tool":
        return [{"role": role, "content": common.as_content(parts), "name": author.get("name")}]
    notes["skipped empty messages"] += 1
    return []


def _parts(content: dict[str, Any], role: str, notes: Notes) -> list[Part]:
    given = [*field(content, "parts", list, default=[]), content.get("text"), content.get("result")]
    parts = []
    for part in filter(None, given):
        match part:
            case str(text) | {"text": str(text)}:
                kind = (part if isinstance(part, dict) else content).get("content_type", "text")
                text = MARKUP.sub(r"\1", text)
                is_quoted = role == "user" and kind not in TYPED
                parts.append(not_typed(text, "document") if is_quoted else common.text_part(text))
            case {"content_type": "image_asset_pointer", "asset_pointer": str(pointer)}:
                parts.append(common.image_part(pointer))
            case _:
                notes["skipped parts that are neither text nor image"] += 1
    return parts


def claims_claude(chat: dict[str, Any]) -> bool:
    listed = chat.get("chat_messages")
    return isinstance(listed, list) and all(
        isinstance(one, dict) and "sender" in one for one in listed
    )


def read_claude(items: Iterable[Value], notes: Notes) -> Found:
    """The newest branch. Only newer exports form a tree."""
    [(_, chat)] = items
    seen = listed = numbered(field(chat, "chat_messages", list))
    parents, messages = {}, {}
    for one in listed:
        with at(one.place):
            key = field(one.data, "uuid", str, default=one.place)
            parents[key] = field(one.data, "parent_message_uuid", str, default=None)
        messages[key] = one
    if any(parents.values()):
        for root in (ROOT, listed[0].data.get("parent_message_uuid")):
            parents.setdefault(root, None)
        seen = _branch(parents, messages, _newest_leaf(parents, messages, "created_at"))
    notes["skipped messages on other branches"] += len(listed) - len(seen)
    return converted(seen, _from_claude, notes)._replace(is_claudes=True)


def _from_claude(item: Any, notes: Notes) -> list[Message]:
    """One message. A reply holds its own tools' results, so it is split at each of them."""
    role = field(item, "sender", str)
    content = field(item, "content", str, list, default=None)
    content = content or field(item, "text", str, default="")
    blocks = [block for block in common.as_parts(content) if _is_said(block, notes)]
    blocks += _attached(item, notes)
    runs = [list(run) for _, run in groupby(blocks, lambda one: one["type"] == "tool_result")]
    pieces = [{"role": role, "content": run} for run in runs or [[]]]
    return [message for piece in pieces for message in anthropic.convert(piece, notes)]


def _is_said(block: Part, notes: Notes) -> bool:
    kind = field(block, "type", str)
    if kind in ("token_budget", "flag"):
        notes[f"skipped blocks of type {kind!r}"] += 1
        return False
    return kind != "text" or bool(block.get("text"))


def _attached(item: dict[str, Any], notes: Notes) -> list[Part]:
    """The text of what the user pasted or uploaded, which the model read too."""
    attachments = field(item, "attachments", list, default=[])
    texts = [field(one, "extracted_content", str, default="") for one in attachments]
    missing = max(len(field(item, "files", list, default=[])), len(texts)) - sum(map(bool, texts))
    notes["skipped files that the export leaves out"] += missing
    return [not_typed(text, "document") for text in texts if text]


def _newest_leaf(parents: Parents, messages: dict[str, Value], time_key: str) -> str | None:
    """Of the messages that have no reply, the newest, and of equals the last in the file."""
    answered = set(parents.values())
    leaves = [key for key in messages if key not in answered] or list(messages)
    written = {key: order(messages[key].data.get(time_key)) for key in reversed(leaves)}
    return max(written, key=lambda key: written[key], default=None)


def _branch(parents: Parents, messages: dict[str, Value], node: str | None) -> list[Value]:
    """The messages from the root down to this node."""
    path: dict[str, None] = {}
    while node:
        if node in path:
            raise HistoryLabError(f"message {shown(node)} is its own ancestor. Export it again.")
        if node not in parents:
            raise HistoryLabError(f"message {shown(node)} is missing. Export the chat again.")
        path[node] = None
        node = parents[node]
    return [messages[key] for key in reversed(path) if key in messages]
