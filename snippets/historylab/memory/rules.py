"""A summarizer with no model: it keeps the sentences that look most worth keeping.

It copies sentences and never rewords them, and it lists tool calls. Its cues are English; in
other languages it goes by digits and capitals alone.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from heapq import nlargest

from historylab.chat.cues import FIRM, plain, strength, takes_back
from historylab.chat.text import brief, sentences
from historylab.chat.turn import Turn
from historylab.memory.terms import STOP_WORDS

_NUMBER = re.compile(r"[\d@]")
_NAME = re.compile(r"[A-Z](?<=[a-z,] .)[a-z]")  # Looking back last is the quicker way.
_WISHES = {"my", "our", "need", "must", "only", "never", "always", "cannot", "t", "not"}
_WISHES |= {"allergic", "prefer", "want", "like", "love", "hate", "please", "decide", "decided"}
_WISHES |= {"chose", "cancel", "deadline", "budget"}
PLENTY = 1000  # So many turns of the user's fill any summary, so the rest need no weighing.
STEP = 1  # What a call weighs: more than anything that the assistant says but a name and a number.
LONGEST = 240  # Characters of one sentence.
LONGEST_CALL = 80  # Characters of one call's arguments.
TALLY = "assistant: calls so far: "
CALLED = "assistant: called "


class Rules:
    """A policy's default summarizer. It has no context window to fit."""

    chunk_tokens = None

    def __init__(self, count: Callable[[str], int]) -> None:
        self._count = count

    def __call__(self, previous: str, turns: Sequence[Turn], max_tokens: int) -> str:
        """The weightiest lines of the old summary and the new turns, in their original order."""
        count = self._count
        tally = _tally(previous, turns)
        top = [tally] if tally and count(tally) <= max_tokens // 2 else []
        earlier = [line for line in previous.splitlines() if not line.startswith(TALLY)]
        lines = list(dict.fromkeys([*earlier, *_lines(turns)]))
        ranked = nlargest(max_tokens, zip(_weights(lines), range(len(lines)), strict=True))
        chosen, room = [], max_tokens - sum(count(line) + 1 for line in top)
        for line_weight, place in ranked:
            if line_weight <= 0 or room < 5:
                break
            if (price := count(lines[place]) + 1) <= room:
                chosen.append(place)
                room -= price
        if not chosen and not top:  # An empty summary would count as a failure.
            return next((lines[at] for _, at in ranked if count(lines[at]) <= max_tokens), "…")
        return "\n".join(top + [lines[place] for place in sorted(chosen)])


def _lines(turns: Sequence[Turn]) -> Iterator[str]:
    """Each sentence under its speaker, and each call. Results are left to pins and lookup."""
    users = [turn for turn in turns if turn.typed]
    for turn in users if len(users) > PLENTY else turns:
        if turn.role in ("user", "assistant"):
            for sentence in sentences(_said(turn)):
                if sentence := " ".join(sentence.split()):
                    yield f"{turn.role}: {_shortened(sentence)}"
            for name, arguments in turn.actions:
                yield f"{CALLED}{name} {brief(arguments, LONGEST_CALL)}".rstrip()


def _said(turn: Turn) -> str:
    """Its words, without the calls or the command."""
    if turn.role == "user":
        return turn.typed
    if calls := turn.calls:
        return turn.text.partition(f"{calls[0].name}(")[0]
    return turn.text.partition("```")[0] if turn.command else turn.text


def _shortened(sentence: str) -> str:
    return sentence if len(sentence) <= LONGEST else sentence[:LONGEST].rsplit(" ", 1)[0] + " …"


def _weights(lines: Sequence[str]) -> Iterator[float]:
    """A user who comes back to a subject may have changed sides, so the later line weighs more."""
    last_about: dict[str, tuple[frozenset[str], float]] = {}
    for line in lines:
        line_weight = weight(line)
        if line.startswith("user: ") and line[-1] not in "?？":
            subject = frozenset(plain(line[6:])[1]) - STOP_WORDS
            for earlier, its_weight in {last_about[word] for word in subject if word in last_about}:
                if 2 * len(earlier & subject) >= max(len(earlier), len(subject)):
                    line_weight = max(line_weight, its_weight)  # Ties go to the later line.
            last_about.update(dict.fromkeys(subject, (subject, line_weight)))
        yield line_weight


def weight(line: str) -> float:
    """Specifics weigh most, then wishes and changes. The assistant's words count for little."""
    speaker, _, sentence = line.partition(": ")
    specifics = 3 * bool(_NUMBER.search(sentence)) + 2 * bool(_NAME.search(sentence))
    if speaker != "user":
        return STEP if line.startswith(CALLED) else (specifics - 2) / 2
    said, words = plain(sentence)
    cues = 2 * (not _WISHES.isdisjoint(words)) + 3 * takes_back(said, words)
    cues += 2 * (strength(said, words) == FIRM)
    is_statement = len(sentence.encode(errors="replace")) > 20 and sentence[-1] not in "?？"
    return specifics + cues + is_statement


def _tally(summary: str, turns: Sequence[Turn]) -> str:
    """How often each tool was called, counting on from the summary's own tally. "" if never."""
    earlier = next((line for line in summary.splitlines() if line.startswith(TALLY)), "")
    counts = Counter({name: int(n) for n, name in re.findall(r" (\d{1,9}) ([^\s,]+)", earlier)})
    counts.update(name for turn in turns for name, _ in turn.actions)
    return TALLY + ", ".join(f"{n} {name}" for name, n in counts.items()) if counts else ""
