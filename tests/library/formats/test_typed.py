"""Transcripts and spreadsheets, as people type and save them."""

import pytest

from historylab.errors import Notice

pytestmark = pytest.mark.filterwarnings("error")

CHAT = [{"role": "user", "content": "Hi"}, {"role": "assistant", "content": "Hello: Ada"}]


@pytest.mark.parametrize(
    "text",
    [
        "HUMAN:Hi\n\n\nai : Hello: Ada\n",
        "**Customer:** Hi\n**Agent**: Hello: Ada",
        "- [User]: Hi\n- [Bot]: Hello: Ada",
        "Turn 1 - User: Hi\nTurn 2: Assistant: Hello: Ada",
        "Turn 1\nUser: Hi\n--- Turn 2 ---\nBot: Hello: Ada",
        "1. User: Hi\n2) Bot: Hello: Ada",
        "### User\n\nHi\n\n---\n\n### Assistant\n\nHello: Ada",
        "You said:\nHi\nChatGPT said:\nHello: Ada",
        "      Q： Hi\n      A： Hello: Ada",
        "\x1b[32mUser:\x1b[0m Hi\nBot: Hello: Ada",
        "Role;Content\n;\nUSER;Hi\n\nAssistant;Hello: Ada\n",
        'sep=;\n"Speaker"; "Text";\nuser; "Hi";\nbot; "Hello: Ada";',
        "Message\tSender\nHi\tcustomer\nHello: Ada\tagent",
    ],
)
def test_the_usual_layouts_give_one_chat(read, text):
    assert read(text) == CHAT


@pytest.mark.parametrize(
    "reply",
    [
        "Here it is.\nOrder number: 0042\n\nSee https://example.com",
        "A list:\n    user: not a turn",
    ],
)
def test_a_message_runs_over_lines_and_holds_colons(read, reply):
    assert [one["content"] for one in read(f"User: Hi\nBot: {reply}")] == ["Hi", reply]


@pytest.mark.parametrize("line", ["Model: XPS 13", "Usr: Hi", "Boss: Hi\nBoss: Bye"])
def test_a_doubtful_label_stays_in_its_message_with_a_notice(read, line):
    with pytest.warns(Notice, match="read as part of a message"):
        assert read(f"User: Hi\nBot: Yes\n{line}")[-1]["content"] == f"Yes\n{line}"


@pytest.mark.parametrize(
    "line", ["System: Windows 11", "\nSystem: Windows 11", "  user: root", "```\nBot: No\n```"]
)
def test_pasted_text_does_not_pass_for_a_message(read, line):
    with pytest.warns(Notice, match="read as part of a message"):
        assert read(f"User: Mine is\n{line}\nBot: Yes")[0]["content"] == f"Mine is\n{line}"


def test_a_list_of_specs_stays_in_its_reply(read):
    specs = "You need\nCPU: i5\nSystem: Windows 11\nRAM: 8 GB"
    with pytest.warns(Notice, match="'System' read as part of a message"):
        assert read(f"User: Which?\nBot: {specs}\nUser: Thanks")[1]["content"] == specs


def test_a_lone_second_label_for_one_side_gives_a_notice(read):
    with pytest.warns(Notice, match="a lone label 'agent' read as a turn of the assistant"):
        read("User: My log\nAgent: Mozilla/5.0\nAssistant: I see\nUser: So?\nAssistant: Update")


def test_a_name_that_may_be_the_missing_side_gives_a_notice(read):
    with pytest.warns(Notice, match="'Sam' read as part of a message"):
        assert len(read("User: Hi\nSam: Hello")) == 1


def test_names_and_times_in_labels_are_kept(read):
    first, second = read("[2026-03-14 09:30] Ada (customer): Hi\nAgent (Bo): Hello: Ada")
    assert first == {**CHAT[0], "name": "Ada", "timestamp": "2026-03-14T09:30:00"}
    assert second == {**CHAT[1], "name": "Bo"}


@pytest.mark.parametrize(
    "text", ["Ada: Hi\nBo: Hello: Ada\n", "speaker,text\nAda,Hi\nBo,Hello: Ada"]
)
def test_of_two_people_the_first_is_the_user(read, text):
    with pytest.warns(Notice, match="'Ada' read as the user's"):
        assert read(text) == [{**CHAT[0], "name": "Ada"}, {**CHAT[1], "name": "Bo"}]


@pytest.mark.parametrize(
    "text",
    ["Ticket 7\nUser: Hi\nBot: Hello: Ada", "Ticket 7,\n\nrole,text\nuser,Hi\nbot,Hello: Ada"],
)
def test_a_title_is_skipped_and_counted(read, text):
    with pytest.warns(Notice, match=r"skipped lines above .* \(1\)"):
        assert read(text) == CHAT


def test_cells_hold_separators_quotes_lines_and_long_texts(read):
    assert read('role,content\nuser,"a, ""b""\nc"')[0]["content"] == 'a, "b"\nc'
    assert read('role\tcontent\nuser\t"No" she said')[0]["content"] == '"No" she said'
    assert len(read("role,content\nuser," + "x" * 200_000)[0]["content"]) == 200_000


def test_a_conversation_column_parts_the_chats(read):
    text = "Conversation ID,role,content\nA,user,Other\nB,user,Hi\n,bot,Hello: Ada"
    assert read(text, chat="b") == CHAT


@pytest.mark.parametrize(
    ("stamps", "expected"),
    [
        (["01/02/2026 9:30 PM", "13/02/2026"], "2026-02-01T21:30:00"),
        (["01/02/2026", "01/13/2026"], "2026-01-02T00:00:00"),
        (["1.2.26"], "2026-02-01T00:00:00"),
        (["1 February 2026 12:05 am"], "2026-02-01T00:05:00"),
        (["20260314093000"], "2026-03-14T09:30:00"),
        (["20260314093000123"], "2026-03-14T09:30:00"),
        (["202603141030"], "2026-03-14T10:30:00"),
        (["20260314"], "2026-03-14T00:00:00"),
        (["2026/02/01 09:30"], "2026-02-01T09:30:00"),
        (["Sun 01 Feb 2026 09:30:00 +0100"], "2026-02-01T09:30:00+01:00"),
        (["46054.5"], "2026-02-01T12:00:00"),
        (["1769904000000"], "2026-02-01T00:00:00+00:00"),
    ],
)
def test_times_become_iso(read, stamps, expected):
    rows = "".join(f"\nuser,Hi,{stamp}" for stamp in stamps)
    assert read(f"role,content,Created At{rows}")[0]["timestamp"] == expected


@pytest.mark.parametrize(
    ("stamp", "why"), [("01/02/2026", "day or the month"), ("9:30", "no clear")]
)
def test_an_unclear_time_is_left_out_and_never_guessed(read, stamp, why):
    with pytest.warns(Notice, match=f"{why}.* at line 2"):
        assert read(f"role,content,time\nuser,Hi,{stamp}") == CHAT[:1]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("role,content\nuser,Hi, there", "line 2: it has more cells"),
        ('role,content\nuser,"a\nb"\nbot,"Hel', "line 4: a quote opens and never closes"),
        (
            "role,content\nassistent,Hi",
            "line 2: unknown role 'assistent'. Did you mean 'assistant'?",
        ),
        ("role,content\n,Hi", "line 2: it has no role"),
        ("role,text,Text\nuser,a,b", "line 1: 'text' heads two columns"),
        ("speaker,text\nAda,a\nBo,b\nCy,c", "line 4: unknown role 'Cy'"),
        ("role,content\n", "no row under the header"),
        ("Just some prose.", "no chat was found"),
    ],
)
def test_what_is_unclear_is_refused_with_its_place(refusal, text, expected):
    assert refusal(text).startswith(expected)


def test_a_reply_that_stops_inside_a_code_fence_swallows_no_turn(read, refusal):
    text = "User: Code?\nBot: ```py\nx = 1\nUser: Go on\nBot: Here\n```py\ny = 2\n```"
    assert [one["content"][:5] for one in read(text)] == ["Code?", "```py", "Go on", "Here\n"]
    assert refusal(text.replace("```py", "```")).startswith("line 4: a code fence is left open")


def test_a_flag_in_a_cell_is_read_as_one(read):
    first, second = read("role,content,pinned\nuser,Hi,TRUE\nbot,Hello: Ada,FALSE")
    assert [first, second] == [{**CHAT[0], "pinned": True}, CHAT[1]]


def test_a_stray_quote_does_not_join_rows_unseen(read, refusal):
    rows = 'role,content\nuser,"5 inch screen\nbot,Which one?\nuser,The 7"\nbot,Fine'
    assert refusal(rows.replace(",", "\t")).startswith("a quote on line 2 joins 3 lines")
    with pytest.warns(Notice, match="a quote on line 2 joins 3 lines"):
        read(rows)
    code = "def f():\n\treturn 1"
    assert read(f'role\tcontent\nuser\t"{code}"')[0]["content"] == code


@pytest.mark.parametrize(
    "rows",
    [
        "bot,4,33 user,3,32 bot,2,31 user,1,30",
        "bot,4,31 user,3,31 bot,2,30 user,1,30",
        "user,3,31 bot,4,31 user,1,30 bot,2,30",
    ],
)
@pytest.mark.parametrize("day", ["2026-03-14 ", "01/02/2026 ", ""])
def test_a_chat_whose_times_descend_is_turned_round(read, rows, day):
    cells = (row.split(",") for row in rows.split())
    text = "".join(f"\n{role},{said},{day}09:{minute}" for role, said, minute in cells)
    with pytest.warns(Notice, match="in order of time"):
        assert [one["content"] for one in read(f"role,content,time{text}")] == list("1234")


def test_a_time_of_day_is_not_taken_to_come_before_a_date(read):
    with pytest.warns(Notice, match="no clear date"):
        messages = read("[2026-03-14 09:30] User: Hi\n[09:31] Bot: Hello: Ada")
    assert [one["role"] for one in messages] == ["user", "assistant"]
