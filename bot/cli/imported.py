"""Choosing among the chats and logs that have been imported."""

from bot.i18n import UserError
from bot.storage import sources
from bot.storage.database import Database
from bot.text.clean import one_line
from bot.transfer.projects import project_folder, same_folder


async def imported_stories(database: Database, project: str | None) -> list[str]:
    """Gives the ids of all, or of those recorded in one folder. Raises UserError for none."""
    found = await database.run(sources.projects_by_story)
    if not found:
        raise UserError("transfer.no_logs")
    if not project:
        return list(found)
    folder = project_folder(project)
    if chosen := [story for story, own in found.items() if same_folder(folder, own or "")]:
        return chosen
    raise UserError("transfer.no_logs_of_project", project=one_line(folder))
