"""BERT's forward pass in NumPy, for the many small models that are published without ONNX."""

import json
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from bot.llm.tensors import read_tensors

Floats = NDArray[np.float32]


class Bert:
    def __init__(self, folder: Path) -> None:
        """Raises ValueError for another architecture."""
        config = json.loads((folder / "config.json").read_text("utf-8"))
        if (config["model_type"], config["hidden_act"]) != ("bert", "gelu"):
            raise ValueError(f"a {config['model_type']} model needs an ONNX file")
        self._layers: int = config["num_hidden_layers"]
        self._heads: int = config["num_attention_heads"]
        self._epsilon: float = config["layer_norm_eps"]
        tensors = read_tensors(folder / "model.safetensors")
        self._weights = {name.removeprefix("bert."): tensor for name, tensor in tensors}

    def __call__(self, inputs: dict[str, NDArray[np.int64]]) -> Floats:
        """Each token's last state or, from a model with a classifier, each text's logits."""
        ids, weights = inputs["input_ids"], self._weights
        states = (
            weights["embeddings.word_embeddings.weight"][ids]
            + weights["embeddings.token_type_embeddings.weight"][inputs["token_type_ids"]]
            + weights["embeddings.position_embeddings.weight"][: ids.shape[1]]
        )
        states = self._normalised(states, "embeddings")
        padding = (inputs["attention_mask"][:, None, None, :] - 1).astype(np.float32) * 1e4
        classifies = "classifier.weight" in weights
        for number in range(self._layers):
            # A classifier reads the first token alone.
            wanted = states[:, :1] if classifies and number == self._layers - 1 else states
            states = self._layer(wanted, states, padding, f"encoder.layer.{number}")
        if not classifies:
            return states
        return self._linear(np.tanh(self._linear(states, "pooler.dense")), "classifier")[:, 0]

    def _layer(self, wanted: Floats, states: Floats, padding: Floats, name: str) -> Floats:
        def heads(source: Floats, part: str) -> Floats:
            whole = self._linear(source, f"{name}.attention.self.{part}")
            return whole.reshape(*source.shape[:2], self._heads, -1).swapaxes(1, 2)

        queries = heads(wanted, "query")
        attention = (queries / queries.shape[-1] ** 0.5) @ heads(states, "key").swapaxes(2, 3)
        attention += padding
        attention -= attention.max(-1, keepdims=True)
        np.exp(attention, out=attention)
        mixed = attention @ heads(states, "value") / attention.sum(-1, keepdims=True)
        mixed = mixed.swapaxes(1, 2).reshape(wanted.shape)
        wanted = self._added(wanted, mixed, f"{name}.attention.output")
        inner = gelu(self._linear(wanted, f"{name}.intermediate.dense"))
        return self._added(wanted, inner, f"{name}.output")

    def _added(self, residual: Floats, values: Floats, name: str) -> Floats:
        return self._normalised(self._linear(values, f"{name}.dense") + residual, name)

    def _linear(self, values: Floats, name: str) -> Floats:
        flat = values.reshape(-1, values.shape[-1]) @ self._weights[f"{name}.weight"].T
        flat += self._weights[f"{name}.bias"]
        return flat.reshape(*values.shape[:-1], -1)

    def _normalised(self, values: Floats, name: str) -> Floats:
        values -= values.mean(-1, keepdims=True)
        values /= np.sqrt(np.square(values).mean(-1, keepdims=True) + self._epsilon)
        values *= self._weights[f"{name}.LayerNorm.weight"]
        values += self._weights[f"{name}.LayerNorm.bias"]
        return values


def gelu(values: Floats) -> Floats:
    """By the tanh approximation, since NumPy has no erf. In place, which is twice as quick."""
    gate = np.square(values)
    gate *= 0.0356774
    gate += 0.7978846
    gate *= values
    np.tanh(gate, out=gate)
    gate += 1
    gate *= values
    gate *= 0.5
    return gate
