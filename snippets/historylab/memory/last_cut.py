"""Between cuts, only append. A prompt that extends the one before is read from the cache."""

import json
from hashlib import sha256
from typing import Any

from historylab.chat import messages
from historylab.chat.turn import Turn, as_turn
from historylab.context.draft import Draft
from historylab.context.entry import Entry
from historylab.memory.notebook import Notebook, Progress

SAVED = ("fate", "text", "label", "why", "section", "is_whole", "source")  # Of an entry.


def freeze(draft: Draft, notebook: Notebook) -> None:
    """Note what the draft holds, as text that `state` can save. Nothing more is added to it."""
    draft.settle()
    draft.close()  # A value that slipped in after this would be gone from the next prompt.
    cut = {
        "kept": [turn.number for turn in draft.kept],
        "edits": [_edit(draft, turn) for turn in draft.shortened],
        "quoted": list(map(_saved, draft.quotation.entries)),
        "message": _hash(draft.given),
        "pinned": _pinned(draft, len(draft.turns)),
    }
    vars(notebook.progress).update(frozen=len(draft.turns), cut=json.dumps(cut))  # Both or neither.


def extend(draft: Draft, notebook: Notebook) -> bool:
    """Send what the last cut sent and every turn since, if that fits. Says whether it does."""
    progress = notebook.progress
    if not progress.cut:
        return False
    about = progress.frozen, progress.cut
    prompt = notebook.notes(_Prompt, draft.turns, lambda: _Prompt(progress), about)
    if prompt.lacks_message or prompt.pinned not in (None, _pinned(draft, progress.frozen)):
        return False
    draft.drop_thinking(progress.frozen)
    if draft.price(*prompt.turns) + draft.quotation.exact_size(prompt.entries) > draft.room:
        draft.drop_thinking(len(draft.turns))
        return False
    draft.require(prompt.turns)  # Before the entries, since a turn that is kept takes its own away.
    for entry in prompt.entries:
        draft.quotation.add(entry)
    draft.close()
    return True


class _Prompt:
    """What the last cut sent, and every turn since."""

    def __init__(self, progress: Progress) -> None:
        cut = json.loads(progress.cut)
        self.turns: list[Turn] = []
        self.entries = [Entry(**entry) for entry in cut["quoted"]]
        self.pinned: list[int] | None = cut.get("pinned")  # An older state does not say.
        self._kept, self._edits = set(cut["kept"]), dict(cut["edits"])
        self._frozen, self._message = progress.frozen, cut["message"]
        self.lacks_message = 0 in self._edits  # A new message was clipped, and is not yet stored.

    def add(self, turn: Turn) -> None:
        if turn.number == self._frozen + 1 and _hash(turn) == self._message:
            self.lacks_message = False
            self.turns.append(_edited(turn, self._edits.get(0)))
        elif turn.number > self._frozen or turn.number in self._kept:
            self.turns.append(_edited(turn, self._edits.get(turn.number)))


def _saved(entry: Entry) -> dict[str, Any]:
    return {key: getattr(entry, key) for key in SAVED} | {"turns": list(entry.turns)}


def _pinned(draft: Draft, until: int) -> list[int]:
    return [turn.number for turn in draft.chat.pinned_turns if turn.number <= until]


def _edit(draft: Draft, short: Turn) -> tuple[int, dict[str, Any]]:
    """What differs from the whole turn. Its reasoning and other keys stay in the chat."""
    whole = draft.turns[short.number - 1] if short.number else draft.given or short
    is_same = short.message.get("content") == whole.message.get("content")
    calls = zip(short.calls, whole.calls, strict=True)
    return short.number, {
        "text": None if is_same else "\n".join(messages.texts(short.message)),
        "arguments": [(at, new.arguments) for at, (new, old) in enumerate(calls) if new != old],
    }


def _edited(turn: Turn, edit: dict[str, Any] | None) -> Turn:
    if edit is None:
        return turn
    short = messages.shortened(turn.message, edit["text"], dict(edit["arguments"]))
    return as_turn(turn.number, short)


def _hash(turn: Turn | None) -> str:
    return sha256(json.dumps(turn and turn.text).encode()).hexdigest()
