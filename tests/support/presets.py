"""Chat-completion presets and players' personas, as SillyTavern exports them."""

from bot.library.presets import MARKERS


def prompt(key, content=None, role="system", on=True, depth=None, **fields):
    """Its content is `[key]`, unless it is given or the prompt is a marker."""
    place = {"injection_position": int(depth is not None), "injection_depth": depth or 0}
    body = {"marker": True} if key in MARKERS else {"content": content or f"[{key}]"}
    return {"identifier": key, "name": key, "role": role, "on": on, **place, **body, **fields}


def preset(*prompts, **fields):
    """The list is stored backwards, and with a leftover order, since neither must count."""
    listed = [prompt(each) if isinstance(each, str) else dict(each) for each in prompts]
    order = [{"identifier": each["identifier"], "enabled": each.pop("on")} for each in listed]
    orders = [
        {"character_id": 100001, "order": order},
        {"character_id": 100000, "order": order[::-1]},
    ]
    return {"prompts": listed[::-1], "prompt_order": orders, **fields}


def personas(default=None, **descriptions):
    return {
        "personas": {f"{name}.png": name for name in descriptions},
        "persona_descriptions": {
            f"{name}.png": {"description": text, "position": 0, "title": "kept"}
            for name, text in descriptions.items()
        },
        "default_persona": default and f"{default}.png",
    }
