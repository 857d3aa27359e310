"""Talekeep: a roleplay bot for Discord and QQ that keeps the story straight.

Programs and plugins use `bot.api` and `bot.chat`.
"""

from bot import compat

compat.install()
