"""How long a test waits for what should happen."""

# Only a failing test waits this long, so it can allow for a machine that is many times too busy.
PATIENCE = 120.0
