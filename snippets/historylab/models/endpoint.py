"""Any OpenAI-compatible server, through the official client. Its replies are never cached."""

import math
import os
import re
from functools import partial
from typing import Any
from urllib.parse import urlsplit

import openai

from historylab.errors import HistoryLabError
from historylab.models import base
from historylab.models.base import MAX_TOKENS, ChatModel, NoRoomToReply, Prompt, Reply, one_line
from historylab.tokens.encodings import within

TRIES = 3
OPENAIS_KEY = "OPENAI_API_KEY"
OPENAIS_ADDRESS = re.compile(r"https://(\w+\.)?api\.openai\.com(:443)?(/.*)?", re.IGNORECASE)
ADVICE = {  # For the rest, the server's own reason has to do.
    400: "Check the model's name, and that the budget fits its context window.",
    404: "Check the model's name and the address, which usually ends in /v1.",
}


class Endpoint(ChatModel):
    """A model behind an address that the user named."""

    def __init__(self, url: str, name: str | None) -> None:
        self._host = _host(url)
        if not name:
            raise HistoryLabError(
                f"Which model at {self._host}? Give its name, or set HISTORYLAB_MODEL_NAME."
            )
        self.name = name
        self._url = url
        self._key_name = key_name(url)
        self._timeout = _timeout()
        self._limit_field = "max_tokens"

    def answer(self, messages: Prompt, max_tokens: int = MAX_TOKENS) -> Reply:
        """The reply, and whether `max_tokens` ended it early."""
        [ready] = base.checked_prompts([messages], max_tokens)
        try:
            # The client's time-out starts again at every byte, so a server that drips needs ours.
            with self._client() as client:
                complete = partial(self._complete, client, ready, max_tokens)
                return self._read(within(TRIES * self._timeout, complete), max_tokens)
        except (openai.OpenAIError, TimeoutError, ValueError) as error:  # ValueError: not JSON.
            raise HistoryLabError(self._says(self._explain(error))) from error

    def _client(self) -> openai.OpenAI:
        """The client adds what the environment holds for OpenAI, so for others that is undone."""
        key = os.environ.get(self._key_name) or "none"  # The client refuses to start without one.
        headers: dict[str, Any] = {}
        if self._key_name != OPENAIS_KEY:
            custom = os.environ.get("OPENAI_CUSTOM_HEADERS", "").splitlines()
            for line in ["OpenAI-Organization", "OpenAI-Project", *custom]:
                headers[line.split(":")[0].strip()] = openai.Omit()
            headers["Authorization"] = f"Bearer {key}"
        return openai.OpenAI(
            base_url=self._url,
            api_key=key,
            timeout=self._timeout,
            max_retries=TRIES - 1,
            default_headers=headers,
        )

    def _complete(self, client: Any, messages: Prompt, max_tokens: int) -> Any:
        """Most servers know only `max_tokens`. OpenAI's reasoning models refuse that name."""
        send = partial(client.chat.completions.create, model=self.name, messages=messages)
        try:
            return send(**{self._limit_field: max_tokens})
        except openai.BadRequestError as error:
            if (error.code, error.param) != ("unsupported_parameter", "max_tokens"):
                raise
        self._limit_field = "max_completion_tokens"
        return send(max_completion_tokens=max_tokens)

    def _read(self, completion: Any, max_tokens: int) -> Reply:
        """The client does not check a response's shape, so this does."""
        try:
            choice = completion.choices[0]
            refusal = choice.message.refusal
            text = (choice.message.content or "").strip()
        except (AttributeError, LookupError, TypeError):
            raise HistoryLabError(self._says(f"sent no chat completion. {ADVICE[404]}")) from None
        is_cut = choice.finish_reason == "length"
        if refusal or choice.finish_reason == "content_filter":
            reason = one_line(refusal or "content filter")
            problem = f"refused ({reason}). Reword the request, or use another model."
            raise HistoryLabError(self._says(problem))
        if is_cut and not text:
            problem = f"spent all {max_tokens} tokens before it replied, perhaps on reasoning."
            raise NoRoomToReply(
                self._says(f"{problem} Raise max_tokens (in chat, --reply-tokens).")
            )
        if not text:
            raise HistoryLabError(self._says("sent an empty reply. Try again."))
        return Reply(text, is_cut)

    def _explain(self, error: Exception) -> str:
        """What went wrong once the client had used up its retries, and what to do."""
        if isinstance(error, openai.APITimeoutError | TimeoutError):
            return f"did not answer in {self._timeout:g} s. Try again, or raise HISTORYLAB_TIMEOUT."
        if isinstance(error, openai.APIStatusError):
            detail = error.body.get("message") if isinstance(error.body, dict) else error.body
            answered = f"answered {error.status_code} ({one_line(detail or 'no reason')})."
            advice = ADVICE | {401: f"Check {self._key_name}."}
            return f"{answered} {advice.get(error.status_code, '')}".rstrip()
        if isinstance(error, openai.APIConnectionError):
            return "could not be reached, or broke off. Check the address, and the server's log."
        return f"gave no usable reply ({one_line(error)}). Check the address, and the server's log."

    def _says(self, problem: str) -> str:
        return f"{self.name} at {self._host} {problem}"


def key_name(url: str) -> str:
    """The variable that holds the key for an address. OpenAI's key goes to no other."""
    is_base_url = url.rstrip("/") == os.environ.get("OPENAI_BASE_URL", "").rstrip("/")
    return OPENAIS_KEY if is_base_url or OPENAIS_ADDRESS.fullmatch(url) else "HISTORYLAB_API_KEY"


def _host(url: str) -> str:
    """The part of an address that is safe to print: no password, path or query."""
    try:
        parts = urlsplit(url)
        if parts.scheme in ("http", "https") and parts.hostname and url.isprintable():
            return f"{parts.hostname}:{parts.port}" if parts.port else parts.hostname
    except ValueError:
        pass
    raise HistoryLabError("An endpoint must be an address such as http://localhost:8080/v1.")


def _timeout() -> float:
    """Seconds to wait for each try. The client's own ten minutes would look like a hang."""
    text = os.environ.get("HISTORYLAB_TIMEOUT") or "120"
    try:
        if 0 < float(text) < math.inf:
            return float(text)
    except ValueError:
        pass
    raise HistoryLabError(f"HISTORYLAB_TIMEOUT must be a number of seconds above 0, not {text!r}.")
