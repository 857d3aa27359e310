"""Sharing one interpreter between channels, so that no channel's heavy work delays the others."""
