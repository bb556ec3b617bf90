"""The guide's copy of `hybrid` is the real one, and needs only public names."""

import inspect
import re
import sys
from pathlib import Path

import historylab as hl
from historylab import scenario


def test_the_copy_has_the_code_of_the_built_in_class(lesson):
    copy = Path(lesson.globals("my_hybrid.py").__file__).read_text(encoding="utf-8")
    source = Path(inspect.getfile(type(hl.policy("hybrid")))).read_text(encoding="utf-8")
    after_imports = source.rpartition(" import ")[2].partition("\n")[2]
    assert after_imports in copy.replace("hl.", "")


def test_the_copy_sends_what_hybrid_sends(lesson, encoding):
    copy = lesson.globals("my_hybrid.py").Hybrid
    for budget in (100, 150, 200, 400):
        for cache in (False, True):
            policies = (
                copy(budget=budget, cache=cache),
                hl.policy("hybrid", budget=budget, cache=cache),
            )
            mine, built_in = (one.build(scenario.chat(), scenario.MESSAGE) for one in policies)
            assert mine.messages == built_in.messages


def test_the_reading_list_names_the_files_that_a_build_enters(encoding):
    library, entered = Path(hl.__file__).parent, set()
    page = (library.parents[1] / "docs/guides/own-policy.md").read_text(encoding="utf-8")
    long_reply = {"role": "assistant", "content": "The shipping depends on the parcel. " * 60}
    messages = [*scenario.chat().messages[:2], long_reply, *scenario.chat().messages[3:]]
    policy = hl.policy("hybrid", budget=400)

    def note(frame, event, _):
        if event == "call":
            entered.add(Path(frame.f_code.co_filename))

    sys.setprofile(note)
    try:
        policy.build(messages, scenario.MESSAGE)
    finally:
        sys.setprofile(None)
    ours = {path.relative_to(library).as_posix() for path in entered if library in path.parents}
    assert ours == set(re.findall(r"`(\w+/[\w/]+\.py)`", page))
    assert len(ours) <= 30
