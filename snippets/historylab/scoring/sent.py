"""A prompt as it was sent, by anyone's code: read it, and see if it holds the request."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from historylab.chat import messages
from historylab.chat.history import Chat, NewMessage
from historylab.chat.messages import INSTRUCTION_ROLES, RESULT_ROLES, Message
from historylab.chat.text import holds, normal, whole_characters, whole_words
from historylab.chat.turn import Turn, as_turn
from historylab.context.entry import Fate
from historylab.context.finished import Context
from historylab.errors import HistoryLabError
from historylab.shapes import from_langchain
from historylab.tokens.tokenizer import Tokenizer

LONG_REQUEST = 1000  # Characters. A longer one may have to be shortened,
OPENING = 200  # so this much of its start will do.
_WORD = re.compile(r"\w+")
_MARK = re.compile(r"[?!:;]")
_NO_QUOTES = str.maketrans("", "", "\"'“”`")


class Sent(Context):
    """A prompt as it is. Nothing is mended, so it may be too long or break a tool pair."""

    def __init__(
        self,
        sent: object,
        name: str,
        tokenizer: Tokenizer,
        chat: Chat | None = None,
        new: str = "",
    ) -> None:
        turns = [as_turn(0, messages.sendable(one)) for one in _read(sent)]
        super().__init__(
            tokenizer.prompt(turn.message for turn in turns),
            tokenizer.name,
            name,
            instructions=(),
            parts=turns,
            stored=list(chat.turns) if chat else (),
            shortened=(),
            quoted=(),
        )
        # Any other system message may be a summary, which is history like the rest.
        given = chat.instructions if chat else self.messages[:1]
        self.instructions = [turn.message for turn in turns if _is_among(turn, given)]
        self.kept = [turn for turn in turns if not _is_among(turn, given)]
        # The new message is never scored, though history that was pasted into it is.
        if new and self.kept and (last := self.kept[-1]).role == "user" and new in last.text:
            self.kept[-1] = Turn(0, "user", "".join(last.text.rsplit(new, 1)))

    @cached_property
    def fates(self) -> list[Fate]:
        """A stored turn is kept if one like it is sent. Among equal turns, the newest is meant."""
        unclaimed = Counter(_likeness(turn.message) for turn in self.kept if turn.message)
        fates: list[Fate] = []
        for turn in reversed(self.stored):
            unclaimed[key := _likeness(turn.message)] -= 1
            fates.append("kept" if unclaimed[key] >= 0 else "dropped")
        return fates[::-1]


def _read(sent: object) -> list[Message]:
    if not isinstance(sent, list | tuple):
        raise HistoryLabError(f"Expected a list of messages, not {type(sent).__name__}.")
    is_langchain = any(hasattr(one, "lc_id") for one in sent)
    return Chat(from_langchain(sent) if is_langchain else sent).messages


def _is_among(turn: Turn, instructions: Sequence[Message]) -> bool:
    return turn.role in INSTRUCTION_ROLES and turn.text in map(messages.text, instructions)


def _likeness(message: Message) -> tuple[object, ...]:
    """Frameworks respell a call's JSON, so calls are told apart by their ids."""
    ids = [call.id for call in messages.calls(message)]
    return message["role"], "".join(messages.texts(message)), message.get("tool_call_id"), *ids


def breaks_a_pair(sent: Sequence[Message]) -> bool:
    """Whether a call lacks its result, or a result does not follow its call."""
    waiting: Counter[str | None] = Counter()
    for message in sent:
        if message["role"] in RESULT_ROLES:
            waiting[key := answered_call(message)] -= 1
            if waiting[key] < 0:
                return True
        elif waiting.total():
            return True
        else:
            waiting = Counter(call.id for call in messages.calls(message))
    return bool(waiting.total())


def answered_call(result: Message) -> str | None:
    """The id of the call that a result answers. A legacy call goes by its name."""
    return result.get("tool_call_id") or result.get("name")


def lacks_request(sent: Sequence[Message], chat: Chat, message: NewMessage) -> bool:
    """Whether a prompt lacks the new message or, while a reply is due, the person's last words."""
    if new := chat.new_turn(message):
        typed = new.typed
        replies = [place for place, one in enumerate(sent, 1) if one["role"] == "assistant"]
        sent = sent[max(replies, default=0) :]  # An earlier "yes" is not this one.
    elif chat.typed_turns and chat.turns[-1].role != "assistant":
        typed = chat.typed_turns[-1].typed
    else:
        return False
    if len(typed) > LONG_REQUEST:
        typed = whole_words(typed[:OPENING])
    lines, texts = _lines(typed), list(_told(sent))
    if not lines or typed in texts:
        return False
    return not any(_holds_all(_words(text), lines) for text in reversed(texts))


class Requests:
    """The person's messages, filed by their longest word so that a long chat is searched fast."""

    def __init__(self, turns: Iterable[Turn]) -> None:
        self._by_word: dict[str, dict[tuple[str, ...], list[int]]] = {}
        self._found: dict[str, list[int]] = {}
        for turn in turns:
            word = max(_WORD.findall(_words(turn.typed)), key=len, default="")
            alike = self._by_word.setdefault(word, {})
            alike.setdefault(_lines(turn.typed), []).append(turn.number)

    def held(self, sent: Iterable[Message]) -> set[int]:
        """The numbers of the turns whose typed words a prompt holds, word for word."""
        numbers: set[int] = set()
        for text in _told(sent):
            if text not in self._found:
                self._found[text] = list(self._search(_words(text)))
            numbers.update(self._found[text])
        return numbers

    def _search(self, text: str) -> Iterator[int]:
        for word in {"", *_WORD.findall(text)}:
            for lines, numbers in self._by_word.get(word, {}).items():
                if _holds_all(text, lines):
                    yield from numbers


def _told(sent: Iterable[Message]) -> Iterator[str]:
    """A "yes" in a reply or in a tool's result is not the person's."""
    for message in sent:
        if message["role"] not in ("assistant", *RESULT_ROLES):
            yield messages.text(message)


def _lines(typed: str) -> tuple[str, ...]:
    """What the app put between two typed lines is no part of them."""
    return tuple(filter(None, map(_words, whole_characters(typed).splitlines())))


def _words(text: str) -> str:
    """A summary that quotes someone tidies their spacing and their quotation marks."""
    return " ".join(_MARK.sub(r" \g<0> ", normal(text).translate(_NO_QUOTES)).split())


def _holds_all(text: str, lines: Iterable[str]) -> bool:
    return all(line in text and holds(text, line) for line in lines)
