"""Turn a Llama-style checkpoint into CTranslate2's format, with NumPy in place of torch."""

import json
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import common_spec, transformer_spec
from tokenizers import Tokenizer

from historylab.models.base import explained

Weights = Callable[[str], Any]


def convert(source: Path, target: Path) -> None:
    """Write the checkpoint in `source` to `target`, with its tokenizer."""
    problem = f"{source} does not hold a whole SmolLM2 checkpoint"
    with explained(problem, "Replace that folder with a fresh copy."):
        config = json.loads((source / "config.json").read_bytes())
        spec = _empty_spec(config)
        tokenizer = Tokenizer.from_file(str(source / "tokenizer.json"))
        spec.register_vocabulary([tokenizer.id_to_token(n) for n in range(config["vocab_size"])])
        _fill(spec.decoder, read_weights(source / "model.safetensors"), config)
        spec.validate()
        spec.optimize()  # Stores tied weights once. No quantizing: int8 costs the model its recall.
    spec.save(str(target))
    shutil.copyfile(source / "tokenizer.json", target / "tokenizer.json")


def _empty_spec(config: dict[str, Any]) -> Any:
    """CTranslate2's description of the model, with no weights yet."""
    if config["model_type"] != "llama" or config.get("rope_scaling"):
        raise ValueError("another architecture")
    spec = transformer_spec.TransformerDecoderModelSpec.from_config(
        config["num_hidden_layers"],
        config["num_attention_heads"],
        num_heads_kv=config["num_key_value_heads"],
        activation=common_spec.Activation.SWISH,
        ffn_glu=True,
        rms_norm=True,
        rotary_dim=0,
        rotary_interleave=False,
        rotary_base=config["rope_theta"],
    )
    spec.config.layer_norm_epsilon = config["rms_norm_eps"]
    spec.config.unk_token = "<|endoftext|>"
    spec.config.bos_token, spec.config.eos_token = "<|im_start|>", "<|im_end|>"
    return spec


def _fill(decoder: Any, weight: Weights, config: dict[str, Any]) -> None:
    embeddings = weight("model.embed_tokens")
    decoder.scale_embeddings = False
    decoder.embeddings.weight = embeddings
    decoder.projection.weight = embeddings if config["tie_word_embeddings"] else weight("lm_head")
    decoder.layer_norm.gamma = weight("model.norm")
    for number, layer in enumerate(decoder.layer):
        name = f"model.layers.{number}"
        attention, ffn = layer.self_attention, layer.ffn
        attention.layer_norm.gamma = weight(f"{name}.input_layernorm")
        query_key_value = [weight(f"{name}.self_attn.{part}_proj") for part in "qkv"]
        attention.linear[0].weight = np.concatenate(query_key_value)
        attention.linear[1].weight = weight(f"{name}.self_attn.o_proj")
        ffn.layer_norm.gamma = weight(f"{name}.post_attention_layernorm")
        ffn.linear_0.weight = weight(f"{name}.mlp.gate_proj")
        ffn.linear_0_noact.weight = weight(f"{name}.mlp.up_proj")
        ffn.linear_1.weight = weight(f"{name}.mlp.down_proj")


def read_weights(path: Path) -> Weights:
    """A reader for bfloat16 safetensors, which that library opens only for torch and the like."""
    with path.open("rb") as file:
        header = json.loads(file.read(int.from_bytes(file.read(8), "little")))
        data_start = file.tell()

    def weight(name: str) -> Any:
        entry = header[f"{name}.weight"]
        if entry["dtype"] != "BF16":
            raise ValueError(f"{name} is not bfloat16")
        start, end = entry["data_offsets"]
        halves = np.fromfile(path, "<u2", count=(end - start) // 2, offset=data_start + start)
        # A bfloat16 is the upper half of a float32.
        return (halves.astype(np.uint32) << 16).view(np.float32).reshape(entry["shape"])

    return weight
