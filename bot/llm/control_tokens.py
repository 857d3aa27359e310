"""Keeping a chat template's own tokens out of a reply, where a server has let them through."""

import re

_BAR = "[|｜‖]{1,2}"
_ROLE = r"(?:(?:assistant|model|user|system|ipython)(?=\s|<|\Z))?"
# gpt-oss ends each channel as others end a turn, and goes straight on to the next.
_NEXT_CHANNEL = r"<\|end\|>\s{0,4}<\|start\|>assistant"
_HEADER = (
    rf"<\|start_header_id\|>{_ROLE}(?:<\|end_header_id\|>)?"
    rf"|<(?:\|(?:im_start|start)\||\|turn|start_of_turn)>{_ROLE}"
    rf"|<{_BAR}(?i:assistant|user|system|observation){_BAR}>|\[/?INST\]"
    # Kimi's, Granite's, EXAONE's and Nemotron's.
    rf"|<\|im_(?:user|assistant|system)\|>(?:\w{{0,40}}<\|im_middle\|>|{_ROLE})"
    rf"|<\|start_of_role\|>{_ROLE}(?:<\|end_of_role\|>)?|\[\|(?:assistant|user|system|tool)\|\]"
    rf"|<(?:SPECIAL_1[01]|extra_id_[01]|seed:bos)>(?i:{_ROLE})"
)
_END = (
    rf"<{_BAR}(?i:im_end|eot_id|eot|end|return|endoftext|end_of_text|end_of_turn(?:_token)?"
    rf"|end▁of▁sentence|endofturn|role_end){_BAR}>|<(?:end_of_turn|turn\||eos|seed:eos|SPECIAL_12)>"
    r"|\[(?:e~\[|\|endofturn\|\]|END FINAL RESPONSE\])"
)
_BOUNDARY = re.compile(rf"(?P<goes_on>{_NEXT_CHANNEL})|{_HEADER}|{_END}|(?P<struck><s>)|</s>")
_TOKEN = re.compile(
    rf"{_HEADER}|{_END}|<\|channel\|>\w{{0,20}}(?:\s?<\|constrain\|>\w{{0,20}})?"
    rf"|</?{_BAR}[\w▁\"]{{1,60}}(?:{_BAR})?>|<\w{{1,30}}\|>|\[\|[a-z_]{{3,30}}\|\]"
    r"|<(?:bos|pad|unk|(?:unused|SPECIAL_|extra_id_)\d{1,5})>"
)
_UNFINISHED = re.compile(
    r"(?:<(?:\|(?:im_(?:start|user|assistant|system)|start(?:_header_id|_of_role)?|channel"
    r"|constrain)\||\|turn|start_of_turn|SPECIAL_1[01]|extra_id_[01]|seed:bos)>[\w =.]*"
    r"|[<◁](?:[^\s\d<>▷][^<>▷]*)?|\[/?[A-Z_ ]*|\[e~?\[?|\[\|[a-z_]*\|?)\Z"
)
_LONGEST_TOKEN = 120


def first_turn(text: str) -> str:
    """A model that has not been stopped at the end of its turn goes on to write everyone's."""
    if "<" not in text and "[" not in text:
        return text
    start, is_struck = 0, False
    for token in _BOUNDARY.finditer(text):
        if token["struck"] and token.start():  # HTML's, whose closing tag is text too.
            is_struck = True
        elif not (token["goes_on"] or (is_struck and token[0] == "</s>")):
            if text[start : token.start()].strip():
                return text[start : token.start()]
            start = token.end()
    return text[start:]


def without_tokens(text: str) -> str:
    return (_TOKEN.sub("", text) if "<" in text or "[" in text else text).strip()


def without_unfinished(text: str) -> str:
    """Holds back the end of a stream that may have stopped inside a token or a tag."""
    found = _UNFINISHED.search(text, max(0, len(text) - _LONGEST_TOKEN))
    return text[: found.start()] if found else text
