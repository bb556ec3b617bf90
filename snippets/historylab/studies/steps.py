"""What a replay finds: a record for each call to the model, and their totals."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from historylab.context.display import html_table, markdown_table
from historylab.context.finished import Context
from historylab.scoring.hindsight import Need
from historylab.studies.candidates import Built
from historylab.studies.wording import percentage, share


@dataclass(frozen=True)
class Step:
    """One call to the model.

    Attributes:
        turn: The newest turn that the model was to be shown. Its reply is the next.
        tokens: The size of the prompt, or 0 if the policy refused to build one.
        shared: How many of its leading tokens repeat the prompt before.
        read: How many the cache held, since they ended at an earlier breakpoint.
        bill: The cost of all calls so far under the cache, in ordinary input tokens.
        needed: What the reply's tool calls took from earlier turns: each `value`, with its `turn`
            and that turn's `source`.
        lacked: Those that the prompt did not hold. If it was too long, all of them.
        scored: Whether hindsight counts it: it needed a value, and the history was over the budget.
        too_long: Whether the prompt was refused, or was over the budget.
        broken_pair: Whether it held a tool call without its result, or the reverse.
        no_request: Whether it lacked the request that the model was to act on.
        requests_sent: The share of the person's earlier messages that it held, word for word,
            or None if there were none.
        context: What was sent, with every turn's fate, if the replay was asked to keep it.
    """

    turn: int
    tokens: int
    shared: int
    read: int
    bill: float
    needed: Sequence[Need]
    lacked: Sequence[Need]
    scored: bool
    too_long: bool
    broken_pair: bool
    no_request: bool
    requests_sent: float | None
    context: Context | None

    @property
    def is_miss(self) -> bool:
        """Whether the prompt lacked a value or the request."""
        return bool(self.lacked) or self.no_request

    @property
    def lacked_only_habits(self) -> bool:
        """Whether all the values that it lacked were ones that the agent repeats by habit."""
        return bool(self.lacked) and all(need.is_habit for need in self.lacked)


@dataclass
class Replay:
    """What one policy cost over a whole chat, and what it let go.

    Attributes:
        policy: The policy's name.
        encoding: What the tokens were counted with.
        first_stated: The first turn to hold each fact: 0 for the instructions, None for nowhere.
        first_lost: The newest turn of the first call that lacked the stated fact, or None.
        steps: Each call to the model.
        summarizer_calls: How often the summarizer ran for them.
        full_cost: What the calls that were sent would cost, had they sent everything.
        last: The context of the last call, or its `BudgetError`.
    """

    policy: str
    encoding: str
    first_stated: dict[str, int | None]
    first_lost: dict[str, int | None]
    steps: list[Step] = field(default_factory=list, repr=False)
    summarizer_calls: int = 0
    full_cost: float = 0
    last: Built | None = field(default=None, repr=False)
    # Sums over the steps, so that a report on many logs need not keep them all.
    sums: dict[str, float] = field(default_factory=dict, repr=False)

    def add_up(self) -> None:
        """Make the sums, once the last call is recorded."""
        steps, misses = self.steps, self.misses
        shares = [step.requests_sent for step in steps if step.requests_sent is not None]
        self.sums = {
            "model_calls": len(steps),
            "too_long_calls": sum(step.too_long for step in steps),
            "total_tokens": sum(step.tokens for step in steps),
            "summarizer_calls": self.summarizer_calls,
            "broken_pair_calls": sum(step.broken_pair for step in steps),
            "no_request_calls": sum(step.no_request for step in steps),
            "cost": max((step.bill for step in steps), default=0),
            "scored_steps": sum(step.scored for step in steps),
            "missed_steps": len(misses),
            "value_misses": sum(bool(step.lacked) for step in misses),
            "habit_misses": sum(step.lacked_only_habits for step in misses),
            "full_cost": self.full_cost,
            "request_shares": sum(shares),
            "later_calls": len(shares),
        }

    @property
    def cost(self) -> float:
        """The whole bill under the cache, in ordinary input tokens."""
        return self.sums["cost"]

    @property
    def scored_steps(self) -> int:
        """How many steps needed an earlier value while the history was over the budget."""
        return int(self.sums["scored_steps"])

    @property
    def misses(self) -> list[Step]:
        """The scored steps whose prompt lacked a value or the request."""
        return [step for step in self.steps if step.scored and step.is_miss]

    @property
    def first_miss(self) -> list[Step]:
        """The first miss that is not just of a habit, or else the first. Empty if there is none."""
        return sorted(self.misses, key=lambda step: step.lacked_only_habits)[:1]

    @property
    def requests_sent(self) -> float | None:
        """The mean share of the person's earlier messages that a prompt held, word for word."""
        return _ratio(self.sums["request_shares"], self.sums["later_calls"])

    def to_dict(self) -> dict[str, Any]:
        """A result's `replay`, in `historylab compare --format json`."""
        return {
            "first_stated": self.first_stated,
            "first_lost": self.first_lost,
            **totals([self]),
            "misses": [
                {"turn": step.turn + 1, "lacked": [need._asdict() for need in step.lacked]}
                | ({"no_request": True} if step.no_request else {})
                for step in self.misses
            ],
        }


def totals(replays: Sequence[Replay]) -> dict[str, Any]:
    """One policy's counts and costs, added up over one chat or many."""
    total: dict[str, Any] = {key: sum(one.sums[key] for one in replays) for key in replays[0].sums}
    total["cost_share"] = _ratio(total["cost"], total.pop("full_cost"))
    total["requests_sent"] = _ratio(total.pop("request_shares"), total.pop("later_calls"))
    total["cost"] = round(total["cost"])
    return total


def _ratio(part: float, whole: float) -> float | None:
    return round(part / whole, 4) if whole else None


def cost_share(total: dict[str, Any]) -> str:
    """The cost against all, of a replay's `totals`."""
    return "-" if total["cost_share"] is None else f"{total['cost_share']:.2f}"


def total_cells(total: dict[str, Any]) -> dict[str, object]:
    """A replay's `totals`, as a table labels and writes them."""
    scored = total["scored_steps"]
    return {
        "steps scored": scored,
        "lacked a value": total["value_misses"],
        "of those, only a habit": total["habit_misses"],
        "lacked only the request": total["missed_steps"] - total["value_misses"],
        "held every value": percentage(scored - total["value_misses"], scored),
        "requests sent": share(total["requests_sent"]),
        "model calls": total["model_calls"],
        "calls too long": total["too_long_calls"],
        "calls without the request": total["no_request_calls"],
        "broken tool pairs": total["broken_pair_calls"],
        "summarizer calls": total["summarizer_calls"],
        "total tokens": total["total_tokens"],
        "cached cost": total["cost"],
        "against all": cost_share(total),
    }


def side_by_side(columns: Sequence[dict[str, object]]) -> list[list[str]]:
    """A row for each label of the columns. A row that would say nothing is left out."""
    rows: dict[str, list[str]] = {}
    for column in columns:
        for label, cell in column.items():
            rows.setdefault(label, []).append(str(cell))
    return [[label, *cells] for label, cells in rows.items() if set(cells) - {"0", "-"}]


def _column(replay: Replay) -> dict[str, object]:
    """Each fact, where it was stated and when it was first lost. Then the totals."""
    cells: dict[str, object] = {}
    for name, stated in replay.first_stated.items():
        if stated is None:
            cells[f"{name} (nowhere)"] = "never said"
        else:
            where = f"turn {stated}" if stated else "instructions"
            lost = replay.first_lost[name]
            cells[f"{name} ({where})"] = f"lost at {lost}" if lost else "never lost"
    return cells | total_cells(totals([replay]))


class Replays(list[Replay]):
    """A replay for each policy. Print it for a table."""

    def rows(self) -> list[list[str]]:
        return [["replay", *(one.policy for one in self)], *side_by_side(list(map(_column, self)))]

    def __str__(self) -> str:
        return markdown_table(self.rows())

    def _repr_html_(self) -> str:
        encodings = ", ".join(dict.fromkeys(one.encoding for one in self))
        return html_table(self.rows(), f"Tokens counted with {encodings}")
