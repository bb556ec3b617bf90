import pytest
from chats import EVERY, assistant, call, result, sent_text, small_talk, user, words

import historylab as hl
from historylab.memory.pins import IDENTIFIERS, Pinboard, compile_pins

ORDER = {"order": r"ORD-\d+"}


def standing(*messages, pins=ORDER):
    said = [user(one) if isinstance(one, str) else one for one in messages]
    return [pin.value for pin in Pinboard(compile_pins(pins), hl.Chat(said).turns).newest_first()]


@pytest.mark.parametrize("pins", [ORDER, IDENTIFIERS])
@pytest.mark.parametrize(
    "correction",
    [
        "It is ORD-2, not ORD-1.",
        "Not ORD-1, but ORD-2.",
        "It isn’t order ORD-1. It's ORD-2.",
        "Use ORD-2 instead of ORD-1.",
        "ORD-1 was a typo, I need ORD-2.",
        "ORD-1 is wrong. ORD-2 is the one.",
        "I said ORD-1 but I meant ORD-2.",
        "Please change the order number from ORD-1 to ORD-2.",
        "Replace ORD-1 with ORD-2.",
        "ORD-1 isn't mine. Mine is ORD-2.",
        "I never ordered ORD-1. Mine is ORD-2.",
        "Forget ORD-1. I need ORD-2.",
        "Sorry, I meant ORD-2.",
        "Actually, it's ORD-2.",
        "Actually the order number is ORD-2",
        "Correction: ORD-2",
        "Oops, wrong number. It is ORD-2.",
        "The correct order id is ORD-2.",
        "Please use ORD-2 instead.",
        "No, make that ORD-2.",
        "不是ORD-1，是ORD-2。",
    ],
)
def test_a_denied_or_replaced_value_goes(correction, pins):
    assert standing("My order is ORD-1.", correction, pins=pins) == ["ORD-2"]


@pytest.mark.parametrize(
    "addition",
    [
        "I also have ORD-2.",
        "Actually, my other order is ORD-2.",
        "Sorry, where is ORD-2?",
        "I have not received ORD-1 or ORD-2.",
        "ORD-1 is the wrong size, and so is ORD-2.",
        "ORD-1 is not here. Nor is ORD-2.",
        "Don't forget ORD-1 when you send ORD-2.",
        "Not only ORD-1 but ORD-2 is late.",
        "I placed a new order, ORD-2.",
        "I made a new order by mistake: ORD-2.",
        "Why wasn't ORD-1 delivered with ORD-2?",
        "Wasn't ORD-1 due before ORD-2?",
        "Can you replace order ORD-1? It broke, and so did ORD-2.",
        "Why was ORD-1 late and not ORD-2?",
        "Update the address from my order ORD-1, and from ORD-2.",
        "Cancel ORD-1, but not ORD-2.",
        "Move the lamp from ORD-1 to ORD-2.",
        "I meant to ask about ORD-2 earlier.",
        "I want a refund instead. And where is ORD-2?",
    ],
)
def test_a_second_value_does_not_erase_the_first(addition):
    assert standing("My order is ORD-1.", addition) == ["ORD-2", "ORD-1"]


def test_a_replacement_takes_only_the_last_value():
    assert standing("ORD-1 is late.", "So is ORD-2.", "Sorry, I meant ORD-3.") == ["ORD-3", "ORD-1"]


def test_only_the_user_can_deny_or_restore_a_value():
    assert standing("ORD-1", assistant("It is not ORD-1.")) == ["ORD-1"]
    assert standing("It is not ORD-1.", assistant("Checking ORD-1.")) == []
    assert standing("It is not ORD-1.", "It was ORD-1 after all.") == ["ORD-1"]


def test_an_id_replaces_only_one_of_its_own_shape_or_length():
    said = ["Booking ZFA04Y, flight HAT069.", "Sorry, I meant HAT083."]
    assert standing(*said, pins=IDENTIFIERS) == ["HAT083", "ZFA04Y"]
    assert standing("Booking ZFA04Y.", "I meant 8JX2WO.", pins=IDENTIFIERS) == ["8JX2WO"]
    assert len(standing("I am ana_diaz_12.", "Sorry, it's 8JX2WO.", pins=IDENTIFIERS)) == 2


def test_the_user_can_replace_the_assistants_guess():
    assert standing(assistant("Is it ORD-1?"), "No, it's ORD-2.") == ["ORD-2"]
    assert standing("ORD-1", assistant("And ORD-2?"), "No, it's ORD-3.") == ["ORD-3", "ORD-1"]


@pytest.mark.parametrize(
    ("said", "values"),
    [
        (["My order is 5550123987.", "Sorry, my zip code is 94107."], ["94107", "5550123987"]),
        (["My order is ORD-4471.", "No, my account is AC-88213."], ["AC-88213", "ORD-4471"]),
        (["Order 5550123987.", "94107", "Sorry, it's 5550123988."], ["5550123988", "94107"]),
    ],
)
def test_a_value_of_another_kind_is_never_replaced(said, values):
    assert standing(*said, pins=IDENTIFIERS) == values


def test_asking_about_a_denied_value_does_not_bring_it_back():
    assert standing("It is ORD-2, not ORD-1.", "Why do I still see ORD-1?") == ["ORD-2"]


def test_the_new_message_can_take_a_value_back_until_it_is_stored():
    policy, chat = hl.policy("window:0", counter=words, pins=ORDER), hl.Chat([user("ORD-1")])
    assert policy.build(chat, "Sorry, I meant ORD-2.").fates == ["dropped"]
    assert policy.build(chat, "Any news?").fates == ["pinned"]


@pytest.mark.parametrize(
    "value",
    [
        "ORD-4472",
        "#4417",
        "20260315-A7",
        "INV/2026/00123",
        "112-1234567-7654321",
        "550e8400-e29b-41d4-a716-446655440000",
        "ana_diaz_1234",
        "7QK210",
        "5550123987",
        "a.b12@shop.example",
        "(555) 010-4477",
        "+44 20 7946 0958",
    ],
)
def test_the_default_patterns_find_identifiers(value):
    assert standing(f"It is {value}.", pins=IDENTIFIERS) == [value]
    assert standing(f"号码是{value}。", pins=IDENTIFIERS) == [value]


def test_the_default_patterns_pass_over_ordinary_numbers():
    text = "On 2024-05-20T10:30 at 10am, my 11-year-old ran her 100th 5K for $1,250.50 in 2023."
    assert standing(text, pins=IDENTIFIERS) == []


@pytest.mark.parametrize("name", [name for name in EVERY if name != "all"])
def test_every_policy_pins_values_from_tool_results(name):
    stored = [user(), call("c"), result("c", '{"note": "Order:\\nORD-77"}'), *small_talk(40)]
    options = {"budget": 150, "counter": words, "pins": {"order": r"\bORD-\d+"}}
    context = hl.policy(name, **options).build(stored, "Go on.")
    assert "order: ORD-77" in sent_text(context)
    assert context.fates[2] == "pinned"


def test_the_newest_pins_are_served_first_and_shown_in_order():
    stored = [user(f"Check ORD-{number}.") for number in range(1, 30)]
    context = hl.policy("window:0", budget=30, counter=words, pins=ORDER).build(stored, "Hi")
    assert context.messages[0]["content"].endswith("order: ORD-28\norder: ORD-29")
    assert context.fates[0] == "dropped"


def test_the_quotations_label_does_not_use_up_the_pins_share():
    stored = [user("It is ORD-77."), *small_talk(40)[1:]]
    assert (
        hl.policy("hybrid", budget=80, counter=words).build(stored, "Weather?").fates[0] == "pinned"
    )


def test_a_value_in_a_kept_turn_is_not_quoted_again():
    context = hl.policy("window:1", counter=words, pins=ORDER).build([user("ORD-1")], "Hi")
    assert context.messages == [user("ORD-1"), user("Hi")]


@pytest.mark.parametrize(
    "complaint",
    [
        "The status for ORD-1 is wrong.",
        "The address on my order ORD-1 was incorrect.",
        "The lamp in ORD-1 isn't mine.",
    ],
)
def test_a_complaint_about_an_order_does_not_deny_its_id(complaint):
    assert standing("My order is ORD-1.", complaint, pins=IDENTIFIERS) == ["ORD-1"]
