"""A persona's request, and the filters and tools around it. It knows nothing of tables."""
