"""The library's own constants."""

from historylab.chat.blocks import MOST_CACHE_MARKS
from historylab.chat.tool_groups import NO_RESULT

__all__ = ["MOST_CACHE_MARKS", "NO_RESULT"]
