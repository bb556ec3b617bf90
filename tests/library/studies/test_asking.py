from types import SimpleNamespace

import pytest
from chats import assistant, small_talk, user, words

import historylab as hl
from historylab.errors import Notice
from historylab.scoring.facts import parse_facts
from historylab.studies.scorecards import Asker
from historylab.studies.study import Plan, study

CHAT = [user("My parrot is called Kiwi."), assistant(), *small_talk(60)]
PET = {"name": "pet", "value": "Kiwi", "question": "What is my parrot called?"}


def reads(messages):
    """A stand-in for a model, which says the name if it was sent."""
    return "It is Kiwi." if "Kiwi" in str(messages) else "Polly?"


@pytest.mark.parametrize("model", [reads, SimpleNamespace(reply=reads)])
def test_replies_are_graded_beside_what_was_sent(model):
    table = hl.compare(CHAT, ["all", "window:2"], [PET], ask=model)
    assert [one["answers"] for one in table.to_dict()["results"]] == [
        {"pet": "exact"},
        {"pet": "lost"},
    ]
    assert table[1].replies[0].text == "Polly?"


def test_a_fact_gets_the_worst_level_of_its_questions():
    fact = PET | {"question": [PET["question"], "And the bird?"]}
    [one], [both] = (
        hl.compare(CHAT, ["lookup"], [given], budget=90, counter=words, ask=reads)
        for given in (PET, fact)
    )
    assert (one.facts, one.answers) == ({"pet": "exact"},) * 2
    assert (both.facts, both.answers) == ({"pet": "lost"},) * 2


def test_finished_answers_are_kept_and_a_model_that_is_down_is_left_alone():
    asked = []

    def fails_later(messages):
        asked.append(messages)
        if len(asked) > 1:
            raise OSError("gone")
        return "Kiwi"

    with pytest.warns(Notice, match="OSError: gone"):
        table = hl.compare(CHAT, ["all"] * 6, [PET], ask=fails_later)
    assert [card.answers["pet"] for card in table] == ["exact", *[None] * 5]
    assert (len(asked), table[1].as_answered.score) == (4, 0)


def test_a_refusal_is_not_asked():
    [card] = hl.compare(CHAT, ["all"], [PET], budget=20, ask=pytest.fail)
    assert card.answers == {"pet": "lost"}


@pytest.mark.parametrize(
    ("model", "fact", "says"),
    [
        ("gpt", PET, "must be a model"),
        (len, PET, "returned int"),
        (reads, {"name": "pet", "value": "Kiwi"}, "no question to ask for 'pet'"),
    ],
)
def test_bad_input(model, fact, says):
    with pytest.raises(hl.HistoryLabError, match=says):
        hl.compare(CHAT, ["all"], [fact], ask=model)


def test_a_model_that_is_down_is_left_alone_for_later_chats_too():
    asked = []

    def fails_later(messages):
        asked.append(messages)
        return "Kiwi" if len(asked) == 1 else 1 / 0

    plan = Plan(["all"] * 4, ask=Asker(fails_later))
    _, later = (study(hl.Chat(CHAT), parse_facts([PET]), plan) for _ in range(2))
    assert len(asked) == 4
    assert [(card.score, card.answers) for card in later.results] == [(2, {"pet": None})] * 4
