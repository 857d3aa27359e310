"""QQ's own small emoticons, which a persona writes as `[face: 微笑]`."""

import re
from typing import Any

# Those that every client has had for years, and that suit a character's speech.
_KNOWN = """
    微笑 14  撇嘴 1  发呆 3  得意 4  害羞 6  睡 8  大哭 9  尴尬 10
    发怒 11  调皮 12  呲牙 13  惊讶 0  难过 15  酷 16  抓狂 18  偷笑 20
    可爱 21  白眼 22  傲慢 23  困 25  惊恐 26  流汗 27  疑问 32  嘘 33
    晕 34  再见 39  拥抱 49  玫瑰 63  爱心 66  心碎 67  赞 76  鼓掌 99
    坏笑 101  委屈 106  可怜 111  抱拳 118  笑哭 182  托腮 212  捂脸 264
"""
IDS: dict[str, str] = dict(re.findall(r"(\S+) (\d+)", _KNOWN))
_WRITTEN = re.compile(rf"\[(?:(?i:face|表情) ?[:：] ?)?/?({'|'.join(IDS)})\]")


def segments(text: str) -> list[dict[str, Any]]:
    """Gives text and face segments. A name that QQ does not have stays text."""
    pieces = enumerate(_WRITTEN.split(text))
    return [
        {"type": "face", "data": {"id": IDS[piece]}}
        if place % 2
        else {"type": "text", "data": {"text": piece}}
        for place, piece in pieces
        if piece
    ]
