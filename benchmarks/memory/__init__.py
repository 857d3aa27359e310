"""Recall's quality on labelled chats."""
