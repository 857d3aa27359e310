"""A card's MVU values in play: from commands to updates, and from those to words."""
