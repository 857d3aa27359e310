"""Finding texts that are slow to read. `python -m benchmarks.fuzz` is the long run."""
