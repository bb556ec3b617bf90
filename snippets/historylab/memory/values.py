"""The ids, dates, paths and commands of turns that are not sent. A later call may need one."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from math import sqrt

from historylab.chat import messages
from historylab.chat.text import places, unescaped
from historylab.chat.turn import Turn
from historylab.context.draft import Draft
from historylab.context.entry import Entry, source_heading, speaker, writer
from historylab.memory.notebook import Notebook
from historylab.memory.pins import Mention
from historylab.tokens.tokenizer import Tokenizer

_WORD = re.compile(r"(?:[.~]{0,2}/|#)?\w+(?:[@./:+-]{1,3}\w+)*", re.ASCII)
# What a model cannot guess: a word with a digit, an email address, a path, or a booking code.
_IS_VALUE = re.compile(r"(?=.{4,120}\Z)(?:.*[\d@]|.*/.*[/.]|[A-Z]{6}\Z)")
_IS_AMOUNT = re.compile(r"[\d.]{,5}|[\d.]*\.\d+")  # Calls seldom copy one.
# A short number, a word in capitals or a time is mostly no id, unless it is typed or named as one.
_IS_PLAIN = re.compile(r"\d{,6}|[A-Z]{6}|[\d:TZ.+-]*\d:\d\d[\d:TZ.+-]*")
_NAMES_IT = re.compile(r'(?:"|(?i:id|number|code|ref|reference|port)\W{1,4})\Z')
_IS_COMMAND = re.compile(r"(?=.* )[a-z./][^`\n]{11,160}")

REMEMBERED = 2000  # Values. Beyond twice as many, the least promising are forgotten.
HALF_LIFE = 100  # Turns.
BY_USER, BY_CALL, OF_AMOUNT = 8, 3, 0.3  # What a mention weighs, where any other weighs 1.


@dataclass
class Value:
    """The turn that first gave a value, the last that named it, and what its mentions weigh."""

    first: Turn
    last: int = 0
    weight: float = 0


class Values:
    """The step that quotes values, under the turn that gave them."""

    def __init__(self, tokenizer: Tokenizer, notebook: Notebook | None = None) -> None:
        self._count = tokenizer.count
        self._notebook = notebook or Notebook()

    def add_to(self, draft: Draft, share: float) -> None:
        """Quote the most promising values that the draft lacks, in at most this share."""
        ledger = self._notebook.notes(self, draft.turns, _Ledger)
        chosen = self._choose(draft, ledger, draft.room - draft.room_after(draft.capacity * share))
        lines: dict[tuple[int, str, str], list[str]] = {}
        for text, value in ledger.values.items():
            if text in chosen:
                origin = value.first.number, *_origin(draft, value.first, text)
                lines.setdefault(origin, []).append(text)
        for (number, label, source), texts in lines.items():
            draft.add(Entry("pinned", (number,), " ".join(texts), label, source=source))

    def _choose(self, draft: Draft, ledger: "_Ledger", room: int) -> set[str]:
        sent = {text for turn in draft.kept for text in _values_in(turn)}
        sent |= {word for entry in draft.quotation.entries for word in _WORD.findall(entry.text)}
        room -= draft.quotation.price(Entry("pinned", (), ""))
        chosen: set[str] = set()
        headings: set[str] = set()
        for text in ledger.best_first():
            if text not in sent and not draft.secrets.overlap(text):
                label, source = _origin(draft, ledger.values[text].first, text)
                above = {label, f"{source_heading(source)}\n"} - headings
                room -= sum(map(self._count, [f" {text}", *above]))
                if room < 0:
                    break
                chosen.add(text)
                headings |= above
        return chosen


class _Ledger:
    """The values of one chat, in its order."""

    def __init__(self) -> None:
        self.values: dict[str, Value] = {}
        self._denied: set[str] = set()
        self._read = 0

    def best_first(self) -> list[str]:
        def promise(text: str) -> float:
            value = self.values[text]
            return value.weight / (HALF_LIFE + self._read - value.last)

        return sorted(self.values, key=promise, reverse=True)

    def add(self, turn: Turn) -> None:
        self._read = turn.number
        self._note(turn)
        if len(self.values) > 2 * REMEMBERED:
            for text in self.best_first()[REMEMBERED:]:
                del self.values[text]

    def _note(self, turn: Turn) -> None:
        """One value among a thousand, as in a listing, is less likely to matter than one of two."""
        found = _values_in(turn)
        if any(text in turn.typed for text in found):
            self._hear(turn.typed)
        found = [text for text in found if text not in self._denied]
        usual = BY_CALL if turn.actions else 1
        for text in found:
            weight = (BY_USER if text in turn.typed else usual) / sqrt(len(found))
            value = self.values.setdefault(text, Value(turn))
            value.weight += weight * (OF_AMOUNT if _IS_AMOUNT.fullmatch(text) else 1)
            value.last = turn.number

    def _hear(self, typed: str) -> None:
        """Only the person can deny a value, as in "not ORD-4471", or undo that."""
        for match in _WORD.finditer(typed):
            if _IS_VALUE.match(match[0]) and Mention(match).is_denied:
                self._denied.add(match[0])
                self.values.pop(match[0], None)
            else:
                self._denied.discard(match[0])


def _values_in(turn: Turn) -> list[str]:
    text = unescaped(turn.text)
    chunks = [one for one in text.split() if not one.isalpha() or one.isupper()]  # For speed.
    found = filter(_IS_VALUE.match, dict.fromkeys(_WORD.findall(" ".join(chunks))))
    words = [one for one in found if not _IS_PLAIN.fullmatch(one) or _is_named(one, turn, text)]
    commands = filter(_IS_COMMAND.fullmatch, _arguments(turn))
    return [*words, *(f"`{one}`" for one in commands)]


def _is_named(word: str, turn: Turn, text: str) -> bool:
    if word in turn.typed or ":" in word:
        return word in turn.typed
    return any(_NAMES_IT.search(text, max(0, at - 14), at) for at in places(text, word))


def _arguments(turn: Turn) -> Iterator[str]:
    yield turn.command or ""
    for call in turn.calls:
        given = messages.as_object(call.arguments) or {}
        yield from (one for one in given.values() if isinstance(one, str))


def _origin(draft: Draft, turn: Turn, value: str) -> tuple[str, str]:
    """The label of a value, and who wrote it."""
    call = draft.chat.groups.call_of(turn)
    source = speaker(replace(turn, name=call.name)) if call else writer(turn, value)
    return f"turn {turn.number}: ", source
