"""A typed transcript: `User: ...` lines, where a message runs on until the next label."""

import re
from collections import Counter
from difflib import get_close_matches
from textwrap import dedent
from typing import NamedTuple

from historylab.errors import HistoryLabError
from historylab.formats import names
from historylab.formats.assembly import RECIPE
from historylab.formats.json_files import Value
from historylab.formats.names import folded, role_of
from historylab.shapes.common import Notes, shown

DAY = r"\d{1,4}[-/.]\d\d?[-/.]\d{1,4}"
HOUR = r"\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?:\s?[ap]m\b)?(?:Z|[+-]\d\d:\d\d)?"
TIME = rf"{DAY}(?:(?:T|,?\s){HOUR})?|{HOUR}"
WORD = r"[\w.'’-]{0,29}"
BOLD = r"[*_]{0,2}"
LABEL = re.compile(  # Every repeat is bounded, so that no line can make it slow.
    rf"""
    [ ]{{0,3}} (?P<heading>\#{{1,6}}\s)? (?:[-*•>]\s)? {BOLD}
    (?: [\[(]? (?: turn\s?\#?\d{{1,9}} | (?P<time>{TIME}) | \d{{1,9}}(?=[.)\]]) ) [\])]?
        [-–—\s.:,|*]{{0,6}} ){{0,2}}                                     # Turn 3, [10:32], 3.
    [\[<]? (?P<who> [^\W\d_]{WORD} (?:[ ](?!said\b)\w{WORD}){{0,2}} ) [\]>]? (?:[ ]said)? {BOLD}
    (?: \s?[(\[] (?P<aside>[^()\[\]]{{1,40}}) [)\]] )? {BOLD}            # (Ada), (10:32)
    (?(heading) \s{{0,3}}(?:[:：]|$) | \s{{0,3}}[:：](?!//) ) (?:[*_]{{2}}(?=\s|$))? \s*
    """,
    re.VERBOSE | re.IGNORECASE,
)
COLOUR_CODE = re.compile(r"\x1b\[[0-9;]{0,20}m")  # In a log of what a terminal showed.
DIVIDER = re.compile(r"[-=#*\[( ]{0,20}turn\s?#?\d+[-=#*\]): ]{0,20}", re.IGNORECASE)
# These label speakers in some transcripts, and in others start lines such as "Model: XPS 13".
DOUBTFUL = {"model", "action", "function", "instructions", "support", "client", "guest", "operator"}
DOUBTFUL |= {"question", "answer", "q", "a", "me", "you", "developer"}
SIDES = set(names.SIDES)
USUAL = ("user", "assistant", "customer", "agent")  # "Usr:" may be a slip for one of these.
NO_LABEL = "lines that start with {} read as part of a message"
TITLE_LINES = 3
# These label the lines of YAML and of programs' logs.
NO_NAMES = {*names.WHO_KEYS, *names.CONTENT_KEYS, "info", "error", "debug"}


class Label(NamedTuple):
    who: str
    name: str | None
    time: str | None
    rest: str


def messages(text: str, notes: Notes) -> list[Value]:
    """Each message as an object."""
    lines = dedent(COLOUR_CODE.sub("", text)).split("\n")
    labels, fenced, is_unclosed = _labels(lines)
    speakers = _speakers(list(labels.values()), sum(map(bool, lines)))
    _note_doubtful(list(labels.values()), speakers, notes)
    starts = [index for index, label in labels.items() if label.who.casefold() in speakers]
    starts = _without_lookalikes(starts, lines, labels, notes)
    first = starts[0] if starts else len(lines)
    above = [line for line in lines[:first] if line.strip() and not DIVIDER.fullmatch(line)]
    # A few lines are a title. More may be talk whose speakers are marked in some other way.
    by_name = not any(map(role_of, speakers))
    talk_is_above = len(above) > TITLE_LINES and (by_name or len("".join(above)) > len(text) / 2)
    misses_a_side = len(speakers) == 1 and first > min(labels)
    names_are_quoted = starts and by_name and above and lines[first].startswith(">")
    if not starts or talk_is_above or misses_a_side or names_are_quoted:
        raise HistoryLabError(
            "no chat was found in it. Expected JSON, a table with role and content columns, or "
            f"lines that start with 'User:' and 'Assistant:', not {shown((above or lines)[0])}. "
            f"{RECIPE}"
        )
    if within := [index for index, label in fenced.items() if label.who.casefold() in speakers]:
        if is_unclosed:
            raise HistoryLabError(
                f"line {within[0] + 1}: a code fence is left open, so it is unclear whether "
                "this line starts a message. Close the fence with ```."
            )
        notes["labels within a code fence read as part of a message"] += len(within)
    notes["skipped lines above the first message"] += len(above)
    return [
        Value(f"line {start + 1}", _message(labels[start], lines[start + 1 : end]))
        for start, end in zip(starts, [*starts[1:], len(lines)], strict=True)
    ]


def _labels(lines: list[str]) -> tuple[dict[int, Label], dict[int, Label], bool]:
    """What could be a label, outside code fences and within, and whether a fence stays open."""
    labels: dict[int, Label] = {}
    fenced: dict[int, Label] = {}
    opening = None
    for index, line in enumerate(lines):
        if found := LABEL.match(line):
            labels[index] = _label(found, line[found.end() :])
        rest = line[found.end() if found else 0 :]
        if not rest.lstrip().startswith("```") or line.count("```") > 1:
            continue
        if opening is None or line.strip() != "```":  # If one was open, its reply was cut off.
            opening = index
        else:
            fenced |= {one: labels.pop(one) for one in range(opening + 1, index) if one in labels}
            opening = None
    return labels, fenced, opening is not None


def _without_lookalikes(
    starts: list[int], lines: list[str], labels: dict[int, Label], notes: Notes
) -> list[int]:
    """Pasted text must not pass for a message: "System: Windows 11", or "  user: root"."""
    real: list[int] = []
    flush = [index for index in starts if not lines[index].startswith("  ")]
    indented = set(starts) - set(flush) if len(flush) > len(starts) / 2 else set()
    others = labels.keys() - starts
    for index in starts:
        label = labels[index]
        follows_user = real and role_of(labels[real[-1]].who) == "user"
        is_in_a_list = "".join(lines[index - 2 : index]).endswith(":") or index - 1 in others
        is_a_spec = role_of(label.who) == "system" and not label.time
        if real and (index in indented or (is_a_spec and (follows_user or is_in_a_list))):
            notes[NO_LABEL.format(shown(labels[index].who))] += 1
        else:
            real.append(index)
    return real


def _label(found: re.Match[str], rest: str) -> Label:
    who, aside, time = found["who"], found["aside"], found["time"]
    if aside and re.fullmatch(TIME, aside, re.IGNORECASE):
        return Label(who, None, aside, rest)
    if aside and role_of(aside) and not role_of(who):  # Ada (customer):
        return Label(aside, who, time, rest)
    if aside and not role_of(who):
        return Label(f"{who} ({aside})", None, time, rest)
    first, _, name = who.partition(" ")
    if name and not role_of(who) and role_of(first) in SIDES and name.isdigit():  # Agent 2:
        return Label(first, who, time, rest)
    return Label(who, aside, time, rest)


def _speakers(labels: list[Label], lines: int) -> set[str]:
    """The labels that start messages. Any other, such as "Order number:", is part of one."""
    counts = Counter(label.who.casefold() for label in labels)
    speakers = {who for who in counts if role_of(who) and folded(who) not in DOUBTFUL}
    for who, _ in counts.most_common():
        if role_of(who) in SIDES - set(map(role_of, speakers)):
            speakers.add(who)
    # Where a side has no usual label, it goes by a name: one that opens the chat, or recurs.
    likely = {who for who in counts if counts[who] > 1}
    if labels and labels[0].rest:  # With no text after it, it is a heading.
        likely.add(labels[0].who.casefold())
    if not speakers and len(counts) == 2 and len(labels) == lines:
        likely.update(counts)
    named = [who for who, _ in counts.most_common() if who in likely and not role_of(who)]
    if speakers:
        return speakers | set(named[: len(SIDES - set(map(role_of, speakers)))])
    # With no usual label at all, two names must start most of the labelled lines.
    pair = set(named[:2])
    is_most = sum(counts[who] for who in pair) > len(labels) * 2 / 3
    return pair if len(pair) == 2 and is_most and NO_NAMES.isdisjoint(pair) else set()


def _note_doubtful(labels: list[Label], speakers: set[str], notes: Notes) -> None:
    counts = Counter(label.who.casefold() for label in labels)
    sides = {role_of(who) or who for who in speakers if role_of(who) in (*SIDES, None)}
    for label in labels:
        who = label.who.casefold()
        could_speak = len(sides) < 2 or counts[who] > 1 or role_of(who)
        if who not in speakers and (could_speak or get_close_matches(who, USUAL, 1, 0.75)):
            notes[NO_LABEL.format(shown(label.who))] += 1
    # One "Agent:" among many "Assistant:" may be a handover, or may be pasted.
    usual = {role_of(who) for who in speakers if counts[who] > 1} & SIDES
    for who in sorted(speakers):
        if counts[who] == 1 and role_of(who) in usual:
            notes[f"a lone label {shown(who)} read as a turn of the {role_of(who)}"] += 1


def _message(label: Label, following: list[str]) -> dict[str, str | None]:
    lines = [label.rest, *following]
    while lines and (DIVIDER.fullmatch(lines[-1]) or lines[-1].strip() in ("", "---")):
        lines.pop()
    content = "\n".join(lines).strip()
    if not (label.name or label.time) and role_of(label.who):
        return {"role": label.who, "content": content}
    return {"speaker": label.who, "name": label.name, "timestamp": label.time, "content": content}
