"""The rubric: how much of each fact does a context carry?

It matches text, so it cannot recognise a paraphrase.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple

from historylab.chat import messages
from historylab.chat.history import Chat
from historylab.chat.text import holds, normal, searchable
from historylab.context.display import html_table, markdown_table
from historylab.context.entry import SPEAKER
from historylab.context.finished import Context
from historylab.scoring.facts import Fact, Facts, parse_facts
from historylab.scoring.sent import Sent, breaks_a_pair
from historylab.tokens.tokenizer import Tokenizer

Level = Literal["exact", "partial", "lost"]
POINTS: dict[Level, int] = {"exact": 2, "partial": 1, "lost": 0}
FAULTS = {"too_long": "too long", "broken_pair": "broken tool pair", "no_request": "no request"}
APART = " \0 "  # Joins texts so that no value is found across two of them.
STALE = (
    "A fact is stale when an old value is sent without the current one right beside it, even if "
    "that is sent elsewhere."
)


class Reply(NamedTuple):
    """What a model said to one question of a fact, and how the rubric grades that."""

    fact: str
    question: str | None
    text: str
    level: Level
    stale: bool


@dataclass(frozen=True)
class Scorecard:
    """How one policy did.

    Attributes:
        policy: The policy's name.
        tokens: The size of its largest context; if `too_long`, the size that it needed.
        facts: Each fact's level, by name: `exact`, `partial` or `lost`.
        stale: The names of the facts that are flagged stale.
        encoding: What the tokens were counted with.
        too_long: Whether a context was over the budget. A policy then sends nothing, so its
            facts are lost. A function's messages are scored all the same.
        broken_pair: Whether a function sent a tool call without its result, or the reverse.
        no_request: Whether a context lacked the request that it was for. Its facts are then lost.
        misleading: Those of `stale` whose old value is sent alone, or after the current one.
        required: The names of the facts that are required.
        answers: If a model was asked, the level of its reply for each fact, or None for a fact
            whose request failed.
        replies: Each reply: its `fact`, `question`, `text` and `level`, and whether it is `stale`.
        ask_error: Why a request failed, if one did.
    """

    policy: str
    tokens: int
    facts: dict[str, Level]
    stale: list[str]
    encoding: str
    too_long: bool = False
    broken_pair: bool = False
    no_request: bool = False
    misleading: list[str] = field(default_factory=list)
    required: list[str] = field(default_factory=list)
    answers: dict[str, Level | None] | None = None
    replies: list[Reply] = field(default_factory=list, repr=False)
    ask_error: str | None = None

    @property
    def score(self) -> int:
        """Two points for an exact fact, one for a partial one."""
        return sum(POINTS[level] for level in self.facts.values())

    @property
    def out_of(self) -> int:
        """The score if every fact were exact."""
        return POINTS["exact"] * len(self.facts)

    @property
    def missed(self) -> list[str]:
        """The names of the facts that are not exact."""
        return [name for name, level in self.facts.items() if level != "exact"]

    @property
    def as_answered(self) -> "Scorecard":
        """The scorecard that gates go by: of the replies if a model was asked, or else this one."""
        if self.answers is None:
            return self
        levels = {name: level or "lost" for name, level in self.answers.items()}
        stale = list(dict.fromkeys(reply.fact for reply in self.replies if reply.stale))
        return replace(self, facts=levels, stale=stale, misleading=stale)

    def to_dict(self) -> dict[str, Any]:
        """One of the `results` that `historylab compare --format json` prints."""
        keys = ["policy", "tokens", "score", "out_of", "facts", "stale"]
        keys += [key for key in (*FAULTS, "misleading", "required") if getattr(self, key)]
        found = {key: getattr(self, key) for key in keys}
        if self.answers is not None:
            found |= {"answers": self.answers, "answer_score": self.as_answered.score}
            found["replies"] = [reply._asdict() for reply in self.replies]
        if self.ask_error:
            found["ask_error"] = self.ask_error
        return found

    def __str__(self) -> str:
        return markdown_table(score_rows([self]))

    def _repr_html_(self) -> str:
        return html_table(score_rows([self]), f"Tokens counted with {self.encoding}")


def encodings(cards: Iterable[Scorecard]) -> str:
    """What their tokens were counted with."""
    return ", ".join(dict.fromkeys(card.encoding for card in cards))


def faults(card: Scorecard) -> list[str]:
    """Why what was sent is of no use, whatever facts it holds."""
    return [words for fault, words in FAULTS.items() if getattr(card, fault)]


def score_rows(cards: Sequence[Scorecard]) -> list[list[str]]:
    """Facts down the side and policies along the top, with the totals last."""
    rows = [["fact", *(card.policy for card in cards)]]
    for name in cards[0].facts if cards else ():
        label = f"{name} (required)" if name in cards[0].required else name
        rows.append([label, *(_level(card, name) + _answer(card, name) for card in cards)])
    rows.append(["score", *(f"{card.score}/{card.out_of}" for card in cards)])
    if any(card.answers for card in cards):
        rows.append(["answered", *(f"{card.as_answered.score}/{card.out_of}" for card in cards)])
    rows.append(["tokens", *(str(card.tokens) for card in cards)])
    if any(card.broken_pair or card.no_request or (card.too_long and card.score) for card in cards):
        rows.append(["faults", *(", ".join(faults(card)) or "none" for card in cards)])
    return rows


def _answer(card: Scorecard, name: str) -> str:
    return "" if card.answers is None else f" / {card.answers[name] or 'no reply'}"


def _level(card: Scorecard, name: str) -> str:
    if card.facts[name] == "lost" and card.too_long and not card.score:
        return "too long"
    return card.facts[name] + (", stale" if name in card.stale else "")


def score(context: Context | Sequence[Any], facts: Facts) -> Scorecard:
    """Grade every fact against a context, or against a list of messages that you chose yourself.

    Every message of a list is searched, so leave out a new message that gives a fact away.
    """
    if not isinstance(context, Context):
        context = Sent(context, "messages", Tokenizer())
    return grade(context, parse_facts(facts))


def grade(context: Context, facts: Sequence[Fact], budget: int | None = None) -> Scorecard:
    """Like `score`, for facts that are already checked."""
    too_long = budget is not None and context.tokens > budget
    broken = isinstance(context, Sent) and breaks_a_pair(context.messages)
    card = Scorecard(context.policy, context.tokens, {}, [], context.encoding, too_long, broken)
    if not facts:
        return card
    history = [searchable(text) for text in _passages(context)]
    instructions = [searchable(messages.text(message)) for message in context.instructions]
    for fact in facts:
        current, old = _holding(fact.values, history), _holding(fact.stale, history)
        # A cue in the instructions does not count: they name topics that never came up.
        is_instructed = _holding(fact.values, instructions)
        card.facts[fact.name] = "exact" if is_instructed else _level_in(history, fact)
        if old - current:
            card.stale.append(fact.name)
        if max(old, default=-1) > max(current, default=-1):
            card.misleading.append(fact.name)
    return card


def _level_in(passages: Sequence[str], fact: Fact) -> Level:
    if _holding(fact.values, passages):
        return "exact"
    if _holding(fact.gist, passages) and not _holding(fact.stale, passages):
        return "partial"
    return "lost"


def grade_reply(fact: Fact, question: str | None, text: str) -> Reply:
    """A model's reply, by the same rubric."""
    said = [searchable(text)]
    level = _level_in(said, fact)
    is_stale = level != "exact" and bool(_holding(fact.stale, said))
    return Reply(fact.name, question, text, level, is_stale)


def worst(levels: Iterable[Level]) -> Level:
    """The level of a fact that has several questions."""
    return min(levels, key=POINTS.__getitem__)


def first_stated(chat: Chat, facts: Sequence[Fact]) -> dict[str, int | None]:
    """The first turn to hold each fact: 0 for the instructions, and None for nowhere."""
    if not facts:
        return {}
    instructions = APART.join(map(messages.text, chat.instructions))
    said = [searchable(instructions), *(searchable(turn.text) for turn in chat.turns)]
    return {fact.name: min(_holding(fact.values, said), default=None) for fact in facts}


def states(text: str, fact: Fact) -> bool:
    """Whether the text holds an accepted value of the fact."""
    return any(holds(searchable(text), value) for value in fact.values)


def _passages(context: Context) -> list[str]:
    """The summary, the pins together, and each turn, as they are sent but without our labels."""
    pins, turns = [], defaultdict(list)
    for entry in context.quoted:
        if entry.section == "values":
            pins.append(entry.text)
        elif entry.section != "summary":
            turns[entry.turns[0]].append(entry.text)
    quoted = [APART.join(pins), *(APART.join(turns[number]) for number in sorted(turns))]
    kept = [turn.text for turn in context.kept]
    is_late = context.cached < len(context.messages)
    return [SPEAKER.sub("", context.summary), *(kept + quoted if is_late else quoted + kept)]


def _holding(values: Iterable[str], passages: Sequence[str]) -> set[int]:
    """The places of the passages that hold any of the values."""
    return {
        place
        for value in map(normal, values)
        for place, passage in enumerate(passages)
        if value in passage and holds(passage, value)
    }
