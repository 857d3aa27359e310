"""A branch's ticks, read back from the ledger, and each one's report."""

from dataclasses import dataclass

from bot.i18n import Language, Text, render
from bot.metering.account import Bill
from bot.play.facts import describe
from bot.play.simulation.requests import roll_line
from bot.prompt.transcript import indented
from bot.storage import replay
from bot.storage.database import Database
from bot.story.entries import Entry, Finalized, Replied
from bot.story.simulation.records import Part, Ticked
from bot.story.view import View

KINDS = ("staged", "seated", "confided", "ticked", "replied", "finalized")


@dataclass(frozen=True)
class Played:
    tick: Ticked
    prose: str
    results: list[Finalized]


async def read_branch(database: Database, story_id: str, head: int | None) -> list[Entry]:
    """Gives what a simulation is made of, oldest first."""
    return [entry async for entry in replay.read_branch(database, story_id, head, KINDS)][::-1]


def ticks_in(branch: list[Entry]) -> list[Played]:
    prose = {entry.id: entry.body.text for entry in branch if isinstance(entry.body, Replied)}
    played: dict[str, Played] = {}
    for entry in branch:
        if isinstance(body := entry.body, Ticked):
            played[body.turn] = Played(body, prose.get(body.turn, ""), [])
        elif isinstance(body, Finalized) and body.turn in played:
            played[body.turn].results.append(body)
    return list(played.values())


def cost_of(ticks: list[Played]) -> Bill:
    total = Bill()
    for played in ticks:
        total.add(Bill(**played.tick.cost))
    return total


def report(view: View, played: Played, currency: str, language: Language) -> str:
    """In Markdown. It holds secrets and thoughts."""
    tick = played.tick
    bill = cost_of([played]).describe(currency)
    sections: dict[str, list[object]] = {
        "direction": [tick.direction],
        "ruling": [tick.ruling],
        "rolls": [
            *map(roll_line, tick.rolls),
            *(Text("dice.unrolled", formula=formula) for formula in tick.unrolled),
        ],
        "parts": [_part(view, part, language) for part in tick.parts],
        "changes": [
            n for result in played.results for n in describe.turn_details(view, result)[1:]
        ],
        "reveals": [f"{reveal.secret} → {reveal.to}" for reveal in tick.reveals],
        "caught": [*tick.caught],
        "note": [tick.note],
        "brief": [tick.brief],
        "cost": [Text("sim.cost", bill=bill, seconds=f"{tick.milliseconds / 1000:.1f}")],
    }
    heading = " · ".join(filter(None, (f"{tick.number:06}", tick.title, tick.time)))
    blocks = [f"# {heading}"]
    for name, items in sections.items():
        if lines := [render(item, language).removeprefix("• ") for item in items if item]:
            listed = "\n".join(f"- {indented(line)}" for line in lines)
            blocks.append(f"## {Text(f'sim.report_{name}').render(language)}\n\n{listed}")
    return "\n\n".join(blocks)


def _part(view: View, part: Part, language: Language) -> str:
    subject = view.simulation.subjects.get(part.subject)
    texts = part.model_dump(exclude={"subject", "beliefs", "actions"})
    texts["beliefs"] = "; ".join(f"{belief.topic}: {belief.view}" for belief in part.beliefs)
    lines = [Text(f"sim.part_{name}", text=indented(text)) for name, text in texts.items() if text]
    return render([subject.name if subject else part.subject, *lines], language)
