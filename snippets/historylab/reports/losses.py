"""The sheets that say what was lost, and what the owner of an agent's logs can do about it."""

from collections.abc import Iterator, Sequence
from typing import Any

from historylab.reports.scores import Sheet
from historylab.scoring.compaction import OPEN, Loss
from historylab.studies.candidates import RECORDED
from historylab.studies.results import Report
from historylab.studies.steps import Replay
from historylab.studies.wording import count_of, excerpt, percentage, share

KINDS = {
    "messages": "your messages",
    "todos": "to-do items",
    "edited": "edited files",
    "read_again": "files read again",
}
MOST_COMPACTIONS, MOST_LISTED = 10, 3  # A report on many lists this much of what was lost.
COUNTED = (
    "Each cell is how many were lost, of those that the agent had before. A message as brief as "
    "'yes' is left out, and an edited file survives if its name does. A file is read again "
    "if the agent opened it both before and after. A paraphrase gets no credit."
)


def tables(report: Report) -> Iterator[Sheet]:
    """What was lost in replies, at a run's steps and by compaction, and the chats that failed."""
    head = ["policy", "fact", "sent", "question", "reply"]
    yield from _prose("Wrong replies", head, list(_wrong_replies(report)))
    if report.alone:
        rows = [_miss_row(replay) for replay in report.alone.replays if replay.misses]
        yield from _prose(
            "Values lost", ["policy", "first miss", "first value lost", "came from"], rows
        )
    yield from _compactions(report)
    errors = [[study.label, study.error] for study in report.studies if study.error]
    yield from _prose("Not scored", ["chat", "why"], errors)


def _prose(title: str, head: list[str], rows: list[list[str]]) -> Iterator[Sheet]:
    """A sheet of sentences, if there are any."""
    if rows:
        yield Sheet(title, [head, *rows], has_prose=True)


def _compactions(report: Report) -> Iterator[Sheet]:
    """What did not survive each compaction, in words and then in figures."""
    found = [(study, loss) for study in report.scored for loss in study.compactions]
    if not found:
        return
    listed, most, note = found, None, COUNTED
    if not report.alone:
        found.sort(key=lambda pair: -pair[1].count)
        listed, most = found[:MOST_COMPACTIONS], MOST_LISTED
        note += " The worst come first. For a log's whole lists, compare it alone."
    for study, loss in listed:
        title = study.labelled(f"Lost in the compaction after turn {loss.after}")
        yield from _prose(title, ["kind", "what did not survive"], list(_lost_rows(loss, most)))
    rows = [["compaction", *KINDS.values()]]
    for study, loss in found:
        rows.append([study.labelled(f"after turn {loss.after}"), *_counts([loss])])
    if len(found) > 1:
        rows.append(["in all", *_counts([loss for _, loss in found])])
    yield Sheet("What compaction lost", rows, note, totals=int(len(found) > 1), has_prose=True)


def _lost_rows(loss: Loss, most: int | None) -> Iterator[list[str]]:
    for kind, things in (loss.lost or {}).items():
        if kind == "messages":
            things = things[::-1]  # The newest is the likeliest to be missed.
        shown = [_short(kind, thing) for thing in things[:most]]
        if len(things) > len(shown):
            shown.append(f"and {len(things) - len(shown)} more")
        for place, thing in enumerate(shown):
            yield ["" if place else KINDS[kind], thing]


def _short(kind: str, thing: str) -> str:
    return thing if kind in ("messages", "todos") else "/".join(thing.split("/")[-3:])


def _counts(losses: Sequence[Loss]) -> Iterator[str]:
    read = [(loss.lost, loss.out_of) for loss in losses if loss.lost is not None]
    for kind in KINDS:
        had = sum(out_of[kind] for _, out_of in read)
        if not read:
            yield "unreadable"
        else:
            yield f"{sum(len(lost[kind]) for lost, _ in read)} of {had}" if had else "-"


def _miss_row(replay: Replay) -> list[str]:
    """The first thing that a step lacked, other than by habit."""
    [step] = replay.first_miss
    where = f"turn {step.turn + 1}{', too long' if step.too_long else ''}"
    if not step.lacked:
        return [replay.policy, where, "the request", "the user"]
    need = min(step.lacked, key=lambda need: need.is_habit)
    value = f'"{excerpt(need.value, 60)}"'
    return [replay.policy, where, value, f"turn {need.turn}, {need.source}"]


def _wrong_replies(report: Report) -> Iterator[list[str]]:
    """Each reply that lacks its fact, and whether the fact had been sent."""
    for study in report.scored:
        for card in study.results:
            for reply in card.replies:
                if reply.text and reply.level != "exact":
                    said = [excerpt(reply.question or "the new message"), excerpt(reply.text, 200)]
                    yield [card.policy, study.labelled(reply.fact), card.facts[reply.fact], *said]


def findings(report: Report) -> Iterator[Sheet]:
    """What the report comes to, if any log has a compaction that can be read."""
    rows = [*_of_compactions(report), *_of_replays(report)]
    yield from _prose("What to do", ["found", "try"], rows)


def _of_compactions(report: Report) -> Iterator[list[str]]:
    losses = [loss for study in report.scored for loss in study.compactions]

    def lost(kind: str) -> list[str]:
        return [thing for loss in losses if loss.lost for thing in loss.lost[kind]]

    if said := lost("messages"):
        had = sum(loss.out_of.get("messages", 0) for loss in losses)
        yield [
            f"Compaction lost the words of {len(said)} of your {had} messages.",
            "Put what must last in the agent's instructions, or tell its summary to quote you.",
        ]
    if todos := [item for item in lost("todos") if item.startswith(OPEN)]:
        yield [
            f"Compaction lost the words of {count_of(len(todos), 'open to-do item')}.",
            "Keep the plan in a file, or send the newest list again after a compaction.",
        ]
    if edited := lost("edited"):
        yield [
            f"Compaction did not name {count_of(len(edited), 'edited file')}.",
            "Have the summary list every file that was changed.",
        ]
    if read := lost("read_again"):
        yield [
            f"After compaction, the agent read {count_of(len(read), 'file')} again.",
            "Compact between tasks, or send the files in hand again.",
        ]


def _of_replays(report: Report) -> Iterator[list[str]]:
    """`recorded` beside the policy that missed least, on the runs that have both."""
    runs = [one for one in report.scored if one.is_run and one.compactions]
    runs = [one for one in runs if RECORDED in (result.policy for result in one.results)]
    totals = {total["policy"]: total["replay"] for total in Report(runs).totals()}
    if not (recorded := totals.pop(RECORDED, None)):
        return
    if calls := recorded["no_request_calls"]:
        yield [
            f"In {count_of(calls, 'call')}, the agent lacked the words of your last request.",
            "Send the newest request word for word after the summary.",
        ]
    if totals and recorded["scored_steps"] and recorded["cost"]:
        name = min(totals, key=lambda name: _faults(totals[name]))
        yield [
            f"At {percentage(totals[name]['cost'], recorded['cost'])} of the recorded cost, the "
            f"policy {name} held {_held(totals[name])}. Recorded held {_held(recorded)}.",
            "Try it at other budgets, or sweep them for one log.",
        ]


def _faults(totals: dict[str, Any]) -> tuple[float, ...]:
    return totals["missed_steps"], totals["too_long_calls"], -(totals["requests_sent"] or 0)


def _held(totals: dict[str, Any]) -> str:
    steps = percentage(totals["scored_steps"] - totals["missed_steps"], totals["scored_steps"])
    held = f"every value and the request in {steps} of the steps"
    if totals["requests_sent"] is None:
        return held
    return f"{held}, and {share(totals['requests_sent'])} of your earlier messages"
