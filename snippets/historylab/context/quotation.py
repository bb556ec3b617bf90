"""The message that carries standing instructions, the summary, the pins and retrieved turns.

It is a user message, so that nothing quoted gains the authority of the app's instructions.
"""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace
from math import inf

from historylab.chat.text import whole_sentences
from historylab.chat.turn import Turn
from historylab.context.entry import (
    HEADINGS,
    SPEAKER,
    THE_MESSAGE,
    Entry,
    quotation_text,
    summary_entry,
)
from historylab.context.layout import Layout
from historylab.tokens.tokenizer import Tokenizer


class Quotation:
    """The entries, most important first. Its `size` is the sum of its lines.

    Tokens can run across lines, so `shrink` checks the finished text against the budget.
    """

    def __init__(self, tokenizer: Tokenizer) -> None:
        self.entries: dict[Entry, None] = {}  # A set that keeps its order.
        self.size = 0
        self.layout = Layout()
        self._tokenizer = tokenizer
        # How many entries each heading has, in the late quotation and in the early one.
        self._under = {True: Counter[str](), False: Counter[str]()}
        self._from_turn: dict[int, list[Entry]] = {}

    def lay_out(self, layout: Layout) -> None:
        """Go by another layout, under which the entries may need other headings."""
        entries = list(self.entries)
        for entry in entries:
            self.remove(entry)
        self.layout = layout
        for entry in entries:
            self.add(entry)

    def price(self, entry: Entry) -> int:
        """What adding the entry costs, with any headings that it is the first to need."""
        tokenizer, under = self._tokenizer, self._under[self.layout.is_late(entry.section)]
        tokens = tokenizer.count(entry.line + "\n")
        for heading in entry.headings:
            if under.get(heading):
                continue
            if heading == THE_MESSAGE:
                tokens += tokenizer.wrapping("user")
            else:
                tokens += tokenizer.count(heading)
        return tokens

    def add(self, entry: Entry, room: float = inf) -> bool:
        """Add an entry if it fits the room, and say whether it did."""
        price = self.price(entry)
        if price > room:
            return False
        self.size += price
        self.entries[entry] = None
        under = self._under[self.layout.is_late(entry.section)]
        for heading in entry.headings:
            under[heading] += 1
        if entry.section != "summary":
            self._from_turn.setdefault(entry.turns[-1], []).append(entry)
        return True

    def remove(self, entry: Entry) -> None:
        """Take an entry out again."""
        del self.entries[entry]
        self._under[self.layout.is_late(entry.section)].subtract(entry.headings)
        if entry.section != "summary":
            self._from_turn[entry.turns[-1]].remove(entry)
        self.size -= self.price(entry)

    def of_turn(self, number: int) -> Sequence[Entry]:
        """The entries that come from one turn."""
        return self._from_turn.get(number, ())

    def has_turn(self, number: int) -> bool:
        """Whether the turn is quoted whole."""
        return number in self._from_turn and any(e.is_whole for e in self._from_turn[number])

    def has_passage(self, number: int) -> bool:
        """Whether any of the turn is among the quoted turns."""
        return any(entry.section == "turns" for entry in self.of_turn(number))

    def release(self, number: int) -> None:
        """Drop what came from a turn that is now sent as a message."""
        for entry in list(self.of_turn(number)):
            self.remove(entry)

    def drop_parts(self, whole: Entry) -> None:
        """Drop the values and passages of a turn that is now quoted whole. A rule stays a rule."""
        for entry in list(self.of_turn(whole.turns[0])):
            if entry is not whole and entry.section in ("values", "turns", whole.section):
                self.remove(entry)

    def cut_summary(self, text: str, turns: int, room: int) -> Entry | None:
        """The whole sentences of a summary that fit. Later lines may correct earlier ones."""
        room -= self.price(summary_entry("", turns))
        while "\n" in text and self._tokenizer.count_afresh(text) > room:
            text = text.partition("\n")[2]
        text = whole_sentences(text, self._tokenizer.cut(text, room)).strip()
        return summary_entry(text, turns) if any(map(str.isalnum, text)) else None

    def drop_repeats(self, turns: Sequence[Turn], kept: Collection[int]) -> None:
        """Take out the lines of the summary that a turn sent whole already says."""
        summary = next((entry for entry in self.entries if entry.section == "summary"), None)
        if summary is None:
            return
        sent = list(kept)
        if not self.layout.cache:  # A late quotation changes each time, and the summary must not.
            sent += [entry.turns[0] for entry in self.entries if entry.is_whole]
        said = [turns[number - 1].text for number in sent if number in summary.turns]
        lines = summary.text.splitlines()
        fresh = [line for line in lines if not line or not _is_said(SPEAKER.sub("", line), said)]
        if fresh != lines:
            self.remove(summary)
            if text := "\n".join(fresh).strip():
                self.add(replace(summary, text=text))

    def shrink(self, limit: int) -> tuple[list[Turn], list[Turn], int]:
        """The early message, the late one and their tokens. What came last yields to the limit."""
        while True:
            early, late = self._message(self.entries, False), self._message(self.entries, True)
            tokens = self._tokens(early + late)
            if tokens <= limit or not self.entries:
                return early, late, tokens
            entry = next(reversed(self.entries))
            self.remove(entry)
            if entry.section == "summary":
                # It is cut, not dropped. It must lose a token at least, or this would never end.
                whole = self.price(replace(entry, text="")) + self._tokenizer.count(entry.text)
                room = min(self.price(entry) - (tokens - limit), whole - 1)
                if shorter := self.cut_summary(entry.text, len(entry.turns), room):
                    self.add(shorter)

    def exact_size(self, entries: Collection[Entry]) -> int:
        """The tokens that a finished quotation of just these entries would take."""
        return self._tokens(self._message(entries, False) + self._message(entries, True))

    def _tokens(self, messages: list[Turn]) -> int:
        wrapping = self._tokenizer.wrapping("user")
        return sum(wrapping + self._tokenizer.count_lines(one.text) for one in messages)

    def _message(self, among: Collection[Entry], is_late: bool) -> list[Turn]:
        sections = [one for one in HEADINGS if self.layout.is_late(one) == is_late]
        entries = [one for one in among if one.section in sections]
        if not entries:
            return []
        message = {"role": "user", "content": quotation_text(entries)}
        return [Turn(0, "user", message["content"], message=message, typed="", author="app")]


def _is_said(line: str, texts: Sequence[str]) -> bool:
    """Whether a text holds the line, however it is spaced. Few hold even its longest word."""
    longest = max(line.split(), key=len, default="")
    return not line or any(line in " ".join(text.split()) for text in texts if longest in text)
