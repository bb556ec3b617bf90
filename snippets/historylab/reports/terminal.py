"""Sheets and contexts in a terminal. Rich gets `Text` only, so it reads no markup in a chat."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from historylab.chat import messages
from historylab.chat.history import Chat
from historylab.chat.turn import Turn
from historylab.context.display import printable
from historylab.context.entry import FATES
from historylab.context.finished import Context
from historylab.reports.scores import Sheet, tone
from historylab.scoring.sent import Sent
from historylab.studies.wording import count_of, excerpt, spans

TONE_STYLES = {"good": "green", "mixed": "yellow", "bad": "red"}
FATE_STYLES = {
    "kept": "green",
    "retrieved": "blue",
    "pinned": "magenta",
    "summarized": "yellow",
    "shortened": "cyan",
    "dropped": "red",
}
BLANK = "    "  # A line of a Rich box that draws nothing.
GAP = 2  # Between columns.
LONG_RUN = 20  # More unsent turns in a row than this are shown by their two ends.


def plain(console: Console, text: str, style: str = "") -> Text:
    """Text that this console can show, spelled out before the columns are measured."""
    shown = printable(text).encode(console.encoding, "backslashreplace")
    return Text(shown.decode(console.encoding).expandtabs(4), style)


def _table(console: Console, head: Sequence[str]) -> Table:
    rule = " ── " if console.encoding.startswith("utf") else " -- "
    rules = box.Box("\n".join([BLANK, BLANK, rule, BLANK, rule, *[BLANK] * 3]), ascii=True)
    table = Table(box=rules, show_edge=False, pad_edge=False, padding=(0, 1, 0, 0))
    for name in head:
        table.add_column(plain(console, name), overflow="fold")
    return table


def show_sheets(console: Console, sheets: Sequence[Sheet]) -> None:
    """Each table with its note, under its title if there are several."""
    for sheet in sheets:
        if len(sheets) > 1:
            console.print(plain(console, sheet.title, "bold"))
        for part in _parts(sheet, console.width):
            console.print(_sheet_table(console, part, sheet.totals))
            console.line()
        if sheet.note:
            console.print(plain(console, sheet.note), end="\n\n")


def _parts(sheet: Sheet, width: int) -> Iterator[list[list[str]]]:
    """Policies that do not fit beside the others go in a table below."""
    widths = [max(map(len, column)) + GAP for column in zip(*sheet.rows, strict=True)]
    room = width + GAP - min(widths[0], width // 4)
    first = 1
    for end in range(2, len(widths) + 1):
        if end == len(widths) or (sum(widths[first : end + 1]) > room and not sheet.has_prose):
            yield [[row[0], *row[first:end]] for row in sheet.rows]
            first = end


def _sheet_table(console: Console, part: list[list[str]], totals: int) -> Table:
    head, *rows = part
    table = _table(console, head)
    for place, (label, *cells) in enumerate(rows):
        if place == len(rows) - totals:
            table.add_section()
        results = (plain(console, cell, TONE_STYLES.get(tone(cell), "")) for cell in cells)
        table.add_row(plain(console, label), *results)
    return table


def show_context(console: Console, chat: Chat, context: Context, budget: int | None) -> None:
    """The stored chat beside what is sent. Read down the last column for the prompt."""
    table = _table(console, ["turn", "stored", "fate", "sent"])
    table.expand = True
    table.columns[1].ratio, table.columns[3].ratio = 4, 5
    for row in _context_rows(chat, context):
        styles = ("", "", FATE_STYLES.get(row[2], ""), "")
        table.add_row(*(plain(console, *cell) for cell in zip(row, styles, strict=True)))
    console.print(table)
    if reasons := context.reasons:
        why = _table(console, ["turn", "why it was retrieved"])
        for number, reason in reasons.items():
            why.add_row(str(number), plain(console, reason))
        console.line()
        console.print(why)
    console.line()
    console.print(plain(console, f"{cost(context, budget)} Counted with {context.encoding}."))


def _context_rows(chat: Chat, context: Context) -> Iterator[list[str]]:
    """Each message sent, after the turns left out before it, so the last column is in order."""
    if not isinstance(context, Sent):  # Its parts hold the instructions.
        for message in context.instructions:
            yield ["", excerpt(_said(message)), "", _said(message)]
    shown, waiting = 0, []  # A quotation waits, to follow the turns that it quotes.
    for part in context.parts:
        if not part.number:
            waiting.append(["", "", "", _said(part.message)])
            continue
        yield from _unsent_rows(chat.turns[shown : part.number - 1], context)
        yield from waiting
        shown, waiting = max(shown, part.number), []
        yield [*_stored_row(chat.turns[part.number - 1], context), _said(part.message)]
    yield from _unsent_rows(chat.turns[shown : len(context.fates)], context)
    is_only_quotation = len(waiting) == 1 and context.quoted and not context.kept
    if waiting and context.parts[-1].role == "user" and not is_only_quotation:
        waiting[-1][0] = "new"
    yield from waiting


def _unsent_rows(turns: Sequence[Turn], context: Context) -> Iterator[list[str]]:
    rows = ([*_stored_row(turn, context), ""] for turn in turns)
    for fate, group in groupby(rows, key=lambda row: row[2]):
        run = list(group)
        if fate != "retrieved" and len(run) > LONG_RUN:
            skipped = f"({count_of(len(run) - 4, 'more turn')})"
            run[2:-2] = [[f"{run[2][0]}-{run[-3][0]}", skipped, fate, ""]]
        yield from run


def _stored_row(turn: Turn, context: Context) -> list[str]:
    return [str(turn.number), excerpt(_said(turn.message)), context.fates[turn.number - 1]]


def _said(message: messages.Message) -> str:
    return f"{message['role']}: {messages.text(message)}"


def cost(context: Context, budget: int | None) -> str:
    """What was sent, in two sentences."""
    numbers = {
        fate: [number for number, one in enumerate(context.fates, 1) if one == fate]
        for fate in FATES
    }
    parts = [f"{fate} {spans(turns)}" for fate, turns in numbers.items() if turns]
    size = f"{context.tokens} of {budget}" if budget else context.tokens
    return f"{context.policy} sends {size} tokens. Turns: {'; '.join(parts) or 'none yet'}."
