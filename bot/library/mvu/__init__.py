"""MVU, the convention by which cards keep a tree of values that the model updates."""
