"""Study the chats of many files and folders, holding only one at a time."""

import gc
import json
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path
from statistics import median_low
from typing import NamedTuple

from historylab.errors import HistoryLabError, ModelUnavailable
from historylab.formats import Entry, read_chats
from historylab.formats.sources import EXPORT_NAME
from historylab.scoring import hindsight
from historylab.scoring.facts import Fact
from historylab.studies.results import Report, Study
from historylab.studies.study import AMPLE, Plan, run_budget, study

LOGS = (".jsonl", ".ndjson", ".zst")
SUFFIXES = (*LOGS, ".json", ".af", ".txt", ".md", ".csv", ".tsv", ".zip")
# This many chats are read ahead, to tell whether they are runs, but no more than one long log.
SAMPLE, SAMPLE_CHARACTERS = 9, 250_000


class File(NamedTuple):
    """A file to read. An aside lies beside logs, where agents keep notes and settings too."""

    path: Path
    name: str
    is_aside: bool = False


def is_folder(source: str) -> bool:
    """Whether it is a folder of files. An unpacked export is read as one file."""
    return source != "-" and _whole(source).is_dir() and not _is_export(_whole(source))


def _whole(path: str | Path) -> Path:
    """Links keep their own names, which `Path.resolve` would not let them."""
    return Path(os.path.abspath(os.path.expanduser(path)))  # noqa: PTH100, PTH111


def _is_export(folder: Path) -> bool:
    return any(EXPORT_NAME.fullmatch(path.name) for path in folder.glob("*"))


def find_files(sources: Sequence[str], but: Iterable[Path] = ()) -> list[File]:
    """Each file once, named from the folder that they share. `but` are no chats."""
    left_out = set(map(_whole, but))
    asides: dict[Path, bool] = {}
    for source in sources:
        if not is_folder(source):
            asides[_whole(source)] = False
            continue
        inside = [path for path in _walk(_whole(source)) if path not in left_out]
        if not inside:
            raise HistoryLabError(f"The folder {source} holds no file of a kind that is read.")
        has_logs = any(path.suffix.lower() in LOGS for path in inside)
        for path in inside:
            asides.setdefault(path, has_logs and path.suffix.lower() not in LOGS)
    root = os.path.commonpath([path.parent for path in asides])
    return [File(path, path.relative_to(root).as_posix(), aside) for path, aside in asides.items()]


def _walk(folder: Path) -> Iterator[Path]:
    try:
        paths = sorted(folder.iterdir())
    except OSError:
        paths = []
        yield folder  # Reading it will fail too, and so report it with the bad files.
    for path in paths:
        if path.name.startswith(".") or path.name == "tool-results":  # Claude Code's long outputs.
            continue
        if path.is_dir() and not path.is_symlink():
            yield from [path] if _is_export(path) else _walk(path)
        elif path.suffix.lower() in SUFFIXES:
            yield path


def study_files(
    files: Sequence[File],
    facts: list[Fact],
    plan: Plan,
    input_format: str | None = None,
    watch: Callable[[Sequence[File]], Iterable[File]] = iter,
) -> Report:
    """A row for each chat of each file. The files go through `watch`, to show progress."""
    report = Report([])

    def entries() -> Iterator[tuple[str, Entry]]:
        # The largest come first, since they should set the budget that all share.
        for file in watch(sorted(files, key=_size, reverse=True)):
            for entry in _entries(file, input_format, report.passed_over):
                yield file.name, entry
            gc.collect()  # Policies refer to themselves, and would hold many chats until later.

    for found in study_each(entries(), facts, plan):
        for replayed in found.replays:
            replayed.steps = replayed.first_miss  # Its sums stay.
        report.studies.append(found)
    places = {file.name: place for place, file in enumerate(files)}
    report.studies.sort(key=lambda found: places[found.file])
    return report


def _size(file: File) -> int:
    return file.path.stat().st_size if file.path.exists() else 0


def _entries(file: File, input_format: str | None, passed_over: list[str]) -> Iterator[Entry]:
    """An aside in which no chat is found is only noted."""
    number = 0
    try:
        for entry in read_chats(file.path, input_format):
            number = entry.number
            yield replace(entry, error=entry.error and _named(entry.error, file))
    except HistoryLabError as error:
        if file.is_aside and not _is_damaged(file.path):
            passed_over.append(file.name)
        else:
            yield Entry(number + 1, None, error=_named(error, file))


def _named(error: HistoryLabError, file: File) -> HistoryLabError:
    """A report gets passed on, so it does not show the folders above those that were given."""
    return HistoryLabError(str(error).replace(str(file.path), file.name, 1))


def _is_damaged(path: Path) -> bool:
    """JSON that is cut short may well have been a chat."""
    try:
        if path.suffix.lower() == ".json":
            json.loads(path.read_bytes())
    except (OSError, ValueError, RecursionError):
        return True
    return path.is_dir()


def study_each(
    entries: Iterator[tuple[str, Entry]], shared: list[Fact], plan: Plan
) -> Iterator[Study]:
    """Study each chat of a named file: on its own facts, on these, or else as `study` does."""
    sample = _sample(entries)
    plan = _for_many(plan, [entry for _, entry in sample], shared)
    read_ahead = (sample.pop(0) for _ in range(len(sample)))  # Each is let go of once studied.
    for file, entry in chain(read_ahead, entries):
        label = _label(file, entry)
        try:
            if entry.chat is None:
                raise entry.error or HistoryLabError("it holds no messages.")
            found = study(entry.chat, entry.facts or shared, plan)
        except ModelUnavailable:
            raise  # No fault of this chat's, and it would fail every other one too.
        except HistoryLabError as error:
            place = "" if error is entry.error else f"{label}: "
            found = Study(error=f"{place}{error}")
        yield replace(found, label=label, file=file, number=entry.number, title=entry.title)


def _label(file: str, entry: Entry) -> str:
    name = f"chat {entry.number}"
    if file:
        name = file if entry.number == 1 else f"{file} {name}"
    return f"{name} ({entry.title})" if entry.title else name


def _sample(entries: Iterator[tuple[str, Entry]]) -> list[tuple[str, Entry]]:
    sample, characters = [], 0
    for file, entry in entries:
        sample.append((file, entry))
        characters += sum(len(turn.text) for turn in entry.chat.turns) if entry.chat else 0
        if len(sample) == SAMPLE or characters > SAMPLE_CHARACTERS:
            break
    return sample


def _for_many(plan: Plan, sample: Sequence[Entry], shared: list[Fact]) -> Plan:
    """Totals need the same policies and the same budget for every chat."""
    chats = [entry.chat for entry in sample if entry.chat]
    unlisted = [entry.chat for entry in sample if entry.chat and not (entry.facts or shared)]
    runs = list(filter(hindsight.is_run, unlisted))
    if 2 * len(runs) <= len(chats):
        return replace(plan, many=True)
    budget = min(median_low(run_budget(chat, plan) for chat in runs), AMPLE)
    return replace(plan, many=True, runs=True, usual_budget=budget)
