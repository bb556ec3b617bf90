"""Hold the chat and the facts still, and vary only the policy.

A fact that is sent may still go unused. So a model can be asked too, and its replies graded.
"""

import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from historylab.chat.history import Chat, NewMessage, as_chat
from historylab.context.display import html_table, markdown_table
from historylab.context.finished import Context
from historylab.errors import BudgetError, HistoryLabError, ModelUnavailable, Notice
from historylab.policies.base import Policy
from historylab.scoring import rubric
from historylab.scoring.facts import Fact, Facts, parse_facts
from historylab.scoring.rubric import Level, Reply, Scorecard, score_rows, worst
from historylab.scoring.sent import lacks_request
from historylab.studies import candidates
from historylab.studies.candidates import Built, Candidate

MOST_FAILURES = 3  # In a row. One prompt may be too long for the model, but more mean it is down.

Contexts = dict[str | None, Built]  # One policy's, by question.


@dataclass(frozen=True)
class Comparison:
    """A scorecard for each policy. Print it for a table, or index it or loop over it.

    Attributes:
        results: The scorecards, in the order that the policies were given.
    """

    results: list[Scorecard]

    @property
    def encoding(self) -> str:
        """What the tokens were counted with."""
        return rubric.encodings(self.results)

    def to_dict(self) -> dict[str, Any]:
        """What `historylab compare --format json` prints."""
        return {"encoding": self.encoding, "results": [card.to_dict() for card in self.results]}

    def __iter__(self) -> Iterator[Scorecard]:
        return iter(self.results)

    def __len__(self) -> int:
        return len(self.results)

    def __getitem__(self, place: int) -> Scorecard:
        return self.results[place]

    def __str__(self) -> str:
        return markdown_table(score_rows(self.results))

    def _repr_html_(self) -> str:
        return html_table(score_rows(self.results), f"Tokens counted with {self.encoding}")


def compare(
    chat: Chat | Iterable[Mapping[str, Any]],
    policies: Iterable[Candidate],
    facts: Facts,
    message: NewMessage = None,
    *,
    ask: Any = None,
    **options: Any,
) -> Comparison:
    """Build a context with each policy, and score it.

    Args:
        chat: The stored chat.
        policies: Policies, their names or classes, or functions. A function gets the stored
            messages, with the new message last, and returns those to send. `"recorded"` is what
            the agent of a log was really sent.
        facts: What the task needs. A fact with a `question` is scored on the context for that.
        message: The new message, for the other facts.
        ask: A model with `.reply`, or a function from messages to text. It gets each context,
            and its replies are graded too, as each scorecard's `answers`.
        **options: Options such as `budget`, for each policy that is not yet made.
    """
    chat, checked = as_chat(chat), parse_facts(facts)
    started = candidates.start_all(chat, policies, options)
    if ask is None:
        return Comparison(score_all(chat, started, checked, message)[0])
    asker = Asker(ask)
    asker.check(checked, message)
    cards = asker.answer(*score_all(chat, started, checked, message), checked)
    for notice in doubts(cards, checked):
        warnings.warn(notice, Notice, stacklevel=2)
    return Comparison(cards)


def score_all(
    chat: Chat, policies: Sequence[Policy], facts: Sequence[Fact], message: NewMessage
) -> tuple[list[Scorecard], list[Contexts]]:
    """Each policy's scorecard and contexts. Built again in another order, they could differ."""
    cards, contexts = [], []
    for policy, name in zip(policies, candidates.names(policies), strict=True):
        own = chat
        if not candidates.is_built_in(policy):  # It must not damage the stored chat.
            own = candidates.like(chat, chat.messages)
        card, built = scorecard(own, policy, facts, message)
        cards.append(replace(card, policy=name))
        contexts.append(built)
    return cards, contexts


def scorecard(
    chat: Chat, policy: Policy, facts: Sequence[Fact], message: NewMessage = None
) -> tuple[Scorecard, Contexts]:
    """One context for each distinct question, and the results put together."""
    questions = {asked for fact in facts for asked in fact.questions} or {None}
    cards, contexts = [], {}
    # A long question leaves more turns to a summary, which only grows. So the shortest goes first.
    for asked in sorted(questions, key=lambda asked: (len(str(asked or message)), str(asked))):
        contexts[asked] = candidates.build(policy, chat, asked or message)
        its_facts = [fact for fact in facts if asked in fact.questions]
        cards.append(graded(contexts[asked], policy, its_facts, chat, asked or message))
    every = [fact.name for fact in facts]
    together = Scorecard(
        policy.name,
        max(card.tokens for card in cards),
        {name: worst(card.facts.get(name, "exact") for card in cards) for name in every},
        [name for name in every if any(name in card.stale for card in cards)],
        cards[0].encoding,
        any(card.too_long for card in cards),
        any(card.broken_pair for card in cards),
        any(card.no_request for card in cards),
        [name for name in every if any(name in card.misleading for card in cards)],
        [fact.name for fact in facts if fact.required],
    )
    return together, contexts


def graded(
    built: Built, policy: Policy, facts: Sequence[Fact], chat: Chat, message: NewMessage
) -> Scorecard:
    """The scorecard of one context. A refusal loses every fact, as does a lack of the request."""
    lost: dict[str, Level] = {fact.name: "lost" for fact in facts}
    if isinstance(built, BudgetError):
        encoding = policy.tokenizer.name
        return Scorecard(policy.name, built.needed, lost, [], encoding, too_long=True)
    card = rubric.grade(built, facts, policy.budget)
    if lacks_request(built.messages, chat, message):
        return replace(card, facts=lost, no_request=True)
    return card


@dataclass
class Asker:
    """A model to ask about one chat or many. Its requests go through `watch`, to show progress."""

    model: Any
    watch: Callable[[Sequence[Context]], Iterable[Context]] = iter
    error: str = ""
    failures: int = 0
    has_answered: bool = False

    def check(self, facts: Sequence[Fact], message: object) -> None:
        """Refuse before any request is paid for."""
        if not callable(getattr(self.model, "reply", self.model)):
            raise HistoryLabError("ask must be a model with .reply, or a function of messages.")
        if not facts:
            raise HistoryLabError("There is nothing to ask. Give facts, each with a question.")
        if message is None and (bare := [fact.name for fact in facts if not fact.question]):
            raise HistoryLabError(
                f"There is no question to ask for {', '.join(map(repr, bare))}. "
                "Give each fact a 'question', or give a new message."
            )

    def answer(
        self, cards: Sequence[Scorecard], contexts: Sequence[Contexts], facts: Sequence[Fact]
    ) -> list[Scorecard]:
        """The scorecards with their answers."""
        every = [built for own in contexts for built in own.values()]
        # A policy that refuses sends nothing, and so gets an empty reply.
        texts: dict[Built, str] = {one: "" for one in every if isinstance(one, BudgetError)}
        if self.failures < MOST_FAILURES:
            texts.update(self._replies([one for one in every if isinstance(one, Context)]))
        if self.error and not self.has_answered:
            raise HistoryLabError(f"The model answered no question. {self.error}")
        answered = []
        for card, own in zip(cards, contexts, strict=True):
            said = {question: texts[built] for question, built in own.items() if built in texts}
            answered.append(self._graded(card, said, facts))
        return answered

    def _replies(self, contexts: Sequence[Context]) -> Iterator[tuple[Context, str]]:
        """Each context that gets a reply, until the model seems to be down."""
        for context in self.watch(contexts):
            try:
                text = getattr(self.model, "reply", self.model)(context.messages)
                if not isinstance(text, str):
                    raise HistoryLabError(f"It returned {type(text).__name__}, not text.")
            except ModelUnavailable:
                raise
            except Exception as failure:
                self.error, self.failures = candidates.cause(failure), self.failures + 1
                if self.failures == MOST_FAILURES:
                    break
            else:
                self.failures, self.has_answered = 0, True
                yield context, text

    def _graded(
        self, card: Scorecard, said: Mapping[str | None, str], facts: Sequence[Fact]
    ) -> Scorecard:
        answers: dict[str, Level | None] = dict.fromkeys(card.facts)
        replies: list[Reply] = []
        for fact in facts:
            own = [rubric.grade_reply(fact, q, said[q]) for q in fact.questions if q in said]
            replies += own
            if len(own) == len(fact.questions):
                answers[fact.name] = worst(reply.level for reply in own)
        failed = self.error if None in answers.values() else None
        return replace(card, answers=answers, replies=replies, ask_error=failed)


def doubts(cards: Sequence[Scorecard], facts: Sequence[Fact]) -> Iterator[str]:
    """What a reader should know before trusting the answers."""
    for fact in facts:
        if any(question and rubric.states(question, fact) for question in fact.questions):
            yield f"A question for {fact.name!r} holds its value, which a reply may only echo."
    for error in dict.fromkeys(card.ask_error for card in cards if card.ask_error):
        yield f"Some questions got no reply, and earn nothing. The others are kept. {error}"
