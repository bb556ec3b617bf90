"""How small can the budget be?

A larger budget can score worse: a summary is cut elsewhere, or a long turn now fits and crowds
out two short ones. So besides a grid and bisection, a short chat is tried at every lower budget.
"""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from historylab.chat.history import Chat, NewMessage
from historylab.policies.base import Policy
from historylab.scoring.cost import Prices
from historylab.scoring.facts import Fact
from historylab.scoring.rubric import faults
from historylab.studies.candidates import Candidate, is_built_in, start, summaries
from historylab.studies.replay import Script, play
from historylab.studies.results import Result, Sweep, by_hindsight
from historylab.studies.scorecards import compare, score_all

STEPS = 12  # Budgets on the grid that all policies share.
SHORT = 1000  # Tokens. A chat up to this size is tried at every budget below the answer.


def sweep(
    chat: Chat,
    candidate: Candidate,
    facts: Sequence[Fact],
    message: str | None = None,
    prices: Prices | None = None,
    **options: Any,
) -> Sweep:
    """Score a policy across budgets: on the facts, or with none, by hindsight.

    Given `prices`, as hindsight must be, the chat is replayed at each budget of the grid.
    """
    grid = _grid(*size_range(chat, facts, message, options))
    script = Script(chat, list(facts), message) if prices else None
    first = start(candidate, options)

    def score(policy: Policy) -> Result:
        played = None
        if script and prices and policy.budget in grid:
            [played] = play(script, [policy], prices)
            # Every need counts, or a larger budget would be scored only on the hardest steps.
            needy = [step for step in played.steps if step.needed]
            hindsight = by_hindsight(played, needy, policy.budget)
            played.steps, played.last = [], None  # Its sums stay.
            if not facts:
                return hindsight
            policy.notebook.progress.forget()
        [card], _ = score_all(chat, [policy], facts, message)
        return Result(**vars(card), budget=policy.budget, replay=played)

    def score_at(budget: int) -> Result:
        """A new start at each budget. A built-in policy keeps its token counts and its index."""
        policy = first
        if not is_built_in(first):
            policy = start(candidate, {**options, "budget": budget})
        policy.notebook.progress.forget()
        given, policy.budget = policy.budget, budget
        result = score(policy)
        policy.budget = given
        return result

    results = {budget: score_at(budget) for budget in grid}
    works = {budget: _keeps_all(result) for budget, result in results.items()}
    if not facts:  # By hindsight each budget takes a whole replay, so only the grid is tried.
        return Sweep(results, _smallest(works), _steady(works), exhaustive=False)
    exhaustive = _only_gains(first)
    # With a model as summarizer, each new budget would cost a run of calls.
    calls_model = options.get("summarizer", "rules") != "rules" and summaries(first) > 0
    if not exhaustive and grid[-1] <= SHORT and not calls_model:
        exhaustive = True
        for budget in range(1, grid[-1]):
            works[budget] = _keeps_all(results.get(budget) or score_at(budget))
            if works[budget]:
                break
    # Close in on both answers, until one token less than each has been seen to fail.
    for answer in (_smallest, _steady):
        while (high := answer(works)) and (low := _last_failure(works, high)) < high - 1:
            middle = (low + high) // 2
            works[middle] = _keeps_all(score_at(middle))
    return Sweep(results, _smallest(works), _steady(works), exhaustive)


def _keeps_all(result: Result) -> bool:
    return result.score == result.out_of and not faults(result)


def _smallest(works: dict[int, bool]) -> int | None:
    return min((budget for budget in works if works[budget]), default=None)


def _last_failure(works: dict[int, bool], below: float) -> int:
    return max((budget for budget in works if budget < below and not works[budget]), default=0)


def _steady(works: dict[int, bool]) -> int | None:
    failure = _last_failure(works, math.inf)
    return min((budget for budget in works if budget > failure), default=None)


def size_range(
    chat: Chat, facts: Sequence[Fact], message: NewMessage, options: Mapping[str, Any]
) -> tuple[int, int]:
    """The tokens of the least that must be sent, and of the whole chat."""
    counting = {key: options.get(key) for key in ("encoding", "counter", "overhead")}
    least, whole = compare(chat, ["window:0", "all"], facts, message, **counting)
    return least.tokens, max(1, whole.tokens)


def _grid(least: int, whole: int) -> list[int]:
    """Closer together at the low end, where scores change fastest."""
    steps = (least + round((whole - least) * (n / STEPS) ** 1.5) for n in range(STEPS + 1))
    return sorted({max(1, budget) for budget in steps})


def _only_gains(policy: Policy) -> bool:
    """With more room these send the same turns or more, so bisection is a proof."""
    only_cuts = is_built_in(policy) and (policy.name == "trim" or not policy.fills_budget)
    return only_cuts and not (policy.pins.patterns or policy.options.batch)
