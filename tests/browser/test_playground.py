"""The playground's comparison shows what the library and the command give."""

import base64
import json
import re
import zipfile
from io import BytesIO
from pathlib import Path

import pytest
from browser.driving import Playground, conversation, violations
from bs4 import BeautifulSoup
from pypdf import PdfWriter

import historylab as hl
from historylab import scenario
from historylab.chat import messages
from historylab.cli import main
from historylab.formats import INPUT_FORMATS
from historylab.policies import POLICIES
from historylab.scoring.rubric import score_rows
from historylab.studies.study import Plan, study
from sitebuild import output

pytestmark = pytest.mark.browser

LESSONS = Path(__file__).parents[2] / "snippets/lessons"
RUNTIME = re.compile(r"\.(wasm|zip|whl|mjs)$|worker\.js")
HTML = '<img src=x onerror="window.hacked=1"><script>window.hacked=1</script></td>&amp; **b**'
HARD_TO_COUNT = [
    "我的订单号是 ORD-9001，请在星期五之前送到。配送先は東京です。",
    "Thanks 👍🏽 👨‍👩‍👧‍👦 🇬🇧 e\u0301 नमस्ते مرحبا",
    "def f(x):\n\tif x:   \n\n        return {'a': 1234567}  # I'LL don't\r\n",
    "It said <|endoftext|> and <|im_start|>, then\u00a0\u2003 more \ufeff\u0085 x",
    "a" * 3000,
]


@pytest.fixture
def command(capsys, monkeypatch):
    """The rows of all the tables that `historylab compare` prints."""
    monkeypatch.delenv("HISTORYLAB_ENCODING", raising=False)

    def run(path, *flags, status=0):
        with pytest.raises(SystemExit) as stop:
            main(["compare", str(path), "--format=markdown", *map(str, flags)])
        assert (stop.value.code or 0) == status
        rows = BeautifulSoup(output.render(capsys.readouterr().out), "html.parser").select("tr")
        return [[cell.get_text() for cell in row.children] for row in rows]

    return run


@pytest.fixture
def folder(log, tmp_path):
    """Two logs, a damaged one, and files that are no chats."""
    (folder := tmp_path / "projects/shop").mkdir(parents=True)
    lines = log.read_text(encoding="utf-8").splitlines()
    files = {"whole.jsonl": lines, "early.jsonl": lines[:18], "bad.jsonl": ["{]", "{]"]}
    for name, held in (files | {"notes.md": ["# Notes"], "logo.png": ["?"]}).items():
        (folder / name).write_text("\n".join(held), encoding="utf-8")
    return folder.parent


def test_nothing_loads_until_one_click_gives_the_librarys_result(visit):
    page = visit("playground/", 375, "dark")
    play = Playground(page)
    loaded = page.evaluate("performance.getEntriesByType('resource').map(entry => entry.name)")
    assert any("playground.js" in url for url in loaded)
    assert not list(filter(RUNTIME.search, loaded))
    page.evaluate("""() => {
        document.querySelector('.pg-scores').replaceChildren();
        const bar = document.querySelector('progress');
        window.shares = [];
        new MutationObserver(() => shares.push(bar.position)).observe(bar, {attributes: true});
    }""")
    requested = []
    page.context.on("request", lambda request: requested.append(request.url))
    assert play.compare().startswith("Compared in your browser.")
    assert [url.split("/")[-1] for url in requested if url.endswith(".zip")] == [
        "python_stdlib.zip",
        "support.zip",
    ]
    assert any(0 < share < 1 for share in page.evaluate("shares"))

    names = [box.input_value() for box in page.locator("[name=policies]:checked").all()]
    options = {"budget": int(play.field("budget").input_value())}
    options["encoding"] = page.text_content(".hl-provenance code")
    expected = hl.compare(scenario.chat(), names, scenario.facts(), scenario.MESSAGE, **options)
    assert play.scores() == score_rows(expected.results)
    page.locator("[name=look]").last.focus()
    for name in names:
        page.keyboard.press("ArrowRight")
        context = hl.policy(name, **options).build(scenario.chat(), scenario.MESSAGE)
        assert play.texts(".pg-turns .hl-tag") == context.fates
        assert play.texts(".pg-prompt .pg-text") == list(map(messages.text, context.messages))
        assert play.texts(".pg-reason") == [f"Why: {why}" for why in context.reasons.values()]

    play.press("Compacted log")
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    assert violations(page, "article") == []
    play.compare(chat=f"User: {'long' * 200} ORD-1234", policies="trim all", budget="5")
    play.field("budget").fill("6")
    play.run("print('| a |\\n|---|\\n|', 'wide' * 200, '|'); 1 / 0")
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    assert violations(page, "article") == []


@pytest.mark.both_browsers
@pytest.mark.parametrize("sample", ["Support chat", "Long replies", "Agent run", "Compacted log"])
def test_a_samples_ready_result_is_what_python_gives_here(play, sample):
    play.press(sample)
    ready = play.page.inner_html(".pg-result")
    assert not play.is_outdated()
    play.page.locator(".pg-scores").evaluate("scores => scores.replaceChildren()")
    assert play.compare().startswith("Compared")
    assert BeautifulSoup(play.page.inner_html(".pg-result"), "html.parser").text == (
        BeautifulSoup(ready, "html.parser").text
    )


def test_every_policy_and_both_options_are_offered(play):
    offered = play.field("policies").evaluate_all("boxes => boxes.map(box => box.value)")
    assert {name for name in POLICIES if ":" not in name} <= set(offered)
    play.press("Long replies")
    message, budget = play.values("message", "budget")
    chat = hl.load_chat(LESSONS / "playground/_long_replies.txt")
    shared = {"budget": int(budget), "encoding": play.page.text_content(".hl-provenance code")}
    prompts = set()
    for standing, cache in [("on", False), ("off", False), ("on", True)]:
        play.field("standing").select_option(standing)
        play.field("cache").set_checked(cache)
        play.compare()
        play.page.get_by_role("radio", name="hybrid").check()
        policy = hl.policy("hybrid", standing=standing == "on", cache=cache, **shared)
        sent = list(map(messages.text, policy.build(chat, message).messages))
        assert play.texts(".pg-prompt .pg-text") == sent
        prompts.add(tuple(sent))
    assert len(prompts) == 3


@pytest.mark.both_browsers
def test_a_claude_code_log_gets_the_commands_report_on_its_compaction(play, command, log):
    play.press("Support chat")  # Its facts, budget and policies must not apply to the log.
    play.open(log)
    assert play.scores() == command(log)
    assert play.scores()[0] == ["run", "trim", "agent", "recorded"]
    shown = play.page.inner_text(".pg-scores")
    for words in (
        "requests sent",
        "Leave the old migrations",
        "paraphrase",
        "counted with claude.",
    ):
        assert words in shown
    play.page.get_by_role("radio", name="recorded").check()
    assert "This session continues" in play.texts(".pg-prompt .pg-text")[0]
    play.page.get_by_role("radio", name="agent", exact=True).check()
    *_, last_call, _ = study(hl.load_chat(log), [], Plan(contexts=True)).contexts[None]
    assert play.texts(".pg-turns .hl-tag") == last_call.fates


@pytest.mark.both_browsers
def test_several_files_get_the_commands_totals(play, command, folder):
    paths = [folder / "shop/early.jsonl", folder / "shop/whole.jsonl"]
    play.open(paths)
    assert sorted(play.scores()) == sorted(command(*paths))
    assert play.page.is_hidden(".pg-panes")
    play.press("Draft them")
    play.wait()
    assert "from one chat" in play.texts(".pg-error")[0]


def test_a_folder_is_scored_with_progress_despite_a_bad_file(play, command, folder):
    play.page.evaluate("""() => {
        const status = document.querySelector('.pg-status');
        window.said = [];
        const note = () => said.push(status.textContent);
        new MutationObserver(note).observe(status, {childList: true});
    }""")
    with play.page.expect_file_chooser() as chooser:
        play.press("Open a folder")
    chooser.value.set_files(folder)
    play.page.wait_for_selector(".pg-name:has-text('projects (3 chats)')")
    expected = sorted(command(folder, status=2))
    assert sorted(play.scores()) == expected
    assert "Scoring file 2 of 4…" in play.page.evaluate("said")
    titles = play.texts(".pg-sheet-title")
    assert titles[:2] == ["What to do", "Summary"]
    assert {"Beside recorded", "Scores, the worst first", "Not scored"} <= set(titles)
    notices = "".join(play.texts(".pg-notice"))
    assert "1 chat could not be scored" in notices
    assert "notes.md" in notices
    assert "/tmp/" not in play.page.inner_text(".pg-result")

    play.fill(policies="")
    play.page.locator("#pg-chat").scroll_into_view_if_needed()
    box = play.page.locator("#pg-chat").bounding_box()
    drag = {"items": [], "files": [str(folder)], "dragOperationsMask": 1}
    tools = play.page.context.new_cdp_session(play.page)
    for kind in ("dragEnter", "dragOver", "drop"):
        place = {"x": box["x"] + 50, "y": box["y"] + box["height"] / 2}
        tools.send("Input.dispatchDragEvent", {"type": kind, "data": drag, **place})
    play.page.wait_for_selector(".pg-opened:has-text('projects')")
    play.wait()
    assert (sorted(play.scores()), play.is_outdated()) == (expected, False)


def test_the_format_can_be_named(play, command, tmp_path):
    assert play.texts("[name=format] option") == ["Automatic", *INPUT_FORMATS]
    (path := tmp_path / "chat.json").write_text(
        json.dumps(conversation(["Send ORD-7001.", "Yes."]))
    )
    play.fill()
    play.field("format").select_option("anthropic")
    play.open(path)
    assert play.scores() == command(path, "--policy=trim", "--input-format=anthropic")
    assert play.scores() != command(path, "--policy=trim")


def test_a_fact_can_have_several_questions_and_be_required(play, command, tmp_path):
    questions = ["Which plan am I on?", "Is it raining?"]
    facts = json.dumps(
        [{"name": "plan", "value": "basic plan", "question": questions, "required": True}]
    )
    (path := tmp_path / "facts.json").write_text(facts, encoding="utf-8")
    (chat := tmp_path / "chat.json").write_text(json.dumps(scenario.chat().messages))
    play.fill(policies="window:2 all")
    play.open(path, "factsFile")
    play.open(chat)
    assert play.scores() == command(chat, "--facts", path, "--policy=window:2", "--policy=all")
    assert play.texts(".pg-look option") == questions
    gate = "A gate would fail: window:2 does not keep what is required: 'plan'."
    assert [one for one in play.texts(".pg-notice") if "gate" in one] == [gate]


def test_an_image_and_a_pdf_cost_what_they_do_for_the_command(play, command, tmp_path):
    writer = PdfWriter()
    for _ in range(2):
        writer.add_blank_page(100, 100)
    writer.write(pdf := BytesIO())
    gif = b"GIF89a" + (900).to_bytes(2, "little") * 2 + bytes(30)
    parts = [
        {"type": "file", "file": {"file_data": base64.b64encode(pdf.getvalue()).decode()}},
        {
            "type": "image_url",
            "image_url": {"url": f"data:;base64,{base64.b64encode(gif).decode()}"},
        },
    ]
    (path := tmp_path / "chat.json").write_text(json.dumps(conversation([parts, "ORD-7001"])))
    play.compare(chat="User: Hi")  # So that Python is there.
    play.page.context.set_offline(True)
    try:
        play.compare(chat=path.read_text(), policies="all")
    finally:
        play.page.context.set_offline(False)
    assert play.texts(".pg-error")[0].startswith("pypdf could not be downloaded")
    play.compare()
    assert play.scores() == command(path, "--policy=all")


def test_the_contexts_on_show_are_those_that_were_scored(play):
    """A summary only grows, so a long question that went first would change the short one's."""
    asked = {"long": "Tell me again, please. " * 12 + "Why?", "short": "Why?"}
    facts = [{"name": name, "value": "basic plan", "question": one} for name, one in asked.items()]
    chat = json.dumps(scenario.chat().messages)
    play.compare(chat=chat, facts=json.dumps(facts), policies="summary", budget="200")
    policy = hl.policy("summary", budget=200, encoding="o200k_base")
    scored = []
    for place in (1, 0):
        play.page.locator(".pg-look select").select_option(index=place)
        context = policy.build(scenario.chat(), facts[place]["question"])
        assert play.texts(".pg-prompt .pg-text") == list(map(messages.text, context.messages))
        scored.append(context.messages)
    assert policy.build(scenario.chat(), "Why?").messages != scored[0], "The order must matter."


@pytest.mark.parametrize("encoding", ["o200k_base", "cl100k_base", "gpt2", "estimate"])
def test_token_counts_equal_the_commands(play, command, tmp_path, encoding):
    path = tmp_path / "chat.json"
    path.write_text(json.dumps(conversation(HARD_TO_COUNT), ensure_ascii=False), encoding="utf-8")
    policies = [*(f"buffer:{size}" for size in range(1, 5)), "all", "hybrid"]
    typed = {"chat": path.read_text(encoding="utf-8"), "message": "订单 <|endoftext|> 🙂"}
    play.compare(policies=", ".join(policies), encoding=encoding, **typed)
    flags = [*(f"--policy={name}" for name in policies), f"--encoding={encoding}"]
    assert play.scores() == command(path, *flags, "--message", typed["message"])
    assert f"Tokens counted with {encoding}." in play.texts(".pg-counted")[0]


def test_pasted_html_stays_text(play):
    facts = [{"name": HTML, "value": HTML, "question": HTML}, {"name": "x", "value": "<b>no</b>"}]
    chat = [{"title": HTML, "messages": conversation([HTML, HTML])}] * 2
    play.compare(chat=json.dumps(chat), facts=json.dumps(facts), message="<i>Hi</i>")
    assert play.scores()[1] == [HTML, "exact"]
    assert play.texts(".pg-turns .pg-text") == [HTML] * 2
    assert play.texts(".pg-prompt .pg-text") == [HTML] * 3
    assert play.texts(".pg-look option") == [HTML, "<i>Hi</i>"]
    assert play.texts("[name=choice] option") == [f"1. {HTML}", f"2. {HTML}"]
    assert "<b>no</b>" in "".join(play.texts(".pg-notice"))
    assert play.page.locator(".hl-playground :is(img, script, i)").count() == 0
    assert play.page.evaluate("window.hacked") is None


def test_an_export_opens_as_bytes_with_a_choice_of_chats(play, command, tmp_path):
    chats = [
        {"title": "Broken", "messages": [{"role": "wizard", "content": "Hi"}]},
        {"title": "Café", "messages": conversation(["Send ORD-7001 by Friday.", "Yes."] * 150)},
    ]
    with zipfile.ZipFile(path := tmp_path / "export.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("conversations.json", json.dumps(chats).encode("utf-16"))
    play.fill(budget="100")
    with play.page.expect_file_chooser() as chooser:
        play.press("Open files")
    chooser.value.set_files(path)
    play.wait()
    assert play.texts(".pg-error")[0].startswith("export.zip: chat 1")
    play.field("choice").select_option(label="2. Café")
    play.wait()
    assert play.scores() == command(path, "--chat=2", "--policy=trim", "--budget=100")
    name = "Result for chat 2 of export.zip (300 turns), at a budget of 100 tokens."
    assert play.texts(".pg-name") == [name]
    play.press("Show more (100 left)")
    assert len(play.texts(".pg-turns li")) == 300


def test_an_old_encoding_and_dates_are_read_as_by_the_command(play, command, tmp_path):
    """They need the library's dependencies, which the browser gets as pure Python."""
    rows = ["time,role,content", "14 March 2026 9:30,user,Mon numéro de commande est ORD-7001."]
    rows += ["14 March 2026 9:31,assistant,C'est noté. Elle arrivera après le déjeuner."]
    (path := tmp_path / "chat.csv").write_text("\n".join(rows), encoding="cp1252")
    play.fill()
    play.open(path)
    assert play.scores() == command(path, "--policy=trim")
    assert "numéro" in play.texts(".pg-turns .pg-text")[0]


def test_facts_stored_with_a_chat_are_used_as_by_the_command(play, command, tmp_path):
    chat = {
        "messages": conversation(["I am Ada.", "Hi."]),
        "facts": [{"name": "n", "value": "Ada"}],
    }
    (path := tmp_path / "chats.jsonl").write_text(f"{json.dumps(chat)}\n" * 2, encoding="utf-8")
    play.fill(policies="lookup", budget="200")
    play.open(path)
    assert play.scores() == command(path, "--chat=1", "--policy=lookup", "--budget=200")
    assert "stored with the chat" in "".join(play.texts(".pg-notice"))
    assert not play.is_outdated()


@pytest.mark.parametrize(("policy", "budget"), [("windw:2", ""), ("trim", "lots")])
def test_the_librarys_error_replaces_the_result(play, policy, budget):
    play.compare(chat="User: Hello", policies=policy, budget=budget)
    with pytest.raises(hl.HistoryLabError) as raised:
        hl.policy(policy, budget=budget or None)
    assert play.texts(".pg-notices .pg-error") == [str(raised.value)]
    assert play.page.is_hidden(".pg-result")


def test_without_javascript_the_page_shows_a_table(visit):
    page = visit("playground/", javascript=False)
    header, *rows = [row.split() for row in page.locator("#pg-compare tr").all_inner_texts()]
    budget = int(re.search(r"budget of (\d+)", page.inner_text("#pg-compare"))[1])
    options = {"budget": budget, "encoding": page.text_content(".hl-provenance code")}
    cards = hl.compare(scenario.chat(), header[1:], scenario.facts(), scenario.MESSAGE, **options)
    assert rows[-2:] == score_rows(cards.results)[-2:]
