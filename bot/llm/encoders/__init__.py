"""Models that read text and write none: embeddings and rerankers."""

import importlib.util

_LOCAL_EXTRA = ("onnxruntime", "tokenizers", "huggingface_hub", "safetensors", "ml_dtypes")


def is_installed() -> bool:
    """Tells whether models can run on this machine, without importing anything large."""
    return all(map(importlib.util.find_spec, _LOCAL_EXTRA))
