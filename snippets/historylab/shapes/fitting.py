"""Follow an app's own list of messages as a chat, and send a context in that list's shape."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

from historylab.chat import objects
from historylab.chat.blocks import within_cache_limit
from historylab.chat.history import Chat
from historylab.chat.messages import (
    OUR_KEYS,
    RESULT_ROLES,
    Message,
    checked,
    for_any_host,
    is_plain,
    sendable,
)
from historylab.context.finished import Context
from historylab.errors import HistoryLabError
from historylab.shapes import (
    common,
    completions,
    is_claudes,
    kind_of,
    pydantic_ai,
    responses,
    shape_of,
)
from historylab.shapes.request import preamble, with_marks
from historylab.shapes.shape import Edit, Shape


class _Source(NamedTuple):
    """Where a message comes from: which item of the list, and which of that item's pieces."""

    place: int
    piece: int
    pieces: int


class _Outgoing(NamedTuple):
    """A message to send. One that we made has no sources."""

    message: Message
    sources: Sequence[_Source] = ()
    edit: Edit | None = None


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
        self._sources: list[list[_Source]] = []  # For each message, instructions included.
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
            return len(items) >= len(self._seen) and all(
                objects.is_same(item, seen) or objects.is_same(_unmarked(item), seen)
                for item, seen in zip(items, self._seen, strict=False)
            )
        except RecursionError:  # Reading the list afresh names the item that is too deep.
            return False

    def _read_on(self, items: list[Any]) -> bool:
        """Read the new items. It fails if they change how the earlier ones must be read."""
        start = len(self._seen)
        for place in range(start, len(items)):
            with _at(place):
                self._firsts.setdefault(kind_of(items[place]), place)
        shape = shape_of(items, self._firsts)
        if start and shape is not self._shape:
            return False
        self._shape = shape
        fresh = [self._request] if self._request else []
        for source, message in _messages(items, start, shape):
            if fresh and shape.continues(fresh[-1], message):
                common.join(fresh[-1], message)
                self._sources[-1].append(source)
            elif not fresh and self._continues_stored(message):
                return False
            else:
                fresh.append(message)
                self._sources.append([source])
        self._chat.is_claudes = self._chat.is_claudes or any(map(is_claudes, items[start:]))
        self._seen += _unmarked(objects.snapshot(items[start:]))
        self._store(fresh)
        return True

    def _continues_stored(self, message: Message) -> bool:
        turns = self._chat.turns
        return bool(turns) and self._shape.continues(turns[-1].message, message)

    def _store(self, fresh: list[Message]) -> None:
        self._request = None
        for message, sources in zip(fresh, self._sources[-len(fresh) :], strict=False):
            with _at(sources[0].place):
                if sources is self._sources[-1] and self._is_request(message):
                    self._request = checked(message)
                else:
                    self._chat.append(message)

    def _is_request(self, message: Message) -> bool:
        """An app's note or a tool's output has the role `user` too, and only adds to a step."""
        if message.get("role") != "user":
            return False
        return self._chat.is_request(self._chat.read(0, checked(message)))

    def plain_mark(self) -> str | None:
        """The cache mark to use where the list itself shows that it will be taken."""
        is_anthropics = self._chat.is_claudes and self._shape is not responses.SHAPE
        return "anthropic" if is_anthropics or self._shape is pydantic_ai.SHAPE else None

    def write(self, items: list[Any], context: Context, mark: str | None) -> list[Any]:
        """The context in the shape of the items, which are sent themselves wherever whole."""
        count = len(self._sources) - len(self._chat.turns) - bool(self._request)
        instructions, turns = self._sources[:count], self._sources[count:]
        outgoing = [_Outgoing({}, sources) for sources in instructions]
        outgoing += self._outgoing(context, turns)
        sent: list[Any] = []
        reply: Message = {}
        ends = []  # Where each user message starts, up to the late quotation.
        uncached = outgoing[count + context.cached - len(context.instructions) :]
        for run in _runs(outgoing, self._shape):
            if run[0].message.get("role") == "assistant":
                reply = run[0].message
            is_past = any(run[0] is one for one in uncached[1:])
            if run[0].message.get("role") == "user" and not is_past:
                ends.append(len(sent))
            sent += self._written(items, run, reply)
        if mark:  # A vendor looks only so far back, so the last request's breakpoint is marked too.
            sent = with_marks(sent, ends[-2:] if uncached else [*ends[-2:], len(sent)], mark)
        # The marks of the preamble count towards the limit, though the app sends it.
        unsent, first = self._chat.preamble, len({one[0].place for one in instructions})
        return within_cache_limit([*unsent, *sent[:first]], sent[first:])[len(unsent) :]

    def _outgoing(self, context: Context, turns: list[list[_Source]]) -> Iterator[_Outgoing]:
        new = [part for part in context.parts if not part.number and part.role == "user"]
        for part in context.parts:
            if part.number:
                stored, sources = self._chat.turns[part.number - 1].message, turns[part.number - 1]
            elif self._request and part is new[-1]:
                stored, sources = self._request, turns[-1]
            else:
                stored, sources = part.message, []
            edit = None if part.message == stored else Edit(stored, part.message)
            yield _Outgoing(part.message, sources, edit)

    def _written(self, items: list[Any], run: list[_Outgoing], reply: Message) -> list[Any]:
        """The items for a run of messages that go out as one. Any results answer `reply`."""
        if all(one.sources and not one.edit for one in run):
            first, last = run[0].sources[0], run[-1].sources[0]
            if first.place == last.place and len(run) == first.pieces:
                return [self._mended(items, source.place) for source in run[0].sources]
        calls = {call["id"]: call for call in reply.get("tool_calls") or ()}
        places = {source.place for one in run for source in one.sources}
        pieces = {place: self._shape.split(self._mended(items, place)) for place in places}
        written = []
        for message, sources, edit in run:
            own = [pieces[source.place][source.piece] for source in sources]
            if not sources:
                own = [self._shape.new(message, calls.get(message.get("tool_call_id"), {}))]
            elif edit:
                with _at(sources[0].place):
                    own = self._shape.write(edit, *own)
            written += own
        if self._shape.merge and len(run) > 1:
            written = [self._shape.merge(written)]
        return list(map(_mend, written))

    def _mended(self, items: list[Any], place: int) -> Any:
        if place in self._sound:
            return items[place]
        if (item := _mend(items[place])) is items[place]:
            self._sound.add(place)
        return item


def _messages(items: list[Any], start: int, shape: Shape) -> Iterator[tuple[_Source, Message]]:
    for place, item in enumerate(items[start:], start):
        with _at(place):
            if is_plain(item) and "role" in item:
                found = [item.copy()]
            else:
                found = shape.read(_unmarked(objects.as_data(item)))
        for piece, message in enumerate(found):
            yield _Source(place, piece, len(found)), message


@contextmanager
def _at(place: int) -> Iterator[None]:
    """Give an error its place in the app's list, instead of any that it has in the chat."""
    try:
        yield
    except HistoryLabError as error:
        cause = re.sub(r"^Message \d+: ", "", str(error))
        raise HistoryLabError(f"Message {place + 1}: {cause}") from None


def _unmarked(data: Any) -> Any:
    """The data without cache marks. Apps move them at each request, and it is the same chat."""
    if isinstance(data, list):
        return [_unmarked(one) for one in data]
    if not isinstance(data, dict):
        return data
    inner = {key: _unmarked(data[key]) for key in ("content", "additional_kwargs") if key in data}
    match data | inner:
        case {"cache_control": {"type": "ephemeral"} | None, **rest}:
            return rest
        case {"prompt_cache_breakpoint": _, **rest}:
            return rest
    return data | inner


def _runs(outgoing: Iterable[_Outgoing], shape: Shape) -> list[list[_Outgoing]]:
    """The pieces of one item go out together, and so do results, if an item can hold several."""
    runs: list[list[_Outgoing]] = []
    places: set[int] = set()  # The items that the last run draws on.
    for one in outgoing:
        is_piece = bool(one.sources) and one.sources[0].place in places
        is_result = shape.merge and one.message.get("role") in RESULT_ROLES
        if is_piece or (is_result and runs[-1][-1].message.get("role") in RESULT_ROLES):
            runs[-1].append(one)
        else:
            runs.append([one])
            places = set()
        places.update(source.place for source in one.sources)
    return runs


def _mend(item: Any) -> Any:
    """The item itself, or a copy if it holds our own keys or what an API would refuse."""
    item = objects.mapped(item, objects.whole_characters)
    data = objects.fields(item)
    if "role" in data and "additional_kwargs" not in data:
        # A client's reply has many fields that are not set, which do no harm.
        data = {key: one for key, one in objects.as_data(item).items() if one is not None}
        if data.get("annotations") == []:
            del data["annotations"]
        ready = sendable(for_any_host(data))
        return item if ready == data else {"content": None, **ready}
    if isinstance(item, dict) and item.keys() & OUR_KEYS:
        return {key: one for key, one in item.items() if key not in OUR_KEYS}
    return item
