"""The sheets that say how each policy scored, and what it cost."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from historylab.scoring.rubric import FAULTS, STALE, encodings, faults, score_rows
from historylab.studies.candidates import RECORDED
from historylab.studies.results import Report, Result, Study, Sweep
from historylab.studies.steps import Replays, cost_share, side_by_side, total_cells, totals
from historylab.studies.wording import count_of, percentage

SMALLEST = (
    "Smallest: the lowest budget at which every fact is exact at the chat's end. Earlier calls "
    "may still lose some, which a replay shows. If sampled, a lower one may work too."
)
STEADY = "Steady from: so does every larger budget tried. More room can score worse."
RUN_SWEEP = (
    "Each cell is the score, then the cost against all. Every step that needs a value is scored, "
    "at each budget. To hold every value can take most of the history, so weigh each score "
    "against its cost."
)
FIRST_LOST = (
    "A fact is lost at the first call that lacks its exact value, after the turn that states it. "
    "It may come back later. The chat's end is tested too, as one turn more."
)
# The note on a row of a replay, for a table that has it.
EXPLAINED = {
    "steps scored": "A step is scored if its call took a value from an earlier turn while the "
    "history was over the budget. A call that is too long lacks every value. This is not task "
    "success: the agent might have looked a value up again.",
    "of those, only a habit": "A habit is a value that the agent only repeats, such as a routine "
    "command.",
    "requests sent": "Requests sent: the mean share of the person's earlier messages that a "
    "prompt held.",
}
CAVEATS = (
    "Recorded is what the agent was really sent, with no budget. Text is matched word for word, "
    "so a summary gets no credit for a paraphrase. Hindsight favours recorded, since the agent "
    "could copy only what it was sent."
)
BY_CHAT = (
    "Each chat's score, the worst first: by how many things its own compactions lost, then by the "
    "policies. A run's score is the share of its scored steps that held every value and the "
    "request. After it comes how many calls had each fault."
)


@dataclass(frozen=True)
class Sheet:
    """A table with its header first, and its last `totals` rows set apart.

    Its columns are policies, unless it `has_prose`. Each line of its note is a paragraph.
    """

    title: str
    rows: list[list[str]]
    note: str = ""
    totals: int = 0
    has_prose: bool = False


def tone(cell: str) -> str:
    """What a result cell's colour says. Its words always say the same."""
    cell = cell.rpartition(" / ")[2]  # Of what was sent and what was answered, the second.
    if cell.startswith(("lost", "too long", "broken", "error", "no re")):
        return "bad"
    if cell.startswith("partial") or cell.endswith("stale"):
        return "mixed"
    return "good" if cell in ("exact", "never lost") else ""


def tables(report: Report) -> Iterator[Sheet]:
    """One chat's facts, sweep and replay. Of many, a row each."""
    study = report.alone
    if not study:
        yield _by_chat(report)
        return
    first_total = 1 + len(study.facts)
    if not study.is_run:
        rows = score_rows(study.results)
        if not study.has_verdict:
            del rows[first_total]
        yield Sheet("Scores", rows, _footing(report), totals=len(rows) - first_total)
    yield from _sweep(study)
    if study.replays:
        rows, note = Replays(study.replays).rows(), _replay_notes(report)
        if study.is_run:
            rows[0][0] = "run"
            yield Sheet("Hindsight", rows, f"{note}\n{_footing(report)}")
        else:
            rows[0][0] = "fact (stated in)"
            yield Sheet("Replay", rows, f"{FIRST_LOST}\n{note}", len(rows) - first_total)


def _sweep(study: Study) -> Iterator[Sheet]:
    sweeps = {result.policy: result.sweep for result in study.results if result.sweep}
    if not sweeps:
        return
    head = ["budget", *sweeps]
    at_end, replayed = [head], [head]
    for results in zip(*(one.grid.values() for one in sweeps.values()), strict=True):
        budget = str(results[0].budget)
        at_end.append([budget, *(_swept(one, study) for one in results)])
        replayed.append([budget, *(_lived(one, study) for one in results)])
    if study.is_run:
        yield Sheet("Sweep", replayed, RUN_SWEEP)
        return
    at_end.append(["smallest", *map(_smallest, sweeps.values())])
    at_end.append(["steady from", *(str(one.steady or "none") for one in sweeps.values())])
    note = f"Each cell is the score at the chat's end, then the tokens sent. {SMALLEST} {STEADY}"
    yield Sheet("Sweep", at_end, note, totals=2)
    if study.replays:
        note = "Each cell is the facts that no call lost, then the cost against all."
        yield Sheet("Sweep, replayed", replayed, note)


def _points(result: Result, study: Study) -> str:
    if study.is_run and result.replay:  # One bad call in hundreds should not look like all.
        counts = {words: result.replay.sums[f"{key}_calls"] for key, words in FAULTS.items()}
        bad = [f"{count} {words}" for words, count in counts.items() if count]
        return ", ".join([percentage(result.score, result.out_of), *bad])
    return ", ".join(faults(result)) or f"{result.score}/{result.out_of}"


def _swept(result: Result, study: Study) -> str:
    points = _points(result, study)
    return points if result.too_long else f"{points}, {result.tokens}"


def _lived(result: Result, study: Study) -> str:
    """How it did over a whole replay, and at what cost."""
    if not result.replay:
        return "-"
    total = totals([result.replay])
    if total["too_long_calls"]:
        return _points(result, study) if study.is_run else "too long"
    if study.is_run:
        return f"{_points(result, study)}, {cost_share(total)}"
    lost_at = list(result.replay.first_lost.values())
    return f"{lost_at.count(None)} of {len(lost_at)}, {cost_share(total)}"


def _smallest(swept: Sweep) -> str:
    smallest = str(swept.smallest or "none")
    return smallest if swept.exhaustive else f"{smallest} (sampled)"


def _by_chat(report: Report) -> Sheet:
    rows = [["chat", "by compaction", *report.policies]]
    for study in sorted(report.scored, key=_lost, reverse=True):
        cells = {result.policy: _in_brief(result, study) for result in study.results}
        cells["by compaction"] = str(_lost(study)[0] or "-")
        rows.append([study.label, *(cells.get(name, "-") for name in rows[0][1:])])
    if not any(study.compactions for study in report.scored):
        rows = [[row[0], *row[2:]] for row in rows]
    note = f"{BY_CHAT}\n{SMALLEST}" if any(one.sweep for one in report.results) else BY_CHAT
    return Sheet("Scores, the worst first", rows, note)


def _lost(study: Study) -> tuple[int, float]:
    """By its own compactions, and by the mean policy."""
    missed = sum(len(result.missed) for result in study.results)
    return sum(loss.count for loss in study.compactions), missed / len(study.results)


def _in_brief(result: Result, study: Study) -> str:
    said = [_points(result, study)]
    if result.stale:
        said.append("stale")
    if result.answers:
        said.append(f"answered {result.as_answered.score}")
    if result.sweep:
        said.append(f"smallest {_smallest(result.sweep)}")
    return ", ".join(said)


def summaries(report: Report) -> Iterator[Sheet]:
    """Totals of many chats. `recorded` stands beside the others only on those that have it."""
    if report.alone:
        return
    studies, most = report.scored, len(report.policies)
    having = Report([study for study in studies if len(study.results) == most])
    note = f"Scored {len(studies):,} of {count_of(len(report.studies), 'chat')}."
    reading = "\n".join(filter(None, [_replay_notes(report), _footing(report)]))
    if len(having.studies) == len(studies):
        yield Sheet("Summary", _total_rows(report), f"{note}\n{reading}")
    else:
        yield Sheet("Summary", _total_rows(report), note)
        note = f"Only logs with a compaction that can be read: {len(having.studies)}."
        yield Sheet("Beside recorded", _total_rows(having), f"{note}\n{reading}")


def _total_rows(report: Report) -> list[list[str]]:
    summed = [total for total in report.totals() if total["chats"] == len(report.scored)]
    rows = [["all chats", *(total["policy"] for total in summed)]]
    if not all(study.is_run for study in report.scored):
        rows += side_by_side(list(map(_score_cells, summed)))
    return rows + side_by_side([total_cells(one["replay"]) for one in summed if "replay" in one])


def _score_cells(total: dict[str, Any]) -> dict[str, object]:
    out_of = total["out_of"]
    return {
        "score": f"{total['score']}/{out_of}",
        "share": percentage(total["score"], out_of),
        "answered": f"{total['answer_score']}/{out_of}" if "answer_score" in total else "-",
        "stale facts": total["stale_facts"],
        "chats too long": total["too_long_chats"],
        "chats with a broken pair": total["broken_pair_chats"],
        "chats without the request": total["no_request_chats"],
        "tokens": total["tokens"],
    }


def _replay_notes(report: Report) -> str:
    """What the rows of a replay mean, for those that are shown."""
    replays = [result.replay for result in report.results if result.replay]
    if len(replays) < len(report.results):
        return ""
    prices = report.scored[0].prices
    shown = {label for label, _ in side_by_side([total_cells(totals(replays))])}
    notes = [note for label, note in EXPLAINED.items() if label in shown]
    least = f", from {prices.least_prefix} tokens up" if prices.least_prefix else ""
    notes.append(
        f"Cached cost: a token that is read from the cache costs {prices.read_price:g}, and one "
        f"written to it {prices.write_price:g}{least}. Against all: that cost over the cost of "
        "sending everything in the same calls."
    )
    return "\n".join(notes)


def _footing(report: Report) -> str:
    """What the cells' words mean if they are used, the encoding, and the budgets."""
    notes = []
    if report.alone and report.results[0].answers:
        notes.append("Each cell is what was sent / what the model answered.")
    if any(result.stale for result in report.results):
        notes.append(STALE)
    if RECORDED in report.policies:
        notes.append(CAVEATS)
    notes.append(f"Tokens counted with {encodings(report.results)}.")
    bound = [f"{one.policy} {one.budget}" for one in report.scored[0].results if one.budget]
    if bound:
        notes.append(f"Budgets: {', '.join(bound)}.")
    return " ".join(notes)
