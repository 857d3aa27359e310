"""Reading safetensors files."""

import json

import numpy as np

from bot.llm.tensors import read_tensors


def test_each_kind_of_float_is_read_as_float32(tmp_path):
    one_and_minus_two = {"BF16": "803f00c0", "F16": "003c00c0", "F32": "0000803f000000c0"}
    index, data = {}, b""
    for kind, digits in one_and_minus_two.items():
        start, data = len(data), data + bytes.fromhex(digits)
        index[kind] = {"dtype": kind, "shape": [1, 2], "data_offsets": [start, len(data)]}
    header = json.dumps(index).encode()
    (file := tmp_path / "m.safetensors").write_bytes(
        len(header).to_bytes(8, "little") + header + data
    )
    read = {name: (each.dtype, each.tolist()) for name, each in read_tensors(file)}
    assert read == dict.fromkeys(index, (np.float32, [[1, -2]]))
