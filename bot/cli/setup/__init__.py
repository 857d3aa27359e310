"""The questions of `talekeep init`, by subject."""
