"""HTML as a chat can show it: a tree, the styles that change its text, and a layout."""
