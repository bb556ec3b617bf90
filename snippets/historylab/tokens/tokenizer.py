"""What text and messages cost, by OpenAI's published rule.

That rule covers roles, text and names. Whatever else is sent is counted too, by estimates.
"""

from collections.abc import Callable, Iterable
from numbers import Integral
from typing import Any

from historylab.chat import messages, parts
from historylab.chat.messages import Message
from historylab.chat.turn import Turn
from historylab.errors import HistoryLabError
from historylab.tokens import attachments, encodings
from historylab.tokens.attachments import Attachment

Counter = Callable[[str], int]

PER_PROMPT = 3
PER_MESSAGE = 3
PER_NAME = 1
PER_CALL = 8  # Our margin for the wrapping around a call's name and arguments.
PER_CLAUDE_CALL = 80  # The same under `claude`. It covers the result's wrapping too.
PER_ATTACHMENT = 4  # The marks around an image or a file.
PER_KEY = 2  # The punctuation around a key and its value, in JSON.
CHARACTERS_A_TOKEN, FEWEST_A_TOKEN = 4, 3  # Usually, and to be safe. For guesses, never for counts.

# These tell the API what a message, a part or a call is, and are paid for with its wrapping.
LABELS = ("type", "id", "tool_call_id", "item_id", "status", "is_error", "cache_control")
LONGEST_LABEL = 64  # A longer one carries data: some hosts put a signature in a call's id.


class Tokenizer:
    """Counts tokens, and remembers each count so that no turn is tokenized twice."""

    def __init__(
        self, encoding: str | None = None, counter: Counter | None = None, overhead: bool = True
    ) -> None:
        if counter is None:
            self.name, self.count_afresh = encodings.load(encoding)
        else:
            self.name, self.count_afresh = "custom", _checked(counter)
        self._is_named = bool(counter or encodings.named(encoding))
        self._for_claude = self.name == encodings.CLAUDE
        self._overhead = overhead
        self._counts: dict[str, int] = {}
        self._sizes: dict[object, tuple[Turn, int]] = {}
        self._prices: dict[Attachment, int] = {}
        self._last = "", 0

    def follow(self, is_claudes: bool) -> None:
        """Count for Claude from now on, or no longer. An encoding that was named stays.

        So does a counter, but it says nothing of attachments, so their prices change.
        """
        if is_claudes == self._for_claude or (self._is_named and self.name != "custom"):
            return
        if not self._is_named:
            self.name, self.count_afresh = (
                encodings.for_claude() if is_claudes else encodings.load()
            )
        self._for_claude = is_claudes
        self.forget()

    def forget(self) -> None:
        """Let go of the remembered texts."""
        self._counts.clear()
        self._sizes.clear()
        self._prices.clear()
        self._last = "", 0

    def count(self, text: str) -> int:
        """The tokens in a text."""
        tokens = self._counts.get(text)
        if tokens is None:
            tokens = self._counts[text] = self.count_afresh(text)
        return tokens

    def count_lines(self, text: str) -> int:
        """The tokens in a text that will not come again, though most of its lines will."""
        if text != self._last[0]:  # Between cuts, an agent's quotation does come again.
            lines = encodings.separable(self.name, text)
            count = self.count if len(lines) > 1 else self.count_afresh
            self._last = text, sum(map(count, lines))
        return self._last[1]

    def wrapping(self, role: str) -> int:
        """What a message costs before it says anything."""
        return PER_MESSAGE + self.count(role) if self._overhead else 0

    def message(self, message: Message) -> int:
        """The tokens that one message adds to a prompt."""
        tokens = self.wrapping(message["role"])
        if messages.is_plain(message):
            return tokens + self.count(message["content"])
        rest = messages.outgoing(message)
        content = rest.pop("content", None)
        if isinstance(content, str):
            tokens += self.count(content)
        elif content:
            tokens += sum(map(self._part, content))
        if name := rest.pop("name", None):
            tokens += PER_NAME + self.count(name)
        if rest.get("audio") and isinstance(rest["audio"], dict):
            tokens += self._data({"type": "audio", "audio": rest.pop("audio")})
        if "function_call" in rest:
            tokens += self._call({"function": rest.pop("function_call")})
        tokens += sum(map(self._call, rest.pop("tool_calls", ())))
        del rest["role"]
        if rest:
            tokens += self._data(rest.pop("refusal", None)) + self._keys(rest)
        return tokens

    def turn(self, turn: Turn) -> int:
        """Like `message`, and remembered, since a stored turn never changes."""
        key: object = turn.number
        if not turn.is_plain and type(content := turn.message.get("content")) is list:
            key = turn.number, len(content)  # It is counted with and without its thinking.
        known = self._sizes.get(key)
        if known is None or known[0] is not turn:
            known = self._sizes[key] = turn, self.message(turn.message)
        return known[1]

    def _part(self, part: parts.Part) -> int:
        if key := parts.text_key(part):
            return self.count(part[key]) + self._keys(part, key)
        return self._data(part)

    def _call(self, call: parts.Part) -> int:
        kind = "function" if call.get("function") else "custom"
        _, name, arguments = messages.read_call("", call[kind])
        counted = "name", "arguments" if "arguments" in call[kind] else "input"
        rest = self._keys(call, kind) + self._keys(call[kind], *counted)
        wrapping = PER_CLAUDE_CALL if self.name.startswith(encodings.CLAUDE) else PER_CALL
        return wrapping + self.count(name) + self.count(arguments) + rest

    def _keys(self, holder: dict[str, Any], *counted: str) -> int:
        """All else that a message, a part or a call holds."""
        return sum(
            PER_KEY + self._data(key) + self._data(value)
            for key, value in holder.items()
            if key not in counted and value is not None
            if key not in LABELS or len(str(value)) > LONGEST_LABEL
        )

    def _data(self, value: object) -> int:
        """Any value at all, at about what its JSON costs."""
        match value:
            case None:
                return 0
            case str() if not parts.DATA_URL.match(value):
                return self.count(value)
            case str() | bytes():
                return self._attachment(Attachment(value))
            case dict() if parts.is_attachment(value):
                beside = self._keys(parts.beside_payload(value))
                return self._attachment(attachments.read(value)) + beside
            case dict():
                pairs = (self._data(key) + self._data(one) for key, one in value.items())
                return 1 + PER_KEY * len(value) + sum(pairs)
            case list() | tuple():
                return len(value) + sum(map(self._data, value))
        return self.count(str(value))

    def _attachment(self, one: Attachment) -> int:
        if one not in self._prices:
            self._prices[one] = attachments.price(one, self.count_afresh, self._for_claude)
        return PER_ATTACHMENT + self._prices[one]

    def prompt(self, sent: Iterable[Message]) -> int:
        """The tokens of a whole prompt."""
        return (PER_PROMPT if self._overhead else 0) + sum(map(self.message, sent))

    def cut(self, text: str, limit: int) -> str:
        """As much of the text's start as fits, ending between words where it can."""
        return text if self.count(text) <= limit else self.head(text, limit)

    def head(self, text: str, limit: int) -> str:
        """Like `cut`, at a cost that follows the limit and not the length of the text."""
        fits, too_long = 0, CHARACTERS_A_TOKEN * max(limit, 1)
        while self.count_afresh(text[:too_long]) <= limit:
            if too_long >= len(text):
                return text
            fits, too_long = too_long, 2 * too_long
        while too_long - fits > 1:
            middle = (fits + too_long) // 2
            if self.count_afresh(text[:middle]) <= limit:
                fits = middle
            else:
                too_long = middle
        # Half an order number is worse than none.
        gap = max(text.rfind(space, 0, fits + 1) for space in " \n")
        if gap > 0 and gap >= fits - 40 and self.count_afresh(text[:gap]) <= limit:
            return text[:gap]
        return text[:fits]


def _checked(counter: Counter) -> Counter:
    def count(text: str) -> int:
        tokens: object = counter(text)
        if not isinstance(tokens, Integral) or int(tokens) < 0:
            raise HistoryLabError(
                f"The counter must return a whole number of tokens, not {tokens!r:.40}."
            )
        return int(tokens)

    return count
