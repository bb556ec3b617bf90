"""What prompts cost under a prompt cache, in ordinary input tokens.

A cache reads only an exact prefix that ended at a breakpoint of an earlier request. It never
expires here.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

from historylab.chat.messages import Message
from historylab.context.finished import Context
from historylab.errors import HistoryLabError
from historylab.tokens.tokenizer import Tokenizer


@dataclass(frozen=True)
class Prices:
    """What a token costs to read from the cache and to write to it, and its shortest prefix."""

    read_price: float = 0.1
    write_price: float = 1.25
    least_prefix: int = 0

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if not (isinstance(value, int | float) and 0 <= value < math.inf):
                raise HistoryLabError(f"{name} must be a number, 0 or more, not {value!r}.")

    def cost(self, tokens: int, read: int) -> float:
        """The cost of the tokens before a breakpoint, of which the cache held the first `read`."""
        if tokens < self.least_prefix:
            return tokens  # Too short to be cached, so it pays the ordinary price.
        read = read if read >= self.least_prefix else 0
        return read * self.read_price + (tokens - read) * self.write_price


class Charge(NamedTuple):
    """A prompt's tokens that repeat the one before, those that the cache held, and its cost."""

    shared: int = 0
    read: int = 0
    cost: float = 0


class Cache:
    """One app's prompt cache. A prompt's breakpoint comes after `Context.cached` messages."""

    def __init__(self, prices: Prices, tokenizer: Tokenizer) -> None:
        self._prices, self._tokenizer = prices, tokenizer
        self._written: dict[int, int] = {}  # The tokens of each prefix that it holds, by hash.
        self._last: list[Message] = []
        self._hashes = [0]  # Of each prefix of the last prompt, from the empty one on.
        self._sizes: list[int] = []  # Of the messages that it shared with the one before.

    def send(self, context: Context) -> Charge:
        """Read the longest prefix that the cache holds, and write up to the breakpoint."""
        prompt = context.messages
        shared = self._follow(prompt)
        prefixes = self._hashes[: context.cached + 1]
        read = max(self._written.get(prefix, 0) for prefix in prefixes)
        after = sum(map(self._tokenizer.message, prompt[context.cached :]))
        before = context.tokens - after
        size = before - self._tokenizer.prompt([])
        if size >= self._prices.least_prefix:
            self._written[prefixes[-1]] = size
        return Charge(shared, read, self._prices.cost(before, read) + after)

    def _follow(self, prompt: list[Message]) -> int:
        """Take the next prompt, and count the tokens at its start that repeat the last."""
        same = 0
        for old, new in zip(self._last, prompt, strict=False):
            if old != new:
                break
            same += 1
        self._last = prompt
        del self._hashes[same + 1 :], self._sizes[same:]
        for message in prompt[same:]:
            self._hashes.append(hash((self._hashes[-1], _hashable(message))))
        self._sizes += map(self._tokenizer.message, prompt[len(self._sizes) : same])
        return sum(self._sizes)


def _hashable(value: object) -> object:
    """A text remembers its hash, so this is far quicker than writing the message out."""
    if isinstance(value, dict):
        return frozenset((key, _hashable(one)) for key, one in value.items())
    if isinstance(value, list):
        return tuple(map(_hashable, value))
    return value if isinstance(value, str) else repr(value)
