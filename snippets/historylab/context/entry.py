"""What is quoted, and how it is written so that it cannot pass for another's words or for ours.

What changes least comes first, which keeps as much of a prompt cache as can be kept.
"""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import lru_cache
from typing import Literal, get_args

from historylab.chat.authors import QUOTED, SAID, TALK
from historylab.chat.messages import RESULT_ROLES, ROLES
from historylab.chat.turn import Turn

Fate = Literal["kept", "shortened", "retrieved", "pinned", "summarized", "dropped"]
FATES: tuple[Fate, ...] = get_args(Fate)
Section = Literal["standing", "talk", "summary", "values", "turns"]

LABEL = QUOTED
THE_MESSAGE = ""  # Among the headings, it stands for what a message costs before it says anything.
HEADINGS: dict[Section, str] = {
    "standing": SAID,
    "talk": TALK,
    "summary": "Summary:",
    "values": "Values:",
    "turns": "Turns:",
}
BACKGROUND = ("summary", "values", "turns")  # The sections that stand under the label.
# The role `user` is a label only for what the person typed. These are for all else in their turns.
OTHERS = {"app": "app", "tool": "tool output", "document": "attachment", "person": "attachment"}
MIXED = "message with attachment"
LABELS = "|".join([*ROLES, "app", "attachment", "message with"])
SPEAKER = re.compile(r"^(?:user|assistant): ", re.MULTILINE)  # How a line of a summary may open.

_BREAK = "[\n\r\v\f\x1c-\x1e\x85\u2028\u2029]"
_OURS = (
    r"\[(?:Quoted from|Said |Left out|The first replies)"
    rf"|(?:Summary|Values|Turns|From (?:{LABELS})[^:\n]*):"
)
_LIKE_A_HEADING = re.compile(rf"(?:^|(?<={_BREAK}))(?={_OURS})")
_LIKE_A_SPEAKER = re.compile(rf"{_BREAK}(?={_OURS}|(?i:{LABELS})\b[^:\n]{{0,40}}:)")
_HAS_LINES = re.compile(_BREAK)
_MARK = re.compile('"""+')
_PLAIN_NAME = re.compile(r"[^\W\d_][\w .'-]{0,40}")
_RESERVED = re.compile(rf"(?i){LABELS}|{'|'.join(HEADINGS)}|tool output|undated|part")


@dataclass(eq=False)  # Never changed. A build makes hundreds, and frozen ones are slow to make.
class Entry:
    """Our `label`, then the `text` that comes from `turns`. If `is_whole`, it is all of one."""

    fate: Fate
    turns: Sequence[int]
    text: str
    label: str = ""
    day: date | None = None
    why: str = ""
    section: Section = "values"
    is_whole: bool = False
    source: str = ""  # Who said a value.
    line: str = field(init=False)  # As it is written.
    headings: Sequence[str] = field(init=False)

    def __post_init__(self) -> None:
        self.line = self.label + _written(self)
        self.headings = _headings(self.section, self.day, self.source)


def summary_entry(text: str, turns: int) -> Entry:
    """A summary of the first `turns` turns."""
    return Entry("summarized", range(1, turns + 1), text, section="summary")


def turn_entry(turn: Turn, text: str, why: str = "", fate: Fate = "retrieved") -> Entry:
    """A turn or a passage of it, word for word, under its speaker and its date."""
    is_whole, day = text == turn.text, turn.time.date() if turn.time else None
    label = f"{writer(turn, text)}: " if is_whole else f"{writer(turn, text)} (part): "
    return Entry(fate, (turn.number,), text, label, day, why, "turns", is_whole)


def standing_entry(turn: Turn, text: str) -> Entry:
    """What a user said that goes on holding. Its heading says that the user said it."""
    label = f"- {speaker(turn)}: " if turn.name else "- "
    return Entry("pinned", (turn.number,), text, label, None, "", "standing", text == turn.text)


def talk_entry(turn: Turn, text: str) -> Entry:
    """A line of an agent's talk: what the person typed, or what that answers."""
    who = speaker(turn) if text in (turn.text, turn.typed) else f"{speaker(turn)} (part)"
    return Entry("pinned", (turn.number,), text, f"{who}: ", None, "", "talk", text == turn.text)


def writer(turn: Turn, text: str) -> str:
    """Who wrote this text of a turn."""
    if turn.role != "user" or text in turn.typed:
        return speaker(turn)
    if any(line in text for line in turn.typed.splitlines() if line.strip()):
        return MIXED
    return OTHERS[turn.author]


def speaker(turn: Turn) -> str:
    """A turn's name or role. No name can pass for a role or for one of our headings."""
    if not turn.name:
        return turn.role
    if not _PLAIN_NAME.fullmatch(turn.name) or _RESERVED.fullmatch(turn.name.strip(" .'-_")):
        return f"{turn.role} named {json.dumps(turn.name)}"
    return f"{turn.role} {turn.name}" if turn.role in RESULT_ROLES else turn.name


def _written(entry: Entry) -> str:
    """An entry's text. One of several lines stands between marks that it does not itself hold."""
    if entry.section == "summary":
        return _LIKE_A_HEADING.sub("  ", entry.text)
    if not _HAS_LINES.search(entry.text) and not entry.text.startswith('"""'):
        return entry.text
    mark = '"' * max([3, *(len(run) + 1 for run in _MARK.findall(entry.text))])
    indented = _LIKE_A_SPEAKER.sub(lambda line_break: line_break[0] + "  ", entry.text)
    return f"{mark}\n{indented}\n{mark}"


@lru_cache(maxsize=1000)
def _headings(section: Section, day: date | None, source: str) -> list[str]:
    """What is paid for once, by the first entry that needs it."""
    lines = [THE_MESSAGE, f"{HEADINGS[section]}\n"]
    if section in BACKGROUND:
        lines.append(f"{LABEL}\n")
    if day:
        lines += [f"{_day_heading(day, day)}\n", f" {day.year}"]
    if source:
        lines.append(f"{source_heading(source)}\n")
    return lines


def _day_heading(day: date | None, last: date | None) -> str:
    """The year is written only when it changes, since it takes half of a date's tokens."""
    if day is None:
        return "Undated:"
    year = "" if last and last.year == day.year else f" {day.year}"
    return f"{day.day} {day:%B}{year}:"


def quotation_text(entries: Sequence[Entry]) -> str:
    """Standing instructions, then the background. Each section is in the order of the chat."""
    lines: list[str] = []
    for section, heading in HEADINGS.items():
        # Values are added newest first, and the passages of a turn in their own order.
        added = reversed(entries) if section == "values" else entries
        part = sorted((one for one in added if one.section == section), key=lambda e: e.turns[-1])
        if part:
            if section in BACKGROUND and LABEL not in lines:
                lines.append(LABEL)
            lines.append(heading)
            lines += _turn_lines(part) if section == "turns" else _lines_by_source(part)
    return "\n".join(lines)


def source_heading(source: str) -> str:
    """Who said the values below it."""
    return f"From {source}:"


def _lines_by_source(entries: Sequence[Entry]) -> Iterator[str]:
    by_source: dict[str, list[str]] = {}
    for entry in entries:
        by_source.setdefault(entry.source, []).append(entry.line)
    for source in sorted(by_source):
        yield from [source_heading(source)] if source else []
        yield from by_source[source]


def _turn_lines(entries: Iterable[Entry]) -> Iterator[str]:
    """Turns under their days. A blank line, which mostly costs nothing, marks turns left out."""
    day, number = None, None
    for entry in entries:
        if number and entry.turns[0] > number + 1:
            yield ""
        if entry.day != day:
            yield _day_heading(entry.day, day)
        yield entry.line
        day, number = entry.day, entry.turns[0]
