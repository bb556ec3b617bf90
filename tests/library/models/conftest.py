import pytest

SETTINGS = (
    "HISTORYLAB_API_KEY",
    "HISTORYLAB_MODELS",
    "HISTORYLAB_MODEL_NAME",
    "HISTORYLAB_TIMEOUT",
    "OPENAI_API_KEY",
    "OPENAI_BASE_URL",
)


@pytest.fixture(autouse=True)
def plain_environment(monkeypatch, tmp_path):
    """None of the developer's settings, and an empty reply cache."""
    for name in SETTINGS:
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("HISTORYLAB_REPLY_CACHE", str(tmp_path / "replies"))
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")


@pytest.fixture
def extra(monkeypatch):
    """Lets a model be made, though not run, where the extra is not installed."""
    monkeypatch.setattr("historylab.models.base.find_spec", lambda name: name)
