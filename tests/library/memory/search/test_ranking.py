import json
import subprocess
import sys

import pytest
from chats import assistant, call, result, small_talk, user

import historylab as hl
from historylab.memory.search import Search, ranking
from historylab.memory.search.ranking import WEIGHTS


def matches(messages, query, embedder=None, without=()):
    return list(Search(embedder, without).matches(hl.Chat(messages).turns, query))


def best(*args, **options):
    return matches(*args, **options)[0].turn.text


def buried(*messages):
    return [*small_talk(10), *messages, *small_talk(10, start=10)]


def by_topic(texts):
    return [["pasta" in text or "supper" in text, 0.1] for text in texts]


def test_every_weight_has_its_signal():
    methods = {name for name in vars(ranking.Signals) if not name.startswith("_")}
    assert methods == set(WEIGHTS)


def test_points_add_up_to_the_score_and_scores_fall():
    found = matches(buried(user("My bike is red.")), "What colour is my bike?")
    assert [m.score for m in found] == pytest.approx([sum(m.points.values()) for m in found])
    assert [m.score for m in found] == sorted((m.score for m in found), reverse=True)
    assert found[0].why == "shares words with the message"
    assert all(match.why for match in found)


def test_nothing_matches_an_unrelated_query_or_an_empty_chat():
    assert matches(small_talk(10), "zebra") == matches([], "zebra") == []


def test_an_answer_is_found_through_its_question():
    messages = buried(assistant("Which seat do you prefer?"), user("The aisle."))
    answer = next(m for m in matches(messages, "seat")[:2] if m.turn.text == "The aisle.")
    assert answer.why == "answers a matching question"


def test_a_signal_can_be_turned_off():
    messages = buried(user("We adopted a kitten."))
    assert best(messages, "Any pets?") == "We adopted a kitten."
    assert matches(messages, "Any pets?", without=["related"]) == []


def test_the_speaker_asked_about_comes_first():
    messages = buried(user("I play chess.", name="Ana"), assistant("I play golf.", name="Ben"))
    assert best(messages, "What does Ana play?") == "I play chess."
    assert best(messages, "What is ben's play?") == "I play golf."


def test_without_names_i_and_you_pick_the_speaker():
    messages = buried(user("Try the lemon tart."), assistant("Try the apple tart."))
    assert best(messages, "Which tart did I suggest?") == "Try the lemon tart."
    assert best(messages, "Which tart did you suggest?") == "Try the apple tart."


@pytest.mark.parametrize(("month", "dish"), [("March", "soup"), ("June", "rice")])
def test_the_date_asked_about_comes_first(month, dish):
    days = {"soup": "2024-03-05", "rice": "2024-06-05", "fish": "2024-09-05"}
    messages = [user(f"I cooked {one}.", timestamp=day) for one, day in days.items()]
    assert dish in best([*messages, assistant()], f"What did I cook in {month}?")


def test_a_message_without_terms_is_about_the_last_exchange():
    messages = [*buried(user("My locker code is 5521.")), assistant("Shall I open the locker?")]
    assert "My locker code is 5521." in [m.turn.text for m in matches(messages, "Yes, do that")[:6]]


def test_an_identifier_is_found_in_a_tool_result():
    rows = [json.dumps({"order_id": f"ORD-{n}", "status": "sent"}) for n in (4471, 4472, 4473)]
    messages = buried(*(one for row in rows for one in (call("c"), result("c", row))))
    assert best(messages, "Where is ord-4472?") == rows[1]


def test_text_without_spaces():
    messages = [user(text) for text in ("今天天气很好", "我的护照号码是五八三", "我们明天去爬山")]
    assert best(messages, "护照号码是多少？") == "我的护照号码是五八三"


def test_an_embedder_finds_what_shares_no_word():
    found = matches(buried(user("We had pasta.")), "And supper?", by_topic)[0]
    assert (found.turn.text, found.why) == ("We had pasta.", "is close in meaning")


def test_an_embedder_that_says_nothing_leaves_the_words_to_decide():
    same = lambda texts: [[1, 1]] * len(texts)  # noqa: E731
    assert best(buried(user("My bike is red.")), "bike", same) == "My bike is red."


def test_a_growing_index_embeds_each_turn_once_and_equals_a_fresh_one():
    embedded, chat = [], hl.Chat()
    search = Search(lambda texts: embedded.extend(texts) or by_topic(texts))
    for message in buried(user("We had pasta."), user("No, rice.")):
        chat.append(message)
        grown = list(search.matches(chat.turns, "supper"))
    assert [text for text in embedded if text != "supper"] == [turn.text for turn in chat.turns]
    fresh = matches(chat.messages, "supper", by_topic)
    assert [(m.turn, m.score, m.corrections) for m in grown] == [
        (m.turn, m.score, m.corrections) for m in fresh
    ]


@pytest.mark.parametrize("query", ["The dog, and the weather?", "Pets?", "supper?", "In May 2020?"])
def test_a_long_chat_is_narrowed_to_candidates_that_hold_the_match(monkeypatch, query):
    monkeypatch.setattr("historylab.memory.search.SEEDS", 2)
    old = user("My dog ate pasta.", timestamp="2020-05-05")
    messages = [old, *small_talk(50), user(timestamp="2024-01-01")]
    search, turns = Search(by_topic if query == "supper?" else None), hl.Chat(messages).turns
    assert next(search.matches(turns, query)).turn.number == 1
    assert len(search.signals(turns, query).candidates) < 30


def test_lexical_search_loads_no_numpy():
    code = (
        "import sys, historylab as hl; from historylab.memory.search import Search;"
        "chat = hl.Chat([{'role': 'user', 'content': 'cats'}]);"
        "assert list(Search().matches(chat.turns, 'cat'));"
        "assert 'numpy' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
