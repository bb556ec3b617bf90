"""What the models share: a chat model's methods, whether one may run, and where its files are."""

import os
import sys
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

from historylab.chat.history import Chat
from historylab.chat.messages import Message, sendable
from historylab.errors import HistoryLabError, ModelUnavailable

Prompt = Sequence[Mapping[str, Any]]
MAX_TOKENS = 256


class Reply(NamedTuple):
    """A reply, whether the limit cut it off, and the seconds that it took if they are known."""

    text: str
    is_cut: bool = False
    seconds: float | None = None


class NoRoomToReply(HistoryLabError):
    """The limit came before the reply's first word."""


class ChatModel(ABC):
    """Answers OpenAI-style messages with text."""

    name: str

    @abstractmethod
    def answer(self, messages: Prompt, max_tokens: int = MAX_TOKENS) -> Reply:
        """The reply as `.text`, and as `.is_cut` whether `max_tokens` ended it early."""

    def reply(self, messages: Prompt, max_tokens: int = MAX_TOKENS) -> str:
        """The model's next turn, cut off after `max_tokens`."""
        return self.answer(messages, max_tokens).text

    def replies(self, prompts: Sequence[Prompt], max_tokens: int = MAX_TOKENS) -> list[str]:
        """A reply to each list of messages, in order."""
        return [self.reply(prompt, max_tokens) for prompt in checked_prompts(prompts, max_tokens)]


def checked_prompts(prompts: Sequence[Prompt], max_tokens: int) -> list[list[Message]]:
    """Each prompt ready to send, or an error if no model could answer it."""
    if not isinstance(max_tokens, int) or max_tokens < 1:
        raise HistoryLabError(f"max_tokens must be a whole number above 0, not {max_tokens!r}.")
    if not all(isinstance(prompt, list | tuple) and prompt for prompt in prompts):
        raise HistoryLabError(
            "A model needs a list of one or more messages. From a context, pass context.messages."
        )
    return [[sendable(message) for message in Chat(prompt).messages] for prompt in prompts]


def cache_dir() -> Path:
    """The folder that HISTORYLAB_CACHE names, or else the user's usual cache folder."""
    from platformdirs import user_cache_path

    named = os.environ.get("HISTORYLAB_CACHE")
    return Path(named).expanduser() if named else user_cache_path("historylab", appauthor=False)


def ask_for_reply_cache() -> None:
    """Keep the local model's replies. This is for the course's own chats, which are no secret."""
    os.environ.setdefault("HISTORYLAB_REPLY_CACHE", str(cache_dir() / "replies"))


def require_models_on() -> None:
    """Refuse when the environment switches models off."""
    if sys.platform == "emscripten":
        raise ModelUnavailable("Models do not run in a browser. Run this on your own machine.")
    if os.environ.get("HISTORYLAB_MODELS", "").strip().lower() == "off":
        raise ModelUnavailable("Models are switched off. Unset HISTORYLAB_MODELS to use one.")


def require_packages(*names: str) -> None:
    """Refuse when part of the `models` extra is missing, without paying to import it."""
    if missing := [name for name in names if find_spec(name) is None]:
        raise ModelUnavailable(
            f"This needs the models extra ({', '.join(missing)} not found). "
            'In a clone of HistoryLab, run: pip install ".[models]"'
        )


def one_line(error: object) -> str:
    """Someone else's message, made fit to quote inside ours."""
    printable = "".join(char if char.isprintable() else " " for char in str(error))
    return " ".join(printable.split())[:200].rstrip(".")


@contextmanager
def explained(problem: str, advice: str, kind: type[Exception] = Exception) -> Iterator[None]:
    """Say what a failure means. The runtimes raise plain exceptions, which differ by version."""
    try:
        yield
    except kind as error:
        raise ModelUnavailable(f"{problem} ({one_line(error)}). {advice}") from error


class Source(NamedTuple):
    """A model's files at a pinned revision, and the variable that names a folder with a copy."""

    repository: str
    revision: str
    variable: str
    files: tuple[str, ...]

    def chosen_folder(self, named: str | None = None) -> Path | None:
        """The folder that the caller or else the environment names, if either does."""
        folder = named or os.environ.get(self.variable)
        return Path(folder).expanduser() if folder else None

    def fetch(self, folder: Path | None) -> Path:
        """A folder with all the files: the given one, or else the Hub's copy."""
        if folder is None:
            return self._download()
        for name in self.files:
            if not (folder / name).is_file():
                raise ModelUnavailable(
                    f"The model folder {folder} has no {name}. "
                    f"Name a folder that holds a copy of {self.repository}."
                )
        return folder

    def _download(self) -> Path:
        """The Hub's client draws the progress bar, locks, and renames only a finished file."""
        require_packages("huggingface_hub")
        from huggingface_hub import hf_hub_download

        advice = f"Check your connection, or set {self.variable} to a folder with a copy."
        for name in self.files:
            with explained(f"Could not download {name} of {self.repository}", advice):
                path = hf_hub_download(self.repository, name, revision=self.revision)
        return Path(path).parents[name.count("/")]  # A file can be in a subfolder.
