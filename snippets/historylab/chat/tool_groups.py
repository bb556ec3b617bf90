"""Pair each tool call with its results, since an API refuses one without the other."""

from collections.abc import Iterable, Sequence

from historylab.chat import blocks, messages, parts
from historylab.chat.messages import INSTRUCTION_ROLES, RESULT_ROLES, Message
from historylab.chat.turn import Turn, as_turn

NO_RESULT = "[No result: the call was interrupted.]"


class _Group:
    """A call turn, and the results that have come so far."""

    def __init__(self, turn: Turn, calls: Sequence[messages.Call], opener: list[Turn]) -> None:
        self.turns = [turn]
        self.opener = opener  # The user turn before it, if any.
        self.is_legacy = bool(turn.message.get("function_call"))
        self.calls = {call.id: call for call in calls}
        self.unanswered: dict[str, int] = {}  # How many results each id still lacks.
        for call in calls:
            self.unanswered[call.id] = self.unanswered.get(call.id, 0) + 1
        # The calls that the model does not wait for. Their results come where they come.
        self.running = {c["id"] for c in turn.message.get("tool_calls") or () if c.get("async")}

    def placeholders(self) -> list[Message]:
        role, key = ("function", "name") if self.is_legacy else ("tool", "tool_call_id")
        missing = [one for one, count in self.unanswered.items() for _ in range(count)]
        return [
            {"role": role, key: one, "content": NO_RESULT}
            for one in missing
            if one not in self.running
        ]


class ToolGroups:
    """The tool groups of one chat, found as its turns arrive."""

    def __init__(self) -> None:
        self._group_of: dict[int, _Group] = {}
        self._awaited: dict[tuple[bool, object], _Group] = {}
        self._open: _Group | None = None  # The group whose results are arriving.
        self._opener: list[Turn] = []
        self._empty: set[int] = set()
        self._late: set[int] = set()  # Results that other turns part from their call.
        self._in_place: set[int] = set()  # Those of them that are sent where they stand.
        self.waiting: set[int] = set()  # The numbers of the call turns that lack a result.
        self.first = 0  # The number of the turn that must open the prompt, if one must.
        self.linked: dict[int, list[Turn]] = {}  # The replies over which a server's call runs.
        self._server_calls: dict[str, Turn] = {}

    def add(self, turn: Turn) -> None:
        """A result belongs to the newest call with its id, because real chats reuse ids."""
        if turn.role in RESULT_ROLES:
            self._add_result(turn)
            return
        self._open = None
        if turn.role == "user":
            self._opener = [turn]
        elif turn.role == "assistant" and not (turn.is_plain and turn.text.strip()):
            self._add_reply(turn)

    def _add_reply(self, turn: Turn) -> None:
        if blocks.may_run_on_server(turn.message):
            self._link(turn)
        if calls := turn.calls:
            self._open = group = self._group_of[turn.number] = _Group(turn, calls, self._opener)
            self.waiting.add(turn.number)
            for call in calls:
                self._awaited[group.is_legacy, call.id] = group
        elif not turn.text.strip() and _is_empty(turn.message):
            self._empty.add(turn.number)

    def _link(self, reply: Turn) -> None:
        """Join a reply to the earlier ones whose server calls it goes on with."""
        self._server_calls.update(dict.fromkeys(blocks.server_calls(reply.message), reply))
        for call_id in blocks.continued_calls(reply.message):
            start = self._server_calls.get(call_id, reply)
            if start is not reply:
                span = self.linked.setdefault(start.number, [start])
                if (own := self.linked.get(reply.number, [reply])) is not span:
                    span += own
                    self.linked.update((one.number, span) for one in own)

    def _add_result(self, turn: Turn) -> None:
        call_id = _call_id(turn)
        group = self._awaited.get((turn.role == "function", call_id))
        if group is None or not (call_id in group.unanswered or call_id in group.running):
            return
        self._group_of[turn.number] = group
        if group is not self._open:
            self._late.add(turn.number)
        if group is not self._open and call_id in group.running:
            self._in_place.add(turn.number)
        else:
            group.turns.append(turn)
        if (count := group.unanswered.pop(call_id, 0)) > 1:
            group.unanswered[call_id] = count - 1
        if not group.unanswered:
            self.waiting.discard(group.turns[0].number)
        if turn.message.get("status") == "running":
            group.running.add(call_id)
        else:
            group.running.discard(call_id)

    def call_of(self, result: Turn) -> messages.Call | None:
        """The call that a result answers."""
        group = self._group_of.get(result.number)
        return group.calls.get(_call_id(result)) if group else None

    def can_send(self, turn: Turn) -> bool:
        """An API refuses a result with no call, and a reply that says nothing."""
        return bool(self.to_send(turn))

    def to_send(self, turn: Turn) -> Sequence[Turn]:
        """What sending this turn takes: itself, its whole group, or nothing if it is refused."""
        if turn.role == "user" and turn.number >= self.first:
            return (turn,)
        if not (self.first or self.linked):
            return self._with_results(turn)
        group = self._group_of.get(turn.number)
        head = group.turns[0] if group else turn
        if head.number < self.first and turn.role not in INSTRUCTION_ROLES:
            return ()
        found = list(self._with_results(turn))
        for reply in self.linked.get(head.number, ()):
            if reply is not head and reply.number >= self.first:
                found += self._with_results(reply)
        return found

    def _with_results(self, turn: Turn) -> Sequence[Turn]:
        group = self._group_of.get(turn.number)
        if group is None:
            return () if turn.role in RESULT_ROLES or turn.number in self._empty else (turn,)
        if turn.number in self._late:  # Else a cut before it would open on its call.
            opener = [one for one in group.opener if one.number >= self.first]
            return [*opener, *group.turns, *[turn] * (turn.number in self._in_place)]
        return group.turns

    def whole(self, turns: Iterable[Turn]) -> dict[int, Turn]:
        """All that sending these turns takes, by number."""
        found: dict[int, Turn] = {}
        for turn in turns:
            if turn.number not in found:
                for one in self.to_send(turn):
                    found[one.number] = one
        return found

    def placeholders(self, turn: Turn) -> list[Message]:
        """What is sent for the results that this turn's calls never got."""
        return self._group_of[turn.number].placeholders() if turn.number in self.waiting else []

    def in_order(self, kept: dict[int, Turn]) -> list[Turn]:
        """Oldest first, but each call is followed by its results, and then by placeholders."""
        if not self._group_of:
            return [kept[number] for number in sorted(kept)]
        ordered = []
        for number in sorted(kept):
            group = self._group_of.get(number)
            if group is None or number in self._in_place:
                ordered.append(kept[number])
            elif number == group.turns[0].number:
                ordered += [kept[one.number] for one in group.turns]
                ordered += [as_turn(0, message) for message in self.placeholders(kept[number])]
        return ordered


def _call_id(result: Turn) -> str:
    return (result.name if result.role == "function" else result.message.get("tool_call_id")) or ""


def _is_empty(reply: Message) -> bool:
    """Whether a reply with no words holds at most reasoning, as when it ran out of tokens."""
    kinds = {part["type"] for part in messages.parts_in(reply)}
    return not reply.get("audio") and kinds <= {"text", *parts.REASONING}
