"""Rank a chat's turns for a query: measure each signal, weigh them, and add them up.

One point more means that a turn is about e times as likely to be needed, for each token that it
costs. `python -m benchmarks.fit` computes the weights.
"""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from heapq import nlargest
from math import fsum, inf, nextafter, sqrt
from typing import NamedTuple

from historylab.chat.messages import RESULT_ROLES
from historylab.chat.turn import Turn
from historylab.memory.passages import LONGEST, share_held
from historylab.memory.search.corrections import REACH
from historylab.memory.search.index import Index
from historylab.memory.search.query import Query

NEARBY, TOPIC = 2, 8  # How many turns on each side.
TURNS_A_SEED = 27  # A chat of up to this many turns for each seed is scored whole.

Scores = dict[int, float]  # By the turn's position. A turn that is left out scores 0.

# A turn is a match only if one of these speaks for it. The other signals just order the matches.
GROUNDS = (
    *("words", "related", "meaning", "date", "speaker"),
    *("topic", "passage", "reply", "answered", "nearby_meaning"),
)
# Reasons that go without saying: a turn that matches is also near a match.
IMPLIED = {
    "words": ("passage", "topic", "sequel", "answered"),
    "reply": ("passage", "topic"),
    "answered": ("passage", "topic"),
    "sequel": ("passage", "topic"),
    "correction": ("passage", "topic"),
    "passage": ("topic",),
    "meaning": ("nearby_meaning",),
}
LEADERS = 3
LEAST_HELD, LEAST_LEAD = 0.6, 0.2  # Shares of the query, for a long turn to be lifted.


class Weight(NamedTuple):
    """A signal's weight without and with an embedder, and how it is put to a person."""

    lexical: float
    embedded: float
    why: str = ""


WEIGHTS = {
    "words": Weight(2.0, 0.8, "shares words with the message"),
    "together": Weight(1.5, 1.6),
    "related": Weight(2.4, 1.7, "has related words"),
    "meaning": Weight(0.0, 0.7, "is close in meaning"),
    "passage": Weight(2.1, 1.6, "is next to a match"),
    "topic": Weight(1.7, 1.4, "is near a match"),
    "reply": Weight(1.3, 1.0, "answers a matching question"),
    "answered": Weight(1.1, 0.0, "has a matching reply"),
    "sequel": Weight(1.3, 0.8, "follows on from a match"),
    "nearby_meaning": Weight(0.0, 1.7, "is next to a turn close in meaning"),
    "correction": Weight(2.4, 2.4, "corrects a match"),
    "speaker": Weight(2.8, 2.8, "is by the speaker asked about"),
    "date": Weight(4.0, 4.0, "is from the date asked about"),
    "when": Weight(1.7, 1.7, "says when"),
    "author": Weight(2.0, 1.9),
    "first_person": Weight(1.4, 1.1),
    "news": Weight(0.6, 0.5),
    "details": Weight(0.2, 0.3),
    "length": Weight(-1.7, -1.5),
}


class Signals:
    """The signs that a turn is needed. Each is one method, and most run from 0 to 1.

    In a long chat, the candidates are this many best matches of each sort, and their neighbours.
    """

    def __init__(self, index: Index, query: Query, seeds: int) -> None:
        self.index, self.query = index, query
        self._relatives = {term: index.relatives(term) for term in query.terms}
        self._meaning = self._similarities()
        self.candidates, self.has_more = self._candidates(seeds)
        self._by_term = {
            term: index.bm25.term_scores(term, self.candidates) for term in query.terms
        }
        words, related = _total(self._by_term.values()), self._related_scores()
        best = max([*words.values(), *related.values()], default=1)
        self._words, self._related = _scaled(words), _scaled(related, best)
        self._passage = self._coverage(NEARBY)
        self._traits = {at: index.traits(at) for at in self.candidates}

    # Does the turn itself match?

    def words(self) -> Scores:
        """BM25, as a share of the best turn's."""
        return self._words

    def together(self) -> Scores:
        """How much of the query stands in one block. A long turn may hold its words far apart."""
        asked, turns = self.query.terms, self.index.turns
        held = _total(dict.fromkeys(ats, asked[term]) for term, ats in self._by_term.items())
        for at in held:
            if len(turns[at].text) > LONGEST:
                blocks = self.index.long_text(at).blocks
                held[at] = max(share_held(block, asked) for block in blocks)
        return held

    def related(self) -> Scores:
        """BM25 for relatives of the terms that it lacks: "dog" for "pet"."""
        return self._related

    def meaning(self) -> Scores:
        """How far its embedding is closer to the query's than the average turn's."""
        return {at: self._meaning[at] for at in self.candidates} if self._meaning else {}

    # Do its neighbours match? An answer seldom repeats the words of its question.

    def passage(self) -> Scores:
        """How much of the query stands within two turns."""
        return self._passage

    def topic(self) -> Scores:
        """How much of the query stands within eight turns."""
        return self._coverage(TOPIC)

    def reply(self) -> Scores:
        """The `words` of the turn before, if that asks a question."""
        return {
            at + 1: score
            for at, score in self._words.items()
            if at + 1 in self.candidates and self._traits[at].asks
        }

    def answered(self) -> Scores:
        """The `words` of the turn after, as far as that is longer: a reply spells its topic out."""
        terms = self.index.terms
        return {
            at - 1: score * (1 - len(terms[at - 1]) / len(terms[at]))
            for at, score in self._words.items()
            if at - 1 in self.candidates and len(terms[at]) > len(terms[at - 1])
        }

    def sequel(self) -> Scores:
        """The `words` of the turn two before, which is mostly the same speaker's."""
        sittings = self.index.sittings
        return {at + 2: score for at, score in self._words.items() if at + 2 < sittings[at][1]}

    def nearby_meaning(self) -> Scores:
        """The best `meaning` within two turns."""
        near = {at: self.index.around(at, NEARBY) for at in self.meaning()}
        return {at: max(self._meaning[span.start : span.stop]) for at, span in near.items()}

    def correction(self) -> Scores:
        """For a correction, the best `passage` of the turns that it may correct."""
        return {
            at: max(self._passage.get(near, 0) for near in range(at - REACH, at + 1))
            for at in filter(self.index.corrections.is_brief, self.candidates)
        }

    # Is it by the right person, and from the right time?

    def speaker(self) -> Scores:
        """Whether the query asks about its speaker. Of several, the first named counts half."""
        asked, found = self.query.speakers, {}
        if not asked:
            return {}
        for at in self.candidates:
            turn = self.index.turns[at]
            if turn.role in RESULT_ROLES:
                found[at] = 0.5  # A tool's result may be about anyone.
            elif asked[0] in (turn.name, turn.role):
                found[at] = 1 / len(asked)
        return found

    def date(self) -> Scores:
        """How close its timestamp is to the date that the query names."""
        if not (period := self.query.period):
            return {}
        times = {at: self.index.turns[at].time for at in self.candidates}
        return {at: period.closeness(time.date()) for at, time in times.items() if time}

    def when(self) -> Scores:
        """Whether the query asks when, and the turn has a word such as "yesterday"."""
        return self._trait("tells_time") if self.query.asks_when else {}

    # Is it the sort of turn that is worth its tokens?

    def author(self) -> Scores:
        """How much more briefly its role writes in this chat. Brief writers say more a token.

        It gives way when the query asks about a speaker.
        """
        if self.query.speakers:
            return {}
        brevity, turns = self.index.brevity(), self.index.turns
        return {at: brevity[turns[at].role] for at in self.candidates}

    def first_person(self) -> Scores:
        """How much it says "I" and not "you"."""
        return self._trait("first_person")

    def news(self) -> Scores:
        """The logarithm of how many of its terms had not come up lately."""
        return self._trait("news")

    def details(self) -> Scores:
        """Whether it holds a name, a number or a title."""
        return self._trait("has_details")

    def length(self) -> Scores:
        """The logarithm of what it costs: its size, or that of a passage."""
        return self._trait("length")

    # The work that the signals share.

    def _trait(self, name: str) -> Scores:
        return {at: getattr(traits, name) for at, traits in self._traits.items()}

    def _similarities(self) -> list[float]:
        """Cosines in threes of standard deviations, so that any embedder suits the weights."""
        vectors = self.index.vectors
        if vectors is None or not self.query.text.strip():
            return []
        cosines = vectors.similarities(*vectors.embed([self.query.text]))
        mean = fsum(cosines) / len(cosines)
        spread = 3 * sqrt(fsum((cosine - mean) ** 2 for cosine in cosines) / len(cosines))
        return [(cosine - mean) / spread for cosine in cosines] if spread > 1e-6 else []

    def _candidates(self, most: int) -> tuple[set[int], bool]:
        """The turns to score, and whether more seeds would find more."""
        index, count, period = self.index, len(self.index.turns), self.query.period
        if count <= most * TURNS_A_SEED:
            return set(range(count)), False
        unknown = [term for term in self.query.terms if term not in index.bm25.postings]
        relatives = [other for term in unknown for other in self._relatives[term]]
        words = index.bm25.scores([*self.query.terms, *relatives[:most]], most * TURNS_A_SEED)
        seeds = nlargest(most, words, key=words.__getitem__)
        seeds += nlargest(most, range(len(self._meaning)), key=self._meaning.__getitem__)
        dated = list(index.during(period.first, period.last)) if period else []
        seeds += dated[:: len(dated) // most + 1]
        has_more = max(len(words), len(self._meaning), len(dated)) > most
        near = (range(max(0, seed - NEARBY), min(count, seed + NEARBY + 1)) for seed in seeds)
        return set().union(*near), has_more

    def _related_scores(self) -> Scores:
        """For each term that a turn lacks, the score of its best relative there."""
        bm25, found = self.index.bm25, []
        for term, relatives in self._relatives.items():
            best: Scores = {}
            for other in relatives:
                discount = min(1, bm25.rarity(term) / bm25.rarity(other))
                for at, score in bm25.term_scores(other, self.candidates).items():
                    if at not in self._by_term[term]:
                        best[at] = max(best.get(at, 0), discount * score)
            found.append(best)
        return _total(found)

    def _coverage(self, reach: int) -> Scores:
        """For each turn, the rarity of the query's terms within reach, as a share of the best."""
        near = {at: self.index.around(at, reach) for at in self._words}
        covered = []
        for term, holders in self._by_term.items():
            within_reach = self.candidates & set().union(*map(near.__getitem__, holders))
            covered.append(dict.fromkeys(within_reach, self.index.bm25.rarity(term)))
        return _scaled(_total(covered))


def _total(parts: Iterable[Scores]) -> Scores:
    total: Scores = {}
    for part in parts:
        for at, score in part.items():
            total[at] = total.get(at, 0) + score
    return total


def _scaled(scores: Scores, best: float | None = None) -> Scores:
    best = best or max(scores.values(), default=1)
    return {at: score / best for at, score in scores.items()}


class Ranking:
    """The scores of one query's candidates, going by all signals but those named `without`."""

    def __init__(self, signals: Signals, without: Collection[str]) -> None:
        self.signals = signals
        is_lexical = signals.index.vectors is None
        given = ((name, w.lexical if is_lexical else w.embedded) for name, w in WEIGHTS.items())
        self.weights = {name: weight for name, weight in given if weight and name not in without}
        self.values: dict[str, Scores] = {name: getattr(signals, name)() for name in self.weights}
        said = (name for name in self.weights if WEIGHTS[name].why)
        self.reasons = [(name, self.weights[name], self.values[name]) for name in said]

    def points(self, at: int) -> dict[str, float]:
        """What each signal adds to one turn's score."""
        return {
            name: weight * self.values[name].get(at, 0) for name, weight in self.weights.items()
        }

    def total(self, names: Collection[str], among: Collection[int]) -> Scores:
        """What some signals add to the scores of some turns."""
        total = dict.fromkeys(among, 0.0)
        for name, weight in self.weights.items():
            if name not in names:
                continue
            for at, value in self.values[name].items():
                if at in total:
                    total[at] += weight * value
        return total

    def __iter__(self) -> Iterator["Match"]:
        """The candidates that have something to do with the query, best first."""
        grounds = (self.values[name] for name in GROUNDS if name in self.values)
        found = {at for scores in grounds for at, value in scores.items() if value >= 0.01}
        scores = self.total(self.weights, found)
        self._lift_best_passage(scores)
        for score, at in sorted(zip(scores.values(), scores, strict=True), reverse=True):
            yield Match(self.signals.index.turns[at], score, self)

    def _lift_best_passage(self, scores: Scores) -> None:
        """A long turn costs much. But if it plainly matches best, it comes second at the worst."""
        together, turns = self.values.get("together", {}), self.signals.index.turns
        leaders = nlargest(LEADERS, scores, key=scores.__getitem__)
        best = max(together, key=lambda at: (together[at], scores.get(at, 0)), default=None)
        if best is not None and best not in leaders and len(turns[best].text) > LONGEST:
            to_beat = max(together.get(at, 0) for at in leaders) + LEAST_LEAD
            if together[best] >= max(to_beat, LEAST_HELD):
                scores[best] = nextafter(scores[leaders[0]], -inf)  # Just below the first.


@dataclass(frozen=True)
class Match:
    """A turn that may be needed. Its reasons and corrections are worked out when you ask."""

    turn: Turn
    score: float
    _ranking: Ranking = field(repr=False)

    @property
    def points(self) -> dict[str, float]:
        """What each signal adds to the score."""
        return self._ranking.points(self.turn.number - 1)

    @property
    def why(self) -> str:
        """The two strongest reasons, in words."""
        at, reasons = self.turn.number - 1, self._ranking.reasons
        points = {name: weight * got[at] for name, weight, got in reasons if got.get(at, 0) > 0}
        names = _not_implied(tuple(points))
        strongest = names
        if len(names) > 2:
            strongest = sorted(names, key=lambda name: (-points[name], name))[:2]
        return " and ".join([WEIGHTS[name].why for name in names if name in strongest])

    @property
    def corrections(self) -> tuple[Turn, ...]:
        """The later turns that correct this one. If it is sent, they must be."""
        if "correction" not in self._ranking.weights:
            return ()
        signals, at = self._ranking.signals, self.turn.number - 1
        later = signals.index.corrections.of(at, signals.index.terms[at], signals.query.terms)
        return tuple(signals.index.turns[at] for at in later)


@cache
def _not_implied(reasons: tuple[str, ...]) -> list[str]:
    implied = {weaker for name in reasons for weaker in IMPLIED.get(name, ())}
    return [name for name in reasons if name not in implied]
