"""Sources, encodings, files with many chats, and the limits."""

import io
import json
import sys
import tracemalloc
import zipfile

import pytest

from historylab.errors import HistoryLabError, Notice
from historylab.formats import load_chat, read_chats, sources

CHAT = [{"role": "user", "content": "Zoë paid €5\nat the café"}]
TEXTS = [
    json.dumps(CHAT, ensure_ascii=False, indent=2),
    'role,content\nuser,"Zoë paid €5\nat the café"\n',
    "User: Zoë paid €5\nat the café",
]


def chat(title, text="Hi"):
    return {"title": title, "messages": [{"role": "user", "content": text}]}


def zipped(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data if isinstance(data, str) else json.dumps(data))
    return packed.getvalue()


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-32"])
def test_encodings_and_line_ends_change_nothing(read, encoding, line_end):
    for text in TEXTS:
        assert read(text.replace("\n", line_end).encode(encoding)) == CHAT


@pytest.mark.parametrize("text", TEXTS)
def test_windows_1252_is_read_with_a_notice(read, text):
    with pytest.warns(Notice, match="Windows-1252"):
        assert read(text.encode("cp1252")) == CHAT


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_short_and_odd_texts_are_not_taken_for_another_encoding(read, encoding):
    for text in ["→ ✓", "¯\\_(ツ)_/¯", "é", "€5", "好", "░░▒▒", "👍🏽", "charset=latin-1 é"]:
        for end in ("", "\n"):
            assert read(f"User: {text}{end}".encode(encoding))[0]["content"] == text


@pytest.mark.parametrize(
    "text",
    [
        "é",
        "€5",
        "It’s “fine” – ok",
        "Grüße",
        "ÉTÉ",
        "¿Qué? £5",
        "„Gruß“",
        "AÇÃO",
        "jäääär",
        "Þú ert óþægur á því",
    ],
)
def test_short_texts_in_windows_1252_are_not_taken_for_another_encoding(read, text):
    with pytest.warns(Notice, match="Windows-1252"):
        assert read(f"User: {text}".encode("cp1252"))[0]["content"] == text


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Нет", "cp1251"),
        ("Мой заказ ORD-4472, и я его жду", "koi8-r"),
        ("Γεια σου, η παραγγελία μου", "cp1253"),
        ("שלום מה שלומך", "cp1255"),
        ("مرحبا كيف حالك", "cp1256"),
        ("北京", "gbk"),
        ("こんにちは、注文は ORD-4472 です", "shift_jis"),
        ("你好，我的訂單是", "big5"),
        ("안녕하세요", "euc-kr"),
    ],
)
def test_another_alphabet_is_refused(refusal, text, encoding):
    assert "Save it as UTF-8" in refusal(f"User: {text}\nAssistant: Hello".encode(encoding))


@pytest.mark.parametrize("text", ["Zürich", "It’s late", "Привет", "你好"])
def test_utf_8_with_a_broken_byte_is_refused(refusal, text):
    assert "Save it as UTF-8" in refusal(f"User: {text}\nAssistant: caf".encode() + b"\xe9!")


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_utf_16_with_no_mark_is_refused(refusal, encoding):
    for text in [*TEXTS, "User: Hi"]:
        assert "UTF-16 with a byte-order mark" in refusal(text.encode(encoding))


def test_a_stray_zero_byte_is_not_utf_16(read):
    assert read("User: Hello there\0\nBot: Hi")[1]["content"] == "Hi"


def test_standard_input_and_open_files(monkeypatch):
    data = TEXTS[0].encode("utf-16")
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data), encoding="ascii"))
    for source in ("-", io.BytesIO(data), io.StringIO(TEXTS[0])):
        assert load_chat(source).messages == CHAT


def test_a_missing_file_a_folder_and_an_unknown_format(tmp_path):
    with pytest.raises(HistoryLabError, match=r"nowhere\.json: there is no such file"):
        load_chat(tmp_path / "nowhere.json")
    with pytest.raises(HistoryLabError, match="it is a folder"):
        load_chat(tmp_path)
    with pytest.raises(HistoryLabError, match="Did you mean 'sharegpt'"):
        load_chat(tmp_path, input_format="sharegtp")


def test_a_chat_is_chosen_by_number_or_title(read, refusal):
    chats = [chat("Trip to Lima", "a"), chat("1", "b"), chat("Twin"), chat("twin")]
    for choice, text in [(2, "b"), ("2", "b"), ("1", "a"), ("trip  to LIMA", "a")]:
        assert read(chats, chat=choice)[0]["content"] == text
    assert "by number: 3 'Twin', 4 'twin'" in refusal(chats, chat="Twin")
    assert refusal(chats, chat="lima").endswith("by number: 1 'Trip to Lima'.")
    assert refusal(chats, chat=0).startswith("it has no chat 0")


def test_the_list_of_chats_is_bounded_and_printable(refusal):
    message = refusal([chat("\x1b[2J\n" + "long " * 99)] * 500)
    assert message.startswith("it holds 500 chats")
    assert message.endswith("and 490 more.")
    assert len(message) < 800


def test_a_split_export_is_one_list_in_a_zip_or_a_folder(read, save, tmp_path):
    files = {
        "conversations-001.json": [chat("B", "b")],
        "conversations-000.json": [chat("A", "a")],
        "user.json": {},
    }
    assert read(zipped(files), chat=2)[0]["content"] == "b"
    for name, data in files.items():
        save(data, name)
    assert [entry.title for entry in read_chats(tmp_path)] == ["A", "B"]


def test_one_bad_line_does_not_stop_the_rest(save):
    priced = json.dumps(chat("A"))[:-1] + ', "facts": [{"name": "price", "value": 1.50}]}'
    lines = ["{oops", priced, "", '{"messages": [{"role": "usr", "content": "a"}]}', "7"]
    lines += [json.dumps({**chat("B"), "facts": [{"name": "x"}]}), json.dumps(chat("C"))]
    data = "\n".join(lines).encode() + b'\n{"title": "\xc3\xa9'
    entries = list(read_chats(save(data, "chats.jsonl")))
    assert [entry.number for entry in entries if entry.chat] == [2, 6]
    assert (entries[1].facts[0].values, entries[5].facts) == (("1.50",), None)
    errors = [str(entry.error).split("chats.jsonl: ")[1] for entry in entries if entry.error]
    starts = [
        "chat 1: line 1, column 2: not valid JSON",
        "chat 3: line 4: message 1: unknown role 'usr'",
        "chat 4: line 5: expected a chat",
        "chat 5: line 6: Fact 1: it has no 'value'",
        "chat 7: line 8: the JSON ends too soon",
    ]
    assert [error[: len(start)] for error, start in zip(errors, starts, strict=True)] == starts


def test_a_file_of_many_chats_is_never_held_as_objects(save):
    path = save((json.dumps(chat("A", "word " * 20_000)) + "\n") * 150)
    tracemalloc.start()
    try:
        assert sum(entry.error is None for entry in read_chats(path)) == 150
        assert tracemalloc.get_traced_memory()[1] < path.stat().st_size * 2.2
    finally:
        tracemalloc.stop()


REFUSED = {
    "it is empty": b" \n",
    "the JSON ends too soon. It may be": json.dumps([chat("A"), chat("B")])[:-9],
    "line 1: the JSON ends too soon": json.dumps(chat("A"))[:-5],
    "line 2: the JSON ends too soon": '["user", "Hi"]\n["bot", "Hel',
    "item 1: expected a chat": [{"name": "a", "value": "b"}, {"name": "c", "value": "d"}],
    "line 1, column 3: not valid JSON": str(CHAT),
    "has the key 'content' twice": '[{"role": "user", "content": "a", "content": "b"}]',
    "item 2: it has no 'content', only 'role', 'txt'": [*CHAT, {"role": "user", "txt": "a"}],
    "nested more than 100": '[{"role": "user", "content": ' + "[" * 150 + "]" * 150 + "}]",
    "nested more than 100 levels": "[" * 100_000 + "]" * 100_000,
    "not an object with 'data'": {"data": [chat("A"), chat("B")]},
    "not an object with 'conversations'": {"conversations": [chat("A"), chat("B")]},
    "is not text": b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR",
    "the zip is cut short": zipped({"conversations.json": CHAT})[:-30],
    "unpacks to over 200 times": zipped({"conversations.json": " " * 2_000_000}),
    "or a workbook": zipped({"[Content_Types].xml": ""}),
    "with no conversations.json": zipped({"a.json": CHAT, "b.json": CHAT}),
}


@pytest.mark.parametrize("expected", REFUSED)
def test_a_bad_file_is_refused_in_one_line(refusal, expected):
    assert expected in refusal(REFUSED[expected])


def test_the_size_limit_holds_for_files_streams_and_zips(monkeypatch, refusal):
    monkeypatch.setattr(sources, "CHAT_BYTES", 1000)
    text = "User: " + "a" * 1000
    assert "over the limit" in refusal(text)
    assert "over the limit" in refusal(zipped({"conversations.json": text}))
    with pytest.raises(HistoryLabError, match="over the limit"):
        load_chat(io.StringIO(text))
