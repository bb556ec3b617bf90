"""Read chats and facts from the files that people have.

A source becomes text (`sources`), which is parsed into items (`json_files`, `tables` or
`transcript`). `readers` finds the chats among those and turns each into messages,
`accounting` checks that no talk was missed, and `assembly` makes the `Chat`.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from historylab.chat.history import Chat
from historylab.errors import HistoryLabError, suggest
from historylab.formats import sources
from historylab.formats.fact_files import dump_facts, facts_from_json, load_facts
from historylab.formats.readers import INPUT_FORMATS, Saved, saved_chats
from historylab.formats.sources import Source, name_of, text_files
from historylab.scoring.facts import Fact
from historylab.shapes.common import Notes, announce, at, shown

__all__ = [
    "INPUT_FORMATS",
    "Entry",
    "ManyChats",
    "dump_facts",
    "load_chat",
    "load_facts",
    "load_with_facts",
    "read_chats",
]

LISTED = 10  # How many chats an error names.


@dataclass(frozen=True)
class Entry:
    """One chat of a file: its `chat` and its own `facts`, or the `error` that it gave."""

    number: int
    title: str | None
    chat: Chat | None = None
    facts: list[Fact] | None = None
    error: HistoryLabError | None = None


class ManyChats(HistoryLabError):
    """The file holds several chats, and none was chosen."""

    titles: Sequence[str | None] = ()


def load_chat(
    source: Source, *, chat: int | str | None = None, input_format: str | None = None
) -> Chat:
    """Read a chat from a file of any known kind. What is skipped is counted in a warning.

    Args:
        source: A path, an open file, or `"-"` for standard input.
        chat: In a file with many chats, the number (from 1) or the title of one.
        input_format: The file's kind, where it should not be detected.
    """
    return load_with_facts(source, chat, input_format)[0]


def load_with_facts(
    source: Source, chat: int | str | None, input_format: str | None
) -> tuple[Chat, object]:
    """The chosen chat, and any facts stored beside it, not yet checked."""
    name, notes, wanted = name_of(source), Notes(), "1" if chat is None else _plain(chat)
    titles, fits = [], {}
    for number, saved in enumerate(_saved(source, input_format, notes), 1):
        titles.append(saved.title)
        has_title = isinstance(chat, str) and wanted == _plain(saved.title or "-")
        if has_title or wanted == str(number):
            fits[str(number)] = saved
    if len(fits) == 1:
        [wanted] = fits
    # A number wins over a title that is made of digits.
    if wanted not in fits or (chat is None and len(titles) > 1):
        raise _no_choice(name, chat, [*map(int, fits)], titles)
    where = name if len(titles) == 1 else f"{name}: chat {wanted}"
    with at(where), at(fits[wanted].place):
        loaded = fits[wanted].read(notes)
    announce(notes, where)
    return loaded, fits[wanted].facts


def read_chats(source: Source, input_format: str | None = None) -> Iterator[Entry]:
    """Each chat of a file in turn. A bad chat gives an entry with an error, and the rest go on."""
    name, notes = name_of(source), Notes()
    for number, saved in enumerate(_saved(source, input_format, notes), 1):
        try:
            with at(f"{name}: chat {number}"), at(saved.place):
                facts = None if saved.facts is None else facts_from_json(saved.facts)
                entry = Entry(number, saved.title, saved.read(own := Notes()), facts)
            notes.update(own)
        except HistoryLabError as error:
            entry = Entry(number, saved.title, error=error)
        yield entry
    announce(notes, name)


def _saved(source: Source, input_format: str | None, notes: Notes) -> Iterator[Saved]:
    kind = None if input_format is None else str(input_format).lower()
    if kind is not None and kind not in INPUT_FORMATS:
        raise HistoryLabError(f"Unknown format {shown(kind)}. {suggest(kind, INPUT_FORMATS)}")
    with at(name_of(source)):
        for file in text_files(source, sources.CHAT_BYTES, notes):
            with at(file.inner_name):
                for one in saved_chats(file, kind, notes):
                    yield one._replace(place=", ".join(filter(None, [file.inner_name, one.place])))


def _plain(title: object) -> str:
    return " ".join(str(title).casefold().split())


def _no_choice(
    name: str, choice: int | str | None, fits: list[int], titles: list[str | None]
) -> HistoryLabError:
    every = range(1, len(titles) + 1)
    if choice is None:
        how = f"by number or title, with --chat or chat=: {_listing(every, titles)}"
        error = ManyChats(f"{name}: it holds {len(titles):,} chats. Choose one {how}.")
        error.titles = titles
        return error
    near = [n for n, title in enumerate(titles, 1) if title and _plain(choice) in _plain(title)]
    problem = "it has several chats" if fits else "it has no chat"
    listed = _listing(fits or near or every, titles)
    return HistoryLabError(f"{name}: {problem} {shown(choice)}. Choose one by number: {listed}.")


def _listing(numbers: Sequence[int], titles: list[str | None]) -> str:
    if not any(titles) and len(numbers) > 1:
        return f"1 to {len(titles):,}, with no titles"
    named = [f"{number} {shown(titles[number - 1] or 'untitled')}" for number in numbers[:LISTED]]
    more = f" and {len(numbers) - LISTED:,} more" if len(numbers) > LISTED else ""
    return ", ".join(named) + more
