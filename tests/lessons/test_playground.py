"""The samples show what they are there for. tests/browser drives the widgets themselves."""

from io import StringIO

import historylab as hl
from historylab.context.entry import FATES
from historylab.policies import POLICIES
from historylab.studies.study import Plan, study


def test_the_explorer_offers_every_policy_and_shows_every_fate(lesson):
    grid = lesson.globals("_explorer.py").explorer()
    assert {policy["name"] for policy in grid["policies"]} == set(POLICIES)
    outcomes = [outcome for sample in grid["samples"] for outcome in sample["outcomes"]]
    assert {fate for _, _, _, _, fates, _, _ in outcomes for fate in fates} == {*FATES, "too long"}
    for sample in grid["samples"]:
        assert max(score for score, *_ in sample["outcomes"]) == sample["outOf"]


def test_the_compacted_log_shows_recorded_and_a_loss_of_each_kind(lesson):
    chat = hl.load_chat(StringIO(lesson.globals("_log.py").coding_log()))
    found = study(chat, [], Plan())
    [loss] = found.compactions
    assert found.results[-1].policy == "recorded"
    assert all(loss.lost.values())
    assert not any("too few" in notice for notice in found.notices)
