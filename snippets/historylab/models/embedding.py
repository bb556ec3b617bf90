"""MiniLM on onnxruntime: a text in, a vector of length 1 out."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

from historylab.chat.text import whole_characters
from historylab.models.base import Source, explained

MINILM = Source(
    "Xenova/all-MiniLM-L6-v2",
    "751bff37182d3f1213fa05d7196b954e230abad9",
    "HISTORYLAB_EMBEDDER_FOLDER",
    ("onnx/model_quantized.onnx", "tokenizer.json"),
)
MAX_TOKENS = 256  # Where sentence-transformers cuts a text for this model.
MAX_CHARACTERS = 20 * MAX_TOKENS  # Spares the tokenizer the rest of a huge tool result.


def embed(folder: Path | None, texts: Sequence[str]) -> list[list[float]]:
    """The mean of each text's token vectors, scaled to length 1. The first loads the model."""
    import numpy as np

    vectors = []
    # The quantized model scales its numbers to the whole batch, so a text's vector would
    # depend on its batch mates. One text a run avoids that, and needs no padding.
    for text in texts:
        tokenizer, session = _load(folder)
        tokens = tokenizer.encode(whole_characters(text[:MAX_CHARACTERS]))
        ids = np.array([tokens.ids], dtype=np.int64)
        inputs = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
        }
        mean = session.run(None, inputs)[0][0].mean(axis=0)
        vectors.append((mean / np.linalg.norm(mean)).tolist())
    return vectors


@cache
def _load(folder: Path | None) -> tuple[Any, Any]:
    """The tokenizer and the ONNX session, once for each process."""
    import onnxruntime
    from tokenizers import Tokenizer

    folder = MINILM.fetch(folder)
    weights, vocabulary = [str(folder / name) for name in MINILM.files]
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # One short text is too little work to share out.
    advice = "Replace that folder with a fresh copy."
    with explained(f"Could not load MiniLM from {folder}", advice):
        tokenizer = Tokenizer.from_file(vocabulary)
        session = onnxruntime.InferenceSession(weights, options, ["CPUExecutionProvider"])
    tokenizer.no_padding()
    tokenizer.enable_truncation(MAX_TOKENS)
    tokenizer.encode_special_tokens = True  # "[SEP]" in a user's text is only text.
    return tokenizer, session
