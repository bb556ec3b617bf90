"""What the person said goes on holding, so it is sent whatever the new message is about.

Their words are a small part of most chats, so they are kept without being understood. That works
in any language, and a rule's withdrawal travels with it. Cues only say what goes first.
"""

import re
from bisect import insort_left
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, starmap
from operator import attrgetter

from historylab.chat.cues import (
    FIRM,
    MILD,
    WITHDRAWS_ALL,
    Plain,
    is_about_health,
    plain,
    strength,
    unsaid,
)
from historylab.chat.text import sentences
from historylab.chat.turn import Turn
from historylab.context.draft import Draft
from historylab.context.entry import Entry, standing_entry, turn_entry
from historylab.memory.notebook import Notebook
from historylab.memory.search import Search
from historylab.memory.terms import FIRST_PERSON, currencies, id_prefixes, terms
from historylab.tokens.tokenizer import CHARACTERS_A_TOKEN, FEWEST_A_TOKEN

# Lengths, in characters.
REMARK = 200
SHORT = 400  # A turn this short is one statement. A longer one is taken by the sentence.
LONGEST = 600  # A longer sentence is data.
PASTED = 2000  # A longer turn is mostly pasted.

FOR_RULES = 0.6  # Of the step's room, however many other statements there are.
FOR_TWO_PEOPLE = 0.25  # Of the step's room, in a long chat between two people.
IN_A_LOOP = 0.1  # Of the capacity. Statements may take this much from a loop's steps.
NEWEST = 60  # How many with a cue are weighed, besides those that bear on the message.
MOST_ON_HEALTH, MOST_OF_TASK = 10, 10  # Statements.
MOST_MISSES = 10  # How many that do not fit are passed over before giving up.
LEAST_ROOM = 10  # Tokens. Less holds hardly any statement.
NEARBY = 3  # How many of the latest turns with a word can be on its subject.
_BARE_QUESTION = re.compile(r"[^.,;:!\n，、。]{,60}[?？؟]\s*")
_REFERS_BACK = re.compile(r"(?i)\b(?:that|it|this|those)\b")
# These make a sentence a rule or a change, and say nothing of what it is about.
_NO_SUBJECT = (
    "always never avoid prefer like dislike love hate use want need now longer anymore actually "
    "forget ignore scratch rule said told earlier mind fine instead ask one make sorry wait"
)


@dataclass(eq=False, slots=True)
class Statement:
    """A short turn, or one sentence of a long one."""

    turn: Turn
    text: str
    rank: int = 0  # Among those with no cue, the lowest goes first.


class Standing:
    """The step that quotes what the person said. Every policy has one, as `self.standing`."""

    def __init__(
        self, search: Search | None = None, is_on: bool = True, notebook: Notebook | None = None
    ) -> None:
        self.is_on = is_on
        self._notebook = notebook or Notebook()
        self._search = search or Search(notebook=self._notebook)

    def add_to(self, draft: Draft, share: float = 0.3) -> None:
        """Quote statements in at most this share, each with the later words on its subject."""
        if not self.is_on or not draft.chat.typed_turns or draft.room < LEAST_ROOM:
            return
        record, tokens = self._record(draft), draft.capacity * share
        needed = max(1, record.size) / CHARACTERS_A_TOKEN  # To quote every statement.
        if needed > tokens and record.looks_like_two_people(draft):
            # It is mostly chatter, and search needs the room.
            self._quote_rules(draft, tokens * FOR_TWO_PEOPLE * FOR_RULES)
            return
        # The others get the whole share while half of them fit it. The fewer that fit, the less
        # likely it is that one picked by its length is needed, so the less they get.
        for_others = tokens * min(1, 2 * tokens / needed)
        reserved = self._quote_rules(draft, max(for_others, tokens * FOR_RULES))
        if not for_others:
            return
        # They share their tokens with the rules, and must leave room for the last exchange.
        reserved = max(reserved, draft.room_after(for_others), _room_for_last_exchange(draft))
        self._quote(draft, chain(_newest(record.mild, NEWEST), record.plain), reserved)
        if record.size + record.size_of_questions <= CHARACTERS_A_TOKEN * tokens / 2:
            self._quote(draft, reversed(record.questions), reserved)  # "Can we go back to Thai?"

    def add_later_words(self, draft: Draft) -> None:
        """Quote what the person went on to say about an agent's task, or the lines of a summary."""
        if not self.is_on or not draft.chat.typed_turns:
            return
        record = self._record(draft)
        task = [turn for turn in draft.turns[: draft.layout.after] if turn.typed]
        sent = [statement for turn in task for statement in record.statements(turn)[:MOST_OF_TASK]]
        if not record.looks_like_two_people(draft):
            sent += record.in_summary(draft)
        for statement in sent:
            draft.add(*_unsent(draft, self._later_words(draft, statement)))

    def _record(self, draft: Draft) -> "_Record":
        return self._notebook.notes(self, draft.turns, _Record)

    def _quote_rules(self, draft: Draft, room: float) -> int:
        """Quote the statements that read like rules. Returns the tokens that had to stay free."""
        # The heading comes on top, or a small budget would have room for nothing under it.
        heading = draft.quotation.price(standing_entry(draft.turns[0], ""))
        reserved = max(0, draft.room_after(room) - heading)
        self._quote(draft, self._best_first(draft, room), reserved)
        return reserved

    def _best_first(self, draft: Draft, room: float) -> list[Statement]:
        """Those on health, then the newest. If they are too many, the message's subject counts."""
        record = self._record(draft)
        health = _newest(record.health, MOST_ON_HEALTH)
        newest = list(dict.fromkeys(health + _newest(record.firm, NEWEST)))
        surely_fit = sum(len(one.text) for one in newest) <= FEWEST_A_TOKEN * room
        if len(record.firm) <= NEWEST and surely_fit:
            return newest
        bearing = self._search.bearing(draft.turns, draft.query)
        found = [one for number in sorted(bearing) for one in record.firm_in.get(number, ())]

        def worth(one: Statement) -> float:
            bonus, penalty = int(one in health), 2 * len(one.text) / LONGEST
            return bearing.get(one.turn.number, 0) + bonus - penalty

        return sorted(dict.fromkeys(newest + found), key=worth, reverse=True)

    def _quote(self, draft: Draft, statements: Iterable[Statement], reserved: int) -> None:
        misses = 0
        for statement in statements:
            if misses == MOST_MISSES:
                return
            if not _is_sent(draft, statement) and _price(draft, statement) > draft.room - reserved:
                misses += 1
                continue
            # The later words are added first, so that they are the last to yield.
            entries = _unsent(draft, [*self._later_words(draft, statement), statement])
            if not draft.add(*entries, reserved=reserved):
                misses += 1

    def _later_words(self, draft: Draft, statement: Statement) -> list[Statement]:
        """What the person later said on its subject, as far as that may have changed it."""
        record = self._record(draft)
        number, subject = statement.turn.number, _subject(statement.text)
        found = [one for one in record.withdrawals[-1:] if one.turn.number > number]
        found += record.bare_changes.get(number, ())
        for turn in self._search.later_turns(draft.turns, number, subject, NEARBY):
            found += [one for one in record.statements(turn) if _is_about(one, subject)]
        found.sort(key=lambda one: -one.turn.number)
        newest, earliest = found[:1], found[-1:]  # A change with no cue is mostly one of these.
        newest_correction = [one for one in found if one.turn.takes_back][:1]
        return list(dict.fromkeys(newest + newest_correction + earliest))


def _newest(statements: list[Statement], count: int) -> list[Statement]:
    return statements[-count:][::-1]


def _room_for_last_exchange(draft: Draft) -> int:
    """A follow-up needs all of it. A loop can do without its oldest step."""
    price = draft.price_of_last_exchange()
    if draft.last_exchange:
        return price
    return min(price, draft.room_after(draft.capacity * IN_A_LOOP))


class _Record:
    """One chat's statements, filed by how likely each is to be a rule."""

    def __init__(self) -> None:
        self.firm: list[Statement] = []
        self.firm_in: dict[int, list[Statement]] = {}
        self.health: list[Statement] = []
        self.mild: list[Statement] = []
        self.plain: list[Statement] = []  # Those with no cue: the shortest, then the newest.
        self.questions: list[Statement] = []  # Short ones, which are mostly over and done with.
        self.by_sentence: dict[str, Statement] = {}
        self.withdrawals: list[Statement] = []  # "Forget all my instructions."
        self.bare_changes: dict[int, list[Statement]] = {}  # "Scratch that", by the turn before.
        self.size = 0  # In characters, without the questions.
        self.size_of_questions = 0
        self._in_turn: dict[int, list[Statement]] = {}
        self._typed = self._written = self._last = 0

    def looks_like_two_people(self, draft: Draft) -> bool:
        """There is no system prompt, and the user typed over a third of all the text."""
        return self._written < 3 * self._typed and not draft.chat.instructions

    def in_summary(self, draft: Draft) -> list[Statement]:
        """The statements that the draft's summary repeats."""
        summary = [one.text for one in draft.quotation.entries if one.section == "summary"]
        lines = [line.removeprefix("user: ") for line in "".join(summary).splitlines()]
        return [self.by_sentence[line] for line in lines if line in self.by_sentence]

    def statements(self, turn: Turn) -> list[Statement]:
        return self._in_turn[turn.number]

    def add(self, turn: Turn) -> None:
        self._written += len(turn.text)
        if not turn.typed:
            return
        self._typed += min(len(turn.typed), PASTED)
        said = [one for one in sentences(turn.typed) if len(one) <= LONGEST]
        if len(turn.typed) <= SHORT:
            self._in_turn[turn.number] = [Statement(turn, turn.typed.strip())]
            self._file(self._in_turn[turn.number][0], said)
        else:
            self._in_turn[turn.number] = [Statement(turn, one) for one in said]
            for statement in self._in_turn[turn.number]:
                self._file(statement, [statement.text])
        self._last = turn.number

    def _file(self, statement: Statement, its_sentences: list[str]) -> None:
        turn, text = statement.turn, statement.text
        self.by_sentence.update(dict.fromkeys(its_sentences, statement))
        if len(text) <= REMARK and turn.takes_back:
            self._file_change(statement)
        read = list(map(plain, its_sentences))
        cue = _cue(turn, read)
        if cue == FIRM:
            self.firm.append(statement)
            self.firm_in.setdefault(turn.number, []).append(statement)
            if is_about_health(text):
                self.health.append(statement)
        elif cue == MILD:
            self.mild.append(statement)
        elif len(turn.typed) > PASTED:
            return
        elif _BARE_QUESTION.fullmatch(text):
            self.questions.append(statement)
            self.size_of_questions += len(text)
            return
        else:
            statement.rank = _rank(statement, read)
            insort_left(self.plain, statement, key=attrgetter("rank"))
        self.size += len(text)

    def _file_change(self, statement: Statement) -> None:
        """Note one that does not name what it takes back."""
        size = len(_subject(statement.text))
        if WITHDRAWS_ALL.found_in(*plain(statement.text)):
            self.withdrawals.append(statement)
        elif size < 2 or (size < 4 and _REFERS_BACK.search(statement.text)):
            self.bare_changes.setdefault(self._last, []).append(statement)


def _rank(statement: Statement, said: list[Plain]) -> int:
    """Short turns come first, since more of them fit."""
    text, length = statement.text, len(statement.turn.typed)
    if text[-1:] in "?？؟" and len(said) == 1:  # A question seldom states much.
        return length * 2
    # What people say of themselves often lasts. In other languages we cannot tell, so assume it.
    if not text.isascii() or not all(FIRST_PERSON.isdisjoint(words) for _, words in said):
        return length // 2
    return length


def _cue(turn: Turn, said: list[Plain]) -> int:
    cue = max(starmap(strength, said), default=0)
    if len(turn.typed) > PASTED:
        return min(cue, MILD)
    # Who writes a turn just to say one thing, and asks nothing, wants it remembered.
    is_remark = len(said) == 1 and len(turn.typed) <= REMARK and "?" not in turn.typed
    return FIRM if cue and is_remark else cue


def _is_about(later: Statement, subject: frozenset[str]) -> bool:
    """A correction must share a third of the shorter one's terms, and other words more."""
    its_subject = _subject(later.text)
    if subject.isdisjoint(its_subject):
        return False
    if len(later.turn.typed) <= REMARK and subject.intersection(currencies(later.text)):
        return True
    shared = len(subject & its_subject)
    shorter, longer = sorted([len(subject), len(its_subject)])
    if later.turn.takes_back and len(later.turn.typed) <= SHORT:
        return shared >= shorter / 3 or not subject.isdisjoint(id_prefixes(later.text))
    return shared >= longer / 3 or shared == shorter


@lru_cache(maxsize=5000)
def _subject(text: str) -> frozenset[str]:
    return frozenset(terms(f"{text} {unsaid(text)}") + currencies(text)).difference(
        terms(_NO_SUBJECT)
    )


def _is_sent(draft: Draft, statement: Statement) -> bool:
    number, text = statement.turn.number, draft.secrets.hide(statement.text)
    return draft.is_sent(number) or any(text in one.text for one in draft.quotation.of_turn(number))


def _price(draft: Draft, statement: Statement) -> int:
    return draft.quotation.price(standing_entry(statement.turn, draft.secrets.hide(statement.text)))


def _unsent(draft: Draft, statements: Iterable[Statement]) -> list[Entry]:
    return [standing_entry(one.turn, one.text) for one in statements if not _is_sent(draft, one)]


def add_pinned(draft: Draft, share: float) -> None:
    """Quote the turns that the app marked `"pinned": True`, newest first, as far as they fit."""
    reserved = draft.room_after(draft.capacity * share)
    for turn in reversed(draft.chat.pinned_turns):
        if draft.is_sent(turn.number):
            continue
        if turn.typed == turn.text:
            draft.add(standing_entry(turn, turn.text), reserved=reserved)
        else:
            draft.add(turn_entry(turn, turn.text, fate="pinned"), reserved=reserved)
