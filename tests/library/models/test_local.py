"""The local model's plumbing, with a stand-in for its runtime."""

import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from historylab import HistoryLabError
from historylab.models import chat_model, local
from historylab.models.base import Reply, ask_for_reply_cache


def ask(text):
    return [{"role": "user", "content": text}]


@pytest.fixture
def runs(monkeypatch, extra):
    """The batches that reach the runtime, which echoes each prompt."""
    seen = []

    def generate(self, prompts, max_tokens, start):
        seen.append([tokens[0] for tokens in prompts])
        return [Reply(one[0].upper(), False, 1.5 if len(prompts) == 1 else None) for one in prompts]

    monkeypatch.setattr(local.LocalModel, "_tokens", lambda self, chat, *_: [chat[-1][1]])
    monkeypatch.setattr(local.LocalModel, "_generate", generate)
    return seen


def test_only_new_prompts_are_generated_and_each_once(runs):
    assert chat_model().reply(ask("a")) == "A"
    assert chat_model().replies([ask("b"), ask("a"), ask("c"), ask("b")]) == ["B", "A", "C", "B"]
    assert runs == [["a"], ["b", "c"]]


def test_settings_and_revision_are_part_of_the_key(runs, tmp_path):
    for name in local.SMOLLM.files:
        (tmp_path / name).write_bytes(b"1")
    chat_model().reply(ask("a"), 5)
    chat_model().reply(ask("a"), 6)
    chat_model().replies([ask("a")], 6, start="The")
    chat_model(name=str(tmp_path)).reply(ask("a"), 5)
    (tmp_path / "model.safetensors").write_bytes(b"22")
    chat_model(name=str(tmp_path)).reply(ask("a"), 5)
    assert len(runs) == 5


def test_a_time_is_measured_alone_and_then_remembered(runs):
    chat_model().replies([ask("a"), ask("b")])
    assert [chat_model().seconds(ask("a")) for _ in range(2)] == [1.5, 1.5]
    assert runs == [["a", "b"], ["a"]]


def test_a_damaged_cache_is_named(runs, tmp_path):
    chat_model().reply(ask("a"))
    (database,) = (tmp_path / "replies").rglob("cache.db")
    database.write_bytes(b"damaged" * 99)
    with pytest.raises(HistoryLabError, match=r"reply cache in .*replies.*Delete it"):
        chat_model().reply(ask("a"))


def test_a_cache_that_cannot_be_written_is_named(runs, tmp_path):
    (tmp_path / "replies").touch()
    with pytest.raises(HistoryLabError, match="HISTORYLAB_REPLY_CACHE"):
        chat_model().reply(ask("a"))


def test_the_cache_holds_no_prompt_and_is_private_even_in_an_open_folder(runs, tmp_path):
    (tmp_path / "replies").mkdir(mode=0o755)
    chat_model().reply(ask("secret"))
    (folder,) = (tmp_path / "replies").iterdir()
    stored = b"".join(file.read_bytes() for file in folder.iterdir())
    assert b"SECRET" in stored
    assert b"secret" not in stored
    assert os.name != "posix" or folder.stat().st_mode & 0o077 == 0


@pytest.mark.parametrize("setting", [None, "", "off"])
def test_nothing_is_stored_unless_a_folder_is_named(runs, monkeypatch, tmp_path, setting):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HISTORYLAB_CACHE", str(tmp_path))
    monkeypatch.delenv("HISTORYLAB_REPLY_CACHE")
    if setting is not None:
        monkeypatch.setenv("HISTORYLAB_REPLY_CACHE", setting)
    assert [chat_model().reply(ask("a")) for _ in range(2)] == ["A", "A"]
    assert len(runs) == 2
    assert not list(tmp_path.iterdir())


def test_the_courses_own_cache_is_under_historylab_cache(runs, monkeypatch, tmp_path):
    monkeypatch.delenv("HISTORYLAB_REPLY_CACHE")
    monkeypatch.setenv("HISTORYLAB_CACHE", str(tmp_path / "cache"))
    ask_for_reply_cache()
    assert [chat_model().reply(ask("你好")) for _ in range(2)] == ["你好", "你好"]
    assert len(runs) == 1
    assert list((tmp_path / "cache/replies").rglob("cache.db"))


def test_batches_hold_prompts_of_about_one_length_and_bounded_size():
    lengths = {"a": 10, "long": 3000, "b": 20, "far": 200, "longer": 3001}
    prompts = {key: ["x"] * length for key, length in lengths.items()}
    assert list(local.batches(prompts, 20)) == [["a", "b"], ["far"], ["long"], ["longer"]]


def test_any_context_becomes_three_roles_of_text():
    call = {"id": "1", "function": {"name": "find", "arguments": "{}"}}
    parts = [{"type": "text", "text": "See"}, {"type": "image_url", "image_url": {"url": "x"}}]
    prompt = [
        {"role": "developer", "content": "Be brief."},
        *ask("Earlier"),
        *ask(parts),
        {"role": "assistant", "content": None, "tool_calls": [call]},
        {"role": "tool", "tool_call_id": "1", "content": "found"},
    ]
    assert local.as_turns(prompt) == [
        ("system", "Be brief."),
        ("user", "Earlier\n\nSee\n[attachment]"),
        ("assistant", "find({})"),
        ("user", "Tool result: found"),
    ]


def test_an_interrupted_conversion_leaves_nothing(tmp_path):
    def interrupted(folder):
        (folder / "half").touch()
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        local.write_once(tmp_path / "model", interrupted)
    assert not [path for path in tmp_path.iterdir() if path.suffix != ".lock"]


def test_racing_conversions_write_once_and_clear_a_killed_one(tmp_path):
    (tmp_path / "model.partial" / "half").mkdir(parents=True)
    writes = []

    def write(folder):
        writes.append(folder)
        (folder / "whole").touch()

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(local.write_once, [tmp_path / "model"] * 4, [write] * 4))
    assert len(writes) == 1
    assert [path.name for path in (tmp_path / "model").iterdir()] == ["whole"]
