"""Follow an app's own list of messages as a chat, and send a context in that list's shape."""

import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from historylab.chat import messages, objects
from historylab.chat.blocks import within_cache_limit
from historylab.chat.history import Chat
from historylab.chat.messages import OUR_KEYS, RESULT_ROLES, Message, checked, is_plain
from historylab.chat.text import whole_characters
from historylab.context.finished import Context
from historylab.errors import HistoryLabError
from historylab.shapes import common, completions, is_claudes, pydantic_ai, responses, shape_of
from historylab.shapes.request import preamble, unmarked, with_marks


class _Piece(NamedTuple):
    """One of our messages, and where it stands in the app's list."""

    message: Message
    places: list[int]  # A reply can run over several items. A message that we made has none.
    number: int = 0  # An item can hold several messages. This says which one it is,
    total: int = 0  # and this how many there are.
    rewritten: list[Any] | None = None  # What goes out for it, if we made or shortened it.


class _Chat(Chat):
    """A chat that also pays for the instructions and the tools which the app sends itself."""

    preamble: Sequence[Message] = ()

    @property
    def instructions(self) -> list[Message]:
        return [*self.preamble, *super().instructions]


class Fitter:
    """What one policy has read of a list, so that it reads each item only once."""

    def __init__(self) -> None:
        self._start_again()

    def __reduce__(self) -> tuple[type, tuple[()]]:
        """A copied or pickled policy reads the list again, and holds none of the app's objects."""
        return Fitter, ()

    def _start_again(self) -> None:
        self._chat = _Chat()
        self._shape = completions.SHAPE
        self._firsts: dict[str, int] = {}  # The place of the first item of each kind.
        self._seen: list[Any] = []  # Copies of the items, since an app may edit its own.
        self._sound: set[int] = set()  # The items that are known to need no mending.
        self._pieces: list[_Piece] = []  # The instructions, the turns, and any new message.
        self._request: Message | None = None  # The new message, which is not stored yet.

    def read(self, items: list[Any], instructions: Any, tools: Any) -> tuple[Chat, Message | None]:
        """The chat and the new message that the items hold. An edited list is read afresh."""
        try:
            if not (self._is_extended_by(items) and self._read_on(items)):
                self._start_again()
                self._read_on(items)
        except BaseException:
            self._start_again()
            raise
        if instructions is None:
            instructions = self._shape.instructions(items)
        self._chat.preamble = preamble(instructions, tools, self._chat.loaded_tools)
        return self._chat, self._request

    def _is_extended_by(self, items: list[Any]) -> bool:
        try:
            for item, seen in zip(items, self._seen, strict=False):
                if item != seen and unmarked(item) != seen:
                    return False
        except (ValueError, RecursionError):  # Arrays refuse to be compared, and so does a loop.
            return False
        return len(items) >= len(self._seen)

    def _read_on(self, items: list[Any]) -> bool:
        """Read the new items. It fails if they change how the earlier ones must be read."""
        start, pieces = len(self._seen), self._pieces
        shape = shape_of(items, start, self._firsts)
        if start and shape is not self._shape:
            return False
        self._shape = shape
        stored = len(pieces) - bool(self._request)
        for place in range(start, len(items)):
            found = self._messages(items[place], place)
            for number, message in enumerate(found):
                if not (pieces and shape.continues(pieces[-1].message, message)):
                    pieces.append(_Piece(message, [place], number, len(found)))
                elif len(pieces) > stored:
                    common.join(pieces[-1].message, message)
                    pieces[-1].places.append(place)
                else:
                    return False
        self._chat.is_claudes = self._chat.is_claudes or any(map(is_claudes, items[start:]))
        self._store(pieces[stored:])
        return True

    def _messages(self, item: Any, place: int) -> list[Message]:
        if is_plain(item) and "role" in item:
            self._seen.append(item.copy())
            return [item.copy()]
        try:
            data = unmarked(objects.as_data(item))
            found = self._shape.read(data)
        except HistoryLabError as error:
            raise _at(place, error) from None
        if data != item:  # It may hold a client's objects, which equal only their own kind.
            data = unmarked(objects.snapshot(item))
        self._seen.append(data)
        return found

    def _store(self, fresh: list[_Piece]) -> None:
        self._request = None
        for piece in fresh:
            try:
                if piece is fresh[-1] and self._is_request(piece.message):
                    self._request = checked(piece.message)
                else:
                    self._chat.append(piece.message)
            except HistoryLabError as error:
                raise _at(piece.places[0], error) from None

    def _is_request(self, message: Message) -> bool:
        """An app's note or a tool's output has the role `user` too, and only adds to a step."""
        return self._chat.is_request(self._chat.read(0, checked(message)))

    def plain_mark(self) -> str | None:
        """The cache mark to use where the list itself shows that it will be taken."""
        is_anthropics = self._chat.is_claudes and self._shape is not responses.SHAPE
        return "anthropic" if is_anthropics or self._shape is pydantic_ai.SHAPE else None

    def write(self, items: list[Any], context: Context, mark: str | None) -> list[Any]:
        """The context in the shape of the items, which are sent themselves wherever whole."""
        count = len(self._pieces) - len(self._chat.turns) - bool(self._request)
        instructions = self._pieces[:count]
        parts = list(self._parts(items, context, self._pieces[count:]))
        cached = context.cached - len(context.instructions)
        sent: list[Any] = []
        ends = []  # Where each user message starts, since an earlier request ended there.
        for run in self._runs(instructions + parts[:cached]):
            if run[0].message["role"] == "user":
                ends.append(len(sent))
            sent += self._written(items, run)
        if mark:  # A vendor looks only so far back, so the last request's breakpoint is marked too.
            earlier = ends[-1:] if parts[cached:] else ends[-2:]
            sent = with_marks(sent, [*earlier, len(sent)], mark)
        for run in self._runs(parts[cached:]):
            sent += self._written(items, run)
        # The marks of the preamble count towards the limit, though the app sends it.
        unsent, first = self._chat.preamble, len({one.places[0] for one in instructions})
        return within_cache_limit([*unsent, *sent[:first]], sent[first:])[len(unsent) :]

    def _parts(self, items: list[Any], context: Context, turns: list[_Piece]) -> Iterator[_Piece]:
        """The piece for each message that follows the context's instructions."""
        new = [part for part in context.parts if not part.number and part.role == "user"]
        calls: Sequence[Message] = ()  # The last reply's, which a placeholder answers.
        for part in context.parts:
            message = part.message
            calls = message.get("tool_calls") or calls
            if part.number:
                stored, piece = self._chat.turns[part.number - 1].message, turns[part.number - 1]
            elif self._request and part is new[-1]:
                stored, piece = self._request, turns[-1]
            else:
                call = {call["id"]: call for call in calls}.get(message.get("tool_call_id"), {})
                stored, piece = message, _Piece(message, [], 0, 0, [self._shape.new(message, call)])
            if message is not stored and message != stored:
                with common.at(f"Message {piece.places[0] + 1}"):
                    short = self._shape.write(common.Edit(stored, message), *self._of(items, piece))
                piece = piece._replace(rewritten=short)
            yield piece

    def _runs(self, pieces: list[_Piece]) -> list[list[_Piece]]:
        """The pieces in groups that go out as one item, if an item can hold several."""
        runs: list[list[_Piece]] = []
        for piece in pieces:
            if self._shape.merge and runs and _goes_with(piece, runs[-1]):
                runs[-1].append(piece)
            else:
                runs.append([piece])
        return runs

    def _written(self, items: list[Any], run: list[_Piece]) -> list[Any]:
        first = run[0]
        whole = [one for one in run if one.places == first.places and one.rewritten is None]
        if len(whole) == len(run) == first.total:
            return [self._mended(items, place) for place in first.places]
        written = [item for piece in run for item in self._of(items, piece)]
        if self._shape.merge and len(run) > 1:
            written = [self._shape.merge(written)]
        return list(map(_mend, written))

    def _of(self, items: list[Any], piece: _Piece) -> list[Any]:
        """Items that hold this piece and no other."""
        if piece.rewritten is not None:
            return piece.rewritten
        first, *more = [self._mended(items, place) for place in piece.places]
        return [self._shape.split(first)[piece.number], *more]

    def _mended(self, items: list[Any], place: int) -> Any:
        if place in self._sound:
            return items[place]
        if (item := _mend(items[place])) is items[place]:
            self._sound.add(place)
        return item


def _at(place: int, error: HistoryLabError) -> HistoryLabError:
    """The error with its place in the app's list, instead of any that it has in the chat."""
    cause = re.sub(r"^Message \d+: ", "", str(error))
    return HistoryLabError(f"Message {place + 1}: {cause}")


def _goes_with(piece: _Piece, run: list[_Piece]) -> bool:
    """Results go out together, and so do the pieces of one item."""
    if piece.message["role"] in RESULT_ROLES and run[-1].message["role"] in RESULT_ROLES:
        return True
    return piece.total > 1 and any(one.places == piece.places for one in run)


def _mend(item: Any) -> Any:
    """The item itself, or a copy if it holds our own keys or what an API would refuse."""
    item = objects.mapped(item, whole_characters)
    data = objects.fields(item)
    if "role" in data and "additional_kwargs" not in data:
        # A client's reply has many fields that are not set, which do no harm.
        data = {key: one for key, one in objects.as_data(item).items() if one is not None}
        if data.get("annotations") == []:
            del data["annotations"]
        ready = messages.sendable(messages.for_any_host(data))
        return item if ready == data else {"content": None, **ready}
    if isinstance(item, dict) and item.keys() & OUR_KEYS:
        return {key: one for key, one in item.items() if key not in OUR_KEYS}
    return item
