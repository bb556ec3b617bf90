"""Fixtures for every test: a lesson's examples, both encodings, and the public data."""

import io
import os
import runpy
import sys
from contextlib import redirect_stdout
from pathlib import Path
from types import SimpleNamespace

import pytest

from historylab.models.base import ask_for_reply_cache
from sitebuild.runner import Job, Runner

ROOT = Path(__file__).parent.parent
LESSONS = ROOT / "snippets/lessons"

# nox leaves the vocabularies here. With them, a bare `pytest` needs no download either.
if (ROOT / ".cache/tiktoken").is_dir():
    os.environ.setdefault("TIKTOKEN_CACHE_DIR", str(ROOT / ".cache/tiktoken"))
ask_for_reply_cache()


class Lesson:
    """The files of one folder of snippets/lessons/. `other_folder/name.py` reaches another."""

    def __init__(self, folder, models, monkeypatch):
        self.folder, self.models, self.monkeypatch = folder, models, monkeypatch

    def output(self, name):
        """What an example prints, from the same runner and cache as the page."""
        path = self._path(name)
        job = Job("example", path.parent.name, path.name)
        result = Runner(ROOT).run([job])[job]
        if result.status == "needs model" and self.models:
            result = Runner(ROOT).run([job], models=True)[job]
        if result.status == "needs model":
            pytest.fail(f"{job} needs a model: mark this test `models`.")
        assert result.status == "ok", result.text
        return result.text

    def globals(self, name):
        """The names that a file defines, as attributes, after running it in this process."""
        path = self._path(name)
        if not self.models:
            self.monkeypatch.setenv("HISTORYLAB_MODELS", "off")
        forget_lesson_modules()
        self.monkeypatch.syspath_prepend(path.parent)
        with redirect_stdout(io.StringIO()):
            return SimpleNamespace(**runpy.run_path(str(path), run_name="__main__"))

    def failures(self, function):
        """The cases of the challenge that this answer fails, by name, each with its reason."""
        return self.globals("_checks.py").check.failures(function)

    def _path(self, name):
        return LESSONS / name if "/" in name else LESSONS / self.folder / name


def forget_lesson_modules():
    """Lessons repeat names such as `_chat`, so none may stay imported."""
    for name in {file.stem for file in LESSONS.glob("*/*.py")} & sys.modules.keys():
        if Path(getattr(sys.modules[name], "__file__", None) or "").is_relative_to(LESSONS):
            del sys.modules[name]


@pytest.fixture
def lesson(request, monkeypatch, tmp_path):
    """The lesson that the test file is named after: test_03_trim.py gives 03_trim."""
    monkeypatch.chdir(tmp_path)
    models = request.node.get_closest_marker("models") is not None
    yield Lesson(request.path.stem.removeprefix("test_"), models, monkeypatch)
    forget_lesson_modules()


@pytest.fixture(params=["o200k_base", "gpt2"])
def encoding(request, monkeypatch):
    """Run the test once under each encoding that the lessons' claims must hold for."""
    monkeypatch.setenv("HISTORYLAB_ENCODING", request.param)
    return request.param


@pytest.fixture(scope="session")
def data_dir():
    """The folder of public conversations, which are not in the repository."""
    folder = os.environ.get("HISTORYLAB_DATA")
    if not folder or not Path(folder).is_dir():
        pytest.skip("Set HISTORYLAB_DATA to the folder of public conversations.")
    return Path(folder)
