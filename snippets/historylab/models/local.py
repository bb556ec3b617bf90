"""SmolLM2 on CTranslate2. Decoding is greedy, so a reply can be cached and used again."""

import hashlib
import json
import os
import shutil
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache, partial
from itertools import takewhile
from pathlib import Path
from typing import Any

from historylab.chat.messages import INSTRUCTION_ROLES, RESULT_ROLES, Message, attachments, text
from historylab.chat.text import whole_characters
from historylab.errors import HistoryLabError
from historylab.models import base
from historylab.models.base import MAX_TOKENS, ChatModel, Prompt, Reply, Source, explained

SMOLLM = Source(
    "HuggingFaceTB/SmolLM2-360M-Instruct",
    "a10cc1512eabd3dde888204e902eca88bddb4951",
    "HISTORYLAB_MODEL_FOLDER",
    ("config.json", "tokenizer.json", "model.safetensors"),
)
WINDOW = 8192
BATCH_TOKENS = 1024  # Each token holds about 0.5 MB until its batch ends.
BATCH_SPREAD = 32  # Past a batch's shortest prompt, the runtime reads one token at a time.
START, END = "<|im_start|>", "<|im_end|>"
DEFAULT_INSTRUCTIONS = "You are a helpful AI assistant named SmolLM, trained by Hugging Face"
CACHE_VERSION = "v2"  # Raise it when the same request would get another reply.

Turns = list[tuple[str, str]]  # Each is a role and its text.


class LocalModel(ChatModel):
    """The pinned model, or a copy in a folder. It loads for the first reply that is not cached."""

    def __init__(self, folder: str | None = None) -> None:
        base.require_packages("ctranslate2", "diskcache", "numpy", "tokenizers")
        self._folder = SMOLLM.chosen_folder(folder)
        if self._folder:
            self.name, self._revision = self._folder.resolve().name, _fingerprint(self._folder)
        else:
            self.name, self._revision = Path(SMOLLM.repository).name, SMOLLM.revision

    def replies(
        self, prompts: Sequence[Prompt], max_tokens: int = MAX_TOKENS, start: str = ""
    ) -> list[str]:
        """A reply to each list of messages, in order. Each one begins with `start`."""
        return [reply.text for reply in self._answers(prompts, max_tokens, start)]

    def answer(self, messages: Prompt, max_tokens: int = MAX_TOKENS) -> Reply:
        """The reply, and whether `max_tokens` ended it early."""
        return self._answers([messages], max_tokens, "")[0]

    def seconds(self, messages: Prompt, max_tokens: int = MAX_TOKENS) -> float:
        """How long the reply took to generate alone, when it was first measured."""
        return self._answers([messages], max_tokens, "", timed=True)[0].seconds or 0.0

    def count(self, text: str) -> int:
        """The tokens in a text, by this model's own vocabulary."""
        return len(_plain_tokens(_tokenizer(self._files()), text))

    def _answers(
        self, prompts: Sequence[Prompt], max_tokens: int, start: str, timed: bool = False
    ) -> list[Reply]:
        """Replies from the cache where it has them, and from the model where it has not."""
        chats = [as_turns(prompt) for prompt in base.checked_prompts(prompts, max_tokens)]
        keys = [_digest(self._revision, chat, max_tokens, start) for chat in chats]
        missing = {}
        with _reply_cache() as stored:
            for key, chat in zip(keys, chats, strict=True):
                if key not in stored or (timed and Reply(*json.loads(stored[key])).seconds is None):
                    missing[key] = self._tokens(chat, max_tokens, start)
            for batch in batches(missing, max_tokens):
                fresh = self._generate([missing[key] for key in batch], max_tokens, start)
                for key, reply in zip(batch, fresh, strict=True):
                    stored[key] = json.dumps(reply)
            return [Reply(*json.loads(stored[key])) for key in keys]

    def _tokens(self, chat: Turns, max_tokens: int, start: str) -> list[str]:
        """The model's input, up to where its reply goes on. Only this method writes a marker."""
        tokens = []
        plain = partial(_plain_tokens, _tokenizer(self._files()))
        for role, said in chat:
            tokens += [START, *plain(f"{role}\n{said}"), END, *plain("\n")]
        tokens += [START, *plain(f"assistant\n{start}")]
        if len(tokens) + max_tokens > WINDOW:
            raise HistoryLabError(
                f"The prompt takes {len(tokens)} tokens and the reply up to {max_tokens}, but "
                f"{self.name}'s context window holds {WINDOW}. Lower the budget, or send less."
            )
        return tokens

    def _generate(self, prompts: list[list[str]], max_tokens: int, start: str) -> list[Reply]:
        tokenizer, generator = _tokenizer(self._files()), _generator(self._files())
        began = time.perf_counter()
        # The prompts of a batch mostly open alike, and that part need be read only once.
        columns = zip(*(prompt[:-1] for prompt in prompts), strict=False)
        alike = takewhile(lambda tokens: len(prompts) > 1 and len(set(tokens)) == 1, columns)
        shared = [tokens[0] for tokens in alike]
        results = generator.generate_batch(
            [prompt[len(shared) :] for prompt in prompts],
            static_prompt=shared or None,
            cache_static_prompt=False,
            max_length=max_tokens,
            end_token=END,
            include_prompt_in_result=False,
        )
        seconds = time.perf_counter() - began if len(prompts) == 1 else None
        return [
            Reply((start + tokenizer.decode(ids)).strip(), len(ids) == max_tokens, seconds)
            for ids in (result.sequences_ids[0] for result in results)
        ]

    def _files(self) -> Path:
        """The converted model's folder, made on first use."""
        target = base.cache_dir() / "models" / self._revision
        if not target.exists():
            from historylab.models.convert import convert

            source = SMOLLM.fetch(self._folder)
            advice = "Set HISTORYLAB_CACHE to a folder with 1.5 GB free."
            with explained(f"Could not write the model to {target.parent}", advice, OSError):
                write_once(target, partial(convert, source))
        return target


def write_once(target: Path, write: Callable[[Path], None]) -> None:
    """Have `write` fill a folder that appears whole or not at all, however many processes ask."""
    from filelock import FileLock

    target.parent.mkdir(parents=True, exist_ok=True)
    partial = target.with_name(f"{target.name}.partial")
    with FileLock(target.with_name(f"{target.name}.lock")):
        if target.exists():
            return
        shutil.rmtree(partial, ignore_errors=True)  # Left by a process that was killed.
        try:
            partial.mkdir()
            write(partial)
            partial.rename(target)
        finally:
            shutil.rmtree(partial, ignore_errors=True)


def as_turns(prompt: list[Message]) -> Turns:
    """A chat as the model met it in training: only text, a system message first, no role twice."""
    turns: Turns = []
    for message in prompt:
        role = message["role"]
        said = text(message) + "\n[attachment]" * attachments(message)
        if role in RESULT_ROLES:
            role, said = "user", f"Tool result: {said}"
        elif role in INSTRUCTION_ROLES:
            role = "system"
        if turns and turns[-1][0] == role:
            said = f"{turns.pop()[1]}\n\n{said}"
        turns.append((role, said))
    if turns[0][0] != "system":
        turns.insert(0, ("system", DEFAULT_INSTRUCTIONS))
    return turns


def _plain_tokens(tokenizer: Any, said: str) -> list[str]:
    return list(tokenizer.encode(whole_characters(said), add_special_tokens=False).tokens)


def batches(prompts: dict[str, list[str]], max_tokens: int) -> Iterator[list[str]]:
    """The prompts' keys, in groups of about one length."""
    batch: list[str] = []
    for key in sorted(prompts, key=lambda key: len(prompts[key])):
        length = len(prompts[key])
        full = (len(batch) + 1) * (length + max_tokens) > BATCH_TOKENS
        if batch and (full or length - len(prompts[batch[0]]) > BATCH_SPREAD):
            yield batch
            batch = []
        batch.append(key)
    if batch:
        yield batch


def _fingerprint(folder: Path) -> str:
    """Stands in for a revision: it changes when one of the folder's files does."""
    source = SMOLLM.fetch(folder)
    files = [(source / name).resolve() for name in SMOLLM.files]
    stamps = [(str(file), file.stat().st_size, file.stat().st_mtime_ns) for file in files]
    return _digest(stamps)[:40]


def _digest(*values: object) -> str:
    return hashlib.sha256(json.dumps(values).encode()).hexdigest()


@contextmanager
def _reply_cache() -> Iterator[Any]:
    """Replies on disk, if asked for. They can repeat a chat, so their folder is private."""
    import sqlite3

    from diskcache import Cache

    named = os.environ.get("HISTORYLAB_REPLY_CACHE", "")
    if named.lower() in ("", "off"):
        yield {}
        return
    folder = Path(named).expanduser() / CACHE_VERSION
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with Cache(folder, eviction_policy="none") as stored:
            yield stored
    except (OSError, sqlite3.Error) as error:
        raise HistoryLabError(
            f"Cannot use the reply cache in {folder} ({base.one_line(error)}). "
            "Delete it, or set HISTORYLAB_REPLY_CACHE to another folder."
        ) from error


@cache
def _tokenizer(folder: Path) -> Any:
    from tokenizers import Tokenizer

    with explained("Could not load the model", f"Delete {folder} and run again."):
        tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokenizer.encode_special_tokens = True  # Markers in a user's text stay text.
    return tokenizer


@cache
def _generator(folder: Path) -> Any:
    # Threads that spin while they wait make replies many times slower on a busy machine.
    os.environ.setdefault("OMP_WAIT_POLICY", "passive")
    import ctranslate2

    with explained("Could not load the model", f"Delete {folder} and run again."):
        return ctranslate2.Generator(str(folder), compute_type="float32")
