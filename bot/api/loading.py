"""Loading the plugins that the settings name. One that cannot be loaded adds nothing."""

import logging
from collections.abc import Iterable
from dataclasses import replace
from importlib import metadata

from bot.api.plugins import Additions, Plugin, check_plain
from bot.i18n import Text
from bot.play.services import Services
from bot.prompt.extensions import Extensions
from bot.prompt.filters import Filters
from bot.text.clean import one_line

log = logging.getLogger(__name__)

GROUP = "talekeep.plugins"


def load(names: Iterable[str]) -> tuple[list[Additions], list[Text]]:
    """Gives what each plugin adds, and why the others were left out."""
    loaded, problems = [], []
    for name in dict.fromkeys(names):
        installed = {point.name: point for point in metadata.entry_points(group=GROUP)}
        if name not in installed:
            problems.append(Text("setup.no_plugin", name=name, installed=tuple(installed) or "—"))
            continue
        try:
            check_plain(set_up := installed[name].load(), "an entry point")
            set_up(Plugin(name, additions := Additions()))
        except (Exception, SystemExit) as error:
            log.debug("Plugin %s could not be loaded", name, exc_info=True)
            reason = one_line(f"{type(error).__name__}: {error}", 300)
            problems.append(Text("setup.plugin_broken", name=name, reason=reason))
        else:
            loaded.append(additions)
    return loaded, problems


def with_plugins(services: Services) -> Services:
    loaded, problems = load(services.settings.plugins)
    for problem in problems:
        log.error("%s", problem.render(services.settings.language))
    for added in loaded:
        known = services.extensions
        extensions = Extensions(
            (*known.tools, *added.tools),
            Filters((*known.filters.all, *added.filters)),
            (*known.sections, *added.sections),
            {**added.macros, **known.macros},
        )
        commands = (*services.commands, *added.commands)
        services = replace(services, extensions=extensions, commands=commands)
        for subscriber in added.subscribers:
            services.subscribers.add(subscriber)
    return services
