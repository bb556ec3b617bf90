import runpy
from pathlib import Path

import historylab as hl
from historylab.formats import read_chats
from historylab.studies.drafting import draft_facts
from historylab.studies.study import Plan, study
from historylab.studies.sweep import sweep

FOLDER = Path(__file__).parents[2] / "snippets/lessons/guide_choose"
CHAT, FACTS = hl.load_chat(FOLDER / "chat.txt"), hl.load_facts(FOLDER / "facts.yaml")
RUN = hl.load_chat(FOLDER / "run.jsonl")


def test_the_first_table_ties_on_facts_that_miss_the_piano(encoding):
    assert set(hl.policy("trim").build(CHAT).fates) == {"kept"}
    assert [fact.values[0] for fact in draft_facts(CHAT)] == ["MV-20817", "£1,240", "19 June"]


def test_only_the_policies_that_search_keep_every_fact(encoding):
    names = ["window:6", "trim", "summary", "lookup", "hybrid", "all"]
    window, trim, summary, lookup, hybrid, everything = hl.compare(CHAT, names, FACTS, budget=250)
    assert window.facts["booking"] == trim.facts["booking"] == "lost"
    assert 0 < summary.score < lookup.score == hybrid.score == hybrid.out_of
    assert everything.too_long
    assert (hybrid.stale, hybrid.misleading) == (["date"], [])


def test_the_old_date_comes_with_its_correction(encoding):
    sent = str(hl.policy("hybrid", budget=250).build(CHAT, "On what date will the crew come?"))
    assert "19 June instead of 12 June" in sent


def test_trim_needs_nearly_the_whole_chat_and_loses_the_booking_on_the_way(encoding):
    swept = sweep(CHAT, "trim", FACTS)
    assert swept.smallest > 0.9 * max(swept.grid)
    [played] = hl.replay(CHAT, ["trim"], FACTS, budget=250)
    assert played.first_stated["booking"] == 1 < played.first_lost["booking"]


def test_the_gate_passes_hybrid_and_fails_trim():
    for entry in read_chats(FOLDER / "chats.jsonl"):
        names = ["hybrid", "trim"]
        hybrid, trim = hl.compare(entry.chat, names, entry.facts, budget=250, encoding="gpt2")
        assert (hybrid.score, hybrid.stale, trim.score) == (hybrid.out_of, [], 0)


def test_a_prompt_that_changes_its_start_costs_more_than_everything(encoding):
    *changing, everything = hl.replay(
        CHAT, [hl.policy(n, budget=250) for n in ("trim", "hybrid")] + ["all"]
    )
    for one in changing:
        assert one.to_dict()["total_tokens"] < everything.to_dict()["total_tokens"]
        assert one.cost > everything.cost


def test_trim_loses_the_slot_and_agent_carries_it(encoding):
    found = study(RUN, [], Plan(["trim", "agent"]))
    trim, agent = found.replays
    assert trim.misses[0].lacked[0] == ("SL-3118", 5, "a result of list_slots")
    assert agent.misses == []
    assert not any("too few" in notice for notice in found.notices)


def test_langchains_trimmer_loses_what_trim_does(encoding):
    langchain = runpy.run_path(str(FOLDER / "langchain_trim.py"))["langchain"]
    theirs, ours = hl.compare(CHAT, [langchain, "trim"], FACTS, budget=250)
    assert theirs.facts == ours.facts
    assert not theirs.too_long


def test_the_slice_breaks_tool_pairs():
    last_five = runpy.run_path(str(FOLDER / "_my_app.py"))["last_five"]
    assert hl.replay(RUN, [last_five])[0].to_dict()["broken_pair_calls"] > 0
