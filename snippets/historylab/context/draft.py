"""A context in the making. Policies choose; the draft enforces the guarantees.

Whatever a policy asks for, the draft keeps the budget, the order and whole tool groups, and
sends no turn twice.
"""

import sys
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cached_property

from historylab.chat.history import Chat
from historylab.chat.messages import RESULT_ROLES
from historylab.chat.secrets import HIDDEN, Secrets
from historylab.chat.turn import Turn
from historylab.context.entry import Entry, turn_entry
from historylab.context.finished import Context
from historylab.context.kept import Kept
from historylab.context.layout import Layout, in_valid_order
from historylab.context.quotation import Quotation
from historylab.errors import BudgetError
from historylab.tokens.tokenizer import Tokenizer


class Draft:
    """What a policy's `choose` fills in. It starts with the mandatory part.

    Attributes:
        turns: Every turn of the chat, oldest first.
        query: The text of the new message or, in an agent loop, of the user's request.
        capacity: The tokens that the instructions leave. A `share` is a share of this.
        cut: How many turns are older than the recent ones that are kept.
    """

    def __init__(
        self,
        chat: Chat,
        message: Turn | None,
        budget: int | None,
        tokenizer: Tokenizer,
        pin: Callable[["Draft", int | None], None],
        secrets: Callable[[], Secrets],
    ) -> None:
        self.chat, self.turns = chat, chat.turns
        self.request = message
        if chat.requests and not (message and chat.is_request(message)):
            self.request = chat.requests[-1]
        self._opener = _last_opener(chat, self.request)
        self._before_last_exchange = self._opener.number - 1 if self._opener else 0  # Turns.
        self.query = self.request.text if self.request else ""
        self.cut = len(self.turns)
        self.quotation = Quotation(tokenizer)
        self.budget = sys.maxsize if budget is None else budget
        self._tokenizer, self._pin, self._secrets = tokenizer, pin, secrets
        self.given = message  # As it came. A policy may shorten `message`.
        self._kept = Kept(chat, message, tokenizer)
        self._instructions = chat.instructions
        self._opening = tokenizer.prompt(self._instructions)
        self.capacity = self.budget - self._opening
        self._is_closed = False

    @property
    def message(self) -> Turn | None:
        """The new message, if there is one."""
        return self._kept.message

    @cached_property
    def secrets(self) -> Secrets:
        """The chat's credentials and card numbers, which nothing quoted may hold."""
        return self._secrets()

    @property
    def room(self) -> int:
        """The tokens still free."""
        return 0 if self._is_closed else self.budget - self._used - self.quotation.size

    @property
    def layout(self) -> Layout:
        """Where the quotation goes."""
        return self.quotation.layout

    @layout.setter
    def layout(self, layout: Layout) -> None:
        self.quotation.lay_out(layout)

    @property
    def kept(self) -> list[Turn]:
        """The turns that are sent as messages so far, oldest first."""
        return [self._kept.by_number[number] for number in sorted(self._kept.by_number)]

    @property
    def shortened(self) -> list[Turn]:
        """Those of them that are shortened, and the new message if it is."""
        new = [self.message] if self.message and self.message is not self.given else []
        return [self._kept.by_number[number] for number in sorted(self._kept.shortened)] + new

    @property
    def last_exchange(self) -> range:
        """The numbers of its turns, if it is over. In an agent loop it is not, so it is empty."""
        if not self._opener or not self.request or self._opener is self.request:
            return range(0)
        return range(self._opener.number, self.request.number or len(self.turns) + 1)

    def is_too_long(self) -> bool:
        """Whether the whole chat would not fit."""
        return self.reach(self.room) > 0

    def fits_from(self, cut: int, room: int) -> bool:
        """Whether all but the first `cut` turns would fit the room."""
        return self.reach(room, cut) == cut

    def room_after(self, limit: float | None) -> int:
        """The tokens that stay free if `limit` more are spent. A step leaves these `reserved`."""
        return 0 if limit is None else max(0, self.room - int(limit))

    def quote_at_most(self, share: float) -> None:
        """Lower this draft's budget, so that the quotation stays within a share of its capacity."""
        self.budget -= self.room_after(max(0, self.capacity * share - self.quotation.size))

    def is_sent(self, number: int) -> bool:
        """Whether the turn with this number is sent whole, as a message or quoted."""
        is_whole = number in self._kept.by_number and number not in self._kept.shortened
        return is_whole or self.quotation.has_turn(number)

    def keep(self, *turns: Turn) -> bool:
        """Send these turns as messages, with their tool groups. All or none; says which.

        To send a turn shortened, pass `dataclasses.replace(turn, text=...)`. That takes the
        place of the whole turn, if it is already kept or is the new message.
        """
        if self.price(*turns) > self.room:
            return False
        self.require(turns)
        return True

    def price(self, *turns: Turn) -> int:
        """What keeping these turns would add."""
        return self._kept.price(turns)

    def require(self, turns: Iterable[Turn]) -> None:
        """Like `keep`, but the build raises `BudgetError` if they do not fit."""
        for turn in self._kept.add(list(turns)):
            if self.quotation.size:
                self.quotation.release(turn.number)

    def keep_all(self) -> bool:
        """Send the whole chat if it fits, and say whether it did."""
        return not self._kept.stale_until and not self.is_too_long() and self.keep(*self.turns)

    def drop_thinking(self, number: int) -> None:
        """Leave out Claude's thinking up to this turn, since it is stale once the prompt is cut."""
        self._kept.drop_thinking(number)

    def keep_from(self, cut: int) -> None:
        """Send every turn but the first `cut`. Ask `reach` for a cut that fits."""
        self.require(self.turns[cut:])
        self.cut = min(self.cut, cut)

    def keep_recent(self, limit: int | None = None) -> None:
        """Send the newest exchanges that fit, spending at most `limit` more tokens."""
        reserved, cut = self.room_after(limit), len(self.turns)
        self.keep_opener(self.room - reserved)
        while (further := self.reach(self.room - reserved)) < cut:
            cut, quoted = further, self.quotation.size
            self.keep_from(cut)
            self.drop_repeats()
            if self.quotation.size == quoted:  # Else the quotation gave back room: try again.
                return

    def price_of_last_exchange(self) -> int:
        """What sending it whole would add, or 0 if it does not fit."""
        since = self._before_last_exchange
        return self.price(*self.turns[since:]) if self.fits_from(since, self.room) else 0

    def keep_last_exchange(self, share: float = 0.5) -> None:
        """Send the last exchange if it fits, or else its user turn and newest turns in `share`."""
        since = self._before_last_exchange
        fits = self.fits_from(since, self.room)
        reserved = 0 if fits else self.room_after(self.capacity * share)
        if self._opener and self._kept.price_alone(self._opener) <= self.room - reserved:
            self.require([self._opener])
        self.keep_from(self.reach(self.room - reserved, since))

    def keep_opener(self, room: int) -> int:
        """Send the request of a long last exchange, so that a cut may fall inside it.

        Returns what is left of the `room`.
        """
        opener = self._opener
        if opener is None:
            return room
        next_two = self.turns[opener.number : opener.number + 2]  # Numbers start at 1.
        if len(next_two) < 2 or next_two[1].role == "user":  # A question stays with its only reply.
            return room
        before = self.room
        if self.price(opener) <= room and self.reach(room, opener.number - 1) >= opener.number:
            self.require([opener])
        return room - (before - self.room)

    def reach(self, room: int, since: int = 0, batch: float = 0) -> int:
        """The cut: how many old turns must go, at least `since`, for the rest to fit `room`.

        If any more must go, a `batch` share of its capacity is freed too, so that the next few
        prompts can extend this one. No turn is read beyond the first that does not fit.
        """
        cut = batch_cut = len(self.turns)
        spent, priced = 0, set()
        to_send, price = self.chat.groups.to_send, self._kept.price_alone
        for place in range(len(self.turns) - 1, since - 1, -1):
            turn = self.turns[place]
            if turn.number not in priced:  # A group is priced at its newest turn.
                for one in to_send(turn):
                    spent += 0 if one.number in priced else price(one)
                    priced.add(one.number)
            if spent > room:
                return batch_cut
            if self._may_start(turn):
                cut = place
                if spent <= room * (1 - batch) or batch_cut == len(self.turns):
                    batch_cut = place
        return cut

    def quote(self, *turns: Turn, why: str = "") -> bool:
        """Put these turns in the quotation, unless already sent. All or none; says which."""
        unsent = {turn.number: turn.text for turn in turns if not self.is_sent(turn.number)}
        return self.add(*(turn_entry(self.turns[n - 1], text, why) for n, text in unsent.items()))

    def add(self, *entries: Entry, reserved: int = 0) -> bool:
        """Put entries in the quotation if they leave `reserved` tokens. All or none; says which."""
        entries = tuple(one for one in map(self._without_secrets, entries) if one.text != HIDDEN)
        for place, entry in enumerate(entries):
            if not self.quotation.add(entry, self.room - reserved):
                for undone in entries[:place]:
                    self.quotation.remove(undone)
                return False
        for entry in entries:
            if entry.is_whole:
                self.quotation.drop_parts(entry)
        return True

    def _without_secrets(self, entry: Entry) -> Entry:
        """Values are checked by their own steps, since the app may have asked for one."""
        text = entry.text if entry.section == "values" else self.secrets.hide(entry.text)
        return entry if text == entry.text else replace(entry, text=text)

    def pin(self, limit: int | None = None) -> None:
        """Quote the values that match `pins`, newest first, up to `limit` tokens of them."""
        self._pin(self, limit)

    def drop_repeats(self) -> bool:
        """Take out of the summary what is sent anyway. Says whether that freed any room."""
        size = self.quotation.size
        if size:
            whole = self._kept.by_number.keys() - self._kept.shortened
            self.quotation.drop_repeats(self.turns, whole)
        return self.quotation.size < size

    def close(self) -> None:
        """Take nothing more."""
        self._is_closed = True

    def settle(self) -> tuple[list[Turn], list[Turn], int]:
        """Make the quotation fit. Returns its early message, its late one and their tokens."""
        self.drop_repeats()
        return self.quotation.shrink(self.budget - self._used)

    def check_budget(self) -> None:
        """Raise if what is required does not fit."""
        if self._used > self.budget:
            raise BudgetError(self._used, self.budget)

    def finish(self, policy: str) -> Context:
        """Put the context together."""
        self.check_budget()
        early, late, quoted = self.settle()
        sent = self._kept.finish(bool(self.quotation.entries))
        return Context(
            self._used + quoted,
            self._tokenizer.name,
            policy,
            instructions=self._instructions,
            parts=in_valid_order(self.layout.arrange(early, sent, late), self.chat),
            stored=self.turns,
            shortened=self._kept.shortened,
            quoted=list(self.quotation.entries),
            late=late,
        )

    @property
    def _used(self) -> int:
        return self._opening + self._kept.tokens

    def _may_start(self, turn: Turn) -> bool:
        """Recent turns open on a user turn, or inside an exchange whose user turn is sent."""
        if turn.role == "user" or turn.number == 1:
            return True
        if turn.role in RESULT_ROLES:
            return False
        opener = self._opener
        return not opener or (opener.number < turn.number and opener.number in self._kept.by_number)


def _last_opener(chat: Chat, request: Turn | None) -> Turn | None:
    """What opens the last exchange. An unanswered request does not, nor an app's note beside it."""
    replies = (turn.number for turn in reversed(chat.turns) if turn.role == "assistant")
    last_reply = next(replies, 0)
    if chat.requests and chat.requests[-1].number < chat.groups.first:
        return chat.compaction  # It stands for the request.
    for opener in reversed(chat.requests):
        if opener.number < last_reply or (opener.typed and opener is not request):
            return opener
    return chat.requests[0] if chat.requests else None
