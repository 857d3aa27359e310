"""`talekeep doctor --play`: what a scripted scene shows of a model, and the fix for each miss."""

from collections.abc import AsyncIterator, Iterator
from pathlib import Path

from bot.app.doctor.findings import Finding, Result, Results, findings_of, key_in
from bot.app.doctor.long_prompt import long_prompt
from bot.app.doctor.recorded import judge_facts
from bot.app.doctor.scene import Scene
from bot.i18n import Language, Text
from bot.llm.model import Usage
from bot.metering.account import Bill, figure, price_tag
from bot.settings.home import Home
from bot.settings.models import ModelSettings
from bot.text.clean import one_line
from bot.text.words import fold

_TURNS = 3
_SHOWN_CHARACTERS = 100
_WORTHWHILE_CACHE_SHARE = 0.25  # Less than this can be a chat template's own opening.


async def try_out(
    home: Home, settings: ModelSettings, weights: Path | None
) -> AsyncIterator[Finding]:
    """Nothing of the home is read or changed, and the requests are not counted as its usage."""
    scene, language = Scene(settings), home.settings.language

    def part(name: str) -> str:
        return Text(f"trial.part_{name}").render(language)

    async for finding in findings_of(part("replies"), _replies(scene, home, weights), None):
        yield finding
    if len(scene.turns) < _TURNS:
        return
    verdicts = {
        "facts": judge_facts(scene, language),
        "recall": _recall(scene, language),
        "tools": _tools(scene),
        "provider": (("note", text) for _, text in sorted(scene.lessons.items())),
        "cost": _cost(scene, home.settings.currency),
    }
    for name, results in verdicts.items():
        for level, text in results:
            yield Finding(part(name), level, text)
    if settings.base_url:  # The embedded model's server is sized and cached by us.
        async for finding in findings_of(part("long_prompts"), _long_prompts(scene, home), None):
            yield finding


async def _replies(scene: Scene, home: Home, weights: Path | None) -> Results:
    async for turn in scene.play(home, weights):
        shown = one_line(turn.reply, _SHOWN_CHARACTERS)
        seconds = figure(turn.seconds)
        yield "fine", Text("trial.replied", number=len(scene.turns), seconds=seconds, text=shown)


def _recall(scene: Scene, language: Language) -> Iterator[Result]:
    _, payment, question = scene.turns
    horse = Text("trial.horse").render(language)
    if scene.facts_after_restart != payment.facts:
        yield "problem", Text("trial.facts_lost")
    elif fold(horse) in fold(question.reply):
        yield "fine", Text("trial.recalled", horse=horse)
    else:
        yield "problem", Text("trial.forgot", horse=horse)


def _tools(scene: Scene) -> Iterator[Result]:
    results = [turn.audit for turn in scene.turns if turn.audit]
    called = sum(result.source == "inline" for result in results)
    if scene.state_mode != "inline":
        is_chosen = scene.settings.state == scene.state_mode or scene.info.demo
        yield "note", Text(f"trial.tools_{'unused' if is_chosen else 'no_room'}")
    elif called == _TURNS:
        yield "fine", Text("trial.tools_work")
    elif called:
        yield "note", Text("trial.tools_sometimes", called=called, turns=_TURNS)
    elif all(result.attempt.tool_offered for result in results):
        yield "note", Text("trial.tools_ignored")
    else:
        yield "note", Text("trial.tools_refused")
    if shaped := [r.attempt.route for r in results if r.attempt.route and not r.attempt.error]:
        route = Text(f"trial.route_{shaped[-1]}")
        yield "fine", Text("trial.sidecar_works", count=len(shaped), route=route)


def _cost(scene: Scene, currency: str) -> Iterator[Result]:
    total, price = _total(scene), scene.settings.price
    each = {name: figure(amount) for name, amount in total.amounts(1 / _TURNS).items()}
    yield "fine", Text("trial.turn_takes", **each)
    if total.estimated:
        yield "note", Text("trial.estimated")
    if price:
        full = Bill.of_call(Usage(scene.info.prompt_tokens, round(total.output / _TURNS)), price)
        tags = [price_tag(money, currency) for money in (total.money / _TURNS, full.money)]
        yield "fine", Text("trial.turn_costs", money=tags[0], full=tags[1])
    elif scene.settings.api_key_env:
        yield "note", Text("trial.no_price")


async def _long_prompts(scene: Scene, home: Home) -> Results:
    settings, total = scene.settings, _total(scene)
    key = key_in(home, settings.api_key_env)
    async with long_prompt(settings, key, scene.info.prompt_tokens) as prompt:
        first = await prompt.send("Answer with the one word: ready")
        counts = {"sent": f"{prompt.words:,}", "read": f"{first.input:,}"}
        if first.estimated:
            yield "note", Text("trial.cannot_count")
            return
        if first.input < prompt.words:
            yield "problem", Text("trial.truncated", fitting=first.input, **counts)
            return  # What is cached of a cut prompt tells nothing.
        yield "fine", Text("trial.read_whole", **counts)
        if total.cached >= total.input * _WORTHWHILE_CACHE_SHARE:
            yield "fine", Text("trial.cached_in_play", share=f"{total.cached / total.input:.0%}")
        elif settings.cache == "off":
            yield "note", Text("trial.cache_off")
        else:
            second = await prompt.send("Answer with the one word: steady")
            if second.cached and second.cached >= second.input * _WORTHWHILE_CACHE_SHARE:
                yield "fine", Text("trial.cached", share=f"{second.cached / second.input:.0%}")
            else:
                yield "note", Text("trial.not_cached")


def _total(scene: Scene) -> Bill:
    total = Bill()
    for turn in scene.turns:
        total.add(turn.bill)
    return total
