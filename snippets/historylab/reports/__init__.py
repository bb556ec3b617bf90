"""Results as tables, Markdown, CSV and HTML. In each, users' text stays text.

Report -> sheets -> terminal, Markdown or HTML;  Report -> CSV
"""

from collections.abc import Sequence

from historylab.context.display import markdown_table, markdown_text
from historylab.reports import losses, scores
from historylab.reports.scores import Sheet
from historylab.studies.results import Report


def sheets_of(report: Report, as_page: bool = False) -> list[Sheet]:
    """The tables that the report has something to put in.

    The conclusions come last, where a terminal leaves them in view. A page opens with them.
    """
    details = [*scores.tables(report), *losses.tables(report)]
    if as_page:
        return [*losses.findings(report), *scores.summaries(report), *details]
    return [*details, *scores.summaries(report), *losses.findings(report)]


def markdown(sheets: Sequence[Sheet]) -> str:
    """Each table with its note, under its title if there are several."""
    parts = []
    for sheet in sheets:
        title = f"{markdown_text(sheet.title)}:" if len(sheets) > 1 else ""
        parts += [title, markdown_table(sheet.rows), *map(markdown_text, sheet.note.splitlines())]
    return "\n\n".join(filter(None, parts)) + "\n"
