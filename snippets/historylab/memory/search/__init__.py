"""Find the earlier turns that a new message needs, and quote them."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence

from historylab.chat.turn import Turn
from historylab.context.draft import Draft
from historylab.context.entry import turn_entry
from historylab.memory.notebook import Notebook
from historylab.memory.passages import LONGEST, passages
from historylab.memory.search.index import Index
from historylab.memory.search.query import read_query, stands_alone
from historylab.memory.search.ranking import WEIGHTS, Match, Ranking, Signals
from historylab.memory.search.vectors import Embedder, Entries
from historylab.tokens.tokenizer import CHARACTERS_A_TOKEN, FEWEST_A_TOKEN

__all__ = ["SIGNALS", "Embedder", "Match", "Search"]

SIGNALS = frozenset(WEIGHTS)
SEEDS = 30  # How many of the best matches a search of a long chat starts from.
ON_THE_SUBJECT = ("words", "together", "related", "meaning", "speaker")
LONG_EXCHANGE = 0.5  # A last exchange is long if it takes this much of the room that is left,
ALWAYS_SHORT = 0.4  # unless it fits and takes under this much of the capacity.
CLEARLY = 1.5  # How many times as much of the question an older turn must hold.
MOST_MISSES = 30  # How many matches that do not fit are passed over before giving up.
# A long turn still goes whole if it takes at most this share of the room.
BEST_SHARE, USERS_SHARE, OTHERS_SHARE = 0.33, 0.25, 0.05
LEAST_PASSAGE = 30  # Tokens.


class Search:
    """The step that quotes matching turns. Every policy has one, as `self.search`.

    Args:
        embedder: `(texts) -> vectors`, to search by meaning as well as by words.
        without: Which of `SIGNALS` to leave out, to see what each is worth.
        vectors: A mapping in which to keep the embeddings.
    """

    def __init__(
        self,
        embedder: Embedder | None = None,
        without: Collection[str] = (),
        vectors: Entries | None = None,
        notebook: Notebook | None = None,
    ) -> None:
        self._embedder, self._vectors = embedder, vectors
        self._without = without
        self._notebook = notebook or Notebook()

    def add_to(self, draft: Draft) -> None:
        """Fill the room with matches, best first."""
        if draft.turns:
            signals = self.signals(draft.turns, draft.query)
            matches = self.matches(draft.turns, draft.query, lambda: draft.room >= LEAST_PASSAGE)
            _Quoter(draft, signals).fill(matches)

    def needs_the_room(self, draft: Draft) -> bool:
        """Whether a long last exchange should give way to a question about older turns."""
        last = draft.last_exchange
        if not last or not stands_alone(draft.query):
            return False
        long = max(draft.room * LONG_EXCHANGE, min(draft.room, draft.capacity * ALWAYS_SHORT))
        if draft.fits_from(last.start - 1, int(long)):
            return False
        covered = self.signals(draft.turns, draft.query).together()  # Shares of the question.
        older = max((share for at, share in covered.items() if at + 1 < last.start), default=0)
        return older > CLEARLY * max(covered.get(number - 1, 0) for number in last)

    def matches(
        self, turns: Sequence[Turn], query: str, wants_more: Callable[[], bool] = lambda: True
    ) -> Iterator[Match]:
        """The turns that match, best first. Ties go to the newer.

        In a long chat, only the likeliest are scored at first, and more while `wants_more()`.
        """
        seeds, has_more, given = SEEDS, bool(turns), set()
        while has_more:
            ranking = self._ranking(turns, query, seeds)
            for match in ranking:
                if match.turn.number not in given:
                    given.add(match.turn.number)
                    yield match
            seeds, has_more = 3 * seeds, ranking.signals.has_more and wants_more()

    def bearing(self, turns: Sequence[Turn], query: str) -> dict[int, float]:
        """By turn number, the part of the score that says how far a turn is on the subject."""
        ranking = self._ranking(turns, query, SEEDS)
        scores = ranking.total(ON_THE_SUBJECT, ranking.signals.candidates)
        return {at + 1: score for at, score in scores.items()}

    def later_turns(
        self, turns: Sequence[Turn], number: int, its_terms: Iterable[str], most: int
    ) -> list[Turn]:
        """For each term, the last few turns after this number in which the person may use it."""
        index = self._index(turns)
        later = {at for term in its_terms for at in index.typed_with(term, most) if at >= number}
        return [turns[at] for at in sorted(later)]

    def signals(self, turns: Sequence[Turn], query: str) -> Signals:
        """The signals before they are weighted."""
        return self._ranking(turns, query, SEEDS).signals

    def _index(self, turns: Sequence[Turn]) -> Index:
        return self._notebook.notes(self, turns, lambda: Index(self._embedder, self._vectors))

    def _ranking(self, turns: Sequence[Turn], query: str, seeds: int) -> Ranking:
        """Only turns that are new get indexed, and a query that is repeated is scored once."""
        index = self._index(turns)
        key = len(turns), query, seeds
        if key not in index.last_ranking:
            index.prepare()
            signals = Signals(index, read_query(query, index), seeds)
            index.last_ranking = {key: Ranking(signals, self._without)}
        ranking: Ranking = index.last_ranking[key]
        return ranking


class _Quoter:
    """Quotes the matches that fit: a short turn whole, and of a long one what matters."""

    def __init__(self, draft: Draft, signals: Signals) -> None:
        self._draft, self._index, self._asked = draft, signals.index, signals.query.terms
        self._opening_room = draft.room

    def fill(self, matches: Iterable[Match]) -> None:
        """If every match is in and room is left, long turns are quoted whole after all."""
        draft, quoted, misses = self._draft, list[Match](), 0
        for match in matches:
            share = OTHERS_SHARE if quoted or misses else BEST_SHARE
            fits = self._with_corrections(match, share)
            if not fits and not misses and draft.drop_repeats():
                fits = self._with_corrections(match, share)
            if fits:
                quoted.append(match)
            else:
                misses += 1
            if misses == MOST_MISSES:
                return
        for match in quoted:
            if not draft.is_sent(match.turn.number):
                draft.quote(match.turn, why=match.why)

    def _with_corrections(self, match: Match, share: float) -> bool:
        """Corrections go first, so that an old statement is never sent without them."""
        turn, is_sent = match.turn, self._draft.is_sent(match.turn.number)
        if not is_sent and _is_hopeless(turn, self._draft.room):
            return False
        why = f"corrects turn {turn.number}"
        corrected = all(self._quote(one, why, OTHERS_SHARE) for one in reversed(match.corrections))
        return corrected and (is_sent or self._quote(turn, match.why, share))

    def _quote(self, turn: Turn, why: str, share: float) -> bool:
        draft, size = self._draft, len(turn.text)
        if draft.is_sent(turn.number) or draft.quotation.has_passage(turn.number):
            return True
        share = max(share, USERS_SHARE) if turn.role == "user" else share
        may_go_whole = size <= max(LONGEST, CHARACTERS_A_TOKEN * share * self._opening_room)
        if may_go_whole and draft.add(turn_entry(turn, turn.text, why)):
            return True
        if size <= LONGEST or draft.room < LEAST_PASSAGE:
            return False
        tokens = min(draft.room, max(LONGEST // FEWEST_A_TOKEN, self._opening_room // 2))
        long = self._index.long_text(turn.number - 1)
        texts = passages(long, self._asked, FEWEST_A_TOKEN * tokens)
        return bool(texts) and draft.add(*(turn_entry(turn, text, why) for text in texts))


def _is_hopeless(turn: Turn, room: int) -> bool:
    """Whether there is room for neither a passage nor its words, each a token at least."""
    return room < LEAST_PASSAGE and len(turn.text.split(maxsplit=LEAST_PASSAGE)) > room
