"""Making a GGUF file from SmolLM2's published weights, with NumPy alone."""

import json
import os
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from rich.console import Console
from rich.progress import track
from safetensors import SafetensorError

from bot.i18n import UserError
from bot.llm.tensors import read_tensors

_SMOLLM_VOCABULARY = 49152
# Four bits make a model of this size quick enough to read; smaller ones fall apart with so few.
_LARGE_BYTES = 2 * 10**9


def convert(source: Path, folder: Path, name: str, variant: str) -> Path:
    config = _json(source / "config.json")
    if (config.get("model_type"), config.get("vocab_size")) != ("llama", _SMOLLM_VOCABULARY):
        raise UserError("model.no_gguf", name=name)
    weights = source / "model.safetensors"
    size = variant.upper() or ("Q4_0" if weights.stat().st_size > _LARGE_BYTES else "Q8_0")
    if size not in ("Q4_0", "Q8_0"):
        raise UserError("model.no_gguf", name=f"{name}:{variant}")
    target = folder / f"{name}-{size}.gguf"
    unfinished = target.with_suffix(f".{os.getpid()}.part")
    writer = gguf.GGUFWriter(unfinished, "llama")
    try:
        writer.add_name(name)
        writer.add_file_type(gguf.LlamaFileType[f"MOSTLY_{size}"])
        _describe_network(writer, config)
        _describe_tokenizer(writer, source, config)
        _add_weights(writer, weights, config, gguf.GGMLQuantizationType[size])
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_tensors_to_file()
        writer.close()
        return unfinished.replace(target)
    except SafetensorError as error:
        raise UserError("setup.damaged_weights", file=weights, reason=error) from error
    except OSError as error:
        raise UserError("model.cannot_convert", reason=error.strerror, folder=folder) from error
    finally:
        writer.close()
        unfinished.unlink(missing_ok=True)


def _json(path: Path) -> dict[str, Any]:
    data: dict[str, Any] = json.loads(path.read_bytes())
    return data


def _describe_network(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    writer.add_quantization_version(gguf.GGML_QUANT_VERSION)
    for add, key in (
        (writer.add_block_count, "num_hidden_layers"),
        (writer.add_context_length, "max_position_embeddings"),
        (writer.add_embedding_length, "hidden_size"),
        (writer.add_feed_forward_length, "intermediate_size"),
        (writer.add_head_count, "num_attention_heads"),
        (writer.add_head_count_kv, "num_key_value_heads"),
        (writer.add_layer_norm_rms_eps, "rms_norm_eps"),
        (writer.add_rope_freq_base, "rope_theta"),
    ):
        add(config[key])


def _describe_tokenizer(writer: gguf.GGUFWriter, source: Path, config: dict[str, Any]) -> None:
    tokenizer = _json(source / "tokenizer.json")
    by_id = {number: token for token, number in tokenizer["model"]["vocab"].items()}
    types = [gguf.TokenType.NORMAL] * len(by_id)
    for token in tokenizer["added_tokens"]:
        if token["special"]:
            types[token["id"]] = gguf.TokenType.CONTROL
    merges = tokenizer["model"]["merges"]
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list([by_id[number] for number in range(len(by_id))])
    writer.add_token_types(types)
    writer.add_token_merges([" ".join(m) if isinstance(m, list) else m for m in merges])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    writer.add_chat_template(_json(source / "tokenizer_config.json")["chat_template"])


def _add_weights(
    writer: gguf.GGUFWriter, file: Path, config: dict[str, Any], size: gguf.GGMLQuantizationType
) -> None:
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    head_size = config["hidden_size"] // config["num_attention_heads"]
    tensors = track(read_tensors(file), "", console=Console(stderr=True), transient=True)
    for name, tensor in tensors:
        stored_name = names.get_name(name, try_suffixes=[".weight"]) or name
        if tensor.ndim == 1:
            writer.add_tensor(stored_name, tensor)
            continue
        if name.endswith(("q_proj.weight", "k_proj.weight")):
            # llama.cpp rotates neighbouring rows; these weights pair the two halves of a head.
            rows = np.arange(len(tensor)).reshape(-1, 2, head_size // 2)
            tensor = tensor[rows.transpose(0, 2, 1).ravel()]
        precision = gguf.GGMLQuantizationType.Q8_0 if "embed" in name else size
        writer.add_tensor(stored_name, gguf.quantize(tensor, precision), raw_dtype=precision)
