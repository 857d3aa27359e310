"""A form of settings as someone has filled it in, and what came of saving it."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from bot.i18n import Text, UserError
from bot.panel.operator import jobs
from bot.panel.operator.pages import configuration
from bot.panel.visit import Visit
from bot.settings.configuration import KeyPath
from bot.settings.editing import Unsaved
from bot.settings.forms import Field, Form

_WAS, _REMOVE = "was:", "remove:"


@dataclass(frozen=True)
class Filling:
    posted: Mapping[str, str] = field(default_factory=dict, repr=False)
    problems: Mapping[str, Text] = field(default_factory=dict)  # The whole form's is under "".

    @property
    def status(self) -> int:
        if any(problem.key == "configuration.conflict" for problem in self.problems.values()):
            return 409
        return 422 if self.problems else 200

    def value(self, setting: Field) -> str:
        """Gives what was typed, or what is saved now where nothing was changed."""
        typed = self.posted.get(setting.name)
        is_changed = typed is not None and typed != self.posted.get(_WAS + setting.name)
        return (typed or "") if is_changed else setting.value

    def was(self, setting: Field) -> str:
        """Moves on to the saved value only once its reader has been shown that."""
        problem, read = self.problems.get(setting.name), self.posted.get(_WAS + setting.name)
        is_shown = problem and problem.key == "configuration.conflict"
        is_pending = read is not None and self.posted.get(setting.name, read) != read
        return (read or "") if is_pending and not is_shown else setting.value

    @property
    def had_key(self) -> bool:
        """Tells whether a key was typed that has no fault of its own, and must be typed again."""
        typed = (name for name, text in self.posted.items() if text and name not in self.problems)
        return any(name == "key" or name.endswith("_env") for name in typed)


async def save(visit: Visit, path: KeyPath) -> Filling:
    posted = dict(await visit.form())
    was = {key.removeprefix(_WAS): text for key, text in posted.items() if key.startswith(_WAS)}
    removed = [key.removeprefix(_REMOVE) for key in posted if key.startswith(_REMOVE)]
    try:
        await configuration(visit).save(path, posted, was, removed)
    except UserError as error:
        return refused(posted, error)
    forget_checks(visit)
    return Filling()


def refused(posted: Mapping[str, str], error: UserError) -> Filling:
    return Filling(posted, error.problems if isinstance(error, Unsaved) else {"": error.text})


def forget_checks(visit: Visit) -> None:
    """What was found of the old settings says nothing of the new."""
    for name in [name for name in jobs.jobs_of(visit) if name.startswith("checks")]:
        jobs.forget(visit, name)


def only(form: Form, *names: str) -> list[Field]:
    fields = {setting.name: setting for setting in form.fields}
    return [fields[name] for name in names]
