"""What a policy sends to the model, and what became of every turn."""

from collections.abc import Collection, Sequence
from functools import cached_property
from typing import Any

from historylab.chat import messages
from historylab.chat.blocks import within_cache_limit
from historylab.chat.messages import Message, for_any_host, sendable
from historylab.chat.turn import Turn
from historylab.context.display import html_table, printable
from historylab.context.entry import FATES, Entry, Fate


class Context:
    """One prompt, as `Policy.build` returns it.

    Attributes:
        messages: OpenAI-style dicts, ready to send. They are copies, so you may change them.
        tokens: The size of the whole prompt.
        encoding: What the tokens were counted with.
        policy: The name of the policy that built it.
        cached: How many leading messages come before the cache's breakpoint. That is all of
            them, unless `cache=True` put a quotation late, since that changes every time.
    """

    def __init__(
        self,
        tokens: int,
        encoding: str,
        policy: str,
        *,
        instructions: Sequence[Message],
        parts: Sequence[Turn],
        stored: Sequence[Turn],
        shortened: Collection[int],
        quoted: Sequence[Entry],
        late: Sequence[Turn] = (),
    ) -> None:
        opening = [sendable(for_any_host(one)) for one in instructions]
        sent = [part.sendable() for part in parts]
        self.messages: list[Any] = opening + sent  # Any, for typed API clients.
        if any(part.has_cache_mark for part in parts) or not all(map(messages.is_plain, opening)):
            self.messages = within_cache_limit(opening, sent)
        # Only the converters can say that a result is an error.
        pairs = zip(self.messages[len(opening) :], parts, strict=True)
        self.failed = [message for message, part in pairs if part.message.get("is_error")]
        self.cached = len(instructions) + (parts.index(late[0]) if late else len(parts))
        self.tokens = tokens
        self.encoding = encoding
        self.policy = policy
        self.instructions = instructions
        self.parts = parts  # What follows them. One that is not stored has the number 0.
        self.kept = [part for part in parts if part.number]
        self.quoted = quoted
        self.stored = stored
        self._length = len(stored)  # The chat may grow after this context is built.
        self._shortened = shortened

    @cached_property
    def fates(self) -> list[Fate]:
        """Each turn's fate, in order: kept, shortened, retrieved, pinned, summarized or dropped."""
        fates: list[Fate] = ["dropped"] * self._length
        for entry in sorted(self.quoted, key=lambda entry: -FATES.index(entry.fate)):
            for number in entry.turns:
                if number <= self._length:
                    fates[number - 1] = entry.fate
        for turn in self.kept:
            fates[turn.number - 1] = "shortened" if turn.number in self._shortened else "kept"
        return fates

    @property
    def reasons(self) -> dict[int, str]:
        """Why each retrieved turn was chosen, by turn number."""
        retrieved = (entry for entry in self.quoted if entry.fate == "retrieved")
        return dict(sorted((entry.turns[0], entry.why) for entry in retrieved))

    @property
    def summary(self) -> str:
        """The summary that is sent, or "" if there is none."""
        return "".join(entry.text for entry in self.quoted if entry.fate == "summarized")

    def to_dict(self) -> dict[str, Any]:
        """What `historylab context --format json` prints."""
        reasons = self.reasons
        turns = [
            {"turn": number, "fate": fate} | ({"why": reasons[number]} if number in reasons else {})
            for number, fate in enumerate(self.fates, 1)
        ]
        return {
            "encoding": self.encoding,
            "tokens": self.tokens,
            "messages": self.messages,
            "turns": turns,
        }

    def __str__(self) -> str:
        lines = (f"{one['role']}: {messages.text(one)}" for one in self.messages)
        return "\n".join(printable(line).replace("\n", "\n    ") for line in lines)

    def _repr_html_(self) -> str:
        """Every stored turn with its fate, then what is sent."""
        stored = [["turn", "role", "text", "fate"]]
        for turn, fate in zip(self.stored, self.fates, strict=False):
            stored.append([str(turn.number), turn.role, turn.text, fate])
        sent = [["role", "text"]] + [[one["role"], messages.text(one)] for one in self.messages]
        size = f"Sent by {self.policy}: {self.tokens} tokens, counted with {self.encoding}"
        return html_table(stored, "Stored") + html_table(sent, size)

    def __repr__(self) -> str:
        return f"<Context by {self.policy}: {len(self.messages)} messages, {self.tokens} tokens>"
