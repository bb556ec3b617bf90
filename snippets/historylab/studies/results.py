"""The one record of results, from which every report is written and every gate is checked.

A `Report` has a `Study` for each chat, and that has a `Result` for each policy. One chat is a list
of one, each scored step of an agent's run counts as a fact, and a sweep is a result at each budget.
"""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any, Literal

from historylab.chat.history import Chat
from historylab.errors import HistoryLabError
from historylab.scoring.compaction import Loss
from historylab.scoring.cost import Prices
from historylab.scoring.facts import Fact
from historylab.scoring.rubric import FAULTS, Level, Scorecard, encodings
from historylab.studies import steps
from historylab.studies.candidates import Built
from historylab.studies.steps import Replay, Step
from historylab.studies.wording import count_of, percentage, some

FEWEST = 5  # With fewer drafted facts or scored steps, one lucky hit decides the ranking.
GATED = {
    "too_long": "is too long for the budget",
    "broken_pair": "breaks a tool pair",
    "no_request": "sends a prompt that lacks the request",
}


@dataclass(frozen=True)
class Result(Scorecard):
    """A policy's scorecard for one chat, with what else was measured."""

    budget: int | None = None
    replay: Replay | None = None
    sweep: "Sweep | None" = None

    def to_dict(self) -> dict[str, Any]:
        found = super().to_dict()
        if self.sweep:
            found["sweep"] = self.sweep.to_dict()
        if self.replay:
            found["replay"] = self.replay.to_dict()
        return found


def by_hindsight(replay: Replay, scored: Sequence[Step], budget: int | None) -> Result:
    """Each of these steps as one fact, so that totals, gates and sweeps work as for any chat."""
    levels: dict[str, Level] = {
        call_name(step): "lost" if step.is_miss else "exact" for step in scored
    }
    tokens = max((step.tokens for step in replay.steps), default=0)
    faults: dict[str, Any] = {fault: replay.sums[f"{fault}_calls"] > 0 for fault in FAULTS}
    return Result(
        replay.policy, tokens, levels, [], replay.encoding, **faults, budget=budget, replay=replay
    )


def call_name(step: Step) -> str:
    """What a scorecard calls the step."""
    return sys.intern(f"call in turn {step.turn + 1}")  # Many logs share the same names.


@dataclass(frozen=True)
class Sweep:
    """How one policy did from the least that must be sent up to the size of the whole chat.

    Attributes:
        grid: The result at each budget of the grid, the lowest first.
        smallest: The lowest budget tried at which every fact is exact.
        steady: The lowest from which every larger budget tried keeps every fact too.
        exhaustive: Whether every budget below `smallest` (without one, every budget) is ruled out.
    """

    grid: dict[int, Result]
    smallest: int | None
    steady: int | None
    exhaustive: bool

    def to_dict(self) -> dict[str, Any]:
        """A result's `sweep`, in `historylab compare --format json`."""
        budgets = []
        for budget, result in self.grid.items():
            found = result.to_dict()
            del found["policy"]
            found.get("replay", {}).pop("misses", None)  # A sweep keeps no steps.
            budgets.append({"budget": budget, **found})
        answers = {"smallest_budget": self.smallest, "steady_budget": self.steady}
        return answers | {"exhaustive": self.exhaustive, "budgets": budgets}


@dataclass
class Study:
    """One chat: a result for each policy, or the error that it gave.

    Attributes:
        label: Among many chats, what a report calls it.
        file: Among several files, the one that it is from.
        number: Its place in its file.
        basis: What is scored: given facts, drafted ones, or the steps of a run.
        compactions: What each of its log's compactions lost.
        notices: What a reader should know before trusting the scores.
        chat: Like `contexts`, it is kept only if the plan asks, so that a study stays small.
        contexts: The very contexts that were scored, by new message. For a run, its last.
    """

    label: str = ""
    file: str = ""
    number: int = 1
    title: str | None = None
    error: str | None = None
    basis: Literal["given", "drafted", "hindsight"] = "given"
    facts: list[Fact] = field(default_factory=list)
    prices: Prices = field(default_factory=Prices)
    results: list[Result] = field(default_factory=list)
    compactions: list[Loss] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    chat: Chat | None = None
    contexts: dict[str | None, list[Built]] = field(default_factory=dict)

    @property
    def is_run(self) -> bool:
        """Whether it was scored by hindsight."""
        return self.basis == "hindsight"

    @property
    def has_verdict(self) -> bool:
        """Whether the score says anything. A handful of drafted facts does not."""
        return self.basis != "drafted" or len(self.facts) >= FEWEST

    @property
    def replays(self) -> list[Replay]:
        """Each policy's replay, if there was one."""
        return [result.replay for result in self.results if result.replay]

    def labelled(self, text: str) -> str:
        """Among many chats, a text must say which one it is about."""
        return f"{self.label}: {text}" if self.label else text

    def to_dict(self) -> dict[str, Any]:
        """What `historylab compare --format json` prints for this chat, alone or among many."""
        found: dict[str, Any] = {}
        if self.label:
            found = {"chat": self.number, "title": self.title}
        if self.file:
            found["file"] = self.file
        if self.error:
            return found | {"error": self.error}
        found["encoding"] = encodings(self.results)
        found["results"] = [result.to_dict() for result in self.results]
        if self.compactions:
            found["compactions"] = list(map(asdict, self.compactions))
        return found


@dataclass
class Report:
    """The studies, of which at least one was scored."""

    studies: list[Study]
    passed_over: list[str] = field(default_factory=list)  # Files beside logs that are no chats.

    @property
    def alone(self) -> Study | None:
        """The chat to show in detail, if only one was asked for."""
        return None if self.studies[0].label else self.studies[0]

    @property
    def scored(self) -> list[Study]:
        """The studies that gave no error."""
        return [study for study in self.studies if not study.error]

    @property
    def results(self) -> list[Result]:
        """Of every chat and policy."""
        return [result for study in self.scored for result in study.results]

    @property
    def policies(self) -> dict[str, list[Result]]:
        """Each one's results, by its name. Only some chats may have a `recorded`."""
        found: dict[str, list[Result]] = {}
        for result in self.results:
            found.setdefault(result.policy, []).append(result)
        return found

    def notices(self) -> Iterator[str]:
        """Each notice once. Unless it is about every chat, it names those that it is about."""
        if self.passed_over:
            count = count_of(len(self.passed_over), "file")
            yield f"Passed over {count} with no chat beside the logs: {some(self.passed_over)}."
        about: dict[str, list[str]] = {}
        for study in self.scored:
            for notice in dict.fromkeys(study.notices):
                about.setdefault(notice, []).append(study.label)
        for notice, labels in about.items():
            yield notice if len(labels) == len(self.scored) else f"{some(labels)}: {notice}"

    def totals(self) -> list[dict[str, Any]]:
        """Each policy's results, added up over the chats."""
        return list(map(_total, self.policies.values()))

    def to_dict(self) -> dict[str, Any]:
        """What `historylab compare --format json` prints."""
        if self.alone:
            return self.alone.to_dict()
        chats = [study.to_dict() for study in self.studies]
        return {"encoding": encodings(self.results), "results": self.totals(), "chats": chats}


def _total(results: Sequence[Result]) -> dict[str, Any]:
    total: dict[str, Any] = {
        "policy": results[0].policy,
        "chats": len(results),
        "tokens": max(one.tokens for one in results),
        "score": sum(one.score for one in results),
        "out_of": sum(one.out_of for one in results),
        "stale_facts": sum(len(one.stale) for one in results),
    }
    for fault in FAULTS:
        total[f"{fault}_chats"] = sum(getattr(one, fault) for one in results)
    if any(one.answers for one in results):
        total["answer_score"] = sum(one.as_answered.score for one in results)
    replays = [one.replay for one in results if one.replay]
    if len(replays) == len(results):
        total["replay"] = steps.totals(replays)
    return total


def failures(report: Report, under: float | None, on_stale: bool) -> Iterator[str]:
    """Why the gates fail, a sentence for each cause. `under` is a percentage of the points.

    If a model was asked, they go by its answers.
    """
    if under is None and not on_stale:
        return
    for total in report.totals():
        policy, out_of = total["policy"], total["out_of"]
        score = total.get("answer_score", total["score"])
        if not out_of:
            raise HistoryLabError(
                "No fact or step was scored, so the gate checks nothing. "
                "Give --facts, or for a run a smaller --budget."
            )
        for fault, words in GATED.items():
            if total[f"{fault}_chats"]:
                yield f"{policy} {words}."
        if under is not None and 100 * score / out_of < under:
            yield f"{policy} scores {percentage(score, out_of)}, under {under:.12g}%."
        lost, stale = [], []
        for study in report.scored:
            for card in (one.as_answered for one in study.results if one.policy == policy):
                lost += [study.labelled(repr(one)) for one in card.required if one in card.missed]
                stale += [study.labelled(repr(one)) for one in card.misleading]
        if lost:
            yield f"{policy} does not keep what is required: {some(lost)}."
        if on_stale and stale:
            yield f"{policy} gives a stale value, alone or last, for {some(stale)}."
