import gc
import json
from pathlib import Path

import pytest

import historylab as hl
from historylab.errors import Notice
from historylab.studies.many import find_files, study_files
from historylab.studies.study import Plan

KEPT, LOST = "Please tidy the parser up.", "Never touch the vendor folder."
SUMMARY = f'The user said "{KEPT}" We edited parser.py, and must still Write the tests.'
TODOS = [{"content": one, "status": "pending"} for one in ("Write the tests", "Update the docs")]


def line(role, content, **more):
    return {"type": role, "message": {"role": role, "content": content}, **more}


def step(name, output="ok " * 80, **arguments):
    return [
        line("assistant", [{"type": "tool_use", "id": "t", "name": name, "input": arguments}]),
        line("user", [{"type": "tool_result", "tool_use_id": "t", "content": output}]),
    ]


def write_log(path, compacts=True):
    lines = [line("user", KEPT), line("assistant", "Fine."), line("user", LOST)]
    lines += step("Read", "KEY-4471", file_path="/src/parser.py") + step("TodoWrite", todos=TODOS)
    lines += step("Edit", file_path="/src/parser.py") + step("Edit", file_path="/src/lexer.py")
    if compacts:
        lines.append({"type": "system", "subtype": "compact_boundary"})
        lines.append(line("user", SUMMARY, isCompactSummary=True))
    lines += step("Read", file_path="/src/parser.py") + step("Bash", command="KEY-4471")
    lines.append(line("assistant", "Done."))
    for number, one in enumerate(lines):
        parent = "logicalParentUuid" if one["type"] == "system" else "parentUuid"
        one |= {"uuid": f"u{number}", "sessionId": "s", "parentUuid": None}
        one[parent] = f"u{number - 1}" if number else None
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text("\n".join(map(json.dumps, lines)), encoding="utf-8")


def test_recorded_is_the_summary_and_what_followed_whatever_the_budget():
    write_log("log.jsonl")
    chat = hl.load_chat("log.jsonl")
    [played] = hl.replay(chat, ["recorded"], budget=50, contexts=True)
    before, after = (step.context for step in played.steps if step.turn in (9, 13))
    assert [turn.number for turn in before.kept] == list(range(1, 10))
    assert (after.fates, SUMMARY in after.summary) == (["summarized"] * 11 + ["kept"] * 2, True)
    assert not any(step.too_long for step in played.steps)
    facts = [{"name": name, "value": name} for name in ("parser.py", "vendor")]
    [card] = hl.compare(chat, ["recorded"], facts, "Go on.", budget=5)
    assert (card.facts, card.too_long) == ({"parser.py": "exact", "vendor": "lost"}, False)


def test_a_log_gets_recorded_and_a_list_of_what_did_not_survive(run):
    write_log("log.jsonl")
    found = run("compare log.jsonl --format json").json()
    assert [one["policy"] for one in found["results"]] == ["trim", "agent", "recorded"]
    assert found["compactions"][0]["lost"] == {
        "messages": [f"turn 3: {LOST}"],
        "todos": ["open: Update the docs"],
        "edited": ["/src/lexer.py"],
        "read_again": ["/src/parser.py"],
    }


@pytest.mark.parametrize("source", ["logs/log.jsonl", "logs"])
@pytest.mark.parametrize("form", ["table", "markdown", "csv", "html"])
def test_every_format_shows_the_losses(run, source, form):
    write_log("logs/log.jsonl")
    out = " ".join(run(f"compare {source} --format {form}").out.split())
    assert all(words in out for words in (LOST, "Update the docs", "lexer.py"))
    assert form == "csv" or ("paraphrase" in out and "favours recorded" in out)


def test_a_summary_that_cannot_be_read_gets_a_notice():
    write_log("log.jsonl")
    chat = hl.load_chat("log.jsonl")
    chat.compactions = [chat.compactions[0]._replace(messages=None)]
    with pytest.warns(Notice, match="after turn 11 cannot be read"):
        hl.replay(chat, ["recorded"])


def test_claudes_logs_are_counted_for_claude(run, monkeypatch):
    write_log("log.jsonl")
    assert run("compare log.jsonl --format json").json()["encoding"] == "gpt2"
    monkeypatch.delenv("HISTORYLAB_ENCODING")
    assert run("compare log.jsonl --format json").json()["encoding"].startswith("claude")


def test_folders_are_searched_and_added_up_and_a_bad_file_is_reported(run):
    write_log("projects/a/one.jsonl", compacts=False)
    write_log("projects/b/deep/two.jsonl")
    Path("projects/a/index.json").write_text('{"version": 1}', encoding="utf-8")
    assert "Passed over 1 file" in (good := run("compare projects projects/a")).err
    assert (good.status, "Scored 2 of 2 chats" in good.out) == (0, True)
    assert (
        good.out.split("Scores, the worst first")[1].splitlines()[3].startswith("b/deep/two.jsonl")
    )
    for name in ("cut.json", "cut.jsonl"):
        Path("projects", name).write_text('{"messages": [', encoding="utf-8")
    assert "cut.json" in run("compare projects").out.split("Not scored")[1]
    shown = run("compare projects --format json")
    one, two, *bad = shown.json()["chats"]
    assert (shown.status, [chat["file"] for chat in bad]) == (2, ["cut.json", "cut.jsonl"])
    assert bad[0]["error"].startswith("cut.json: ")
    trim, _, recorded = shown.json()["results"]
    assert trim["out_of"] == one["results"][0]["out_of"] + two["results"][0]["out_of"] > 0
    assert (trim["chats"], recorded["chats"]) == (2, 1)


def test_a_terminal_gets_a_bar_that_counts_the_files(run, monkeypatch):
    for name in "ab":
        write_log(f"logs/{name}.jsonl")
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr("sys.stderr.isatty", lambda: True)
    shown = run("compare logs --format json")
    assert all(words in shown.err for words in ("Scoring files", "0/2"))
    assert len(shown.json()["chats"]) == 2


def test_a_report_on_many_logs_holds_no_chat_and_one_step_each():
    def chats():
        gc.collect()
        return sum(type(one) is hl.Chat for one in gc.get_objects())

    for number in range(12):
        write_log(f"logs/{number}.jsonl")
    before, report = chats(), study_files(find_files(["logs"]), [], Plan())
    assert chats() == before
    assert max(len(one.steps) for found in report.studies for one in found.replays) == 1
    assert len({found.results[0].budget for found in report.studies}) == 1


def relogged(old, new):
    write_log("log.jsonl")
    text = Path("log.jsonl").read_text(encoding="utf-8")
    assert old in text
    Path("log.jsonl").write_text(text.replace(old, new), encoding="utf-8")


def lost(run):
    return run("compare log.jsonl --format json").json()["compactions"][0]["lost"]


@pytest.mark.parametrize("form", ["table", "json", "csv", "html"])
@pytest.mark.parametrize("place", ["vendor", "KEY-4471", "the docs"])
def test_a_report_holds_no_secret(run, form, place):
    relogged(place, "ghp_Zq81xv7Lm0Pa44Rt9Ws2")
    assert "Zq81xv7" not in run(f"compare log.jsonl --budget 300 --format {form}").out


def test_a_quotation_with_tidied_marks_is_not_lost(run):
    relogged(f'"content": "{KEPT}"', '"content": "Please tidy  the `parser` up."')
    assert lost(run)["messages"] == [f"turn 3: {LOST}"]


def test_one_file_does_not_stand_in_for_another_of_its_name(run):
    relogged("/src/lexer.py", "/old/parser.py")
    assert "/old/parser.py" in lost(run)["edited"]


def test_an_edit_that_failed_changed_no_file(run):
    relogged('"type": "tool_result"', '"type": "tool_result", "is_error": true')
    assert lost(run)["edited"] == []


def test_a_bad_chat_beside_logs_is_reported(run):
    write_log("logs/log.jsonl")
    bad = [{"role": "user", "content": "Hi"}, {"role": "asistant", "content": "Hi"}]
    Path("logs/bad.json").write_text(json.dumps(bad), encoding="utf-8")
    assert "unknown role 'asistant'" in run("compare logs").err


def test_a_tilde_in_the_output_is_the_home_folder(run, monkeypatch, tmp_path):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("USERPROFILE", str(tmp_path))
    run("compare --output=~/report.md")
    assert (tmp_path / "report.md").exists()
