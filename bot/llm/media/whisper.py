"""Whisper's forward pass in NumPy, which runs the files that OpenAI itself publishes."""

import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from bot.llm.encoders.bert import gelu
from bot.llm.media.hint import hint
from bot.llm.tensors import read_tensors
from bot.media.sound import HEARING_RATE

Floats = NDArray[np.float32]
Memory = dict[str, tuple[Floats, Floats]]  # The keys and values of each attention, so far.

_WINDOW = 30 * HEARING_RATE  # It was trained on stretches of just this length.
_FFT, _HOP = 400, 160
_EMBEDDINGS, _POSITIONS = "decoder.embed_tokens.weight", "decoder.embed_positions.weight"
_MOST_TOKENS_A_SECOND, _MOST_TOKENS = 12, 220  # Noise can send it round in circles.
_MOST_HINT_TOKENS = 100
_QUIETEST = 0.003
_SURELY_NO_SPEECH, _SURE_OF_LANGUAGE = 0.6, 0.7


class Whisper:
    def __init__(self, folder: Path) -> None:
        self._config = json.loads((folder / "config.json").read_text("utf-8"))
        self._generation = json.loads((folder / "generation_config.json").read_text("utf-8"))
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        tensors = read_tensors(folder / "model.safetensors")
        self._weights = {name.removeprefix("model."): tensor for name, tensor in tensors}

    def transcribe(self, samples: Floats, names: Sequence[str], language: str) -> str:
        """The language is taken to be the given one, unless the speech is clearly in another."""
        words = []
        while len(samples):
            end = _pause_before(samples, _WINDOW)
            words.append(self._stretch(samples[:end], names, language))
            samples = samples[end:]
        return " ".join(filter(None, words))

    def _stretch(self, samples: Floats, names: Sequence[str], language: str) -> str:
        if np.abs(samples).max() < _QUIETEST:
            return ""
        generation, heard = self._generation, self._encoded(samples)
        start, end = generation["decoder_start_token_id"], generation["eos_token_id"]
        odds = _softmax(self._next([start], dict(heard)))
        if odds[generation["no_timestamps_token_id"] - 1] > _SURELY_NO_SPEECH:
            return ""
        task = []
        if languages := generation.get("lang_to_id"):  # A model for English alone has none.
            likeliest = max(languages, key=lambda mark: odds[languages[mark]])
            language = (
                likeliest[2:-2] if odds[languages[likeliest]] > _SURE_OF_LANGUAGE else language
            )
            task = [languages[f"<|{language}|>"], generation["task_to_id"]["transcribe"]]
        before = self._tokenizer.encode(f" {hint(names, language)}", add_special_tokens=False).ids
        tokens = [generation["prev_sot_token_id"], *before[-_MOST_HINT_TOKENS:]] if names else []
        tokens += [start, *task, generation["no_timestamps_token_id"]]
        written: list[int] = []
        most = min(_MOST_TOKENS, _MOST_TOKENS_A_SECOND * (len(samples) // HEARING_RATE + 1))
        while len(written) < most:
            scores = self._next(written[-1:] or tokens, heard)[: end + 1]
            banned = generation["suppress_tokens"]
            banned = banned + generation["begin_suppress_tokens"] * (not written)
            scores[[token for token in banned if token <= end]] = -np.inf
            if (token := int(scores.argmax())) == end:
                break
            written.append(token)
        return str(self._tokenizer.decode(written)).replace("\ufffd", "").strip()

    def _encoded(self, samples: Floats) -> Memory:
        """Gives what each of the decoder's layers sees of the sound."""
        states = _log_mel(samples, self._config["num_mel_bins"])
        states = self._convolved(self._convolved(states, "encoder.conv1", 1), "encoder.conv2", 2)
        states += self._weights["encoder.embed_positions.weight"]
        for number in range(self._config["encoder_layers"]):
            name = f"encoder.layers.{number}"
            normal = self._normalised(states, f"{name}.self_attn_layer_norm")
            attention = f"{name}.self_attn"
            states += self._attended(normal, attention, *self._keys_and_values(normal, attention))
            states += self._fed_forward(states, name)
        states = self._normalised(states, "encoder.layer_norm")
        names = (f"decoder.layers.{n}.encoder_attn" for n in range(self._config["decoder_layers"]))
        return {name: self._keys_and_values(states, name) for name in names}

    def _next(self, tokens: list[int], memory: Memory) -> Floats:
        """Reads further tokens into the memory, and gives the scores of the one to follow."""
        earlier = memory.get("decoder.layers.0.self_attn")
        at, embeddings = earlier[0].shape[1] if earlier else 0, self._weights[_EMBEDDINGS]
        states = embeddings[tokens] + self._weights[_POSITIONS][at : at + len(tokens)]
        future = np.triu(np.full((len(tokens), at + len(tokens)), -np.inf, np.float32), at + 1)
        for number in range(self._config["decoder_layers"]):
            name = f"decoder.layers.{number}"
            own, sound = f"{name}.self_attn", f"{name}.encoder_attn"
            normal = self._normalised(states, f"{own}_layer_norm")
            keys, values = self._keys_and_values(normal, own)
            if own in memory:
                keys = np.concatenate((memory[own][0], keys), 1)
                values = np.concatenate((memory[own][1], values), 1)
            memory[own] = keys, values
            states += self._attended(normal, own, keys, values, future)
            normal = self._normalised(states, f"{sound}_layer_norm")
            states += self._attended(normal, sound, *memory[sound])
            states += self._fed_forward(states, name)
        return embeddings @ self._normalised(states[-1], "decoder.layer_norm")

    def _convolved(self, states: Floats, name: str, stride: int) -> Floats:
        windows = np.lib.stride_tricks.sliding_window_view(np.pad(states, ((1, 1), (0, 0))), 3, 0)
        kernel, windows = self._weights[f"{name}.weight"], windows[::stride]
        mixed = windows.reshape(len(windows), -1) @ kernel.reshape(len(kernel), -1).T
        return gelu(mixed + self._weights[f"{name}.bias"])

    def _keys_and_values(self, states: Floats, name: str) -> tuple[Floats, Floats]:
        return self._heads(states, f"{name}.k_proj"), self._heads(states, f"{name}.v_proj")

    def _attended(
        self, states: Floats, name: str, keys: Floats, values: Floats, mask: Floats | None = None
    ) -> Floats:
        queries = self._heads(states, f"{name}.q_proj")
        scores = (queries / queries.shape[-1] ** 0.5) @ keys.swapaxes(1, 2)
        mixed = _softmax(scores if mask is None else scores + mask) @ values
        return self._linear(mixed.swapaxes(0, 1).reshape(states.shape), f"{name}.out_proj")

    def _heads(self, states: Floats, name: str) -> Floats:
        whole, count = self._linear(states, name), self._config["encoder_attention_heads"]
        return np.ascontiguousarray(whole.reshape(len(states), count, -1).swapaxes(0, 1))

    def _fed_forward(self, states: Floats, name: str) -> Floats:
        normal = self._normalised(states, f"{name}.final_layer_norm")
        return self._linear(gelu(self._linear(normal, f"{name}.fc1")), f"{name}.fc2")

    def _linear(self, values: Floats, name: str) -> Floats:
        return values @ self._weights[f"{name}.weight"].T + self._weights.get(f"{name}.bias", 0)

    def _normalised(self, values: Floats, name: str) -> Floats:
        centred: Floats = values - values.mean(-1, keepdims=True)
        centred /= np.sqrt(np.square(centred).mean(-1, keepdims=True) + 1e-5)
        return centred * self._weights[f"{name}.weight"] + self._weights[f"{name}.bias"]


def _softmax(scores: Floats) -> Floats:
    """Works in place."""
    scores -= scores.max(-1, keepdims=True)
    np.exp(scores, out=scores)
    scores /= scores.sum(-1, keepdims=True)
    return scores


def _pause_before(samples: Floats, limit: int) -> int:
    """Gives the end, or else the quietest tenth of a second near the limit, so no word is cut."""
    if len(samples) <= limit:
        return len(samples)
    step, steps = HEARING_RATE // 10, 50
    start = limit - step * steps
    loudness = np.abs(samples[start:limit]).reshape(steps, step).sum(1)
    return start + int(loudness.argmin()) * step + step // 2


def _log_mel(samples: Floats, bands: int) -> Floats:
    """Gives a row for each hundredth of a second, as the model was trained on them."""
    padded = np.pad(np.pad(samples, (0, _WINDOW - len(samples))), _FFT // 2, "reflect")
    frames = np.lib.stride_tricks.sliding_window_view(padded, _FFT)[:-1:_HOP]
    power = np.abs(np.fft.rfft(frames * np.hanning(_FFT + 1)[:-1])) ** 2
    levels = np.log10(np.maximum(power @ _mel_filters(bands).T, 1e-10))
    return np.asarray((np.maximum(levels, levels.max() - 8) + 4) / 4, np.float32)


def _mel_filters(bands: int) -> NDArray[np.float64]:
    """Gives triangles of equal area on Slaney's scale, which is linear up to 1,000 Hz."""
    linear_mels, log_step = 15, np.log(6.4) / 27
    mels = np.linspace(0, linear_mels + np.log(HEARING_RATE / 2000) / log_step, bands + 2)
    hertz = 1000 * np.where(
        mels < linear_mels, mels / linear_mels, np.exp(log_step * (mels - linear_mels))
    )
    low, middle, high = hertz[:-2, None], hertz[1:-1, None], hertz[2:, None]
    bins = np.fft.rfftfreq(_FFT, 1 / HEARING_RATE)
    slopes = np.minimum((bins - low) / (middle - low), (high - bins) / (high - middle))
    return np.asarray(np.maximum(slopes, 0) * 2 / (high - low))
