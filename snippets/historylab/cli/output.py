"""Results go to stdout or a file. Notices and progress go to stderr."""

import io
import json
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from operator import length_hint
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from historylab.context.display import printable
from historylab.errors import HistoryLabError

if TYPE_CHECKING:
    from rich.console import Console

Track = Callable[[Iterable[Any], str], Iterable[Any]]

GATE_FAILED = 1
BAD_INPUT = 2
INTERRUPTED = 130  # As a shell reports these two signals.
BROKEN_PIPE = 141


def tell(text: str) -> None:
    """One plain line on stderr. If nobody is listening there, the results still matter."""
    if sys.stderr is not None:
        with suppress(OSError):
            print(" ".join(printable(text).split()), file=sys.stderr, flush=True)


def as_json(data: object) -> str:
    """All ASCII, so that it is the same under any locale and holds no escape codes."""
    return json.dumps(data, indent=2, default=str) + "\n"


def write(text: str, path: Path | None = None) -> None:
    """Write a file's worth of results: as UTF-8, unless a person is reading them in a terminal."""
    if path:
        path.write_text(text, encoding="utf-8")
        tell(f"Wrote {path}.")
        return
    if isinstance(sys.stdout, io.TextIOWrapper) and not sys.stdout.isatty():
        sys.stdout.reconfigure(encoding="utf-8")
    _print(text)


def draw(show: Callable[["Console"], None], path: Path | None = None) -> None:
    """Write what `show` draws, in the terminal's width, colours and encoding."""
    from rich.console import Console

    console = Console(file=io.StringIO(), width=100) if path else Console()
    with console.capture() as drawn:
        show(console)
    text = "".join(f"{line.rstrip()}\n" for line in drawn.get().rstrip().splitlines())
    if path:
        write(text, path)
    else:
        _print(text)


def _print(text: str) -> None:
    if sys.stdout is None:
        raise HistoryLabError("Standard output is closed, so there is nowhere to write.")
    click.echo(text, file=sys.stdout, nl=False, color=True)


@contextmanager
def progress(wanted: bool) -> Iterator[Track]:
    """While stderr is a terminal, show a bar. The function given adds one that counts items."""
    if not (wanted and sys.stderr and sys.stderr.isatty()):
        yield lambda items, _: items
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = *Progress.get_default_columns(), MofNCompleteColumn()
    with Progress(*columns, console=Console(stderr=True), transient=True) as bars:
        bars.add_task("Comparing", total=None)

        def track(items: Iterable[Any], about: str) -> Iterator[Any]:
            task = bars.add_task(about, total=length_hint(items) or None)
            for item in items:
                yield item
                bars.advance(task)
            bars.remove_task(task)

        yield track
