import pytest

import historylab as hl
from historylab import scenario
from historylab.studies import sweep as sweeping
from historylab.studies.sweep import sweep

CHAT, FACTS = scenario.chat(), scenario.facts()


def keeps_all(name, budget, facts=FACTS):
    card = hl.compare(CHAT, [name], facts, scenario.MESSAGE, budget=budget)[0]
    return card.score == card.out_of


@pytest.mark.parametrize("name", ["trim", "summary", "hybrid"])
def test_the_answers_are_those_of_a_new_policy_at_every_budget(name):
    found = sweep(CHAT, name, FACTS, scenario.MESSAGE)
    budgets = range(1, max(found.grid) + 1)
    works = [budget for budget in budgets if keeps_all(name, budget)]
    assert found.exhaustive
    assert found.smallest == works[0]
    assert found.steady == max(set(budgets) - set(works)) + 1


class Fickle(hl.Policy):
    """Keeps the newest turn at a budget of 101 exactly, and from 200 up."""

    def choose(self, draft):
        if self.budget == 101 or self.budget >= 200:
            draft.keep(draft.turns[-1])


@pytest.fixture
def fickle():
    return lambda: sweep(CHAT, Fickle, FACTS[-1:], scenario.MESSAGE)


def test_a_lone_budget_below_the_rest_is_found(fickle):
    found = fickle()
    assert 101 not in found.grid
    assert (found.smallest, found.steady, found.exhaustive) == (101, 200, True)


def test_a_sampled_search_says_so(fickle, monkeypatch):
    monkeypatch.setattr(sweeping, "SHORT", 0)
    found = fickle()
    assert (found.smallest, found.exhaustive) == (200, False)


def test_a_policy_that_never_keeps_every_fact():
    found = sweep(CHAT, "window:2", FACTS, scenario.MESSAGE)
    assert (found.smallest, found.steady) == (None, None)
    assert found.grid[min(found.grid)].too_long
