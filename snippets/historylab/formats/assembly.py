"""Make a `Chat` of a file's items: convert each, then settle the times, roles and calls' ids."""

from collections.abc import Callable, Iterable
from difflib import get_close_matches
from itertools import groupby
from operator import itemgetter
from typing import Any, NamedTuple

from historylab.chat.history import Chat, Compaction
from historylab.chat.messages import ROLES, Message
from historylab.chat.parts import marked_off
from historylab.errors import HistoryLabError, suggest
from historylab.formats import names
from historylab.formats.json_files import Value, sound
from historylab.formats.names import SIDES, WAYS, Readings, folded, role_of
from historylab.shapes import common
from historylab.shapes.common import Converter, Notes, Part, shown

Placed = tuple[str, Message]  # A message, after the place in the file where it stands.
Continues = Callable[[Message, Message], bool]  # Whether two items are parts of one reply.
RECIPE = 'See "Convert any other file" in the docs, under Reference, File formats.'


class Cut(NamedTuple):
    """A compaction among a log's items, with what was sent from then on if that can be read."""

    sent: list[Value]


class Found(NamedTuple):
    """What a reader gives. Each compaction has the place of the message before it."""

    messages: list[Placed]
    compactions: list[tuple[str, "Found"]]
    is_claudes: bool = False


def numbered(items: Iterable[Any]) -> list[Value]:
    return [Value(f"message {number}", item) for number, item in enumerate(items, 1)]


def not_typed(text: str, tag: str) -> Part:
    """A part for text that the person did not type. Its tags outlast saving and reloading."""
    return common.text_part(marked_off(text, tag))


def converted(
    items: Iterable[Value | Cut],
    convert: Converter,
    notes: Notes,
    continues: Continues | None = None,
) -> Found:
    """Run a converter over each item. An error names the item's place."""
    found = Found([], [])
    last_place, last = "", None  # The message that the next may continue.
    for one in items:
        if isinstance(one, Cut):
            found.compactions.append((last_place, converted(one.sent, convert, Notes(), continues)))
            last = None
            continue
        with common.at(one.place):
            item = sound(one.data, notes)
            for message in convert(item, notes):
                _add_time_and_name(message, item)
                if continues and last and continues(last, message):
                    common.join(last, message)
                else:
                    last_place, last = one.place, message
                    found.messages.append((last_place, last))
    return found


def _add_time_and_name(message: Message, item: Any) -> None:
    """Logs add these to shapes that have no place for them."""
    keys = {folded(key): item[key] for key in item} if isinstance(item, dict) else {}
    if "timestamp" not in message:
        message["timestamp"] = next(filter(None, map(keys.get, names.TIME_KEYS)), None)
    if "role" in keys and message.get("role") != "tool":
        message.setdefault("name", keys.get("name"))


def assemble(found: Found, notes: Notes) -> Chat:
    messages = _with_times(found.messages, notes)
    _settle_roles(messages, notes)
    chat, turns_at = Chat(), {}
    for place, message in _with_whole_groups(messages, notes):
        try:
            chat.append(message)
        except HistoryLabError as error:  # Its place in the file says more than its number.
            raise HistoryLabError(f"{place}: {str(error).partition(': ')[2]}") from None
        turns_at[place] = len(chat.turns)
    chat.is_claudes = found.is_claudes
    for place, sent in found.compactions:
        stand_in = [turn.message for turn in assemble(sent, Notes()).turns]
        chat.compactions.append(Compaction(turns_at.get(place, 0), stand_in or None))
    for turn in chat.turns:
        if turn.role == "tool" and not chat.groups.can_send(turn):
            notes["tool results with no call, which are never sent"] += 1
        elif "tool_calls" in turn.message:
            notes["tool calls with no result"] += len(chat.groups.placeholders(turn))
    return chat


def _with_times(messages: list[Placed], notes: Notes) -> list[Placed]:
    """The messages oldest first, with ISO times. A time that is unclear is never guessed."""
    stamps = [message.pop("timestamp", None) for _, message in messages]
    read = {n: names.readings(stamp) for n, stamp in enumerate(stamps) if stamp not in (None, "")}
    # A 31/01 anywhere in the chat shows how to read its 01/02.
    ways = [way for way in WAYS if any(list(one) == [way] for one in read.values())] or WAYS
    examples: dict[str, str] = {}
    for number, readings in read.items():
        times = {readings[way] for way in ways if way in readings}
        place, message = messages[number]
        if len(times) == 1:
            message["timestamp"] = times.pop().isoformat()
        else:
            why = "could have the day or the month first" if times else "give no clear date"
            note = f"left out times that {why}, such as {shown(stamps[number])} at {place}"
            notes[examples.setdefault(why, note)] += 1
    first = min(read, default=0)
    untimed = [message for n, (_, message) in enumerate(messages) if n not in read]
    if len(untimed) > first or any(one.get("role") != "system" for one in untimed):
        return messages  # Only opening instructions may lack a time.
    if falling := _falling(list(read.values())):
        notes["read in order of time, since the newest message came first"] += 1
        return messages[:first] + _turned_round(messages[first:], falling)
    return messages


def _falling(stamps: list[Readings]) -> list[float]:
    """The times in seconds, if they fall however they are read."""
    falling: list[float] = []
    for way in (*WAYS, "clock"):
        if not all(way in one for one in stamps):
            continue
        seconds = [names.seconds(one[way]) for one in stamps]
        if seconds != sorted(seconds, reverse=True):
            return []
        if not falling and len(set(seconds)) > 1:
            falling = seconds
    return falling


def _turned_round(messages: list[Placed], times: list[float]) -> list[Placed]:
    """Reverse the file's items. The messages that were made of one item keep their order."""
    items = [list(item) for _, item in groupby(messages, itemgetter(0))]
    time_at = {place: time for (place, _), time in zip(messages, times, strict=True)}
    ties = [list(tie) for _, tie in groupby(items, lambda item: time_at[item[0][0]])]
    # Where a question and its reply share a time, a file may list either one first.
    opened = sum(_is_users(tie[0][0][1]) for tie in ties)
    closed = sum(_is_users(tie[-1][0][1]) for tie in ties)
    if opened <= closed:
        ties = [tie[::-1] for tie in ties]
    return [one for tie in reversed(ties) for item in tie for one in item]


def _is_users(message: Message) -> bool:
    return role_of(message.get("role") or message.get("speaker", "")) == "user"


def _settle_roles(messages: list[Placed], notes: Notes) -> None:
    """A `role` must be a known one. A `speaker` may also be a person's name."""
    people: dict[str, list[Placed]] = {}
    for place, message in messages:
        may_be_name = "speaker" in message
        label = message.pop("speaker", None) or message.get("role", "")
        if not message.get("name"):
            message.pop("name", None)
        message["role"] = role_of(label)
        if message["role"] is None:
            if not may_be_name or not label.strip():
                raise _unknown(place, label)
            message.setdefault("name", label)
            people.setdefault(label.strip().casefold(), []).append((place, message))
    taken = {message["role"] for _, message in messages}
    free = [side for side in SIDES if side not in taken]
    for said in people.values():
        place, name = said[0][0], said[0][1]["name"]
        if not free or get_close_matches(str(name).lower(), SIDES, 1, 0.85):
            raise _unknown(place, name)
        role = free.pop(0)
        notes[f"messages of {shown(name)} read as the {role}'s"] += len(said)
        for _, message in said:
            message["role"] = role


def _unknown(place: str, label: str) -> HistoryLabError:
    problem = f"unknown role {shown(label)}" if label.strip() else "it has no role"
    return HistoryLabError(f"{place}: {problem}. {suggest(label, ROLES)}")


def _with_whole_groups(messages: list[Placed], notes: Notes) -> list[Placed]:
    """Tie each result to its call: by id, else by the tool's name, else to the first that waits."""
    whole: list[Placed] = []
    caller: Message = {}  # The turn whose results are arriving.
    waiting: dict[str, str | None] = {}  # The ids of its unanswered calls, and their tools.
    for number, (place, message) in enumerate(messages, 1):
        # Only a legacy result that follows its `function_call` needs no id.
        if message["role"] == "function" and not caller.get("function_call"):
            message["role"] = "tool"
        if message["role"] != "tool":
            caller, waiting = message, {}
            for index, call in enumerate(message.get("tool_calls", ()), 1):
                call["id"] = call.get("id") or f"call_{number}_{index}"
                waiting[str(call["id"])] = call.get("function", {}).get("name")
        elif waiting or message.get("tool_call_id"):
            message["tool_call_id"] = _call_answered(message, waiting)
            waiting.pop(message["tool_call_id"], None)
        else:
            if caller.get("role") != "assistant":
                caller = {"role": "assistant", "content": None}
                whole.append((place, caller))
            call = common.call(f"call_{number}", message.get("name") or "tool", {})
            caller.setdefault("tool_calls", []).append(call)
            message["tool_call_id"] = call["id"]
            notes["added calls for tool results that had none"] += 1
        whole.append((place, message))
    return whole


def _call_answered(result: Message, waiting: dict[str, str | None]) -> str:
    if result.get("tool_call_id"):
        return str(result["tool_call_id"])
    named = (key for key, tool in waiting.items() if tool and tool == result.get("name"))
    return next(named, next(iter(waiting)))
