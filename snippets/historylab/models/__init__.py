"""Real models, from the `models` extra. Importing this package loads none of their runtimes."""

import os
from collections.abc import Callable, Sequence
from functools import partial
from typing import Literal, overload

from historylab.chat.turn import Turn
from historylab.models.base import ChatModel, require_models_on, require_packages
from historylab.models.embedding import MINILM, embed
from historylab.models.local import LocalModel
from historylab.models.summarizing import Appender, Rewriter

__all__ = ["ChatModel", "chat_model", "minilm", "summarizer"]


def minilm() -> Callable[[Sequence[str]], list[list[float]]]:
    """The MiniLM embedder: `(texts) -> vectors`, each of 384 numbers and length 1."""
    require_models_on()
    require_packages("numpy", "onnxruntime", "tokenizers")
    return partial(embed, MINILM.chosen_folder())


@overload
def chat_model(endpoint: Literal["local"], name: str | None = None) -> LocalModel: ...
@overload
def chat_model(endpoint: str | None = None, name: str | None = None) -> ChatModel: ...
def chat_model(endpoint: str | None = None, name: str | None = None) -> ChatModel:
    """The local model, unless you name an endpoint here or in `OPENAI_BASE_URL`.

    Args:
        endpoint: The address of an OpenAI-compatible API, or `"local"` for the local model
            whatever the environment says.
        name: The model at the endpoint; `HISTORYLAB_MODEL_NAME` by default. For the local model,
            a folder to read it from.
    """
    if not endpoint or endpoint == "local":
        require_models_on()
    url = endpoint or os.environ.get("OPENAI_BASE_URL") or "local"
    if url == "local":
        return LocalModel(name)
    require_packages("openai")
    from historylab.models.endpoint import Endpoint

    return Endpoint(url, name or os.environ.get("HISTORYLAB_MODEL_NAME"))


def summarizer(model: ChatModel | None = None) -> Callable[[str, Sequence[Turn], int], str]:
    """A summarizer for a policy: `(previous, turns, max_tokens) -> str`. Local by default."""
    model = model or chat_model("local")
    return Appender(model) if isinstance(model, LocalModel) else Rewriter(model)
