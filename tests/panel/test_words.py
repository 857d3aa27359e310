"""What the panel says exists in both languages."""

import re

from bot.i18n import catalog
from bot.panel.routes import FOLDER


def test_every_key_that_the_panel_spells_out_has_its_text():
    source = "".join(f.read_text("utf-8") for f in (*FOLDER.rglob("*.py"), *FOLDER.rglob("*.html")))
    keys = set(re.findall(r"""["'](panel\w*)\.(\w*[a-z0-9])["']""", source))
    missing = {(area, name) for area, name in keys if name not in (*catalog(area), "css", "js")}
    assert keys and not missing
