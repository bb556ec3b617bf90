"""An agent's talk with the person, and a line for each stretch of work that is left out.

What the person typed is the one part of a run that cannot be fetched again, so it goes last.
"""

import re
from bisect import bisect_left, bisect_right
from collections import deque
from collections.abc import Iterator
from itertools import islice, pairwise
from typing import NamedTuple

from historylab.chat import messages
from historylab.chat.text import SENTENCE_END, brief, clip
from historylab.chat.turn import Turn
from historylab.context.draft import Draft
from historylab.context.entry import Entry, talk_entry

LONGEST = 120  # Characters of one call's arguments.
_ASKS = re.compile(
    r"(?:\b|_)ask|Ask|(?i:^question|clarif|approv(?!als)|confirm(ation)?$|human|user_?input)"
)
_REFUSES = re.compile(
    r"(?i)\b(?=[abcdnru])"  # Looking at one letter first is far quicker.
    r"(?:(?<!permission )(?<!access )(?<!connection )(?<![\w/-])"
    r"(?:rejected|denied|declined|refused|not approved|blocked by)(?![\w/-])"
    r"|\b(?:denied|aborted|cancell?ed) by (?:the )?user"
    r"|\buser (?:aborted|cancel|(?:does|did).{1,4} (?:want|approve)))"
)
# Lengths, in characters.
LONG = 1000  # A longer message is mostly pasted, so it waits for the others.
BRIEF = 120  # A message this brief leans on the reply before it, as "yes" does.
END, LONG_END, LIVE_END = 200, 800, 4000  # Of a reply: usually, before a brief or the live request.
MOST_LINES, MOST_ANSWERS = 2000, 10


class Made(NamedTuple):
    """One call, and the number of its turn."""

    number: int
    arguments: str


class Calls:
    """One chat's calls. A shell command at the end of a reply counts as one."""

    def __init__(self) -> None:
        self.by_tool: dict[str, list[Made]] = {}
        self._names: dict[str, str] = {}  # Each call's tool, by its id.
        self._answers: dict[tuple[str, bool], deque[Turn]] = {}

    @property
    def answers(self) -> list[Turn]:
        """Each tool's last few results that say no, or that answer a question."""
        return [turn for turns in self._answers.values() for turn in turns]

    def add(self, turn: Turn) -> None:
        for name, arguments in turn.actions:
            self.by_tool.setdefault(name, []).append(Made(turn.number, arguments))
        if turn.role == "assistant" and not turn.is_plain:
            self._names.update((call.id, call.name) for call in turn.calls)
        elif turn.role in messages.RESULT_ROLES:
            name = self._names.get(turn.message.get("tool_call_id") or turn.name or "", "")
            opening = turn.text[:300]
            names_user = "user" in opening.lower().split()
            is_data = len(turn.text) > 2000 or (opening.startswith(("{", "[{")) and not names_user)
            if _ASKS.search(name) or (not is_data and _REFUSES.search(opening)):
                self._answers.setdefault((name, names_user), deque(maxlen=MOST_ANSWERS)).append(
                    turn
                )

    def made_in(self, first: int, last: int, detail: int) -> str:
        """Each tool's calls in these turns: how many, and on what, if that is `detail` things."""
        listed = []
        for name, made in self.by_tool.items():
            start = bisect_left(made, first, key=lambda call: call.number)
            end = bisect_right(made, last, key=lambda call: call.number)
            if start == end:
                continue
            newest = [call.arguments for call in made[max(start, end - 50) : end]]
            things = dict.fromkeys(map(_main_argument, newest))
            if len(newest) <= min(3, detail):
                things = dict.fromkeys(brief(one, LONGEST) for one in newest)
            count = f" {end - start} times" if end - start > 1 else ""
            about = f" ({' | '.join(things)})" if len(things) <= detail and any(things) else ""
            listed.append(name + count + about)
        return ", ".join(listed)


def _main_argument(arguments: str) -> str:
    """The first that is text, which mostly names the file or the person."""
    first = re.search(r'": ?"((?:[^"\\]|\\.){1,400})', arguments)
    return brief(first[1] if first else arguments, LONGEST)


def add_talk(draft: Draft, calls: Calls, room: float, for_replies: float) -> bool:
    """Quote what the person typed in so many tokens, newest first. Says whether all of it is sent.

    The replies that it answers, and the middle of long pastes, only fill up the smaller room.
    """
    reserved, more_reserved = draft.room_after(room), draft.room_after(for_replies)
    said = sorted(
        [*draft.chat.typed_turns[-MOST_LINES:], *calls.answers],
        key=lambda turn: -turn.number,
    )
    if draft.request and for_replies:
        _quote_reply(draft, draft.request, min(LIVE_END, draft.capacity // 2), reserved)
    quoted = []
    for turn in said:
        is_in = draft.is_sent(turn.number) or _lines_of(draft, turn.number)
        if not is_in and not draft.add(*_entries(draft, turn), reserved=reserved):
            break  # Anything older could be a rule that this one lifts.
        quoted.append(turn)
    for turn in quoted:
        if turn.typed and turn is not draft.request:
            _quote_reply(draft, turn, END, more_reserved)
    is_whole = len(quoted) == len(said)
    for turn in quoted:
        if len(turn.typed) > LONG and not draft.is_sent(turn.number):
            is_whole &= _requote(draft, talk_entry(turn, turn.typed), more_reserved)
        elif 0 < len(turn.typed) <= BRIEF and turn is not draft.request:
            _quote_reply(draft, turn, LONG_END, more_reserved)
    return is_whole


def _entries(draft: Draft, turn: Turn) -> Iterator[Entry]:
    if turn.typed:
        yield talk_entry(turn, clip(turn.typed, LONG, "the message"))
    elif call := draft.chat.groups.call_of(turn):
        replies = [one for one in draft.chat.groups.to_send(turn) if one.role == "assistant"]
        if replies and not draft.is_sent(replies[0].number):
            asked = f"{call.name}({clip(call.arguments, LONG // 2, 'the call')})"
            yield talk_entry(replies[0], asked)
        yield talk_entry(turn, clip(turn.text, LONG, "the result"))


def _quote_reply(draft: Draft, request: Turn, length: int, reserved: int) -> None:
    """Quote the end of the reply that a request answers: what was done, or what was proposed."""
    before = range((request.number or len(draft.turns) + 1) - 2, -1, -1)
    replies = (draft.turns[at] for at in islice(before, 6) if draft.turns[at].role == "assistant")
    reply = next(replies, None)
    if reply and not draft.is_sent(reply.number):
        text = "\n".join(messages.texts(reply.message)).strip()
        if len(text) > length:
            start = SENTENCE_END.search(text, len(text) - length, len(text) - 20)
            text = text[start.end() if start else -length :].strip()
        if text:
            _requote(draft, talk_entry(reply, text), reserved)


def _requote(draft: Draft, entry: Entry, reserved: int) -> bool:
    """Quote more of a turn in place of what is quoted of it, if that fits."""
    shorter = _lines_of(draft, entry.turns[0])
    if any(len(one.text) >= len(entry.text) for one in shorter):
        return True
    if not draft.add(entry, reserved=max(0, reserved - sum(map(draft.quotation.price, shorter)))):
        return False
    for one in shorter:
        if one in draft.quotation.entries:
            draft.quotation.remove(one)
    return True


def _lines_of(draft: Draft, number: int) -> list[Entry]:
    return [entry for entry in draft.quotation.of_turn(number) if entry.section == "talk"]


def add_gaps(draft: Draft, calls: Calls, share: float) -> None:
    """Say which turns are left out and what was called in them, as fully as the share allows."""
    kept = {turn.number for turn in draft.kept}
    talk = {entry.turns[0] for entry in draft.quotation.entries if entry.section == "talk"}
    gaps = _between(kept | talk, len(draft.turns))
    if not gaps:
        return
    reserved = draft.room_after(draft.capacity * share)
    first, last = gaps[0][0], gaps[-1][1]
    older = [
        str(turn.number)
        for turn in draft.kept
        if draft.layout.after < turn.number < last and turn.role == "assistant"
    ]
    if older:  # Or they would seem to have come after all of the talk.
        note = f"[The first replies below are older, from turns {', '.join(older)}]"
        draft.add(Entry("dropped", (len(draft.turns),), note, section="talk"))
    for detail in (6, 3):
        if draft.add(
            *(_gap("", *gap, calls.made_in(*gap, detail)) for gap in gaps), reserved=reserved
        ):
            return
    most = "most of " if len(gaps) > 1 else ""
    for detail in (6, 3, 0):
        if draft.add(
            _gap(most, first, last, calls.made_in(first, last, detail)), reserved=reserved
        ):
            return
    draft.add(_gap(most, first, last, ""))


def _between(sent: set[int], count: int) -> list[tuple[int, int]]:
    edges = pairwise([0, *sorted(sent), count + 1])
    return [(before + 1, after - 1) for before, after in edges if after > before + 1]


def _gap(most: str, first: int, last: int, called: str) -> Entry:
    turns = f"turn {first}" if first == last else f"{most}turns {first}-{last}"
    text = f"[Left out: {turns}, which called {called}]" if called else f"[Left out: {turns}]"
    return Entry("dropped", (first,), text, section="talk")
