"""One stored message: its place in the chat, and who wrote it."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property

from historylab.chat import authors, blocks, cues, messages
from historylab.chat.authors import Author
from historylab.chat.messages import Message
from historylab.chat.objects import mapped
from historylab.errors import HistoryLabError


@dataclass(frozen=True, init=False)
class Turn:
    """One stored message.

    Attributes:
        number: Its place in the chat, from 1. The instructions are not counted.
        role: `user`, `assistant`, `tool`, or another role that the message has.
        text: Its content, then each tool call as `name(arguments)`.
        name: The speaker or the tool, where the message names one.
        time: Its `timestamp`, without a time zone, where it has one.
        message: The stored message. Read it, and leave it unchanged.
        pinned: Whether the app marked it with `"pinned": True`.
        typed: What the person typed in it, or "". The role `user` also carries the app's notes,
            documents and tools' output, and those are [left out](messages.md#who-wrote-it).
    """

    number: int
    role: str
    text: str
    name: str | None
    time: datetime | None
    message: Message = field(repr=False, hash=False)
    pinned: bool
    typed: str
    author: Author
    is_plain: bool = field(init=False, repr=False)  # Most are just a role and a text.

    def __init__(
        self,
        number: int,
        role: str,
        text: str,
        name: str | None = None,
        time: datetime | None = None,
        message: Message | None = None,
        pinned: bool = False,
        typed: str | None = None,
        author: Author = "person",
    ) -> None:
        message = message or {}
        if typed is None:
            author, typed = authors.who_wrote(message or {"role": role, "content": text})
        own = vars(self)  # A frozen dataclass's own way to set them takes twice as long.
        own["number"], own["role"], own["text"] = number, role, text
        own["name"], own["time"], own["message"] = name, time, message
        own["pinned"], own["typed"], own["author"] = pinned, typed, author
        own["is_plain"] = len(message) == 2 and message.get("content") is text

    @cached_property
    def calls(self) -> tuple[messages.Call, ...]:
        """The tool calls that it makes."""
        return messages.calls(self.message)

    @property
    def command(self) -> str | None:
        """The shell command that ends a reply, if one does."""
        return authors.command(self.text) if self.role == "assistant" else None

    @property
    def actions(self) -> list[tuple[str, str]]:
        """The name and the arguments of each call in it. A closing shell command counts as one."""
        if self.is_plain or not self.calls:
            return [("shell", self.command)] if self.command else []
        return [("_".join(call.name.split()), call.arguments) for call in self.calls]

    @cached_property
    def takes_back(self) -> bool:
        """Whether its wording corrects or withdraws something that was said before."""
        if self.role == "assistant":
            return cues.owns_up(self.text)
        return bool(self.typed) and cues.takes_back(*cues.plain(self.typed))

    @cached_property
    def after_a_cut(self) -> "Turn | None":
        """The turn without Claude's thinking, which a cut makes stale. None if it has none."""
        content = self.message.get("content")
        if not (type(content) is list and any(map(blocks.is_bound, content))):
            return None
        said = [part for part in content if not blocks.is_bound(part)]
        return replace(self, message=self.message | {"content": said or None})

    @cached_property
    def has_cache_mark(self) -> bool:
        """Whether the app asks for the prompt to be cached up to here."""
        return not self.is_plain and blocks.has_cache_mark(self.message)

    def sendable(self) -> Message:
        """A new copy of the message, as any host takes it."""
        return self._mended.copy() if self.is_plain else messages.copy(self._mended)

    @cached_property
    def _mended(self) -> Message:
        return messages.sendable(messages.for_any_host(self.message))

    @cached_property
    def reread(self) -> "Turn":
        """The turn that its message gives, for when a policy has replaced that."""
        return as_turn(self.number, messages.checked(self.message))

    def without(self, hide: Callable[[str], str]) -> "Turn":
        """The turn with something hidden wherever it stands. Mostly it is the same turn."""
        text = hide(self.text)
        if text == self.text:
            return self
        return replace(self, text=text, typed=hide(self.typed), message=mapped(self.message, hide))

    def excerpt(self, text: str) -> "Turn":
        """The turn with only this part of its text, and of what was typed."""
        if self.typed == self.text:
            return replace(self, text=text, typed=text)
        lines = [line for line in text.splitlines() if line.strip() and line in self.typed]
        return replace(self, text=text, typed="\n".join(lines))


def as_turn(number: int, message: Message) -> Turn:
    """Read a checked message. What only its neighbours can show, `Chat.read` adds."""
    if messages.is_plain(message):
        return Turn(number, message["role"], message["content"], None, None, message)
    if isinstance(message.get("content"), list):
        for part in messages.parts_in(message):
            if part["type"] in ("tool_use", "tool_result"):
                raise HistoryLabError(f"its {part['type']!r} is Anthropic's. {messages.USE_FIT}")
    text, time = messages.text(message), messages.time(message)
    name, pinned = message.get("name"), message.get("pinned", False)
    return Turn(number, message["role"], text, name, time, message, pinned)
