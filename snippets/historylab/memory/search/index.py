"""All that search knows about a chat before any query."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence, Set
from datetime import date, timedelta
from itertools import islice
from math import log, log1p
from typing import Any, NamedTuple

from historylab.chat.cues import unsaid
from historylab.chat.turn import Turn
from historylab.memory.passages import LongText
from historylab.memory.search.corrections import Corrections, withholds_yes
from historylab.memory.search.vectors import Embedder, Entries, Vectors
from historylab.memory.terms import (
    FIRST_PERSON,
    SECOND_PERSON,
    TIME_WORDS,
    currencies,
    id_prefixes,
    of_kind,
    terms,
    words,
)

K1 = 1.2  # How soon a repeated term stops adding to the score.
B = 0.75  # How much a long document is marked down.
LONG = 100  # Terms. Those of a longer document are counted once, and not for each query.
BREAK = timedelta(hours=6)  # A pause this long ends a sitting.
SPEECH = 800  # So does a turn of this many characters: it spells its subject out, and moves it on.
MEMORY = 100  # A term is news if none of this many turns before held it.
PREFIX = 4
TERSE = 100  # Characters.
LONGEST_EMBEDDED = 8000  # Characters. Hosted embedders refuse much more.
# A digit, a quotation mark, or a capital in the middle of a sentence other than "I".
_DETAIL = re.compile(r'[A-Z"“\d](?:(?<![A-Z])|(?<=[a-z] .)(?<!I\b))')


class Bm25:
    """An inverted index: for each term, the documents that hold it, oldest first."""

    def __init__(self) -> None:
        self.postings: dict[str, list[int]] = {}
        self.documents: list[Sequence[str]] = []
        self.total_length = 0
        self._counts: dict[int, Counter[str]] = {}

    def add(self, terms: Sequence[str]) -> None:
        """Index one more document. Documents are numbered from 0."""
        document, postings = len(self.documents), self.postings
        self.documents.append(terms)
        self.total_length += len(terms)
        if len(terms) > LONG:
            self._counts[document] = Counter(terms)
        for term in terms:
            if (holders := postings.get(term)) is None:
                postings[term] = [document]
            elif holders[-1] != document:
                holders.append(document)

    def rarity(self, term: str) -> float:
        """The inverse document frequency: a term that few documents hold says more."""
        holders = len(self.postings.get(term, ()))
        return log(1 + (len(self.documents) - holders + 0.5) / (holders + 0.5))

    def unseen_terms(self, document: int, since: int) -> int:
        """How many of a document's terms no earlier one holds, from `since` on."""
        its_holders = map(self.postings.__getitem__, set(self.documents[document]))
        return [holders[bisect_left(holders, since)] for holders in its_holders].count(document)

    def scores(self, query: Iterable[str], most: int = 3000) -> dict[int, float]:
        """The score of each document that holds a term of the query.

        Common terms say little and would make a huge chat slow. So it visits only `most`
        documents: the rarest term's first, and the newest first.
        """
        scores: dict[int, float] = {}
        for term in sorted(query, key=self.rarity, reverse=True):
            holders = self.postings.get(term, [])[: -most - 1 : -1]
            most -= len(holders)
            for document, score in self._weigh(term, holders).items():
                scores[document] = scores.get(document, 0) + score
        return scores

    def term_scores(self, term: str, among: Set[int]) -> dict[int, float]:
        """What one term adds to the score of those documents `among` these that hold it."""
        holders = self.postings.get(term, ())
        if len(holders) < 8 * len(among):
            return self._weigh(term, [at for at in holders if at in among])
        long, documents = self._counts, self.documents
        return self._weigh(term, [at for at in among if term in long.get(at, documents[at])])

    def _weigh(self, term: str, holders: Collection[int]) -> dict[int, float]:
        if not holders:
            return {}
        rarity, documents = self.rarity(term), self.documents
        base, per_term = K1 * (1 - B), K1 * B * len(documents) / self.total_length
        scores, long = {}, self._counts
        for at in holders:
            size = len(terms := documents[at])
            count = long[at][term] if size > LONG else terms.count(term)
            scores[at] = rarity * count / (count + base + per_term * size)
        return scores


class Traits(NamedTuple):
    """What a turn is like, whatever the query."""

    asks: bool
    tells_time: bool
    has_details: bool
    first_person: float
    news: float
    length: float


class Index:
    """One chat's turns, by position from 0."""

    def __init__(self, embedder: Embedder | None, vectors: Entries | None = None) -> None:
        self.turns: list[Turn] = []
        self.sittings: list[list[int]] = []  # For each turn, the start and end of its sitting.
        self.speakers: dict[str, None] = {}
        self.bm25 = Bm25()
        self.terms = self.bm25.documents
        self.corrections = Corrections()
        self._implied_in: dict[str, list[int]] = {}
        self.vectors = None if embedder is None else Vectors(embedder, vectors)
        self.last_ranking: dict[object, Any] = {}  # A build asks for it several times.
        self._traits: dict[int, Traits] = {}
        self._long_texts: dict[int, LongText] = {}
        self._written: dict[str, list[int]] = {}  # For each role, its turns and their characters.
        self._filed = 0  # How many terms are filed under their first letters.
        self._by_day: dict[date, list[int]] = {}
        self._by_prefix: dict[str, list[str]] = {}

    def add(self, turn: Turn) -> None:
        """Index the next turn."""
        at, previous = len(self.turns), self.turns[-1] if self.turns else None
        self.turns.append(turn)
        self.bm25.add(tuple(terms(turn.text)))
        written = self._written.setdefault(turn.role, [0, 0])
        written[0] += 1
        written[1] += len(turn.text)
        self.sittings.append(self.sittings[-1] if _same_sitting(previous, turn) else [at, at])
        self.sittings[-1][1] = at + 1
        if turn.time:
            self._by_day.setdefault(turn.time.date(), []).append(at)
        if turn.name and turn.role in ("user", "assistant"):
            self.speakers[turn.name] = None
        implied = []
        if turn.takes_back or withholds_yes(turn, previous):
            implied = terms(unsaid(turn.typed))
            self.corrections.add(at, self.terms[at], implied + id_prefixes(turn.typed))
        for term in implied + currencies(turn.typed):
            self._implied_in.setdefault(term, []).append(at)

    def typed_with(self, term: str, most: int) -> list[int]:
        """The last few of the person's turns that hold a term, or imply it."""
        typed: list[int] = []
        for at in self.bm25.postings.get(term, [])[: -10 * most - 1 : -1]:
            if self.turns[at].typed:
                typed.append(at)
                if len(typed) == most:
                    break
        return typed + self._implied_in.get(term, [])[-most:]

    def prepare(self) -> None:
        """Do what is quicker for many turns at once: file their new terms, and embed them."""
        postings = self.bm25.postings
        for term in reversed(list(islice(reversed(postings), len(postings) - self._filed))):
            if len(term) >= PREFIX and term.isalpha():
                self._by_prefix.setdefault(term[:PREFIX], []).append(term)
        self._filed = len(postings)
        if self.vectors is not None:
            self.vectors.extend([_to_embed(turn) for turn in self.turns[len(self.vectors) :]])

    def traits(self, at: int) -> Traits:
        """They are worked out when first needed, since most turns of a long chat never are."""
        if at not in self._traits:
            news = self.bm25.unseen_terms(at, since=at - MEMORY)
            self._traits[at] = _traits(self.turns[at].text, news)
        return self._traits[at]

    def long_text(self, at: int) -> LongText:
        """A turn in pieces. It too is worked out when first needed."""
        if at not in self._long_texts:
            self._long_texts[at] = LongText(self.turns[at].text)
        return self._long_texts[at]

    def brevity(self) -> dict[str, float]:
        """For each role, the logarithm of how much shorter its turns are than the average."""
        mean = sum(size for _, size in self._written.values()) / len(self.turns)
        # A little is added to both, so that terse turns do not make a difference look large.
        return {
            role: log((mean + TERSE) / (size / turns + TERSE))
            for role, (turns, size) in self._written.items()
        }

    def around(self, at: int, reach: int) -> range:
        """A turn and its neighbours in the same sitting."""
        start, end = self.sittings[at]
        return range(max(start, at - reach), min(end, at + reach + 1))

    def during(self, first: date, last: date) -> Iterator[int]:
        """The turns written in a period."""
        for day, written in self._by_day.items():
            if first <= day <= last:
                yield from written

    def relatives(self, term: str) -> list[str]:
        """Other terms of the chat that begin like this one, or name a thing of its kind."""
        alike = [
            other
            for other in self._by_prefix.get(term[:PREFIX], ())
            if other.startswith(term[: PREFIX + 1]) or term.startswith(other)
        ]
        return [other for other in dict.fromkeys(alike + of_kind(term)) if other != term]


def _traits(text: str, news: int) -> Traits:
    its_words = words(text)
    mine = sum(map(FIRST_PERSON.__contains__, its_words))
    yours = sum(map(SECOND_PERSON.__contains__, its_words))
    return Traits(
        asks="?" in text or "？" in text,
        tells_time=not TIME_WORDS.isdisjoint(its_words),
        has_details=_DETAIL.search(text) is not None,
        first_person=mine / (mine + yours + 1),
        # Both are capped, so that a tool result neither wins nor loses by its size alone.
        news=log1p(min(news, 20)),
        length=log(min(len(text), 600) / 4 + 6),
    )


def _same_sitting(previous: Turn | None, turn: Turn) -> bool:
    if previous is None or len(previous.text) > SPEECH or len(turn.text) > SPEECH:
        return False
    return not (previous.time and turn.time and abs(turn.time - previous.time) > BREAK)


def _to_embed(turn: Turn) -> str:
    """A turn's text under its speaker's name. Never empty, which hosted embedders refuse."""
    text = turn.text[:LONGEST_EMBEDDED]
    return f"{turn.name}: {text}" if turn.name else text or turn.role
