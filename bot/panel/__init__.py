"""The web panel. Each subpackage is an area, with its own routes, templates and assets."""
