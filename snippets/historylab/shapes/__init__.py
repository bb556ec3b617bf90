"""Other libraries' messages: a module for each shape, and which shape a list has."""

from collections.abc import Sequence
from typing import Any

from historylab.chat import objects
from historylab.chat.messages import is_plain
from historylab.errors import HistoryLabError
from historylab.shapes import anthropic, common, completions, langchain, pydantic_ai, responses
from historylab.shapes.anthropic import from_anthropic, to_anthropic
from historylab.shapes.common import Shape
from historylab.shapes.completions import alternate
from historylab.shapes.langchain import from_langchain, to_langchain

__all__ = ["alternate", "from_anthropic", "from_langchain", "to_anthropic", "to_langchain"]

# To add a shape, write its module and list it here. The first that claims an item has it.
SHAPES: dict[str, Shape] = {
    one.SHAPE.name: one.SHAPE for one in (langchain, pydantic_ai, completions, anthropic, responses)
}
PLAIN = "a plain dict"  # It has a role, and nothing that only one shape has.
TYPED = "an item"  # It has only a type, which will do among the items of the Responses API.


def is_claudes(item: Any) -> bool:
    """Whether the item has Anthropic's shape, or names a Claude model."""
    if is_plain(item):
        return False
    reply = getattr(item, "response_metadata", None) or objects.fields(item)  # First, LangChain's.
    names = [reply.get("model"), reply.get("model_name"), reply.get("model_id")]
    return anthropic.claims(item) or "claude" in str(names).lower()


def shape_of(items: Sequence[Any], start: int, firsts: dict[str, int]) -> Shape:
    """The one shape of a list. `firsts` holds the first place of each kind up to `start`."""
    for place in range(start, len(items)):
        try:
            firsts.setdefault(_kind(items[place]), place)
        except HistoryLabError as error:
            raise HistoryLabError(f"Message {place + 1}: {error}") from None
    named = [kind for kind in firsts if kind in SHAPES]
    shape = SHAPES[named[0]] if named else completions.SHAPE
    if TYPED in firsts and shape is not responses.SHAPE:
        raise HistoryLabError(f"Message {firsts[TYPED] + 1}: {_unknown(items[firsts[TYPED]])}")
    if not shape.takes_dicts:
        named = list(firsts)
    if len(named) > 1:
        first, second = named[:2]
        raise HistoryLabError(
            f"Message {firsts[second] + 1}: its shape ({second}) is not that of message "
            f"{firsts[first] + 1} ({first}). Give a list in one shape."
        )
    return shape


def _kind(item: Any) -> str:
    """The name of the item's shape, or else PLAIN or TYPED."""
    if is_plain(item) and "role" in item:
        return PLAIN
    for name, shape in SHAPES.items():
        if shape.claims(item):
            if isinstance(item, dict) and not shape.takes_dicts:
                raise HistoryLabError(
                    f"it is a saved {name} message. Load it with {name}, and give the objects."
                )
            return name
    if "role" in objects.fields(item):
        return PLAIN
    if "type" in objects.fields(item):
        return TYPED
    raise HistoryLabError(_unknown(item))


def _unknown(item: Any) -> str:
    what = type(item).__name__
    if keys := list(objects.fields(item))[:8]:
        what += " with " + ", ".join(map(common.shown, keys))
    return f"this {what} is in none of these shapes: {', '.join(sorted(SHAPES))}."
