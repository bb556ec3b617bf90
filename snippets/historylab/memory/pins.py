"""Exact values, such as order ids, that are carried forward however old they get."""

import re
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from historylab.chat import phrases
from historylab.chat.cues import REPLACES, plain
from historylab.chat.text import unescaped
from historylab.chat.turn import Turn
from historylab.context.draft import Draft
from historylab.context.entry import Entry, writer
from historylab.errors import HistoryLabError
from historylab.memory.notebook import Notebook
from historylab.memory.terms import word_set

Patterns = Mapping[str, str | re.Pattern[str]]

IDENTIFIERS: Patterns = {
    "email": r"(?a)(?<![\w.+-])[\w.+-]{1,64}+@[\w-]{1,63}(?:\.[\w-]{1,63})+",
    "phone": r"(?a)(?<![\w+])(?:\+\d[\d ()-]{7,16}|(?:\(\d{3}\) ?|\d{3}[ .-])\d{3}[ .-]\d{3})\d\b",
    "id": r"""(?ax) (?<![\w@.+-]) (?=[\#\w/-]{5}|\#\d{3})
        (?: \#\d{3} | (?:\d{3}-)?\d{5}                  # #4417, 3348917502
          | [A-Za-z][A-Za-z_-]{0,30}+\d | [A-Z]{2,6}/\d  # ORD-4472, ana_diaz_12, INV/2026/7
          | \d{1,10}[A-Z][A-Z\d] | [\da-f]{8}-           # 4WQ150, a UUID
        ) \w{0,36}+ (?: (?:-|/(?=\d)) \w{1,36}+ ){0,6}+  # The rest of it, so never a fragment.
        (?! \w | \.\d | [\w.+-]{0,64}@ )""",
}
# Quick tests that spare most words the slow patterns above.
_NEEDS = {
    IDENTIFIERS["email"]: re.compile("@"),
    IDENTIFIERS["phone"]: re.compile(r"[0-9][\d ().-]{7}"),
    IDENTIFIERS["id"]: re.compile("[0-9]"),
}
_DIGIT_OR_AT = re.compile("[0-9@]")
# Every phrase that takes a value back holds one of these words. Looking first is quicker.
_CUE_WORDS = REPLACES.words | word_set(
    """not t isnt wasnt dont didnt instead rather longer never ignore disregard forget
    incorrect outdated old replace from"""
)
NEARBY = 64  # How many characters on each side of a value are read.
MOST_MISSES = 10  # How many pins that do not fit are passed over before giving up.
REMEMBERED = 8  # A replacement that names no old value is for one of the last few.


@dataclass(slots=True)
class Pin:
    """A value, and the numbers of the turns that hold it."""

    label: str
    value: str
    writer: str  # Who first wrote it, unless the person typed it later.
    is_typed: bool
    turns: list[int] = field(default_factory=list)


def compile_pins(pins: Patterns) -> dict[str, re.Pattern[str]]:
    """Check the `pins` option."""
    if not isinstance(pins, Mapping):
        raise HistoryLabError("pins must map labels to patterns, as in {'order': r'ORD-\\d+'}.")
    compiled = {}
    for label, pattern in pins.items():
        try:
            compiled[str(label)] = re.compile(pattern)
            compiled[str(label)].match("")  # Refuses a pattern of bytes.
        except (re.error, TypeError, OverflowError) as error:
            raise HistoryLabError(
                f"The pin {label!r} is not a regular expression: {error}."
            ) from None
    return compiled


class Mention:
    """A value, with the words around it. They are read as English, and in doubt deny nothing."""

    def __init__(self, match: re.Match[str]) -> None:
        self.text = match[0]
        self.value = self.text.casefold()
        said, (start, end) = match.string, match.span()
        self._before = said[max(0, start - NEARBY) : start].replace("’", "'")
        self._after = said[end : end + NEARBY].replace("’", "'")

    @property
    def has_cue(self) -> bool:
        """If not, it is neither denied nor a replacement."""
        near, its_words = plain(f"{self._before} {self._after}")
        return not _CUE_WORDS.isdisjoint(its_words) or "不是" in near

    @property
    def is_denied(self) -> bool:
        """As in "not ORD-1" or "ORD-1 was a typo", but not "Why wasn't ORD-1 sent?"."""
        before, after = self._before, self._after
        swapped = phrases.SWAP_FROM.search(before) and phrases.SWAP_TO.match(after)
        # In "the status of ORD-1 is wrong", it is the status that is wrong.
        called_wrong = phrases.DENIED_AFTER.match(after) and not phrases.OBJECT.search(before)
        cued = phrases.DENIED_BEFORE.search(before) or called_wrong or swapped
        return bool(cued) and not phrases.WHY.search(before)

    @property
    def is_replacement(self) -> bool:
        """As in "Sorry, I meant ORD-2", but not "Actually, my other order is ORD-2"."""
        cued = REPLACES.found_in(*plain(self._before)) or phrases.INSTEAD.match(self._after)
        return bool(cued) and not phrases.ADDING.search(f"{self._before} {self._after}")

    @property
    def is_asked(self) -> bool:
        """Whether it stands in a question."""
        return phrases.QUESTION.match(self._after) is not None

    @property
    def shape(self) -> str:
        """ORD-4471 and ORD-12 both have the shape "ord-0"."""
        return re.sub(r"\d+", "0", self.value.lstrip("#"))

    @property
    def noun(self) -> str | None:
        """What the user calls it: "zip" in "my zip code is 94107"."""
        named = phrases.NAMED.search(self._before)
        return named[1].lower() if named else None


class Pins:
    """The step that quotes values which match `pins`. Every policy has one, as `self.pins`."""

    def __init__(self, patterns: Patterns, notebook: Notebook | None = None) -> None:
        self.patterns = compile_pins(patterns)
        self._notebook = notebook or Notebook()
        # What the app's own patterns match is sent even if it is a secret.
        ours = IDENTIFIERS.values()
        self._asked_for = {label for label, one in self.patterns.items() if one.pattern not in ours}

    def add_to(self, draft: Draft, share: float = 1) -> None:
        """Quote the values that still stand, newest first, in this share of the capacity."""
        self.add_within(draft, int(draft.capacity * share))

    def add_within(self, draft: Draft, limit: int | None) -> None:
        """The same, with a limit in tokens. The headings come on top of it."""
        if not self.patterns:
            return
        board = self._notebook.notes(self, draft.turns, lambda: Pinboard(self.patterns))
        headings = draft.quotation.price(Entry("pinned", (), "", source="user"))
        reserved, misses = max(0, draft.room_after(limit) - headings), 0
        quoted = {entry.text for entry in draft.quotation.entries if entry.section == "values"}
        for pin in board.newest_first(draft.message.typed if draft.message else ""):
            if pin.value in quoted or draft.is_sent(pin.turns[-1]):
                continue
            if pin.label in self._asked_for or not draft.secrets.overlap(pin.value):
                label, source = f"{pin.label}: ", pin.writer
                entry = Entry("pinned", pin.turns, pin.value, label, source=source)
                misses += not draft.add(entry, reserved=reserved)
                if misses == MOST_MISSES:
                    return


class Pinboard:
    """The values that still stand in one chat."""

    def __init__(self, patterns: Mapping[str, re.Pattern[str]], turns: Sequence[Turn] = ()) -> None:
        self._tests = [(label, one, _NEEDS.get(one.pattern)) for label, one in patterns.items()]
        self._pins: dict[str, Pin] = {}  # By folded value, in order of last mention.
        self._denied: set[str] = set()
        self._offered = {label: deque[Mention](maxlen=REMEMBERED) for label in patterns}
        for turn in turns:
            self.add(turn)

    def newest_first(self, message: str = "") -> Iterator[Pin]:
        """The values that the user has not taken back, so far or in `message`."""
        gone = {value for found in self._find(message) for value in self._taken_back(*found)}
        return (self._pins[value] for value in reversed(self._pins) if value not in gone)

    def _find(self, text: str) -> Iterator[tuple[str, list[Mention]]]:
        first = _DIGIT_OR_AT.search(text)
        for label, pattern, needs in self._tests:
            start = 0
            if needs:
                if not (needed := first and needs.search(text, first.start())):
                    continue
                start = text.rfind(" ", 0, needed.start()) + 1
            if found := [Mention(one) for one in pattern.finditer(text, start) if one[0].strip()]:
                yield label, found

    def add(self, turn: Turn) -> None:
        """Note the values of the next turn."""
        is_json = turn.role == "tool" or turn.message.get("tool_calls")
        in_text = list(self._find(unescaped(turn.text) if is_json else turn.text))
        for label, found in self._find(turn.typed) if in_text and turn.typed else ():
            self._hear_user(label, found)
        for label, found in in_text:
            if turn.role == "assistant" and not is_json and len(found) == 1 and found[0].is_asked:
                self._offered[label].extend(found)  # "Is it ORD-4471?"
            for mention in found:
                if mention.value not in self._denied:
                    self._note(label, mention, turn)

    def _note(self, label: str, mention: Mention, turn: Turn) -> None:
        pin, is_typed = self._pins.pop(mention.value, None), mention.text in turn.typed
        if pin is None:
            pin = Pin(label, mention.text, writer(turn, mention.text), is_typed)
        elif is_typed and not pin.is_typed:
            pin.writer, pin.is_typed = writer(turn, mention.text), True
        pin.turns.append(turn.number)
        self._pins[mention.value] = pin

    def _hear_user(self, label: str, found: Sequence[Mention]) -> None:
        """Only the user can take a value back, or bring it back. Asking about it does neither."""
        gone = self._taken_back(label, found)
        for one in found:
            if one.value in self._denied and not one.is_asked:
                self._denied.remove(one.value)
        for value in gone:
            self._denied.add(value)
            self._pins.pop(value, None)
        self._offered[label].extend(found)

    def _taken_back(self, label: str, found: Sequence[Mention]) -> set[str]:
        """The values that a user's turn denies by name, or else the one that it replaces."""
        if not any(mention.has_cue for mention in found):
            return set()
        if denied := {mention.value for mention in found if mention.is_denied}:
            return denied
        for place, new in enumerate(found):
            if new.is_replacement:
                earlier = reversed(
                    [*self._offered[label], *found[max(0, place - REMEMBERED) : place]]
                )
                others = (old for old in earlier if old.value != new.value)
                standing = [old for old in others if old.value not in self._denied]
                return _replaced(standing, new, is_id=label == "id")
        return set()


def _replaced(earlier: Sequence[Mention], new: Mention, is_id: bool) -> set[str]:
    """The newest of the same shape, as ORD-1 and ORD-2 are, or else the newest that could be."""
    for old in earlier:
        if old.shape == new.shape and not new.value.lstrip("#").isdecimal():
            return {old.value}
    for old in earlier:
        nouns_agree = old.noun == new.noun or not (old.noun and new.noun)
        lengths_agree = abs(len(old.value) - len(new.value)) <= 1
        if nouns_agree and (lengths_agree or not is_id):  # Ids of one kind are about as long.
            return {old.value}
    return set()
