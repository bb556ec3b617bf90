"""Where the recent turns start, and a rolling summary of the older ones.

Each turn is folded into the summary once, and nothing is lost to a failure.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate

from historylab.chat.messages import RESULT_ROLES
from historylab.chat.text import whole_sentences
from historylab.chat.turn import Turn
from historylab.context.draft import Draft
from historylab.context.entry import summary_entry
from historylab.errors import HistoryLabError
from historylab.memory.notebook import Notebook
from historylab.tokens.tokenizer import Tokenizer

Summarizer = Callable[[str, Sequence[Turn], int], str]
Chunk = tuple[list[Turn], int]  # Turns, and how many characters of the last, if it is not finished.

SHORTEST_SUMMARY, LONGEST_SUMMARY = 24, 300
PER_TURN = 4  # Tokens allowed for a turn's label in the summarizer's prompt.
ALWAYS_FITS = 1000  # Any summarizer can read a turn this long, so it is not split.


class Recent:
    """The step that keeps recent turns. Every policy has one, as `self.recent`."""

    def __init__(self, notebook: Notebook, batch: float) -> None:
        self._notebook = notebook
        self._batch = batch

    def add_to(self, draft: Draft, share: float) -> None:
        """Keep more turns in this share of the capacity. The cut stays put until it must move."""
        progress = self._notebook.progress
        room = min(int(draft.capacity * share), draft.room * 3 // 4)  # Later steps need some.
        last_cut = max(progress.evicted, progress.summarized)
        progress.evicted = draft.reach(room, last_cut, self._batch)
        draft.keep_from(progress.evicted)


def cut_at_last(draft: Draft, count: int) -> int:
    """The cut that leaves `count` turns, or fewer where it would split a tool group."""
    cut = max(0, len(draft.turns) - count)
    while cut < len(draft.turns) and draft.turns[cut].role in RESULT_ROLES:
        cut += 1
    return cut


def cut_in_batches(draft: Draft, room: int, last_cut: int, batch: float) -> int:
    """The last cut while the turns after it fit `room`, and then one that frees a `batch` share.

    A cut that one huge message pushed too far is moved back. If the cut falls inside the last
    exchange, that exchange's user turn is kept.
    """
    room = draft.keep_opener(room)
    least = draft.reach(int(room * (1 - batch) / 2))
    return draft.reach(room, last_cut if last_cut <= least else 0, batch)


class Summary:
    """The step that sends a summary. Every policy has one, as `self.summary`."""

    def __init__(
        self,
        summarizer: Summarizer,
        tokenizer: Tokenizer,
        notebook: Notebook,
        tokens: int | None,
    ) -> None:
        self.summarizer = summarizer
        self.calls = 0  # How often the summarizer has been called.
        self._tokenizer = tokenizer
        self._notebook = notebook
        self._tokens = tokens

    @property
    def covers(self) -> int:
        """How many turns it covers. That only grows."""
        return self._notebook.progress.summarized

    def price(self, draft: Draft, share: float) -> int:
        """The most that `add_to` will spend, with the heading."""
        return self._limit(draft, share) + _heading(draft)

    def add_to(self, draft: Draft, share: float = 0.05, lag: float = 0) -> None:
        """Fold in the turns before `draft.cut`, and quote the summary if there is room for one.

        To save calls, turns may wait until they would fill a `lag` share of the capacity.
        """
        if not draft.cut or draft.room <= _heading(draft):
            return
        limit = self._limit(draft, share)
        may_wait = lag > 0 and self.covers > 0  # The first summary never waits.
        if not may_wait or self._is_behind(draft, lag * draft.capacity):
            self._fold(draft, limit)
        text = self._tokenizer.cut(self._notebook.progress.summary, limit)
        if entry := draft.quotation.cut_summary(text, self.covers, draft.room):
            draft.add(entry)

    def _is_behind(self, draft: Draft, tokens: float) -> bool:
        sizes = (self._tokenizer.turn(turn) for turn in draft.turns[self.covers : draft.cut])
        return any(waiting > tokens for waiting in accumulate(sizes))

    def _limit(self, draft: Draft, share: float) -> int:
        """It ignores the new message, so that one huge message cannot shrink the summary."""
        tokens = int(draft.capacity * share)
        return self._tokens or max(SHORTEST_SUMMARY, min(tokens, LONGEST_SUMMARY))

    def _fold(self, draft: Draft, limit: int) -> None:
        """Summarize up to the cut, noting the progress after each chunk."""
        progress = self._notebook.progress
        turns = draft.turns[progress.summarized : draft.cut]
        for chunk, offset in self._chunks(turns, progress.offset, draft.budget - limit):
            told = [turn.without(draft.secrets.hide) for turn in chunk]
            summary = self._summarize(progress.summary, told, limit)
            finished = chunk[-1].number - 1 if offset else chunk[-1].number
            vars(progress).update(summary=summary, summarized=finished, offset=offset)  # At once.
            self.calls += 1

    def _chunks(self, turns: Sequence[Turn], offset: int, usual: int) -> Iterator[Chunk]:
        """Unless it says otherwise, the summarizer is taken to read as much as the chat model."""
        most = getattr(self.summarizer, "chunk_tokens", usual)
        longest = getattr(self.summarizer, "chunk_tokens", max(usual, ALWAYS_FITS))
        chunk: list[Turn] = []
        size = 0
        for turn in turns:
            if most is None:  # It reads any amount, so no turn needs counting.
                chunk.append(turn)
                continue
            price = self._tokenizer.count(turn.text) + PER_TURN
            if chunk and size + price > most:
                yield chunk, 0
                chunk, size = [], 0
            if offset or price > longest:
                yield from self._pieces(turn, offset, longest - PER_TURN)
                offset = 0
            else:
                chunk.append(turn)
                size += price
        if chunk:
            yield chunk, 0

    def _pieces(self, turn: Turn, offset: int, tokens: int) -> Iterator[Chunk]:
        """A turn too long for one chunk, a piece at a time."""
        while True:
            rest = turn.text[offset:]
            piece = self._tokenizer.head(rest, tokens) or rest[:1]
            offset = 0 if piece == rest else offset + len(piece)
            yield [turn.excerpt(piece)], offset
            if not offset:
                return

    def _summarize(self, previous: str, chunk: Sequence[Turn], limit: int) -> str:
        failed = f"The summarizer failed on turns {chunk[0].number} to {chunk[-1].number}"
        advice = "Nothing is lost; build again to go on."
        try:
            summary: object = self.summarizer(previous, chunk, limit)
        except HistoryLabError:
            raise
        except Exception as error:
            raise HistoryLabError(f"{failed}: {error!r}. {advice}") from error
        if not isinstance(summary, str) or not summary.strip():
            raise HistoryLabError(f"{failed}: it returned {summary!r:.40}, not text. {advice}")
        start = self._tokenizer.cut(summary := summary.strip(), limit)
        return whole_sentences(summary, start) or start


def _heading(draft: Draft) -> int:
    return draft.quotation.price(summary_entry("", 0))
