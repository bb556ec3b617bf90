"""Hear, by their wording, the sentences that take something back and those that lay down a rule.

In doubt a turn counts as a correction: sending one too many costs a few tokens, and sending an
old value alone gives a wrong answer. Only pins drop what was corrected, so they need a sure cue.
"""

import re
from collections.abc import Iterable, Mapping

from historylab.chat import phrases

Plain = tuple[str, list[str]]  # A text in lower case, and its words.

FIRM, MILD = 2, 1
BRIEF = 14  # Words. A longer command is mostly part of one task.
BEFORE = 64  # No pattern starts more characters than this before its key word.
OPENING = 300  # An assistant owns up at the start. Further on, "typo" is just a word.
_ONLY_LETTERS = bytes(byte if 97 <= byte <= 122 else 32 for byte in range(256))


class Cues:
    """Tables of phrases. Only those filed under a text's own words are tried, for speed."""

    def __init__(self, *tables: Mapping[str, str], then: str = "") -> None:
        self.by_word: dict[str, list[str]] = {}
        for keys, pattern in (item for table in tables for item in table.items()):
            for word in keys.split():
                whole = "(?:" + pattern.replace("@", rf"\b{word}\b") + ")" + then
                self.by_word.setdefault(word, []).append(whole)
        self.words = frozenset(self.by_word)
        self._compiled: dict[str, re.Pattern[str]] = {}

    def found_in(self, said: str, its_words: Iterable[str]) -> bool:
        """Whether a text in `plain` form holds one of them."""
        for word in self.words.intersection(its_words):
            if word not in self._compiled:  # Compiling them all would slow every start.
                self._compiled[word] = re.compile("|".join(self.by_word[word]))
            if self._compiled[word].search(said, max(0, said.find(word) - BEFORE)):
                return True
        return False


def plain(text: str) -> Plain:
    """The text as cues read it, and its words. A regular expression would find them slowly."""
    said = text.lower().replace("’", "'")
    return said, said.encode(errors="replace").translate(_ONLY_LETTERS).decode().split()


_OWNING_UP = Cues(phrases.SLIPS, {"wrong": r"\bi was @"})
_TAKING_BACK = Cues(
    phrases.SLIPS, phrases.SURE, phrases.LIKELY, phrases.OF_ALL, *phrases.NEWS.values()
)
_UNSPACED = re.compile("不对|改成|改为|其实|搬到|訂正|ではなく|じゃなくて")
_SUBJECTS = {subject: Cues(table) for subject, table in phrases.NEWS.items()}
WITHDRAWS_ALL = Cues(phrases.OF_ALL)
REPLACES = Cues(
    phrases.SLIPS,
    phrases.SURE,
    phrases.BEFORE_A_VALUE,
    then=rf"(?:\W+(?:it|s|is|was|the|my|use|please|{phrases.THING})\b){{0,5}}\W*$",
)
_FIRM = Cues(phrases.RULES, phrases.TASTES, phrases.CONDITIONS)
_COMMANDS, _LIKINGS = Cues(phrases.COMMANDS), Cues(phrases.LIKINGS)
_STATING_WORDS = _FIRM.words | _COMMANDS.words | _LIKINGS.words
_ASKING = "do|does|did|is|are|was|can|could|should|would|will|why|what|how|who|which"
_QUESTION = re.compile(rf"[^a-z]*(?:{_ASKING})(?![a-z]).*\?$")
_POLITE = re.compile(r"please|^(?:can|could|would) you\b")
_HEALTH = re.compile(
    "allerg|anaphyla|intoleran|co?eliac|diabet|asthma|epilep|pregnan|medication", re.I
)


def takes_back(said: str, words: Iterable[str]) -> bool:
    """Whether a person's text, in `plain` form, corrects or withdraws something."""
    return _TAKING_BACK.found_in(said, words) or bool(not said.isascii() and _UNSPACED.search(said))


def owns_up(reply: str) -> bool:
    """Whether an assistant's reply admits a slip."""
    opening = reply[:OPENING].lower()
    for word in _OWNING_UP.words:  # So few words are quicker to look for than a text is to split.
        if word in opening:
            return _OWNING_UP.found_in(*plain(opening))
    return False


def unsaid(text: str) -> str:
    """Words for what a correction is about and leaves out: "live" for "I moved to Lima"."""
    said, words = plain(text)
    return " ".join(about for about, cues in _SUBJECTS.items() if cues.found_in(said, words))


def is_about_health(text: str) -> bool:
    """Forgetting one of these does the most harm."""
    return _HEALTH.search(text) is not None


def strength(said: str, words: list[str]) -> int:
    """For a `plain` sentence: FIRM for a rule or a condition, MILD for a liking or a wish, or 0."""
    keys = _STATING_WORDS.intersection(words)
    if not keys or (_QUESTION.match(said) and not _POLITE.search(said)):
        return 0
    if _FIRM.found_in(said, keys):
        return FIRM
    if _COMMANDS.found_in(said, keys):
        return FIRM if len(words) <= BRIEF else MILD
    return MILD if _LIKINGS.found_in(said, keys) else 0
