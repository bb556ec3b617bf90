"""Faults that users of other history libraries report, each ruled out for every policy."""

import json
from itertools import pairwise

import pytest
from chats import (
    BUDGETED,
    COUNTED,
    EVERY,
    FOR_CHATS,
    Recorder,
    assert_sound,
    assistant,
    call,
    result,
    sent_text,
    small_talk,
    system,
    user,
    words,
)

import historylab as hl
from historylab.chat.tool_groups import NO_RESULT

SUMMARIZING = ["summary", "summary:2", "hybrid"]
SIZED = [f"{kind}:{size}" for kind in ("window", "buffer", "summary") for size in range(8)]


def contexts(name, stored, message, budgets):
    """A checked context for each budget that the mandatory part fits."""
    chat, built = hl.Chat(stored), []
    for budget in budgets:
        try:
            built.append(hl.policy(name, budget=budget, counter=words).build(chat, message))
        except hl.BudgetError:
            continue
        assert_sound(built[-1], chat, message, budget, words)
    assert built
    return built


def converse(policy, chat, turns):
    """Build before each user turn, as an app does."""
    built = []
    for message in turns:
        if message["role"] == "user":
            built.append(policy.build(chat, message["content"]))
        chat.append(message)
    return built


@pytest.mark.parametrize("message", ["And now?", None])
@pytest.mark.parametrize("name", ["all", *BUDGETED, *SIZED])
def test_a_result_never_comes_without_its_call(name, message):
    stored = [system(), user(), call("c1"), result("c1"), assistant(), user()]
    for context in contexts(name, stored, message, range(10, 70)):
        assert (context.fates[1] == "kept") == (context.fates[2] == "kept")


@pytest.mark.parametrize("name", ["all", *BUDGETED, *SIZED])
def test_parallel_calls_are_one_group_and_never_doubled(name):
    results = [result("c1", "huge " * 300), result("c2", "tiny")]
    stored = [user(), call("c1", "c2"), *results, assistant(), user()]
    for context in contexts(name, stored, "Was it tiny?", range(20, 420, 13)):
        assert len({fate in ("kept", "shortened") for fate in context.fates[1:4]}) == 1
        assert sent_text(context).count("tiny") <= 2


@pytest.mark.parametrize("name", ["all", *BUDGETED, *SIZED])
def test_a_reused_call_id_keeps_each_result_with_the_call_before_it(name):
    stored = []
    for city in ("Oslo", "Lima", "Pune"):
        stored += [user(city), call("c1", arguments=city), result("c1", city), assistant()]
    for context in contexts(name, stored, "Next?", range(20, 130, 5)):
        for before, after in pairwise(context.messages):
            if after["role"] == "tool":
                assert before["tool_calls"][0]["function"]["arguments"] == after["content"]


@pytest.mark.parametrize("name", ["all", "window:9", *BUDGETED])
def test_a_late_result_joins_its_call_and_a_missing_one_gets_a_placeholder(name):
    half_answered = [call("c1", "c2", text="Looking."), result("c1")]
    stored = [user("a"), result("c0"), *half_answered, user("b"), result("c2"), call("c3")]
    context = hl.policy(name, counter=words).build(stored, "c")
    assert context.messages == [
        *(user("a"), *half_answered, result("c2"), user("b")),
        *(call("c3"), result("c3", NO_RESULT), user("c")),
    ]


@pytest.mark.parametrize("name", EVERY)
def test_the_instructions_come_first(name):
    for context in contexts(name, [system(), *small_talk(5)], "Hi", [30, 60, 500]):
        assert context.messages[0] == system()


@pytest.mark.parametrize("name", FOR_CHATS)
def test_a_long_match_cannot_crowd_out_the_question(name):
    stored = [user("refund " * 300), assistant(), *small_talk(1)]
    (context,) = contexts(name, stored, "What about my refund?", [100])
    assert context.messages[-1] == user("What about my refund?")


@pytest.mark.parametrize("name", BUDGETED)
def test_a_cut_never_starts_on_the_assistant(name):
    stored = [user("one"), assistant("two"), user("three"), assistant("four"), user("five")]
    (context,) = contexts(name, stored, None, [3 + 4 * 5])
    assert context.messages[0]["role"] == "user"
    assert context.messages[-1] == user("five")


@pytest.mark.parametrize("name", SUMMARIZING)
def test_the_adapter_makes_roles_alternate(name):
    (context,) = contexts(name, [user("My dog is Baxter."), *small_talk(30)[1:]], "Dog?", [150])
    assert [one["role"] for one in context.messages[:2]] == ["user", "user"]
    roles = [one["role"] for one in hl.alternate(context.messages)]
    assert all(first != second for first, second in pairwise(roles))


@pytest.mark.parametrize("name", EVERY)
def test_an_impossible_budget_gives_both_numbers(name):
    with pytest.raises(hl.BudgetError, match=r"612 .* 50") as raised:
        hl.policy(name, budget=50, counter=words).build([system("rule " * 600)], "Hi")
    assert (raised.value.needed, raised.value.budget) == (612, 50)


@pytest.mark.parametrize("name", SUMMARIZING)
def test_a_summary_never_outgrows_the_budget(name):
    def echo(previous, turns, max_tokens):
        return " ".join([previous, *(turn.text for turn in turns)])

    policy = hl.policy(name, budget=150, counter=words, summarizer=echo)
    built = converse(policy, hl.Chat(), small_talk(100))
    assert max(context.tokens for context in built) <= 150
    assert built[-1].summary


@pytest.mark.parametrize("failure", [lambda: 1 / 0, lambda: "", lambda: " \n", lambda: None])
@pytest.mark.parametrize("name", SUMMARIZING)
def test_a_failed_summary_loses_nothing(name, failure):
    recorder, chat = Recorder(fail_on=[3], failure=failure), hl.Chat(small_talk(100))
    policy = hl.policy(name, budget=200, counter=words, summarizer=recorder)
    with pytest.raises(hl.HistoryLabError, match="summarizer failed"):
        policy.build(chat, "Hi")
    assert policy.state()["summary"] == "note 2"
    assert "dropped" not in policy.build(chat, "Hi").fates
    assert recorder.calls[2][0] == "note 2"
    assert recorder.fed == [turn.text for turn in chat.turns[: len(recorder.fed)]]


@pytest.mark.parametrize("name", SUMMARIZING)
def test_a_backlog_is_fed_whole_in_chunks_that_fit(name):
    recorder, huge = Recorder(fail_on=[4], failure=str), " ".join(f"w{n}" for n in range(500))
    recorder.chunk_tokens = 100
    stored = [user(huge), *small_talk(150)]
    options = {"budget": 200, "counter": words, "summarizer": recorder}
    policy = hl.policy(name, **options)
    with pytest.raises(hl.HistoryLabError):
        policy.build(stored, "Hi")  # Fails in the middle of the huge turn.
    context = hl.policy(name, **options, state=policy.state()).build(stored, "Hi")
    assert max(words(" ".join(texts)) for _, texts in recorder.calls) <= 100
    fed = " ".join(recorder.fed).split()
    assert fed == " ".join(one["content"] for one in stored).split()[: len(fed)]
    assert "dropped" not in context.fates


@pytest.mark.parametrize("name", SUMMARIZING)
def test_each_turn_is_summarized_once_across_a_reload(name):
    recorder, chat = Recorder(), hl.Chat()
    options = {"budget": 150, "counter": words, "summarizer": recorder}
    policy = hl.policy(name, **options)
    converse(policy, chat, small_talk(25))
    chat = hl.Chat(json.loads(json.dumps(chat.messages)))
    policy = hl.policy(name, **options, state=json.loads(json.dumps(policy.state())))
    converse(policy, chat, [*small_talk(25, start=25), assistant("long " * 400)])
    assert policy.build(chat, "Hi").messages == policy.build(chat, "Hi").messages
    assert recorder.fed == [turn.text for turn in chat.turns]


@pytest.mark.parametrize("name", SUMMARIZING)
def test_a_later_summary_builds_on_the_earlier_one(name):
    recorder, chat = Recorder(), hl.Chat([user("My dog is Baxter."), *small_talk(12)[1:]])
    policy = hl.policy(name, budget=150, counter=words, summarizer=recorder)
    policy.build(chat, "Hi")
    earlier = len(recorder.calls)
    converse(policy, chat, [user("I play the violin."), *small_talk(20, start=50)[1:]])
    assert recorder.calls[earlier][0] == f"note {earlier}"
    assert "I play the violin." in [text for _, texts in recorder.calls[earlier:] for text in texts]


@pytest.mark.parametrize("name", ["window:4", "buffer:2", *BUDGETED])
def test_tokenizer_calls_follow_what_is_sent(name):
    counted = []
    policy = hl.policy(name, budget=100, counter=lambda text: counted.append(text) or words(text))
    policy.build(small_talk(5000), "What about q77x?")
    assert len(counted) < (300 if name in ("lookup", "hybrid", "agent") else 50)


@pytest.mark.parametrize("name", ["all", *BUDGETED])
def test_special_tokens_are_plain_text(name):
    stored = [user("<|endoftext|> <|im_end|>"), assistant()]
    context = hl.policy(name).build(stored, "<|endoftext|>")
    assert context.messages[:2] == stored
    assert context.tokens > hl.policy(name).build([user("x x"), assistant()], "x").tokens + 8


@pytest.mark.parametrize("name", ["all", "window:4", "buffer:1", "summary:4", *BUDGETED])
def test_parts_and_null_content_are_counted_and_passed_on(name):
    image = {"type": "image_url", "image_url": {"url": "data:image/png;base64," + "A" * 400_000}}
    stored = [user([{"type": "text", "text": "What is it?"}, image]), call("c"), result("c")]
    (context,) = contexts(name, [*stored, assistant(None)], "Well?", [3500])
    assert context.messages == [*stored, user("Well?")]
    assert 3000 < context.tokens < 3100


def test_arguments_and_chinese_are_counted():
    everything = hl.policy("all")
    stored = [user(), call("c1", arguments=json.dumps({"q": "word " * 2000})), result("c1")]
    assert everything.build(stored).tokens > 2000
    assert everything.build([user("请把包裹寄到我的新地址，谢谢" * 25)]).tokens > 200


@pytest.mark.parametrize(("name", "batch"), [("trim", 0.5), ("summary", None), ("summary", 0.5)])
def test_with_batches_most_prompts_extend_the_one_before(name, batch):
    def share_extended(policy):
        built = converse(policy, hl.Chat(small_talk(50)), small_talk(50, start=50))
        pairs = pairwise(context.messages for context in built)
        return sum(after[: len(before)] == before for before, after in pairs) / 49

    assert share_extended(hl.policy(name, budget=500, counter=words, batch=batch)) > 0.8
    assert share_extended(hl.policy(name, budget=500, counter=words, batch=0)) < 0.1


@pytest.mark.parametrize("name", ["all", "summary", "summary:2", "lookup", "hybrid"])
def test_a_stale_fact_is_followed_by_the_new_one(name):
    stored = [user("I live in Oslo."), *small_talk(40)[1:]]
    stored += [user("I moved to Lima."), *small_talk(40, start=40)[1:]]
    budget = None if name == "all" else 200
    sent = sent_text(hl.policy(name, budget=budget).build(stored, "Where do I live?"))
    assert sent.rfind("Lima") > sent.rfind("Oslo")


@pytest.mark.parametrize("message", ["Hi", None])
@pytest.mark.parametrize("stored", [[], [system()]])
@pytest.mark.parametrize("name", EVERY)
def test_nothing_to_trim(name, stored, message):
    (context,) = contexts(name, stored, message, [None if name in COUNTED else 3500])
    assert context.messages == stored + ([user(message)] if message else [])


@pytest.mark.parametrize("name", ["lookup", "hybrid"])
@pytest.mark.parametrize(
    "change", ["That number was wrong. It is ORD-48231.", "Oops, it should be ORD-48231."]
)
def test_an_old_id_never_goes_without_a_correction_that_shares_only_its_prefix(name, change):
    chat = [
        {"role": "system", "content": "You are a shop assistant."},
        *[user("My order id is ORD-48213."), assistant(), *small_talk(20)],
        *[user(change), assistant(), *small_talk(30)],
    ]
    policies = (hl.policy(name, budget=budget, counter=words) for budget in range(30, 160, 2))
    sent = [str(policy.build(chat, "What is my order id?")) for policy in policies]
    with_old = [text for text in sent if "ORD-48213" in text]
    assert with_old
    assert all("ORD-48231" in text for text in with_old)
