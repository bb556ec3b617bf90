"""The `historylab` command. Whatever goes wrong, the user gets one line and an exit status."""

import atexit
import gc
import io
import os
import sys
import warnings
from collections.abc import Sequence
from contextlib import suppress
from typing import NoReturn

import click

from historylab.cli.compare import compare
from historylab.cli.output import BAD_INPUT, BROKEN_PIPE, INTERRUPTED, tell
from historylab.cli.sending import chat, context
from historylab.errors import HistoryLabError, Notice


@click.group(commands=[compare, context, chat], context_settings={"max_content_width": 100})
@click.version_option(package_name="historylab", message="%(version)s")
def historylab() -> None:
    """Choose which earlier turns a chat app sends to the model, and measure what it forgets.

    Start with `historylab compare`, which needs no file.
    """


def main(args: Sequence[str] | None = None) -> NoReturn:
    """Run the command, and exit with its status."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    if args is None:  # The process is ours. A vocabulary is many objects, and none is garbage.
        gc.set_threshold(200_000)
        atexit.register(gc.freeze)
    with warnings.catch_warnings():
        warnings.simplefilter("always", Notice)
        warnings.showwarning = lambda message, *_, **__: tell(str(message))
        sys.exit(_status(list(sys.argv[1:] if args is None else args)))


def _status(args: list[str]) -> int:
    """Click's own `main` would give status 1 to a broken pipe, and that means a failed gate."""
    try:
        with historylab.make_context("historylab", args or ["--help"]) as invocation:
            historylab.invoke(invocation)
    except click.exceptions.Exit as stop:
        return stop.exit_code
    except click.UsageError as error:
        tell(f"Error: {error.format_message()} (See --help.)")
    except HistoryLabError as error:
        tell(f"Error: {error}")
    except MemoryError as error:
        error.__traceback__ = error.__context__ = None  # Frees what the failed work still holds.
        tell("Error: There is not enough memory for this chat. Split its file, or allow more.")
    except (KeyboardInterrupt, click.Abort):
        tell("Interrupted.")
        return INTERRUPTED
    except OSError as error:
        _abandon_stdout()
        if isinstance(error, BrokenPipeError):
            return BROKEN_PIPE
        place = error.filename or "the output"
        tell(f"Error: Cannot use {place} ({error.strerror or error}). Choose another place.")
    else:
        return 0
    return BAD_INPUT


def _abandon_stdout() -> None:
    """Python flushes once more as it exits, and would complain a second time."""
    with suppress(OSError, ValueError, AttributeError):
        try:
            sys.stdout.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
