"""The note that says whose turn it is, while the table keeps an order."""

from bot.i18n import Text
from bot.prompt.scene import Scene
from bot.story.turn_order import name_of


def notes(scene: Scene) -> str:
    """A persona who is away, and answers a whisper, knows nothing of it."""
    view = scene.view
    if not (order := view.order) or scene.persona.id not in view.cast.present:
        return ""
    names = tuple(name_of(rank, view.roster) for rank in order.ranks)
    now, then = names[order.now], names[(order.now + 1) % len(names)]
    note = Text("order.prompt", round=order.round, names=names, name=now, then=then)
    return note.render(scene.persona.language)
