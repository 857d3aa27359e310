"""Telling a summary from whatever else a model may answer when it is asked for one."""

import re

from bot.text.words import fold, terms_in

_QUOTED = re.compile(r"\"[^\"]*\"|“[^“”]*”|「[^「」]*」")
_ABOUT_THE_TASK = re.compile(
    r"\A\W*(?:(?:i'm|i am) (?:\w+ )?(?:sorry|afraid)|sorry|i apologi[sz]e|as an? (?:ai|language)"
    r"|(?:很|非常|十分)?抱歉|对不起|作为一?个?(?:ai|人工智能|语言模型))"
    r"|\bi(?: cannot| can't| won't| will not| must decline|(?:'m| am) (?:not able|unable))"
    r"(?: to| be able to)? (?:help|assist|comply|continue|provide|summari[sz]e|fulfil|engage"
    r"|create|write|generate|process|produce|do that)"
    r"|\bplease (?:provide|share|paste|send)\b|\b(?:nothing|no \w+) to summari[sz]e"
    r"|我(?:暂时|还)?(?:无法|不能)(?:为你|为您)?(?:协助|帮|提供|继续|总结|概括|处理|满足|回答|给到|生成)"
    r"|请提供|换个话题"
)
_OPENING_CHARACTERS = 120
_LEAST_TERMS_TO_JUDGE_BY = 12
_LEAST_SHARE_KEPT = 0.1


def fault(text: str, earlier: str, talk: str) -> str | None:
    """Says why the text is no summary of the earlier one and the talk, if it is none.

    No list of phrases has every refusal, so one that would replace a summary must also have kept
    something of it. A first one is spared that, as it need not be in the talk's language.
    """
    if not terms_in(text):
        return "it has no words"
    if _is_about_the_task(text):
        return "it is a refusal, or a remark on the task"
    if not earlier or _is_about_the_task(earlier):
        return None
    new, old = _telling_terms(text), _telling_terms(earlier)
    if len(old) >= _LEAST_TERMS_TO_JUDGE_BY and len(new & old) < len(old) * _LEAST_SHARE_KEPT:
        return "it has lost the story so far"
    return "it is about something else" if new.isdisjoint(old | _telling_terms(talk)) else None


def _is_about_the_task(text: str) -> bool:
    opening = fold(_QUOTED.sub("", text[: _OPENING_CHARACTERS * 4]))[:_OPENING_CHARACTERS]
    return bool(_ABOUT_THE_TASK.search(opening))


def _telling_terms(text: str) -> set[str]:
    """Leaves out the short words, such as `the`, that any two texts share."""
    return {term for term in terms_in(text) if len(term) > 3 or not term.isascii()}
