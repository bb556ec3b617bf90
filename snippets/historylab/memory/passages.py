"""Choose the parts of a long turn that bear on a query. Each is a verbatim slice of the turn."""

import re
from collections.abc import Mapping
from itertools import pairwise
from typing import NamedTuple

from historylab.chat.text import SENTENCE_END
from historylab.memory.terms import terms

SHORTEST, LONGEST = 160, 600  # Characters. Only a code block or a list item may be longer.
MOST_PASSAGES = 3
WORTH_ANOTHER = 0.25  # The share of the query that a further passage must add.

_FENCED = re.compile(r"^[ \t]*(`{3,}|~{3,}).*?(?:^[ \t]*\1|\Z)", re.MULTILINE | re.DOTALL)
_ITEM = r"(?:[-*+•]|\d{1,3}[.)]) "
# A paragraph or a list item goes on for as long as its lines are indented.
_BLOCK_END = re.compile(rf"\n\n(?=\S)|\n(?={_ITEM}|#+ )")
_KEPT_WHOLE = re.compile(rf"{_ITEM}|.*?^[ \t]*(?:```|~~~)", re.MULTILINE | re.DOTALL)
# For a block that is too long: lines, sentences, the items of JSON, words, and then anywhere.
_IN_PROSE = (re.compile("\n"), SENTENCE_END)
_FINER = (*_IN_PROSE, *map(re.compile, [r"\},", ",", " ", r"(?s).{200}"]))


class Piece(NamedTuple):
    """A slice of a text, and its terms."""

    start: int
    end: int
    terms: frozenset[str]


class LongText:
    """A text and its blocks. Each piece is read once, however many queries come.

    A block is a paragraph, a list item or a code block. A heading stays with what follows it.
    """

    def __init__(self, text: str) -> None:
        self.text = text
        self._read: dict[tuple[int, int], Piece] = {}
        self._cuts: dict[tuple[object, ...], list[Piece]] = {}
        ends = [end.end() for end in _BLOCK_END.finditer(_FENCED.sub(_blanked, text))]
        self.blocks = self._pieces(0, len(text), ends, SHORTEST)

    def cut(self, piece: Piece, separator: re.Pattern[str], least: int) -> list[Piece]:
        """A piece in finer pieces."""
        if (key := (piece.start, piece.end, separator.pattern, least)) not in self._cuts:
            ends = [end.end() for end in separator.finditer(self.text, piece.start, piece.end)]
            self._cuts[key] = self._pieces(piece.start, piece.end, ends, least)
        return self._cuts[key]

    def _pieces(self, start: int, end: int, ends: list[int], least: int) -> list[Piece]:
        """Cut a slice at those of the `ends` that leave no piece shorter than `least`."""
        cuts = [start]
        for place in ends:
            if place - cuts[-1] >= least and place < end:
                cuts.append(place)
        return [self._piece(*span) for span in pairwise([*cuts, end])]

    def _piece(self, start: int, end: int) -> Piece:
        if (start, end) not in self._read:
            self._read[start, end] = Piece(start, end, frozenset(terms(self.text[start:end])))
        return self._read[start, end]


def passages(long: LongText, asked: Mapping[str, float], most: int) -> list[str]:
    """The passage that holds most of the `asked` terms' weight, and any that add much more.

    Together they take at most `most` characters. If nothing matches, the text's opening is taken.
    """
    chosen: list[Piece] = []
    while len(chosen) < MOST_PASSAGES and most > 0:
        best = _best(long, asked, most)
        if best.end - best.start > most or (chosen and share_held(best, asked) < WORTH_ANOTHER):
            break
        chosen.append(best)
        asked = {term: share for term, share in asked.items() if term not in best.terms}
        most -= best.end - best.start
    slices = (long.text[piece.start : piece.end].strip("\n").rstrip() for piece in sorted(chosen))
    return [one for one in slices if one]


def share_held(piece: Piece, asked: Mapping[str, float]) -> float:
    """How much of the query the piece holds."""
    return sum(map(asked.__getitem__, filter(piece.terms.__contains__, asked)))


def _blanked(code: re.Match[str]) -> str:
    """Hide a code block's own blank lines, and keep every position."""
    return "`" * len(code[0])


def _best(long: LongText, asked: Mapping[str, float], most: int) -> Piece:
    """The best block, cut more and more finely until it is short enough."""
    best = max(long.blocks, key=lambda piece: share_held(piece, asked))
    limit = most if _KEPT_WHOLE.match(long.text[best.start : best.end]) else min(most, LONGEST)
    for separator in _FINER:
        if separator not in _IN_PROSE:  # Half a sentence may say the opposite of the whole.
            limit = max(limit, SHORTEST * 2)
        if best.end - best.start <= limit:
            break
        pieces = long.cut(best, separator, min(SHORTEST, limit // 2))
        best = max(pieces, key=lambda piece: share_held(piece, asked))
    return best
