"""What logs hold beside a plain line of messages: compactions, a queue, and lines out of order."""

import gzip
from pathlib import Path

import pytest
from library.formats.test_agent_logs import item, line, lines, outline, result, said, use

from historylab.errors import Notice
from historylab.formats import load_chat

SAMPLES = Path(__file__).parent / "samples"
TURNS = {
    "claude_code_summary_first.jsonl": ["Fix the kite test.", "Fixed."],
    "claude_code_queued.jsonl": [
        *("Run the tests.", "Bash(", "1 failed: kite"),
        *("Leave the kite test alone.", "Understood"),
    ],
    "claude_code_result_first.jsonl": ["Run the tests.", "Running them.", "12 passed", "All pass."],
    "claude_code_shell_branch.jsonl": ["Note:", "Fix the kite", "Fixed.", "make test", "12 passed"],
    "letta_tool_rules.af": ["Hello there.", "Hello to you."],
    "openwebui_last_sentence.json": ["List two kites.", "**Box**"],
}


@pytest.mark.filterwarnings("ignore::historylab.errors.Notice")
@pytest.mark.parametrize("name", TURNS)
def test_a_sample_is_read_whole_and_in_order(name):
    for turn, words in zip(load_chat(SAMPLES / name).turns, TURNS[name], strict=True):
        assert words in turn.text


def queue(operation, content=None, **more):
    return {"type": "queue-operation", "operation": operation, "content": content, **more}


def attached(text):
    return {"type": "attachment", "attachment": {"type": "queued_command", "prompt": text}}


WAIT, STOP = queue("enqueue", "Wait"), queue("enqueue", "Stop")
QUEUES = [
    ([WAIT, STOP, queue("remove"), queue("remove")], ["Wait", "Stop"]),
    ([WAIT, STOP, queue("remove", "Stop")], ["Stop"]),
    ([WAIT, WAIT, queue("remove"), queue("remove")], ["Wait", "Wait"]),
    ([WAIT, WAIT, *[queue("remove")] * 2, *[attached("Wait")] * 2], ["Wait", "Wait"]),
    ([WAIT, queue("remove"), attached([{"type": "text", "text": "Wait"}])], ["Wait"]),
    ([WAIT, attached("Wait"), queue("remove")], ["Wait"]),
    ([WAIT, queue("remove"), line("w", "r", "user", "Wait")], ["Wait"]),
    ([WAIT, queue("dequeue"), line("w", "r", "user", "Wait")], ["Wait"]),
    ([WAIT], []),
    ([WAIT, queue("popAll"), STOP, queue("remove")], ["Stop"]),
    ([WAIT, queue("popAll", "Wait"), STOP, queue("remove")], ["Stop"]),
    ([WAIT, STOP, queue("popOne"), queue("remove")], ["Wait"]),
    ([WAIT, queue("remove", "Wait", reason="pulled_back")], []),
    (
        [
            queue("enqueue", "<agent-notification>done</agent-notification> Read it"),
            queue("remove"),
        ],
        [],
    ),
]


@pytest.mark.parametrize(("during", "typed"), QUEUES)
def test_what_was_typed_during_a_run_is_read_once_if_it_was_sent(save, during, typed):
    log = lines(
        line("u", None, "user", "Go"),
        line("a", "u", "assistant", use("a")),
        line("r", "a", "user", result("a")),
        *during,
        line("end", "a line that is missing", "assistant", "Done."),
        line("again", "end", "user", "Wait"),
    )
    assert [turn.typed for turn in load_chat(save(log)).typed_turns] == ["Go", *typed, "Wait"]


def test_an_edited_message_is_still_a_branch(read):
    log = lines(
        line("a", None, "assistant", "Ready."),
        line("slip", "a", "user", "Bo"),
        line("u", "a", "user", "Book it"),
    )
    with pytest.warns(Notice, match=r"other branches \(1\)"):
        assert outline(read(log)) == [("assistant", "Ready."), ("user", "Book it")]


def test_a_reply_that_is_written_before_its_request_is_still_the_newest(read):
    log = lines(line("a", "u", "assistant", "Done."), line("u", None, "user", "Go"))
    assert outline(read(log)) == [("user", "Go"), ("assistant", "Done.")]


def test_the_persons_refusal_stays_a_failed_result(read):
    refused = result("a")[0] | {
        "content": "Rejected. the user said:\nNot on main",
        "is_error": True,
    }
    log = lines(line("a", None, "assistant", use("a")), line("r", "a", "user", [refused]))
    assert read(log)[1] == {
        "role": "tool",
        "tool_call_id": "a",
        "content": refused["content"],
        "is_error": True,
    }


def compaction(key, after, **metadata):
    boundary = {"type": "system", "subtype": "compact_boundary", "compactMetadata": metadata}
    return [
        {**boundary, "uuid": f"{key} cut", "parentUuid": None, "logicalParentUuid": after},
        line(key, f"{key} cut", "user", f"Summary {key}", isCompactSummary=True),
    ]


def note(text):
    return ("user", f"<app-note>\n{text}\n</app-note>")


STEP = [("assistant", "a", "Reading."), ("tool", "a", "in a")]


@pytest.mark.parametrize(
    ("metadata", "preserved"),
    [
        ({}, []),
        ({"preservedSegment": {"headUuid": "t", "tailUuid": "r"}}, STEP),
        ({"preservedMessages": {"uuids": ["t", "a", "r"]}}, STEP),
    ],
)
def test_claude_codes_compactions_say_what_was_sent_instead(save, metadata, preserved):
    log = lines(
        *compaction("one", "a line of another file"),
        line("u", "one", "user", "Fix it"),
        line("t", "u", "assistant", "Reading.", "m"),
        line("a", "t", "assistant", use("a"), "m"),
        line("r", "a", "user", result("a")),
        *compaction("two", "r", **metadata),
        line("end", "two", "assistant", "Done."),
    )
    chat = load_chat(save(log))
    turns = [note("Summary one"), ("user", "Fix it"), *STEP, ("assistant", "Done.")]
    assert outline(chat.messages) == turns
    [(after, sent)] = chat.compactions
    assert (after, outline(sent)) == (4, [note("Summary two"), *preserved])


def compacted(message, *history):
    kept = [one["payload"] for one in history]
    return {"type": "compacted", "payload": {"message": message, "replacement_history": kept}}


def test_codexs_compactions_say_what_was_sent_instead_if_that_can_be_read(save):
    summary, request = (
        "Another language model started to solve this problem",
        said("user", "Fix it"),
    )
    log = lines(
        {"type": "session_meta", "payload": {"base_instructions": {"text": "Be brief."}}},
        compacted("At first"),
        request,
        compacted(summary, request, said("user", summary)),
        said("assistant", "Fixed."),
        compacted("", request, item(type="compaction", encrypted_content="gAAAA")),
        said("user", "Undo it"),
        compacted("Undone"),
        {"type": "event_msg", "payload": {"type": "thread_rolled_back", "num_turns": 1}},
    )
    with pytest.warns(Notice, match="rolled back"):
        chat = load_chat(save(log))
    assert outline(chat.messages)[1:] == [
        note("At first"),
        ("user", "Fix it"),
        ("assistant", "Fixed."),
    ]
    readable, encrypted = chat.compactions
    assert (readable.after, outline(readable.messages)) == (2, [("user", "Fix it"), note(summary)])
    assert encrypted == (3, None)


@pytest.mark.filterwarnings("ignore::historylab.errors.Notice")
def test_a_chat_knows_whether_it_is_claudes(save):
    hello = {"role": "user", "content": "Hi"}
    for data in (
        lines(line("u", None, "user", "Hi")),
        {"chat_messages": [{"sender": "human", "text": "Hi"}]},
        [hello, {"role": "assistant", "content": use("a")}],
        {"model": "claude-opus-4-7", "system": "Be brief.", "messages": [hello]},
    ):
        assert load_chat(save(data)).is_claudes
    for data in ([hello], {"model": "gpt-5", "messages": [hello]}, lines(said("user", "Hi"))):
        assert not load_chat(save(data)).is_claudes


TITLE = {"type": "summary", "summary": "Kites", "leafUuid": "z"}
EVENTS = [{"type": "session", "id": "s"}, {"type": "message", "message": {"role": "user"}}]
CAUSES = [
    (lines(TITLE), "holds no message"),
    (lines({"type": "file-history-snapshot", "messageId": "m"}, TITLE), "holds no message"),
    (lines(*EVENTS), "line 2: it is an agent's log, but only Claude Code's and Codex's are read"),
    (b"\x28\xb5\x2f\xfd\x04\x58\x11\0\0{}", "it is compressed"),
    (gzip.compress(b"User: Hi"), "it is compressed"),
]


@pytest.mark.parametrize(("data", "cause"), CAUSES, ids=range(len(CAUSES)))
def test_a_refusal_names_the_real_cause(refusal, data, cause):
    assert cause in refusal(data)


def test_a_wrapper_cannot_hide_talk(refusal):
    agent = {"messages": [{"role": "user", "content": "Hi"}], "reply": ""}
    assert "holds talk" in refusal({"agents": [agent], "reply": "Hello to you."})
    assert "holds talk" in refusal({"agents": [agent], "others": [{"messages": [["user", "Bye"]]}]})


def test_a_tilde_is_the_home_folder(save, tmp_path, monkeypatch):
    save("User: Hi", "chat.txt")
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    assert load_chat("~/chat.txt").turns[0].text == "Hi"


def test_what_a_vendor_did_itself_stays_in_the_reply(save):
    asked, found = {"query": "pool hours"}, {"snippet": "Open until nine"}
    otel = [
        {"type": "compaction", "id": "k", "content": "They swim daily"},
        {"type": "server_tool_call", "id": "c", "name": "search", "server_tool_call": asked},
        {"type": "server_tool_call_response", "id": "c", "server_tool_call_response": found},
    ]
    gemini = [
        {"toolCall": {"id": "c", "toolType": "GOOGLE_SEARCH_WEB", "args": asked}},
        {"toolResponse": {"id": "c", "toolType": "GOOGLE_SEARCH_WEB", "response": found}},
    ]
    for parts in (otel, otel[1:], gemini):
        [turn] = load_chat(save([{"role": "assistant", "parts": parts}])).turns
        assert len(turn.message["content"]) == len(parts)
        assert "pool hours" in turn.text
        assert "Open until nine" in turn.text
