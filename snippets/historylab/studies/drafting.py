"""Draft facts from a chat's standing instructions, identifiers, dates and amounts.

Hybrid finds them in the same way, so they favour it. Cues and dates are read in English.
"""

import re
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from historylab.chat import messages
from historylab.chat.cues import FIRM, WITHDRAWS_ALL, plain, strength, takes_back
from historylab.chat.history import Chat
from historylab.chat.phrases import ADDING
from historylab.chat.secrets import Secrets
from historylab.chat.text import holds, searchable, sentences
from historylab.memory.pins import IDENTIFIERS, Patterns, Pin, Pinboard, compile_pins
from historylab.memory.terms import MONTHS, terms
from historylab.scoring.facts import Fact
from historylab.scoring.rubric import states
from historylab.studies.wording import excerpt

MOST_FACTS = 12
SAID = "said: "  # Starts the name of a fact that is only a sentence.
DRAFTED = (
    "from the user's standing instructions and the chat's identifiers, dates and amounts. "
    "Hybrid looks for the same things, so such facts favour it."
)
FEWEST_WORDS = 4
LONGEST_RULE = 600  # Characters. A longer sentence is data,
LONGEST_TURN = 2000  # and a longer turn is mostly pasted.
# These make a sentence a rule or a change, and say nothing of what it is about.
NO_SUBJECT = "always never avoid prefer like use want need now actually forget scratch rule sorry"

_CHANGES = re.compile(
    r"(?i)\b(?:instead|make (?:it|that)|(?:chang|mov|rais|push|postpon|extend)\w+)"
)
_NAMES_NONE = re.compile(r"(?i)\b(?:it|that|instead|meant)\b")  # As in "Make it Friday".
_FIGURE = re.compile(r"(?<![\w#-])\d{1,4}(?!\d)")  # As in "the 19th", but not in an id.

_MONTH = "(?:{})".format("|".join(f"{m[:3].title()}(?:{m[3:]})?" for m in MONTHS))
_DAY = r"[0-3]?\d(?:st|nd|rd|th)?"
_NUMBER = r"\d{1,12}(?:[.,]\d{1,3}){0,4}"
PATTERNS: Patterns = {
    **IDENTIFIERS,
    "number": r"(?a)(?<![\w+.,/-])(?=(?:\d ?){9})\d{2,6}(?: \d{2,6}){1,4}\b",  # 07700 900412
    "date": rf"""(?ax) (?<![\w/.-]) (?:
        \d{{4}}-\d\d-\d\d | \d\d?/\d\d?/(?:\d\d){{1,2}} | \d\d?\.\d\d?\.\d{{4}}
        | (?:{_DAY}\ (?:of\ )?{_MONTH} | {_MONTH}\ {_DAY}) (?:,?\ \d{{4}})?
        | (?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day
        ) \b""",
    "amount": rf"""(?ax) (?:[$€£¥₹]|\b(?:USD|EUR|GBP))\ ?{_NUMBER}\b
        | (?<![\w.,]) {_NUMBER}\ ?(?:€|(?:USD|EUR|GBP|dollars|euros|pounds)\b)""",
}


class Drafted(NamedTuple):
    """A fact, and the turn that first states it."""

    turn: int
    fact: Fact


def draft_facts(chat: Chat, most: int = MOST_FACTS) -> list[Fact]:
    """What still stands, oldest first. The user's words are chosen first, and the tools' last."""
    rules = _spread(_rules(chat), most // 2)
    values: list[Drafted] = []
    groups = _values_by_author(chat)
    every = [one.fact.values[0] for found in groups for one in found]
    for found in groups:
        found = [one for one in found if not _is_part(one.fact, every)]
        values += _spread(found, most - len(rules) - len(values))
    texts = [one.fact.values[0] for one in values]
    facts = [one.fact for one in _in_order(rules + values) if not _is_part(one.fact, texts)]
    return _without_secrets(facts, chat)


def statements(chat: Chat, most: int = MOST_FACTS) -> list[Fact]:
    """The user's sentences, as something to edit where `draft_facts` finds nothing."""
    found = {}
    for turn in chat.typed_turns:
        for sentence in sentences(turn.typed[:LONGEST_TURN]):
            value = sentence.rstrip(".!")
            fact = Fact(SAID + excerpt(value, 50), (value,))
            is_long_enough = len(value.split()) >= FEWEST_WORDS or not value.isascii()
            if is_long_enough and not value.endswith(("?", "？")) and states(turn.text, fact):
                found[fact.name] = Drafted(turn.number, fact)
    return _without_secrets([one.fact for one in _spread(list(found.values()), most)], chat)


def something_to_edit(chat: Chat) -> list[Fact]:
    """The facts that would be drafted, or else one that shows the form of a facts file."""
    example = Fact("what to call it", ("the words that must be sent",))
    return draft_facts(chat) or statements(chat) or [example]


def _without_secrets(facts: list[Fact], chat: Chat) -> list[Fact]:
    """No policy carries one forward, and a report would show it."""
    secrets = Secrets(chat.turns)
    return [fact for fact in facts if not secrets.overlap(fact.values[0])]


def _values_by_author(chat: Chat) -> list[list[Drafted]]:
    """The identifiers, dates and amounts: the person's, the model's, and all the others."""
    instructions = searchable("\n".join(map(messages.text, chat.instructions)))
    said = cache(lambda number: searchable(chat.turns[number - 1].text))
    persons, models, others = [], [], []
    pins = list(Pinboard(compile_pins(PATTERNS), chat.turns).newest_first())
    changes = _changes(chat, pins)
    for pin in pins:
        if pin.value in changes:
            continue
        # No policy can lose the instructions. And the rubric's word edges must find the value too.
        if holds(instructions, pin.value) or not holds(said(pin.turns[0]), pin.value):
            continue
        stale = tuple(old for old, new in changes.items() if new == pin.value)
        drafted = Drafted(pin.turns[0], Fact(f"{pin.label} {pin.value}", (pin.value,), stale))
        turns = [chat.turns[number - 1] for number in pin.turns]
        if any(pin.value.lower() in turn.typed.lower() for turn in turns):
            persons.append(drafted)
        elif any(turn.role == "assistant" for turn in turns):
            models.append(drafted)
        else:
            others.append(drafted)
    return [persons, models, others]


def _changes(chat: Chat, pins: Sequence[Pin]) -> dict[str, str | None]:
    """Each date or amount that the user later changed, and the new one if it was recognised."""
    pins = [pin for pin in pins if pin.label in ("date", "amount")]
    changes: dict[str, str | None] = {}
    standing: dict[str, tuple[str, set[str]]] = {}  # Each one's label and subject, oldest first.
    for turn in chat.typed_turns:
        for sentence in sentences(turn.typed[:LONGEST_TURN]):
            new = [pin for pin in pins if turn.number in pin.turns and pin.value in sentence]
            subject = _subject(sentence) - set(terms(" ".join(pin.value for pin in new)))
            has_cue = turn.takes_back or _CHANGES.search(sentence)
            is_change = has_cue and not ADDING.search(sentence)
            old = {value: one for value, one in standing.items() if value not in sentence}
            if new:
                old = {value: one for value, one in old.items() if one[0] == new[-1].label}
            changed = [value for value, (_, its) in old.items() if subject and its == subject]
            if is_change and (new or _FIGURE.search(sentence)):
                changed += [value for value, (_, its) in old.items() if its & subject]
                if new and not changed and (turn.takes_back or _NAMES_NONE.search(sentence)):
                    changed = list(old)
            for value in changed[-1:]:
                del standing[value]
                changes[value] = new[-1].value if new else None
            standing |= {pin.value: (pin.label, subject) for pin in new}
    return {old: new for old, new in changes.items() if old not in standing}  # Unless said again.


def _rules(chat: Chat) -> list[Drafted]:
    """Each sentence in which the user firmly set a rule. One that may have changed is left out."""
    standing: dict[Drafted, set[str]] = {}  # Each with its subject.
    previous = 0
    for turn in chat.typed_turns:
        stated = {}
        for sentence in sentences(turn.typed):
            for changed in _changed_by(sentence, standing, previous):
                del standing[changed]
            if len(sentence) > LONGEST_RULE or len(turn.typed) > LONGEST_TURN:
                continue
            value = sentence.rstrip(".!")
            fact = Fact(f"rule: {excerpt(value, 50)}", (value,))
            if strength(*plain(sentence)) == FIRM and states(turn.text, fact):
                stated[Drafted(turn.number, fact)] = _subject(sentence)
        standing |= stated
        previous = turn.number
    return list({rule.fact.name: rule for rule in standing}.values())


def _changed_by(sentence: str, rules: dict[Drafted, set[str]], previous: int) -> list[Drafted]:
    """The rules that a sentence may undo. The user last spoke in turn `previous`."""
    said = plain(sentence)
    is_change = takes_back(*said)
    if not (is_change or strength(*said)):
        return []
    if WITHDRAWS_ALL.found_in(*said):
        return list(rules)
    subject = _subject(sentence)
    named = [rule for rule, its_subject in rules.items() if subject & its_subject]
    # "No, scratch that" names none.
    return named or [rule for rule in rules if is_change and rule.turn == previous]


def _subject(sentence: str) -> set[str]:
    return set(terms(sentence)) - set(terms(NO_SUBJECT))


def _in_order(found: Sequence[Drafted]) -> list[Drafted]:
    return sorted(found, key=lambda one: one.turn)


def _is_part(fact: Fact, values: Sequence[str]) -> bool:
    """As 12000 is of $12000, or May 20 of May 20, 2026."""
    return any(len(value) > len(fact.values[0]) and states(value, fact) for value in values)


def _spread(found: Sequence[Drafted], count: int) -> list[Drafted]:
    """Evenly from the whole chat, since the newest alone would flatter a window."""
    found = _in_order(found)
    count = min(count, len(found))
    return [found[place * len(found) // count] for place in range(count)]
