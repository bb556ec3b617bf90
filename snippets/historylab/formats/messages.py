"""Convert one saved message: OpenAI's and its lookalikes, ShareGPT's, Gemini's or OpenTelemetry's.

The formats that `Policy.fit` takes too are in `historylab.shapes`.
"""

import re
from typing import Any

from historylab.chat.messages import RESULT_ROLES, Message, goes_back
from historylab.errors import HistoryLabError
from historylab.formats import json_files, names
from historylab.formats.assembly import not_typed
from historylab.formats.names import CONTENT_KEYS, SIDES, folded
from historylab.shapes import common
from historylab.shapes.common import Notes, Part, field, shown

OWN_KEYS = ("tool_calls", "tool_call_id", "function_call", "refusal", "audio", "is_error", "pinned")
ARGUMENT_KEYS = ("arguments", "args", "input", "parameters")
GEMINI_KEYS = {"function_call", "function_response", "inline_data", "file_data", "executable_code"}
GEMINI_KEYS |= {"code_execution_result", "thought", "thought_signature"}
GEMINI_KEYS |= {"tool_call", "tool_response"}
# What the vendor did itself stays a part of the reply.
OTEL_VENDORS = ("server_tool_call", "server_tool_call_response", "compaction")
OTEL_TYPES = ("tool_call", "tool_call_response", "uri", *OTEL_VENDORS)
NAME = re.compile(r"(\w[\w.'’-]* ?){1,3}")


def claims_openai(item: dict[str, Any]) -> bool:
    """It has calls, or a text that is not the `content` of a `role`, as in the other shapes."""
    if "role" in item:
        texts = set(map(folded, item)) - {"content", "parts"}
        return ("tool_calls" in item and "type" not in item) or not texts.isdisjoint(CONTENT_KEYS)
    return item.get("type") != "reasoning" and not set(map(folded, item)).isdisjoint(CONTENT_KEYS)


def from_openai(item: Any, notes: Notes) -> list[Message]:
    """One message, or one `[speaker, text]` pair. A speaker's role is settled later."""
    match item:
        case dict():
            return [item if names.is_bare(item) else _message(item, notes)]
        case [str(speaker), str(text)] if NAME.fullmatch(speaker.strip(" :")[:99]):
            return [{"speaker": speaker, "content": text}]
        case [str(first), str()]:
            raise HistoryLabError(f"expected a speaker and a text, but {shown(first)} is no name.")
    raise HistoryLabError(f"expected a message with a role and content, not {shown(item)}.")


def _message(item: dict[str, Any], notes: Notes) -> Message:
    keys = {folded(key): value for key, value in item.items()}
    if len(keys) < len(item):
        raise HistoryLabError("two of its keys differ only in spelling. Remove one.")
    message = _speaker(keys)
    role = names.role_of(message.get("role") or message.get("speaker", ""))
    kept = [key for key in keys if key in OWN_KEYS or (role == "assistant" and goes_back(key))]
    own = {key: keys.pop(key) for key in kept}
    for flag in own.keys() & {"is_error", "pinned"}:  # A spreadsheet holds them as text.
        own[flag] = str(own[flag]).lower() in ("true", "yes", "1")
    if not message or (own.keys().isdisjoint(OWN_KEYS) and keys.keys().isdisjoint(CONTENT_KEYS)):
        missing = "'content'" if message else "role"
        filled = (key for key, value in item.items() if value != "")
        raise HistoryLabError(f"it has no {missing}, only {names.keys_shown(filled)}.")
    message["content"] = _content(_take(keys, CONTENT_KEYS), is_result=role in RESULT_ROLES)
    message |= {key: value for key, value in own.items() if value}
    if "tool_calls" in message:
        message["tool_calls"] = [_call(call) for call in field(message, "tool_calls", list)]
    stamp = _take(keys, names.TIME_KEYS)
    if not stamp:
        stamp = f"{keys.pop('date', '') or ''} {keys.pop('time', '') or ''}".strip()
    message["timestamp"] = stamp
    # An API refuses keys that it does not know.
    notes.update(f"ignored {shown(key)}" for key, value in keys.items() if value not in (None, ""))
    return message


def _take(keys: dict[str, Any], choices: tuple[str, ...]) -> Any:
    """Remove and return the first of these that holds something."""
    if not (given := [key for key in choices if key in keys]):
        return None
    return keys.pop(next((key for key in given if keys[key] not in (None, "")), given[0]))


def _speaker(keys: dict[str, Any]) -> Message:
    role = _take(keys, names.ROLE_KEYS)
    speaker = _take(keys, names.SPEAKER_KEYS)
    name = _take(keys, names.NAME_KEYS)
    marks = keys
    if isinstance(speaker, dict):
        marks = keys | {folded(key): value for key, value in speaker.items()}
        role, speaker = role or speaker.get("role"), speaker.get("name")
    if not role and names.role_of(str(keys.get("type"))):
        role = keys.pop("type")
    if not role and not names.role_of(str(speaker or name)):  # A name says less than these do.
        role = next(filter(None, map(_marked_side, marks.items())), None)
    if role:
        who = {"role": role, "name": name or speaker}
    elif speaker:
        who = {"speaker": speaker, "name": name}
    else:
        who = {"speaker": name}
    return {key: field(who, key, str).strip() for key in who if who[key]}


def _marked_side(pair: tuple[str, Any]) -> str | None:
    """The role that a key such as `"is_user": false` or `"kind": "assistant"` gives."""
    key, value = pair
    side = names.role_of(key.rpartition("_")[2])
    if side in SIDES and str(value).lower() == "true":
        return side
    if side in SIDES and str(value).lower() == "false":
        return "user" if side == "assistant" else "assistant"
    return value if value in SIDES else None


def _content(content: Any, *, is_result: bool) -> Any:
    match content:
        case int() | float():
            return str(content)
        case {"type": str()} if not is_result or "text" in content:
            return [content]
        case dict() if is_result:  # Saved before it was turned into text.
            return common.as_text(content)
        case dict():
            raise HistoryLabError(f"its text is an object with {names.keys_shown(content)}.")
        case list() if all(map(_is_text, content)):
            texts = [one if isinstance(one, str) else one["text"] for one in content]
            return common.as_content(common.as_parts(texts))
    return content


def _is_text(part: object) -> bool:
    return isinstance(part, str) or (isinstance(part, dict) and list(part) == ["text"])


def _call(call: Any) -> Any:
    """A call as the API takes it. Other tools save one with no id, or with parsed arguments."""
    tool = field(call, "function", dict, default=call)
    call_id = None if call.get("id") is None else str(call["id"])
    if "custom" in call:
        return {**call, "id": call_id}
    arguments = next((tool[key] for key in ARGUMENT_KEYS if key in tool), "")
    made = common.call(call_id, field(tool, "name", str), arguments)
    return made | {key: value for key, value in call.items() if value and goes_back(key)}


def claims_sharegpt(item: dict[str, Any]) -> bool:
    return "from" in item and "value" in item


def are_both_calls(last: Message, message: Message) -> bool:
    """ShareGPT lists calls that are made side by side one by one."""
    return "tool_calls" in last and "tool_calls" in message


def from_sharegpt(item: Any, notes: Notes) -> list[Message]:
    """One `{"from", "value"}` message. A call has no id, so it is paired by position."""
    if field(item, "from", str).strip().lower() not in ("function_call", "tool_call"):
        return from_openai(item, notes)
    made = field(item, "value", str, dict, list)
    made = json_files.within(made, "value") if isinstance(made, str) else made
    calls = [
        common.call(None, field(one, "name", str), one.get("arguments", {}))
        for one in (made if isinstance(made, list) else [made])
    ]
    return common.said("assistant", [], calls)


def claims_gemini(item: dict[str, Any]) -> bool:
    given = item.get("parts")
    parts = [one for one in given if isinstance(one, dict)] if isinstance(given, list) else []
    is_marked = any(GEMINI_KEYS.intersection(map(folded, part)) for part in parts)
    is_only_text = list(item) == ["parts"] and any(list(one) == ["text"] for one in parts)
    return is_marked or is_only_text


def from_gemini(item: Any, notes: Notes) -> list[Message]:
    """One content. A signature goes where Gemini's own Chat Completions endpoint keeps it."""
    results, parts, calls = [], [], []
    reasoning: Message = {}
    role = names.role_of(field(item, "role", str, default="user"))
    for given in common.as_parts(field(item, "parts", list)):
        part, signed = _folded(given), reasoning
        match part:
            case {"thought": True, "text": str(text)}:
                reasoning["reasoning_content"] = reasoning.get("reasoning_content", "") + text
            case {"function_call": {"name": str(name)} as call}:
                calls.append(signed := common.call(call.get("id"), name, call.get("args") or {}))
            case {"function_response": {"name": str(name)} as result}:
                text = common.as_text(result.get("response", ""))
                results.append(common.result(result.get("id"), text) | {"name": name})
                media = field(result, "parts", list, default=[])
                parts += [_gemini_media(_folded(one)) for one in media]
            case {"tool_call": dict(call)}:  # One of Google's own tools, which it ran itself.
                parts.append(signed := _folded(call) | {"type": "server_tool_call"})
            case {"tool_response": dict(result)}:
                parts.append(signed := _folded(result) | {"type": "server_tool_call_response"})
            case {"text": str(text)}:
                parts += _text(text, is_output=role == "user" and bool(results))
            case {"executable_code": {"code": str(text)}}:
                parts += _text(text, is_output=role == "user")
            case {"code_execution_result": {"output": str(text)} | {"outcome": str(text)}}:
                parts += _text(text, is_output=role == "user")
            case _ if part.keys() - {"thought", "thought_signature"}:
                parts.append(_gemini_media(part))
        if signature := part.get("thought_signature"):
            signed["extra_content"] = {"google": {"thought_signature": signature}}
    said = common.said(field(item, "role", str, default="user"), parts, calls)
    notes["skipped empty messages"] += not (results or said)
    return results + [message | reasoning for message in said]


def _gemini_media(part: dict[str, Any]) -> dict[str, Any]:
    match _folded(part.get("inline_data") or part.get("file_data") or {}):
        case {"mime_type": str(media_type), "data": str(data)}:
            return _media(media_type, common.data_url(media_type, data))
        case {"file_uri": str(url)} as file:
            return _media(str(file.get("mime_type")), url)
    raise HistoryLabError(f"it has a part of an unknown kind, {names.keys_shown(part)}.")


def _folded(part: Any) -> dict[str, Any]:
    field(part, "text", str, default=None)  # Refuses what is not an object.
    return {folded(key): value for key, value in part.items() if value is not None}


def claims_otel(item: dict[str, Any]) -> bool:
    return isinstance(item.get("parts"), list) and any(
        isinstance(part, dict)
        and "type" in part
        and ("content" in part or part["type"] in OTEL_TYPES)
        for part in item["parts"]
    )


def from_otel(item: Any, notes: Notes) -> list[Message]:
    """One message. Each result in it becomes a message of its own."""
    results: list[Message] = []
    parts, calls, thoughts = [], [], []
    role = names.role_of(field(item, "role", str))
    for part in field(item, "parts", list):
        media_type = field(part, "mime_type", str, default="") or f"{part.get('modality')}/*"
        match part:
            case {"type": "text", "content": str(text)}:
                parts += _text(text, is_output=role == "user" and bool(results))
            case {"type": "reasoning" | "thinking", "content": str(text)}:
                thoughts.append(text)
            case {"type": "tool_call", "name": str(name)}:
                calls.append(common.call(part.get("id"), name, part.get("arguments") or {}))
            case {"type": "tool_call_response"} if part.keys() & {"response", "result"}:
                text = common.as_text(part.get("response", part.get("result")))
                results.append(common.result(part.get("id"), text))
            case {"type": kind} if kind in OTEL_VENDORS:
                parts.append(common.rest(part))
            case {"type": "blob", "content": str(data)}:
                parts.append(_media(media_type, common.data_url(media_type, data)))
            case {"type": "uri", "uri": str(url)} | {"type": "file", "file_id": str(url)}:
                parts.append(_media(media_type, url))
            case _:
                kind = shown(part.get("type"))
                raise HistoryLabError(f"its part of type {kind} is unknown, or was not recorded.")
    reasoning = {"reasoning_content": "\n".join(thoughts)} if thoughts else {}
    said = common.said(field(item, "role", str), parts, calls)
    notes["skipped empty messages"] += not (results or said)
    return results + [message | reasoning for message in said]


def _text(text: str, *, is_output: bool) -> list[Part]:
    """Agents send what a tool read as text after its response, under the role `user`."""
    return [not_typed(text, "tool-output")] if is_output and text else common.as_parts(text)


def _media(media_type: str, url: str) -> Part:
    is_image = media_type.startswith("image/")
    return common.image_part(url) if is_image else {"type": "file", "file": {"file_data": url}}
