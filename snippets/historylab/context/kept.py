"""The turns that are sent as messages, whole or shortened, and what they cost."""

from collections.abc import Iterable, Sequence

from historylab.chat import messages
from historylab.chat.history import Chat
from historylab.chat.turn import Turn, as_turn
from historylab.errors import HistoryLabError
from historylab.tokens.tokenizer import Tokenizer


class Kept:
    """A turn comes with its whole tool group. The new `message` has the number 0."""

    def __init__(self, chat: Chat, message: Turn | None, tokenizer: Tokenizer) -> None:
        self.by_number: dict[int, Turn] = {}
        self.shortened: set[int] = set()
        self.message = message
        self.tokens = tokenizer.message(message.message) if message else 0
        self._chat = chat
        self.stale_until = 0  # The turns up to here are sent without Claude's thinking.
        self._stored, self._groups, self._tokenizer = chat.turns, chat.groups, tokenizer

    def price(self, turns: Sequence[Turn]) -> int:
        """What adding these turns would cost."""
        edits = self._edits(turns)
        whole = (one for one in self._whole(turns) if one.number not in edits)
        return sum(map(self.price_alone, whole)) + sum(map(self._price_of_edit, edits.values()))

    def price_alone(self, turn: Turn) -> int:
        """What one stored turn would add, without the rest of its group."""
        return 0 if turn.number in self.by_number else self._size(turn)

    def add(self, turns: Sequence[Turn]) -> list[Turn]:
        """Add turns, whether or not they fit. Returns those that are now sent whole."""
        for edit in self._edits(turns).values():
            self.tokens += self._price_of_edit(edit)
            if edit.number:
                self.by_number[edit.number] = edit
                self.shortened.add(edit.number)
            else:
                self.message = edit
        new = [turn for turn in self._whole(turns) if turn.number not in self.by_number]
        self.tokens += sum(map(self._size, new))
        self.by_number.update((turn.number, turn) for turn in new)
        return new

    def drop_thinking(self, number: int) -> None:
        """Stop paying for the thinking that a cut after this turn leaves out."""
        self.tokens -= sum(map(self._size, self.by_number.values()))
        self.stale_until = number
        self.tokens += sum(map(self._size, self.by_number.values()))

    def finish(self, is_quoting: bool) -> list[Turn]:
        """The turns in the order, and in the form, that an API accepts."""
        sent = self._groups.in_order(self.by_number) + ([self.message] if self.message else [])
        if not self._chat.has_thinking:
            return sent
        left_out = (turn for turn in self._stored if turn.number not in self.by_number)
        is_cut = is_quoting or self.shortened or any(map(self._groups.can_send, left_out))
        if is_cut and not self.stale_until:
            self.drop_thinking(len(self._stored))
        return list(map(self._as_sent, sent))

    def _as_sent(self, turn: Turn) -> Turn:
        """Replies after the last cut were made from this very prompt, so keep their thinking."""
        if turn.number <= self.stale_until and not turn.is_plain:
            return turn.after_a_cut or turn
        return turn

    def _whole(self, turns: Iterable[Turn]) -> Iterable[Turn]:
        stored = [self._stored[turn.number - 1] for turn in turns if turn.number]
        return self._groups.whole(stored).values()

    def _edits(self, turns: Iterable[Turn]) -> dict[int, Turn]:
        """Those of the turns that differ from the stored ones, and that can be sent."""
        edits = {}
        for turn in turns:
            stored = self._stored[turn.number - 1] if turn.number else self.message or turn
            is_edit = turn is not stored and self._may_shorten(stored)
            if is_edit and (edit := _edited(stored, turn)) is not stored:
                edits[turn.number] = edit
        return edits

    def _may_shorten(self, turn: Turn) -> bool:
        """Text cannot stand in for what other turns depend on, or for what is still in force."""
        if not turn.number:
            return True
        is_in_force = turn.number in self._chat.lasting and turn.number in self.by_number
        is_needed = turn is self._chat.compaction or turn.number in self._groups.linked
        return self._groups.can_send(turn) and not is_in_force and not is_needed

    def _price_of_edit(self, edit: Turn) -> int:
        replaced = self.by_number.get(edit.number) if edit.number else self.message
        return self._size(edit) - (self._size(replaced) if replaced else 0)

    def _size(self, turn: Turn) -> int:
        size = self._tokenizer.turn(self._as_sent(turn) if self.stale_until else turn)
        if turn.number in self._groups.waiting:
            size += sum(map(self._tokenizer.message, self._groups.placeholders(turn)))
        return size


def _edited(stored: Turn, given: Turn) -> Turn:
    """The turn to send, whether the policy changed its `message` or only its `text`."""
    if given.message and given.message != stored.message:
        turn = given.reread
    elif given.text != stored.text:
        calls = messages.text({**stored.message, "content": None})
        said = given.text.removesuffix(calls).removesuffix("\n") if calls else given.text
        turn = as_turn(stored.number, messages.shortened(stored.message, said))
    else:
        return stored
    if _pairing(turn) != _pairing(stored):
        raise HistoryLabError(
            f"A shortened turn must keep its role and its call ids, and turn {turn.number} did not."
        )
    return turn


def _pairing(turn: Turn) -> tuple[object, ...]:
    return turn.role, turn.message.get("tool_call_id"), [call.id for call in turn.calls]
