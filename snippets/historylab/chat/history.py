"""A stored chat: instructions, then turns. It only grows."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from historylab.chat import authors, blocks
from historylab.chat.messages import (
    INSTRUCTION_ROLES,
    Message,
    attachments,
    checked,
    copy,
)
from historylab.chat.tool_groups import ToolGroups
from historylab.chat.turn import Turn, as_turn
from historylab.errors import HistoryLabError

NewMessage = str | Mapping[str, Any] | None

FEWEST_NOTES, SHORTEST_NOTE = 3, 20  # People repeat themselves too, but briefly.
FEWEST_COMMANDS = 3  # People answer a command too, so it takes a few to show a loop.


class Compaction(NamedTuple):
    """Where a log's own agent cut its history, and what it was sent in place of those turns."""

    after: int  # How many turns the chat had then.
    messages: list[Message] | None  # None if its summary cannot be read.


class Chat:
    """Everything that was said, from OpenAI-style dicts.

    A message may have a `timestamp` (ISO) and `"pinned": True`. Neither key is ever sent.
    """

    def __init__(self, messages: Iterable[Mapping[str, Any]] = ()) -> None:
        if isinstance(messages, str | bytes | Mapping) or not isinstance(messages, Iterable):
            raise HistoryLabError(
                f"A chat is a list of messages, not {type(messages).__name__}. "
                "To read a file, use load_chat."
            )
        self._instructions: list[Message] = []
        self.is_command_loop = False  # Whether commands' output comes back as user messages,
        self._has_labels = False  # and whether under a label.
        self.compactions: list[Compaction] = []  # Only a log's reader knows of these.
        self.is_claudes = False  # Whether Claude wrote the replies, as far as we can tell.
        self._printed = 0  # How many commands were answered as a program would.
        self._beside_results: Counter[str] = Counter()
        self._start()
        for message in messages:
            self.append(message)

    def _start(self) -> None:
        self._turns: list[Turn] = []
        self._replies = 0
        # Only after a tool's output or a command can its neighbours show who wrote a turn.
        self._follows_work = False
        self.groups = ToolGroups()
        self.requests: list[Turn] = []  # The user turns that open an exchange.
        self.typed_turns: list[Turn] = []
        self.pinned_turns: list[Turn] = []
        self.compaction: Turn | None = None  # The newest reply with a vendor's compaction block.
        self.lasting: dict[int, Turn] = {}  # Later system messages, and the turns that load tools.
        self.loaded_tools: set[str] = set()
        self.has_thinking = False  # Whether any turn has some that a cut makes stale.
        self.own_quotation: Turn | None = None  # A sign that a policy's output was stored.

    def append(self, message: object) -> None:
        """Store a copy of a dict, or of a reply from the `openai` client. A bad one raises."""
        try:
            turn = as_turn(len(self._turns) + 1, checked(message))
        except HistoryLabError as error:
            place = len(self._instructions) + len(self._turns) + 1
            raise HistoryLabError(f"Message {place}: {error}") from None
        if turn.role in INSTRUCTION_ROLES and not self._turns:
            self._instructions.append(turn.message)
            return
        if self._follows_work and turn.role == "user":
            self._add_after_work(self._by_its_neighbours(turn))
        else:
            self._add(turn)

    def _add_after_work(self, turn: Turn) -> None:
        shows_more = self._shows_notes(turn) or self._shows_loop(turn)
        self._add(turn)
        if shows_more:
            self._read_again()

    def _shows_notes(self, turn: Turn) -> bool:
        """Whether this turn is the one to show that some text beside results is the app's."""
        if wording := self._wording_of_note(turn):
            self._beside_results[wording] += 1
        return self._beside_results.get(wording) == FEWEST_NOTES

    def _shows_loop(self, turn: Turn) -> bool:
        """Whether this turn is the one to show that the chat is a command loop."""
        if self.is_command_loop or not self._turns[-1].command:
            return False
        self._has_labels |= turn.author == "tool"
        self._printed += turn.author == "tool" or authors.looks_printed(turn.typed)
        self.is_command_loop = self._printed >= max(FEWEST_COMMANDS, self._replies // 2 + 1)
        return self.is_command_loop

    def _read_again(self) -> None:
        """Who wrote the earlier turns has only now become clear."""
        turns = self._turns
        self._start()
        for old in turns:
            self._add(self.read(old.number, old.message))

    def _wording_of_note(self, turn: Turn) -> str:
        """Text just after a result, without its numbers. If it keeps coming, it is the app's."""
        if len(turn.typed) < SHORTEST_NOTE or self._turns[-1].role != "tool":
            return ""
        return re.sub(r"\d+", "0", turn.typed)

    def read(self, number: int, message: Message) -> Turn:
        """A checked message as the turn that would come next."""
        return self._by_its_neighbours(as_turn(number, message))

    def _by_its_neighbours(self, turn: Turn) -> Turn:
        if not self._follows_work or turn.role != "user" or turn.pinned:
            return turn
        if self._is_output(turn):
            return replace(turn, author="tool", typed="")
        if self._beside_results.get(self._wording_of_note(turn), 0) >= FEWEST_NOTES:
            return replace(turn, author="app", typed="")
        return turn

    def new_turn(self, message: NewMessage) -> Turn | None:
        """The new message as a turn. It is not stored, so it has the number 0."""
        if message is None:
            return None
        try:
            given = {"role": "user", "content": message} if isinstance(message, str) else message
            turn = self.read(0, checked(given))
        except HistoryLabError as error:
            raise HistoryLabError(f"The new message: {error}") from None
        if turn.role != "user":
            raise HistoryLabError(
                f"The new message must be the user's. Append a {turn.role!r} message to the chat, "
                "and build with no new message."
            )
        return turn

    def is_request(self, turn: Turn) -> bool:
        """Whether the next turn opens an exchange, and is not just a part of the running step."""
        if turn.role != "user":
            return False
        if turn.author == "person" or not self.requests:
            return True
        last = self._turns[-1]
        is_finished = last.role == "assistant" and not last.message.get("tool_calls")
        return is_finished and turn.author != "tool"

    def step_after(self, request: Turn) -> Sequence[Turn]:
        """The newest reply since a request, and all that came back for it."""
        start = len(self._turns)
        while start > request.number and self._turns[start - 1].role != "assistant":
            start -= 1
        return self._turns[max(request.number, start - 1) :]

    def _is_output(self, turn: Turn) -> bool:
        last = self._turns[-1]
        if last.author == "tool" and attachments(turn.message):
            return authors.is_caption(turn.typed)  # Few APIs let a result itself hold an image.
        if not (self.is_command_loop and last.command):
            return False
        # Where output has a label, a person can be heard between commands.
        return not self._has_labels or authors.looks_printed(turn.text)

    def _add(self, turn: Turn) -> None:
        if turn.role == "assistant":
            self._replies += 1
        elif turn.role == "user":
            if turn.typed:
                self.typed_turns.append(turn)
            if turn.typed or self.is_request(turn):
                self.requests.append(turn)
            if not self._turns or self._turns[-1].role == "user":
                self._look_for_own_quotation([*self._turns[-1:], turn])
        if turn.pinned:
            self.pinned_turns.append(turn)
        self._turns.append(turn)
        self._follows_work = turn.author == "tool" or "`" in turn.text
        self.groups.add(turn)
        if turn.role in INSTRUCTION_ROLES or (not turn.is_plain and blocks.may_be_in(turn.message)):
            self._note_what_lasts(turn)

    def _note_what_lasts(self, turn: Turn) -> None:
        message = turn.message
        self.has_thinking |= turn.after_a_cut is not None
        self.is_claudes |= any(map(blocks.is_signed, blocks.blocks(message)))
        loaded = set(blocks.loaded_tools(message))
        self.loaded_tools |= loaded
        instructs = turn.role in INSTRUCTION_ROLES and message.get("clear_at") in (None, "never")
        if instructs or loaded or blocks.defines_tools(message):
            self.lasting[turn.number] = turn
        if block := blocks.compaction(message):
            self.compaction = turn
            if block.get("content"):  # Anthropic refuses or ignores whatever comes before its own.
                self.groups.first = turn.number

    def _look_for_own_quotation(self, turns: list[Turn]) -> None:
        """Ours opens the chat or stands beside a user turn. Between replies, someone pasted one."""
        for turn in turns:
            if authors.is_quotation(turn.message):
                self.own_quotation = turn

    @property
    def instructions(self) -> list[Message]:
        """A copy of the leading system and developer messages."""
        return [copy(message) for message in self._instructions]

    @property
    def turns(self) -> Sequence[Turn]:
        """The messages after the instructions, oldest first."""
        return self._turns

    @property
    def messages(self) -> list[Message]:
        """A copy of every stored message, instructions included, ready to save."""
        return self.instructions + [copy(turn.message) for turn in self._turns]

    def __repr__(self) -> str:
        return f"<Chat of {len(self._turns)} turns>"


def as_chat(chat: Chat | Iterable[Mapping[str, Any]]) -> Chat:
    """Wherever a chat is wanted, a list of messages will do."""
    return chat if isinstance(chat, Chat) else Chat(chat)
