"""Play a chat back as an app would have lived it, with a context for each call to the model."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from copy import deepcopy
from typing import Any

from historylab.chat import messages
from historylab.chat.history import Chat, as_chat
from historylab.chat.messages import RESULT_ROLES, Message
from historylab.chat.secrets import Secrets
from historylab.chat.turn import Turn
from historylab.context.finished import Context
from historylab.policies import POLICIES
from historylab.policies.base import Policy
from historylab.scoring import hindsight
from historylab.scoring.cost import Cache, Charge, Prices
from historylab.scoring.facts import Fact, Facts, parse_facts
from historylab.scoring.rubric import first_stated, states
from historylab.scoring.sent import Requests, answered_call
from historylab.studies.candidates import Candidate, build, like, names, start_all, summaries
from historylab.studies.scorecards import graded, scorecard
from historylab.studies.steps import Replay, Replays, Step


def replay(
    chat: Chat | Iterable[Mapping[str, Any]],
    policies: Iterable[Candidate],
    facts: Facts | None = None,
    message: str | None = None,
    *,
    read_price: float = Prices.read_price,
    write_price: float = Prices.write_price,
    least_prefix: int = Prices.least_prefix,
    contexts: bool = False,
    **options: Any,
) -> Replays:
    """Build a context for every call to the model: what is lost when, and at what cost?

    A run with tool calls needs no facts, since its own later calls show what each step needed.
    The result is a list, with a `Replay` for each policy. Print it for a table.

    Args:
        chat: The stored chat.
        policies: As for `compare`.
        facts: If given, each is followed until it is first lost.
        message: One more message from the user, after the chat.
        read_price: The price of a token that is read from the cache, where 1 is the usual.
        write_price: The price of one that is written to it.
        least_prefix: The fewest tokens that the cache will hold.
        contexts: Whether each step keeps its context. In a long chat that takes much memory.
        **options: As for `compare`.
    """
    prices = Prices(read_price, write_price, least_prefix)
    chat = as_chat(chat)
    started = start_all(chat, policies, options)
    script = Script(chat, parse_facts(() if facts is None else facts), message)
    return play(script, started, prices, contexts)


def play(
    script: "Script", policies: Sequence[Policy], prices: Prices, keep: bool = False
) -> Replays:
    """Each policy's replay. One with no budget is scored on the same steps as the others."""
    usual = max((one.budget or one.options.budget or 0 for one in policies), default=0)
    replays = Replays()
    for policy, name in zip(policies, names(policies), strict=True):
        replays.append(_Player(script, policy, prices, policy.budget or usual, keep).play(name))
    return replays


class Script:
    """What is the same for every policy: the turns, the facts, and what each call needed."""

    def __init__(self, chat: Chat, facts: list[Fact], message: str | None) -> None:
        new = [] if message is None else [{"role": "user", "content": message}]
        self.chat = like(chat, [*chat.instructions, *_answered(chat.turns), *new])
        self.requests = Requests(self.chat.typed_turns)
        self.has_message = bool(new)
        self.is_run = hindsight.is_run(chat)
        self.needs = hindsight.needs(self.chat) if self.is_run else {}
        self.secrets = Secrets(self.chat.turns if self.needs else ())
        self.facts, self.stated = facts, first_stated(chat, facts)
        # Hindsight replays only the calls that a run really made.
        self._goes_on = not self.is_run or bool(facts or new)

    def turns(self) -> Iterator[tuple[Turn, bool]]:
        """Each turn, and whether the model is called next: for a reply, or at the end if due."""
        turns = self.chat.turns
        is_due = False
        for turn in turns:
            if turn.role in ("user", "assistant", *RESULT_ROLES):
                is_due = turn.role != "assistant"
            if turn is turns[-1]:
                yield turn, is_due and self._goes_on
            else:
                following = turns[turn.number]  # Numbers start at 1.
                yield turn, following.role == "assistant" and (is_due or self.is_run)


def _answered(turns: Sequence[Turn]) -> list[Message]:
    """The messages without the calls that never got a result, which no API would take."""
    kept: list[Message] = []
    results: set[str | None] = set()
    for turn in reversed(turns):
        message = turn.message
        if turn.role in RESULT_ROLES:
            results.add(answered_call(message))
        elif turn.role == "assistant":
            if any(call.id not in results for call in messages.calls(message)):
                calls = [one for one in message.get("tool_calls") or () if one["id"] in results]
                message = {"content": None, **message, "tool_calls": calls, "function_call": None}
            results = set()
        kept.append(message)
    return kept[::-1]


class _Player:
    """One policy that follows the chat from its start, as it would in an app."""

    def __init__(
        self, script: Script, policy: Policy, prices: Prices, budget: int, keep: bool
    ) -> None:
        self._script, self._policy, self._prices = script, policy, prices
        self._budget, self._keep = budget, keep
        self._tokenizer = policy.tokenizer
        self._history = like(script.chat, script.chat.instructions)
        self._tokenizer.follow(script.chat.is_claudes)
        stated = script.stated
        self._result = Replay(policy.name, self._tokenizer.name, stated, dict.fromkeys(stated))
        self._cache, self._bill = Cache(prices, self._tokenizer), 0.0
        # The size of everything so far, and how much of it the last call would have cached.
        self._whole, self._whole_cached = self._tokenizer.prompt(script.chat.instructions), 0

    def play(self, name: str) -> Replay:
        groups = self._script.chat.groups
        for turn, is_call in self._script.turns():
            if groups.can_send(turn):
                own = [turn.message, *groups.placeholders(turn)]
                self._whole += sum(map(self._tokenizer.message, own))
            if not is_call:
                self._history.append(turn.message)
                continue
            due = [fact for fact in self._due(turn.number) if not _says(turn, fact)]
            if turn.role == "user" and (asked := [fact for fact in due if fact.question]):
                self._ask(asked, turn.number)
            # A chat app builds for the new message and then stores it. An agent stores it first.
            if turn.role == "user" and not self._script.is_run:
                self._call(turn, turn.message, due)
                self._history.append(turn.message)
            else:
                self._history.append(turn.message)
                self._call(turn, None, due)
        end = len(self._history.turns) + 1
        if not self._script.has_message and (due := self._due(end)):
            self._ask(due, end)  # The chat's end is what `compare` scores.
        self._result.policy = name
        self._result.add_up()
        return self._result

    def _due(self, number: int) -> list[Fact]:
        """The facts that history must carry at this turn: stated, and not yet lost."""
        if type(self._policy) is POLICIES["all"] and not self._policy.budget:
            return []  # It loses nothing, and grading the whole chat at each call is slow.
        due = []
        for fact in self._script.facts:
            stated = self._result.first_stated[fact.name]
            if stated is not None and stated <= number and not self._result.first_lost[fact.name]:
                due.append(fact)
        return due

    def _ask(self, facts: list[Fact], number: int) -> None:
        """Had the user asked each fact's question in place of this turn, what would be lost?"""
        progress = self._policy.notebook.progress
        before = deepcopy(vars(progress))
        card, _ = scorecard(self._history, self._policy, facts)
        self._result.first_lost.update(dict.fromkeys(card.missed, number))
        vars(progress).update(before)  # The chat goes on as if nobody had asked.

    def _call(self, turn: Turn, new: Message | None, due: list[Fact]) -> None:
        """Make one call, and record what it lacked and what it cost."""
        result = self._result
        before = summaries(self._policy)
        result.last = built = build(self._policy, self._history, new)
        result.summarizer_calls += summaries(self._policy) - before
        tokens, charge = 0, Charge()
        # A refused call is left off both bills, or refusing would look cheap.
        if isinstance(built, Context):
            tokens, charge = built.tokens, self._cache.send(built)
            self._bill += charge.cost
            result.full_cost += self._prices.cost(self._whole, self._whole_cached)
            self._whole_cached = self._whole - self._tokenizer.prompt([])
        unasked = [fact for fact in due if not fact.question]
        card = graded(built, self._policy, unasked, self._history, new)
        result.first_lost.update(dict.fromkeys(card.missed, turn.number))
        sent = built.messages if isinstance(built, Context) and not card.too_long else []
        needed = self._script.needs.get(turn.number + 1, [])
        step = Step(
            turn.number,
            tokens,
            charge.shared,
            charge.read,
            bill=self._bill,
            needed=self._shown(needed),
            lacked=self._shown(hindsight.lacking(needed, sent)),
            scored=bool(needed) and self._whole > self._budget,
            too_long=card.too_long,
            broken_pair=card.broken_pair,
            no_request=card.no_request,
            requests_sent=self._requests_sent(sent, new),
            context=built if self._keep and isinstance(built, Context) else None,
        )
        result.steps.append(step)

    def _shown(self, needs: list[hindsight.Need]) -> list[hindsight.Need]:
        """A report gets passed on, so it holds no secret."""
        return [need._replace(value=self._script.secrets.hide(need.value)) for need in needs]

    def _requests_sent(self, sent: list[Message], new: Message | None) -> float | None:
        """The newest that the person typed is the request, and the rest are earlier."""
        earlier = self._history.typed_turns if new else self._history.typed_turns[:-1]
        if not earlier:
            return None
        held = self._script.requests.held(sent)
        return sum(number <= earlier[-1].number for number in held) / len(earlier)


def _says(turn: Turn, fact: Fact) -> bool:
    """History need not carry a fact that the user has just said again."""
    return turn.role == "user" and states(turn.text, fact)
