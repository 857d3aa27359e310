"""Writing a file for the operator, without replacing another."""

from itertools import count
from pathlib import Path

from bot.chat import File
from bot.i18n import UserError


def save(file: File, folder: Path) -> Path:
    """Numbers the name if it is taken."""
    stem, dot, suffixes = Path(file.name).name.partition(".")
    for number in count(1):
        path = folder / f"{stem}{f'-{number}' if number > 1 else ''}{dot}{suffixes}"
        try:
            with path.open("xb") as output:
                output.write(file.data)
            break
        except FileExistsError:
            continue
        except OSError as error:
            raise UserError("transfer_out.cannot_write", path=path, reason=error.strerror) from None
    return path
