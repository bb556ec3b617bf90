import pytest
from chats import assistant, call, result, user

import historylab as hl
from historylab import scenario
from historylab.studies.results import Report, failures
from historylab.studies.study import Plan, study

STEPS = [call("a"), result("a", "KEY-4471"), call("b", arguments='{"k": "KEY-4471"}'), result("b")]
RUN = [user("Tidy up the shed."), *STEPS, assistant("Done.")]


def blanked(said):
    sent = hl.policy("agent", budget=5000).build(said).messages
    return [one | {"content": "x"} if one["role"] == "user" else one for one in sent]


def test_a_run_whose_requests_are_blanked_fails_the_gate():
    found = study(hl.Chat(RUN), [], Plan([blanked, "all"]))
    blank, whole = found.replays
    assert (len(blank.misses), blank.misses[0].lacked, whole.misses) == (1, [], [])
    assert list(failures(Report([found]), 0, False)) == [
        "blanked sends a prompt that lacks the request."
    ]


def test_a_function_that_drops_the_new_message_loses_every_fact():
    plan = Plan([lambda said: said[:-1]], message=scenario.MESSAGE)
    found = study(scenario.chat(), scenario.facts(), plan)
    assert (found.results[0].score, found.results[0].to_dict()["no_request"]) == (0, True)
    assert list(failures(Report([found]), None, True))


def test_an_earlier_message_in_the_same_words_is_not_the_request():
    said, facts = [user("yes"), assistant("Kiwi")], [{"name": "pet", "value": "Kiwi"}]
    assert hl.compare(said, [lambda said: said[:-1]], facts, "yes")[0].no_request


def test_a_long_request_may_be_shortened():
    def halved(said):
        return [user(said[0]["content"][:4000]), *said[1:]]

    [played] = hl.replay([user("Read this. " * 900), *STEPS, assistant()], [halved])
    assert [step.no_request for step in played.steps] == [False] * 3


@pytest.mark.parametrize(("name", "sent"), [("all", 1), ("window:2", 0.75), ("window:0", 0)])
def test_requests_sent_is_the_mean_share_of_earlier_messages(name, sent):
    said = [user("yes"), assistant("yes"), user("Close your eyes"), assistant("yes"), user("So?")]
    played = hl.replay(said, [name])
    assert played[0].requests_sent == played[0].to_dict()["requests_sent"] == sent
    assert "requests sent" in str(played)


def test_a_quoted_message_counts():
    def quoting(said):
        return [user("\n".join(f"- {one['content']}" for one in said))]

    said = [user("One\n\ntwo"), assistant(), user("北京"), assistant(), user("So?")]
    assert hl.replay(said, [quoting])[0].requests_sent == 1
