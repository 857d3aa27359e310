"""`talekeep init`: a few questions, then a home."""

import contextlib
from pathlib import Path

from bot import web_proxy
from bot.cli.setup import limits
from bot.cli.setup.draft import Draft
from bot.cli.setup.model import ModelQuestions
from bot.cli.setup.platforms import ask_platforms
from bot.cli.setup.questions import Questions
from bot.cli.setup.recall import ask_recall
from bot.i18n import Language, Text, UserError
from bot.llm import menu
from bot.settings.configuration import SETTINGS_FILE
from bot.settings.home import load_home
from bot.settings.operation import FIRST_BACKUPS

_LANGUAGES: dict[str, Language] = {"English (en)": "en", "中文 (zh)": "zh"}


class Wizard:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._questions = Questions()

    @property
    def language(self) -> Language:
        return self._questions.language

    def run(self) -> None:
        questions, file = self._questions, self._folder / SETTINGS_FILE
        if file.exists():
            questions.say(Text("init.exists", file=file), "zh")
            raise UserError("init.exists", file=file)
        draft = Draft(self._folder)
        # Settings in variables may make sense only together with the file that is to be written.
        with contextlib.suppress(UserError):
            web_proxy.adopt(load_home(self._folder))
        has_platform = _ask(questions, draft)
        try:
            draft.write()
        except OSError as error:
            raise UserError("setup.os_error", reason=error) from None
        last = Text("init.next_run" if has_platform else "init.next_chat")
        questions.say([Text("init.written", folder=self._folder), *draft.next_steps, last])


def _ask(questions: Questions, draft: Draft) -> bool:
    """Fills the draft in, and tells whether it has a platform."""
    language = questions.pick(Text("init.language"), list(_LANGUAGES))
    draft.settings["language"] = questions.language = list(_LANGUAGES.values())[language]
    labels = [preset.label for preset in menu.MENU]
    preset = menu.MENU[questions.pick(Text("init.provider"), labels)]
    model = None if preset is menu.EMBEDDED else ModelQuestions(questions, draft, preset)
    if model:
        model.ask_which()
    has_platform = ask_platforms(questions, draft)

    questions.may_run_out = True  # A script may stop here, so a new question goes last.
    if model:
        model.ask_context()
        ask_recall(questions, draft)
        draft.next_steps.append(Text("init.next_prove"))
    if has_platform:
        limits.ask_daily_cap(questions, draft)
        limits.ask_allow_list(questions, draft)
        draft.settings["backup"] = dict(FIRST_BACKUPS)
    if model and not questions.at_terminal:
        model.ask_api("openai")  # A script that ends sooner was written for that one.
    return has_platform
