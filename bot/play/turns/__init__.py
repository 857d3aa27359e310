"""Deciding what is to be written, and writing it."""
