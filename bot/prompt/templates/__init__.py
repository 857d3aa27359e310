"""EJS templates in cards, books and presets. The `.js` files here are what a template can call."""
