"""What `historylab compare` and the playground try on a chat, and their defaults."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any

from historylab.chat.history import Chat
from historylab.policies import POLICIES
from historylab.policies.base import DEFAULT_BUDGET, Policy
from historylab.scoring import compaction, hindsight
from historylab.scoring.cost import Prices
from historylab.scoring.facts import Fact
from historylab.scoring.rubric import first_stated
from historylab.studies.candidates import RECORDED, Candidate, Recorded, gaps, start
from historylab.studies.drafting import DRAFTED, SAID, draft_facts, statements
from historylab.studies.replay import Script, play
from historylab.studies.results import FEWEST, Result, Study, by_hindsight
from historylab.studies.scorecards import Asker, doubts, score_all
from historylab.studies.sweep import size_range, sweep

BUDGETED = [name for name, kind in POLICIES.items() if kind.fills_budget and ":" not in name]
CHAT_POLICIES = [name for name in BUDGETED if name != "agent"]
RUN_POLICIES = ["trim", "agent"]
AMPLE = 32_000  # Tokens of history. A run that is given no budget gets no more.


@dataclass(frozen=True)
class Plan:
    """Policies, their options, and how far to go.

    Attributes:
        contexts: Whether the study keeps the contexts that it scored.
        many: Whether other chats are studied too. They must then share one budget.
        runs: Whether they are mostly runs, and so all to be scored by hindsight.
        usual_budget: For the policies that would otherwise have the default one.
        ask: A model to put each fact's question to.
    """

    policies: Sequence[Candidate] = ()
    options: Mapping[str, Any] = field(default_factory=dict)
    message: str | None = None
    prices: Prices = field(default_factory=Prices)
    sweep: bool = False
    replay: bool = False
    contexts: bool = False
    many: bool = False
    runs: bool = False
    usual_budget: int = DEFAULT_BUDGET
    ask: Asker | None = None

    def with_policies(self, chat: Chat, for_runs: bool) -> "Plan":
        """The usual policies, unless some were named."""
        if self.policies:
            return self
        if for_runs:
            usual = RUN_POLICIES
        else:
            usual = CHAT_POLICIES if self.sweep else ["window:6", *CHAT_POLICIES, "all"]
        if any(one.messages is not None for one in chat.compactions):
            usual = [*usual, RECORDED]
        return replace(self, policies=usual)

    def sharing_models(self) -> "Plan":
        """A study builds many contexts from one chat. No model should do the same work twice."""
        options = {"vectors": {}, **self.options}
        if callable(summarizer := options.get("summarizer")):
            remembered = cache(summarizer)

            def summarize(previous: str, turns: Sequence[object], max_tokens: int) -> object:
                return remembered(previous, tuple(turns), max_tokens)

            if hasattr(summarizer, "chunk_tokens"):
                vars(summarize)["chunk_tokens"] = summarizer.chunk_tokens
            options["summarizer"] = summarize
        return replace(self, options=options)

    def start(self) -> list[Policy]:
        """Each policy, new."""
        started = [start(one, self.options) for one in self.policies]
        for given, policy in zip(self.policies, started, strict=True):
            is_ours_to_set = policy is not given and not self.options.get("budget")
            if is_ours_to_set and policy.budget == DEFAULT_BUDGET:
                policy.budget = self.usual_budget
        return started


def study(chat: Chat, facts: Sequence[Fact], plan: Plan) -> Study:
    """Score the policies on these facts. With none, use hindsight for a run, or else draft some.

    A notice is worded alike for many chats where it can be, so that a report gives it once.
    """
    script = None
    if not facts and (plan.runs or hindsight.is_run(chat)):
        script = Script(chat, [], plan.message)
    run = script if script and (script.needs or plan.runs) else None
    plan = plan.sharing_models().with_policies(chat, plan.runs if plan.many else bool(run))
    if plan.ask:
        plan.ask.check(facts, plan.message)
    found = _on_steps(chat, run, plan) if run else _on_facts(chat, list(facts), plan)
    policies = plan.start()
    if plan.sweep and (found.facts or run):
        message = None if run else plan.message
        prices = plan.prices if found.replays else None
        for place, candidate in enumerate(plan.policies):
            if not isinstance(policies[place], Recorded):  # It has no budget to vary.
                swept = sweep(chat, candidate, found.facts, message, prices, **plan.options)
                found.results[place] = replace(found.results[place], sweep=swept)
    for replayed in found.replays:
        replayed.last = None  # A context holds on to its whole chat.
    found.compactions = list(compaction.losses(chat))
    found.notices += gaps(chat, policies)
    return replace(found, prices=plan.prices, chat=chat if plan.contexts else None)


def _on_facts(chat: Chat, given: list[Fact], plan: Plan) -> Study:
    facts, policies = given or draft_facts(chat) or statements(chat), plan.start()
    found = Study(basis="given" if given else "drafted", facts=facts)
    cards, contexts = score_all(chat, policies, facts, plan.message)
    if plan.ask:
        cards = plan.ask.answer(cards, contexts, facts)
        found.notices += doubts(cards, facts)
    for card, policy in zip(cards, policies, strict=True):
        found.results.append(Result(**vars(card), budget=policy.budget))
    if plan.contexts:
        for asked in [one for fact in facts for one in fact.questions] or [None]:
            found.contexts[asked or plan.message] = [scored[asked] for scored in contexts]
    if plan.replay:
        replays = play(Script(chat, facts, plan.message), plan.start(), plan.prices)
        for place, replayed in enumerate(replays):
            found.results[place] = replace(found.results[place], replay=replayed)
            # A policy that starts on the whole chat may cut elsewhere than one that followed it.
            for name in cards[place].missed:
                if replayed.first_stated[name] is not None and not replayed.first_lost[name]:
                    replayed.first_lost[name] = len(chat.turns) + 1
    found.notices += _missing(chat, given) if given else _drafting_notices(chat, found)
    found.notices += _budget_notices(chat, found, plan)
    return found


def _on_steps(chat: Chat, script: Script, plan: Plan) -> Study:
    found = Study(basis="hindsight")
    found.notices.append("An agent's run is scored by what its own later calls needed.")
    if not (plan.options.get("budget") or plan.many):
        plan = replace(plan, usual_budget=run_budget(chat, plan))
    policies = plan.start()
    if not plan.options.get("budget") and any(one.budget == plan.usual_budget for one in policies):
        found.notices.append(
            f"No budget was given. Chose --budget {plan.usual_budget}, which forces some cuts. "
            "Set the one that your agent has."
        )
    replays = play(script, policies, plan.prices)
    for policy, replayed in zip(policies, replays, strict=True):
        scored = [step for step in replayed.steps if step.scored]
        found.results.append(by_hindsight(replayed, scored, policy.budget))
    if plan.contexts:
        found.contexts = {plan.message: [one.last for one in replays if one.last]}
    if min(one.scored_steps for one in replays) < FEWEST:
        found.notices.append(
            f"Under {FEWEST} steps needed an earlier value with the history over the budget: too "
            "few to rank the policies on one run. Try a smaller budget, a longer run, or facts."
        )
    return found


def run_budget(chat: Chat, plan: Plan) -> int:
    """Room for the instructions, the first turn and a third of the rest, as a round number."""
    policy = start("all", plan.options)
    policy.tokenizer.follow(chat.is_claudes)
    sizes = [policy.tokenizer.message(turn.message) for turn in chat.turns]
    budget = policy.tokenizer.prompt(chat.instructions) + sizes[0] + min(sum(sizes[1:]) // 3, AMPLE)
    return int(float(f"{budget:.2g}"))


def _budget_notices(chat: Chat, found: Study, plan: Plan) -> Iterator[str]:
    """Why the comparison may show little."""
    budgets = {result.policy: result.budget for result in found.results}
    budget = min((budgets[name] or 0 for name in BUDGETED if name in budgets), default=0)
    if not budget:
        return
    least, whole = size_range(chat, found.facts, plan.message, plan.options)
    has_no_query = plan.message is None and not all(fact.question for fact in found.facts)
    if least < whole <= budget:
        example = "" if plan.many else f", such as --budget {(least + whole) // 2}"
        yield (
            "The whole chat fits the budget, so policies that fill a budget send all of it and "
            f"tie. Try a smaller one{example}."
        )
    elif has_no_query and budgets.keys() & {"lookup", "hybrid"}:
        yield (
            "With no new message, the search is for the user's last turn. To search for what a "
            "fact answers, give it a question."
        )


def _missing(chat: Chat, facts: list[Fact]) -> Iterator[str]:
    stated = first_stated(chat, facts)
    for fact in facts:
        if stated[fact.name] is None:
            yield (
                f"The fact {fact.name!r} ({', '.join(map(repr, fact.values))}) is nowhere in the "
                "full chat, so no policy can keep it. Check its spelling."
            )


def _drafting_notices(chat: Chat, found: Study) -> Iterator[str]:
    if not chat.turns:
        yield "The chat has no turns, so there is nothing to keep or lose."
        return
    if hindsight.is_run(chat):
        yield "No call took a value from an earlier turn, so hindsight has nothing to score."
    if not found.facts:
        yield "No facts were given, and none could be drafted."
    elif found.facts[0].name.startswith(SAID):
        yield "No facts were given, so some were drafted from the user's sentences."
    else:
        yield f"No facts were given, so some were drafted {DRAFTED}"
    if not found.has_verdict:
        yield f"Under {FEWEST} facts are too few to rank the policies on one chat. List your own."
