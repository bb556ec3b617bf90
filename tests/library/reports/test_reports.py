import csv
import io
import re
from html import unescape

import pytest
from chats import small_talk, user, words

import historylab as hl
from historylab import scenario
from historylab.reports import markdown, sheets_of
from historylab.reports.page import as_html
from historylab.reports.spreadsheet import as_csv
from historylab.scoring.rubric import STALE
from historylab.studies.results import Report
from historylab.studies.study import Plan, study

ODD = '<script>x</script> | **b** \x1b[2J "{{ 7 }}"'


def page(chat, facts, plan):
    found = study(chat, facts, plan)
    found.notices = [ODD]
    return as_html(Report([found]), ODD)


def test_users_text_stays_text_in_html_and_markdown():
    chat, facts = hl.Chat([{"role": "user", "content": ODD}]), [hl.Fact(ODD, ("x",), question=ODD)]
    plan = Plan(["trim"], sweep=True, replay=True, contexts=True)
    html = page(chat, facts, plan)
    assert not re.search("<script|\x1b|https?:", html)
    assert unescape(html).count(ODD.replace("\x1b", r"\x1b")) == 7
    text = markdown(sheets_of(Report([study(chat, facts, plan)])))
    assert not re.search(r"<script|\x1b|\*\*| \| \\\*", text)


@pytest.mark.parametrize("name", ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", "a;=1"])
def test_csv_holds_no_formula(name):
    found = study(scenario.chat(), [hl.Fact(name, ("Friday",))], Plan(["all"]))
    [row] = csv.DictReader(io.StringIO(as_csv(Report([found]))))
    assert re.fullmatch(r"(a;)?'[=+@-].*", row["fact"])
    assert row["level"] == "exact"


def test_the_map_gives_each_turn_its_fate_under_each_policy():
    plan = Plan(["window:2", "all"], {"budget": 200}, scenario.MESSAGE, contexts=True)
    mapped = page(scenario.chat(), scenario.facts(), plan).split('class="map"')[1]
    fates = re.findall(r'class="tag \w+">([^<]+)', mapped)
    assert fates[::2] == ["dropped"] * 12 + ["kept"] * 2
    assert fates[1::2] == ["too long"] * 14


def test_a_long_chats_map_joins_like_turns():
    chat = hl.Chat([{"role": "user", "content": "Hi"}] * 300)
    assert "<b>1-298</b> <bdi>(298 turns)" in page(chat, [], Plan(["window:2"], contexts=True))


def test_the_contexts_shown_are_those_that_were_scored():
    chat = hl.Chat([*small_talk(30), user("Kiwi?"), *small_talk(4)[1:]])
    facts = [hl.Fact(n, ("Kiwi",), question="Well? " * int(n)) for n in ("100", "1")]
    found = study(chat, facts, Plan(["summary"], {"budget": 200, "counter": words}, contexts=True))
    shown = {f.name: hl.score(found.contexts[f.question][0], [f]).facts[f.name] for f in facts}
    assert shown == found.results[0].facts == {"100": "lost", "1": "exact"}


def test_a_report_that_says_stale_defines_it():
    found = study(scenario.chat(), scenario.facts(), Plan(["all"]))
    assert STALE in markdown(sheets_of(Report([found])))
