"""Results as one CSV table, with a row for each policy and fact."""

import csv
import io
from collections.abc import Iterator
from typing import Any

from historylab.context.display import printable
from historylab.scoring.compaction import Loss
from historylab.studies.candidates import RECORDED
from historylab.studies.results import Report, Result, call_name
from historylab.studies.steps import totals

Row = dict[str, Any]

FIGURES = ("score", "out_of", "tokens", "too_long", "encoding", "broken_pair", "no_request")
FORMULA_STARTS = tuple("=+-@＝＋－＠")


def as_csv(report: Report) -> str:
    """The rows under a header of all their keys."""
    rows = [{key: _cell(value) for key, value in row.items()} for row in _rows(report)]
    columns = dict.fromkeys(key for row in rows for key in row)
    text = io.StringIO()
    writer = csv.DictWriter(text, list(columns), lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def _rows(report: Report) -> Iterator[Row]:
    """For each chat, its scores, then the same rows for each budget of a sweep, then its losses."""
    for study in report.studies:
        about: Row = {}
        if study.label:
            about = {"chat": study.number, "title": study.title, "error": study.error}
        if study.file:
            about["file"] = study.file
        if study.error:
            yield about
        for result in study.results:
            yield from (about | row for row in _result_rows(result))
        for result in study.results:
            yield from (about | row for row in _sweep_rows(result))
        for loss in study.compactions:
            yield from (about | row for row in _loss_rows(loss))


def _loss_rows(loss: Loss) -> Iterator[Row]:
    """A row for each thing that did not survive a compaction."""
    row = {"policy": RECORDED, "compaction_after": loss.after}
    if loss.lost is None:
        yield row | {"lost_kind": "unreadable"}
    for kind, things in (loss.lost or {}).items():
        yield from (row | {"lost_kind": kind, "lost": thing} for thing in things)


def _sweep_rows(result: Result) -> Iterator[Row]:
    if result.sweep:
        answers = result.sweep.to_dict()
        del answers["budgets"]
        for at_budget in result.sweep.grid.values():
            for row in _result_rows(at_budget):
                yield row | {"policy": result.policy, "sweep": True} | answers


def _result_rows(result: Result) -> Iterator[Row]:
    """With a replay, a fact's row says when it was lost, and a step's what it lacked."""
    replay, figures = result.replay, {key: getattr(result, key) for key in FIGURES}
    lacked: dict[str, Row] = {}
    summed: Row = {}
    if replay:
        summed = totals([replay]) | {"lacked": None, "lacked_from": None}
        for step in replay.misses:
            for need in step.lacked[:1]:
                lacked[call_name(step)] = {"lacked": need.value, "lacked_from": need.turn}
    for name in result.facts or [""]:
        row: Row = {
            "policy": result.policy,
            "budget": result.budget,
            "fact": name,
            "level": result.facts.get(name),
            "stale": name in result.stale,
            **figures,
            "required": name in result.required,
        }
        if result.answers:
            wrong = (r.text for r in result.replies if r.fact == name and r.level != "exact")
            row |= {"answer": result.answers[name], "wrong_reply": next(wrong, None)}
        if replay:
            row["first_stated"] = replay.first_stated.get(name)
            row["first_lost"] = replay.first_lost.get(name)
            row |= summed | lacked.get(name, {})
        if result.sweep:
            row["sweep"] = False
        yield row


def _cell(value: object) -> object:
    """A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first."""
    if isinstance(value, bool):
        return str(value).lower()
    if not isinstance(value, str):
        return value
    text = " ".join(printable(value).split())
    # Where the list separator is a semicolon, a cell starts after each one too.
    return ";".join(map(_defused, text.split(";")))


def _defused(text: str) -> str:
    return f"'{text}" if text.lstrip(' "').startswith(FORMULA_STARTS) else text
