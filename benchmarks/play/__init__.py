"""Recorded games, played through a real process and judged by what the table sees."""
