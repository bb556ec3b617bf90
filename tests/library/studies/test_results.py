import gc
import weakref

import pytest
from chats import assistant, call, result, user

import historylab as hl
from historylab import scenario
from historylab.studies.results import Report, Study, failures
from historylab.studies.study import Plan, study


def test_one_chat_adds_up_to_itself_and_a_bad_one_adds_nothing():
    found = study(scenario.chat(), scenario.facts(), Plan(["window:6"], message=scenario.MESSAGE))
    alone, among = Report([found]), Report([Study("chat 1", error="Bad."), found])
    assert alone.totals() == among.totals()
    assert alone.totals()[0]["score"] == found.results[0].score == 8
    assert list(failures(among, 90, False)) == ["window:6 scores 66.6%, under 90%."]


@pytest.mark.parametrize("facts", [[], [hl.Fact("order", ("ORD-1001",))]])
def test_a_study_lets_go_of_the_contexts_that_it_scored(facts):
    built = []

    class Watched(hl.Policy):
        def choose(self, draft):
            draft.keep_recent()

        def build(self, chat, message=None):
            context = super().build(chat, message)
            built.append(weakref.ref(context))
            return context

    said = [user("ORD-1001"), call("a", arguments='{"id": "ORD-1001"}'), result("a"), assistant()]
    found = study(hl.Chat(said), facts, Plan([Watched], {"budget": 500}, replay=True))
    gc.collect()
    assert len(found.replays[0].steps) == 2 <= len(built)
    assert not any(context() for context in built)


def test_a_notice_is_given_once_and_names_its_chats_unless_it_is_about_all():
    said = {"a": ["Of all.", "Of two."], "b": ["Of all."], "c": ["Of all.", "Of two."]}
    report = Report([Study(label, notices=notices) for label, notices in said.items()])
    assert list(report.notices()) == ["Of all.", "a, c: Of two."]
