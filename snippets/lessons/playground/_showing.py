"""A report as the playground's page takes it: tables as HTML, and contexts as plain data."""

from html import escape
from typing import Any

import historylab as hl
from historylab.chat import messages
from historylab.context.display import printable
from historylab.reports import sheets_of
from historylab.reports.scores import Sheet
from historylab.studies.results import Report, Study
from historylab.studies.wording import count_of
from sitebuild import output

Json = dict[str, Any]


def of_many(report: Report) -> Json:
    """The tables that the command prints, with the conclusions first."""
    return {
        "about": _about(count_of(len(report.studies), "chat"), report.scored[0]),
        "tables": "".join(map(_sheet, sheets_of(report, as_page=True))),
        "spoken": f"Scored {len(report.scored)} of {len(report.studies)}.",
    }


def of_one(chat: hl.Chat, found: Study) -> Json:
    """The tables that the command prints, and the contexts that were scored."""
    scores = [f"{card.policy} {card.score} of {card.out_of}" for card in found.results]
    if found.is_run:
        scores = [
            f"{card.policy} missed {len(run.misses)} of {run.scored_steps} steps"
            for card, run in zip(found.results, found.replays, strict=True)
        ]
    return {
        "about": _about(count_of(len(chat.turns), "turn"), found),
        "tables": "".join(map(_sheet, sheets_of(Report([found])))),
        "spoken": f"Scores: {', '.join(scores)}." if found.has_verdict else "",
        "policies": [card.policy for card in found.results],
        "turns": [[turn.role, printable(turn.text)] for turn in chat.turns],
        "look": "Look inside the last call" if found.is_run else "Look inside",
        "messages": [message and printable(message) for message in found.contexts],
        "contexts": [list(map(_context, built)) for built in found.contexts.values()],
    }


def _about(size: str, found: Study) -> str:
    budget = max(result.budget or 0 for result in found.results)
    limit = f"at a budget of {budget:,} tokens" if budget else "with no budget"
    return f"({size}), {limit}."


def _sheet(sheet: Sheet) -> str:
    table = output.table([list(map(printable, row)) for row in sheet.rows])
    title = f'<p class="pg-sheet-title">{escape(printable(sheet.title))}</p>'
    notes = "".join(f'<p class="pg-counted">{escape(one)}</p>' for one in sheet.note.splitlines())
    kind = "pg-sheet pg-prose" if sheet.has_prose else "pg-sheet"
    return f'<div class="{kind}" data-totals="{sheet.totals}">{title}{table}{notes}</div>'


def _context(built: object) -> Json:
    if not isinstance(built, hl.Context):
        return {"error": str(built)}
    return {
        "tokens": built.tokens,
        "fates": built.fates,
        "reasons": {number: printable(why) for number, why in built.reasons.items()},
        "prompt": [[one["role"], printable(messages.text(one))] for one in built.messages],
    }
