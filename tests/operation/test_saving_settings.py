"""Settings and keys as `bot.api` saves them."""

import asyncio
import stat

import pytest

from bot.api import OPERATOR, NotAllowed
from bot.api.configuration import Configuration
from bot.chat import Person
from bot.settings.editing import Unsaved
from bot.settings.home import load_home, read_secrets

KEY = "saved-key-0001"
FILE = """\
# Our table's bot.
language: en   # for now

model:
    baseUrl: https://one.example/v1    # the cheap one
    name: '007'
    api_key_env: MODEL_API_KEY
    top_p: 0.9  # calmer

# Who may play.
limits:
    allowed_servers:
      - 111  # ours
      # - 222
      - 333
    daily: {overall: {calls: 50}}  # a guess

# Platforms.
discord:  # on
"""


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "talekeep.yaml").write_text(FILE)
    secrets = f"# Keys.\nMODEL_API_KEY={KEY}  # from May\n\nDISCORD_TOKEN=discord-0001\n"
    (tmp_path / ".env").write_text(secrets)
    return tmp_path


def opened(folder):
    return Configuration(load_home(folder), OPERATOR)


async def save(folder, path, typed, was=None, removed=()):
    await opened(folder).save(path, typed, was or {}, removed)
    return (folder / "talekeep.yaml").read_text()


async def refused(folder, *arguments):
    before = [(folder / name).read_text() for name in ("talekeep.yaml", ".env")]
    with pytest.raises(Unsaved) as caught:
        await save(folder, *arguments)
    assert [(folder / name).read_text() for name in ("talekeep.yaml", ".env")] == before
    return {name: text.key.partition(".")[2] for name, text in caught.value.problems.items()}


@pytest.mark.parametrize(
    ("path", "typed", "old", "new"),
    [
        ((), {"language": "zh"}, "language: en ", "language: zh "),
        (("model",), {"model.top_p": ""}, "top_p: 0.9  # calmer", "# calmer"),
        (("model",), {"model.retries": "0"}, "# calmer\n", "# calmer\n    retries: 0\n"),
        (("model",), {"model.name": "a: b # c"}, "'007'", "'a: b # c'"),
        (("backup",), {"backup.keep": "3"}, "# on\n", "# on\nbackup:\n  keep: 3\n"),
        (
            ("discord",),
            {"discord.shard_count": "2"},
            "discord:  # on\n",
            "# on\ndiscord:\n  shard_count: 2\n",
        ),
        (
            ("limits",),
            {"limits.allowed_servers": "111，444"},
            "allowed_servers:\n      - 111  # ours\n      # - 222\n      - 333\n",
            "# ours\n    # - 222\n    allowed_servers:\n    - 111\n    - 444\n",
        ),
        (
            ("limits",),
            {"limits.daily.overall.turns": "9"},
            "daily: {overall: {calls: 50}}  # a guess",
            "# a guess\n    daily:\n      overall:\n        calls: 50\n        turns: 9",
        ),
    ],
)
async def test_a_change_touches_only_its_own_lines_and_keeps_comments(
    folder, path, typed, old, new
):
    assert await save(folder, path, typed) == FILE.replace(old, new)


async def test_a_file_keeps_its_line_ends_and_new_secrets_are_private(tmp_path):
    (tmp_path / "talekeep.yaml").write_bytes("# 注释\r\nlanguage: zh".encode())
    await save(tmp_path, ("discord",), {"discord.token_env": "it's a \\ token"})
    written = (tmp_path / "talekeep.yaml").read_bytes().decode()
    assert written == "# 注释\r\nlanguage: zh\r\ndiscord: {}\r\n"
    assert read_secrets(tmp_path) == {"DISCORD_TOKEN": "it's a \\ token"}
    assert stat.S_IMODE((tmp_path / ".env").stat().st_mode) == 0o600


async def test_what_an_alias_shares_is_not_changed_for_both(folder):
    shared = "presets:\n  calm: &calm\n    top_p: 0.5\n  same: *calm\n"
    (folder / "talekeep.yaml").write_text(shared)
    problems = await refused(folder, ("presets", "calm"), {"presets.calm.top_p": "0.6"})
    assert problems == {"presets.calm.top_p": "entangled"}
    await save(folder, ("presets", "same"), {"presets.same.top_p": "0.7"})
    assert [each.top_p for each in load_home(folder).settings.presets.values()] == [0.5, 0.7]


async def test_prices_and_request_fields_are_set_and_cleared(folder):
    extra = '{"top_k": 40, "stop": ["a"]}'
    await save(folder, ("model",), {"model.price.input": "1", "model.extra_body": extra})
    model = load_home(folder).settings.model
    assert (model.price.input, model.extra_body) == (1, {"top_k": 40, "stop": ["a"]})
    assert await save(folder, ("model",), {"model.price.input": "", "model.extra_body": ""}) == FILE


async def test_bad_values_are_named_and_nothing_is_saved(folder):
    typed = {"model.retries": "99", "model.top_p": "high", "model.api_key_env": "new-key-0002"}
    problems = await refused(folder, ("model",), typed)
    assert problems == {"model.retries": "needs_le", "model.top_p": "needs_number"}


async def test_two_people_keep_each_others_changes_and_hear_of_a_clash(folder):
    was = {field.name: field.value for field in (await opened(folder).form(("model",))).fields}
    await asyncio.gather(
        save(folder, ("model",), was | {"model.retries": "5", "model.api_key_env": ""}, was),
        save(folder, ("model",), was | {"model.queue": "7", "model.api_key_env": ""}, was),
    )
    model = load_home(folder).settings.model
    assert (model.retries, model.queue) == (5, 7)
    problems = await refused(folder, ("model",), {"model.retries": "1"}, was)
    assert problems == {"model.retries": "conflict"}


async def test_a_key_is_not_saved_for_an_address_that_its_writer_never_saw(folder):
    was = {"model.base_url": "https://old.example/v1"}
    problems = await refused(folder, ("model",), was | {"model.api_key_env": "new-key-0002"}, was)
    assert problems == {"model.base_url": "conflict"}


@pytest.mark.parametrize(
    ("path", "typed", "key"),
    [
        (("model",), {"model.base_url": "https://two.example/v1"}, "model.api_key_env"),
        (("model",), {"model.base_url": "https://one.example/other/v1"}, "model.api_key_env"),
        (("discord",), {"discord.api_base": "https://two.example"}, "discord.token_env"),
        (("discord",), {"discord.gateway_url": "wss://two.example"}, "discord.token_env"),
    ],
)
async def test_a_saved_key_does_not_follow_a_changed_address(folder, path, typed, key):
    assert await refused(folder, path, typed) == {key: "key_again"}
    await save(folder, path, typed | {key: "new-key-0002"})
    assert "new-key-0002" in load_home(folder).secrets()
    assert all(each in (folder / ".env").read_text() for each in ("# Keys.\n", "  # from May\n\n"))


async def test_turning_a_section_off_and_on_does_not_free_its_key(folder):
    await opened(folder).remove(("discord",))
    typed = {"discord.api_base": "https://two.example"}
    assert await refused(folder, ("discord",), typed) == {"discord.token_env": "key_again"}


async def test_a_proxy_that_could_read_the_key_counts_as_an_address(folder):
    proxy = {"model.proxy": "proxy.example:1"}
    await save(folder, ("model",), {"model.base_url": "http://a.example", "model.api_key_env": "k"})
    assert await refused(folder, ("model",), proxy) == {"model.api_key_env": "key_again"}
    assert await refused(folder, (), {"proxy": "a.example:1"}) == {"model.api_key_env": "key_again"}
    assert "proxy: none" in await save(folder, (), {"proxy": "none"})
    further = {"models.b.proxy": "proxy.example:1", "models.b.name": "b"}
    assert await refused(folder, ("models", "b"), further) == {"models.b.api_key_env": "key_again"}


async def test_a_key_in_the_environment_stays_behind_when_another_is_typed(folder, monkeypatch):
    monkeypatch.setenv("MODEL_API_KEY", "from-outside")
    typed = {"model.base_url": "https://two.example/v1", "model.api_key_env": "new-key-0002"}
    await save(folder, ("model",), typed)
    home = load_home(folder)
    assert home.secret(home.settings.model.api_key_env) == "new-key-0002"


async def test_a_shared_key_is_not_replaced_for_the_others(folder):
    embedding = "embedding: {base_url: 'https://one.example', name: e, api_key_env: MODEL_API_KEY}"
    (folder / "talekeep.yaml").write_text(FILE + embedding)
    await save(folder, ("embedding",), {"embedding.api_key_env": "new-key-0002"})
    assert read_secrets(folder)["MODEL_API_KEY"] == KEY
    assert read_secrets(folder)["EMBEDDING_API_KEY"] == "new-key-0002"


async def test_a_removed_key_leaves_the_file(folder):
    await save(folder, ("model",), {}, {}, ["model.api_key_env"])
    assert read_secrets(folder) == {"DISCORD_TOKEN": "discord-0001"}
    assert load_home(folder).settings.model.api_key_env is None


@pytest.mark.parametrize("proxy", ["socks5://me:p@ss@host:1", "me:p@ss@host:1"])
async def test_a_password_in_an_address_is_hidden_and_cannot_be_moved(folder, proxy):
    await save(folder, (), {"proxy": proxy})
    shown = {field.name: field.value for field in (await opened(folder).form()).fields}
    assert shown["proxy"] == proxy.replace("p@ss", "••••••")
    assert proxy in await save(folder, (), shown | {"currency": "€"}, shown)
    moved = {"proxy": shown["proxy"].replace("host", "other")}
    assert await refused(folder, (), moved, shown) == {"proxy": "password_again"}


async def test_a_setting_that_a_variable_wins_over_is_not_saved_in_vain(folder, monkeypatch):
    monkeypatch.setenv("TALEKEEP_MODEL__NAME", "outside")
    assert await refused(folder, ("model",), {"model.name": "b"}) == {"model.name": "overridden"}


def test_a_moderator_is_not_the_operator(folder):
    with pytest.raises(NotAllowed):
        Configuration(load_home(folder), Person("discord:1", "Lin", moderator=True))
