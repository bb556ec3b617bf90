"""What a policy knows of the chat that it follows. Only here is it asked if that is still the same.

Progress cannot be worked out again from the chat, so it is saved. Notes, such as an index, can.
"""

import hashlib
import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, fields, replace
from threading import Lock
from typing import Any, Protocol, TypeVar, cast

from historylab.chat.turn import Turn
from historylab.errors import HistoryLabError

VERSION = 1
OPTIONAL = {"frozen": 0, "cut": ""}  # Saved only by a policy that uses them.


@dataclass
class Progress:
    """What the oldest turns have become."""

    evicted: int = 0  # How many turns are no longer among the recent ones.
    summarized: int = 0  # How many turns the summary covers.
    offset: int = 0  # How many characters of the next turn it covers too.
    summary: str = ""
    frozen: int = 0  # How many turns there were at the last cut,
    cut: str = ""  # and what that cut sent of them, as JSON.

    def forget(self) -> None:
        """Go back to the start."""
        vars(self).update(vars(Progress()))

    def fingerprint(self, turns: Sequence[Turn]) -> str:
        """A hash of the turns that this rests on, to tell their chat from any other.

        The instructions are left out, so an app may put today's date in them.
        """
        count = max(self.evicted, self.summarized + (self.offset > 0), self.frozen)
        said = [(turn.role, turn.text) for turn in turns[:count]]
        said += [(str(self.frozen), self.cut)] if self.cut else []  # So a damaged cut is redone.
        return hashlib.sha256(json.dumps(said, check_circular=False).encode()).hexdigest()


class Reader(Protocol):
    """A step's notes. They are given each turn once, in order."""

    def add(self, turn: Turn) -> None: ...


Notes = TypeVar("Notes", bound=Reader)


class Notebook:
    """A chat only grows, so all that is in here holds until another chat takes its place."""

    def __init__(self, state: Mapping[str, Any] | None = None) -> None:
        self.progress = Progress() if state is None else _restored(state)
        self._saved_for = self.progress.fingerprint([]) if state is None else state["chat"]
        self._turns: Sequence[Turn] | None = None
        self._length = 0
        self._notes: dict[object, tuple[Reader, int, object]] = {}  # And what each has read.
        self._changing = Lock()  # Or a state could pair one chat's summary with another's hash.

    def follow(self, turns: Sequence[Turn]) -> bool:
        """Follow these turns from now on. Says whether they go on from the last ones."""
        last, length = self._turns, self._length
        goes_on = turns is last or (last is not None and turns[:length] == last[:length])
        with self._changing:
            if not goes_on:
                self._notes.clear()
                # An edit after the summarized turns, or a restart of the app, loses no progress.
                if self.progress.fingerprint(turns) != self._fingerprint(self.progress):
                    self.progress.forget()
            self._turns, self._length = turns, len(turns)
        return goes_on

    def notes(
        self, step: object, turns: Sequence[Turn], start: Callable[[], Notes], about: object = None
    ) -> Notes:
        """A step's notes on these turns. `start` makes new ones, as it does if `about` changes."""
        if turns is not self._turns or len(turns) != self._length:
            self.follow(turns)
        # They are taken out, so that half-read ones cannot outlive an error.
        notes, read, was_about = self._notes.pop(step, (None, 0, None))
        if notes is None or was_about != about:
            notes, read = start(), 0
        for turn in turns[read:]:
            notes.add(turn)
        self._notes[step] = notes, len(turns), about
        return cast(Notes, notes)

    def state(self) -> dict[str, Any]:
        """The progress, ready for JSON."""
        with self._changing:
            progress = replace(self.progress)
            state = {"version": VERSION, "chat": self._fingerprint(progress), **asdict(progress)}
        return {key: value for key, value in state.items() if value or key not in OPTIONAL}

    def _fingerprint(self, progress: Progress) -> str:
        return self._saved_for if self._turns is None else progress.fingerprint(self._turns)

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy holds the progress, and none of the chat."""
        return Notebook, (self.state(),)


def _restored(state: object) -> Progress:
    advice = "Pass what policy.state() returned, or no state to start again."
    if not isinstance(state, Mapping) or "version" not in state:
        raise HistoryLabError(f"That is not a saved state: it has no 'version'. {advice}")
    if state["version"] != VERSION:
        raise HistoryLabError(
            f"The saved state has version {state['version']!r}, and this HistoryLab reads "
            f"version {VERSION}. Upgrade HistoryLab, or pass no state to start again."
        )
    saved = {**OPTIONAL, **state}
    for key, example in {"chat": "", **asdict(Progress())}.items():
        value = saved.get(key)
        if type(value) is not type(example) or (isinstance(value, int) and value < 0):
            raise HistoryLabError(f"The saved state is damaged: {key!r} is {value!r:.40}. {advice}")
    return Progress(*(saved[field.name] for field in fields(Progress)))
