"""Outgoing connections, through HTTP and SOCKS proxies on loopback."""

import contextlib
import hashlib
import os
import ssl

import pytest
import trustme
from aiohttp import web as server_side

from bot import downloads, web, web_proxy
from bot.i18n import UserError
from bot.settings.home import load_home
from bot.settings.network import proxy_address
from tests.harness import API_KEY, free_port, until
from tests.rig.official_qq import SECRET, OfficialQQ
from tests.rig.proxy import FAR_HOST, Proxy, far

PASSWORD = "p@ss/word:1"


@pytest.fixture(autouse=True)
def own_environment():
    """Adopting a home writes to the environment, and this machine may have a proxy of its own."""
    outer = dict(os.environ)
    for name in outer:
        if name.lower().endswith("_proxy") or name.startswith("HF_"):
            del os.environ[name]
    yield
    os.environ.clear()
    os.environ.update(outer)
    for cached in (web_proxy._shared_proxy, web.certificates, downloads._tls):
        cached.cache_clear()


@pytest.fixture(params=["http", "socks5"])
async def proxy(request):
    async with Proxy(request.param, "gwen", PASSWORD) as running:
        yield running


def adopt(home):
    web_proxy.adopt(load_home(home.folder))


@contextlib.asynccontextmanager
async def site(handler, tls=None):
    runner = server_side.ServerRunner(server_side.Server(handler))
    await runner.setup()
    await server_side.TCPSite(runner, "127.0.0.1", 0, ssl_context=tls).start()
    try:
        yield f"{'https' if tls else 'http'}://127.0.0.1:{runner.addresses[0][1]}"
    finally:
        await runner.cleanup()


async def card(request):
    is_leaked = request.secure and "Proxy-Authorization" in request.headers
    return server_side.Response(body=b"the proxy's password" if is_leaked else b"a card")


def serving(authority):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert(FAR_HOST, "127.0.0.1").configure_cert(context)
    return context


@pytest.fixture
def authority(tmp_path):
    trusted = trustme.CA()
    trusted.cert_pem.write_to_path(tmp_path / "authority.pem")
    os.environ["SSL_CERT_FILE"] = str(tmp_path / "authority.pem")
    downloads._tls.cache_clear()
    return trusted


async def test_discord_official_qq_and_the_model_all_take_it(home, proxy, discord, model, server):
    async with OfficialQQ() as official:
        qq_port = int(official.url.rpartition(":")[2])
        official.url = far(official.url)
        home.configure(official_qq=official.settings, model={"base_url": far(model.url)})
        home.configure(discord={key: far(url) for key, url in home.settings["discord"].items()})
        secrets = f"MODEL_API_KEY={API_KEY}\nDISCORD_TOKEN=rig-token\nQQ_APP_SECRET={SECRET}\n"
        home.write(".env", f"{secrets}ALL_PROXY={proxy.url}\n")
        await server.start()
        await until(lambda: discord.shards and official.greetings)
        await discord.ready()
        await official.ready()
        channel = discord.channels[1]
        await discord.slash(channel, discord.moderator, "rp use", "mira")
        model.will("A bed is two coins.")
        await discord.say(channel, discord.moderator, "Mira, a bed?")
        await until(lambda: any("two coins" in each.text for each in discord.messages(channel)))
    assert {model.port, discord.port, qq_port} == set(proxy.asked)
    assert PASSWORD not in server.log


async def test_a_models_own_proxy_wins_and_is_shared_with_its_address(home, proxy, model, game):
    home.configure(proxy=f"socks5://127.0.0.1:{free_port()}", models={"deep": {"name": "deep"}})
    home.configure(model={"base_url": far(model.url), "proxy": proxy.url})
    adopt(home)
    await game.rp("use mira")
    await game.rp("settings set model deep")
    assert (await game.say("Mira, hello"))[0] == "Reply 1."
    assert model.requests[0].body["model"] == "deep" and set(proxy.asked) == {model.port}


async def test_a_download_is_tunnelled_with_its_certificate_checked(home, proxy, authority):
    home.configure(proxy=proxy.url)
    adopt(home)
    async with site(card, serving(authority)) as good, site(card, serving(trustme.CA())) as forged:
        assert await downloads.fetch(far(good), 1) == b"a card"
        with pytest.raises(UserError, match="could not be downloaded"):
            await downloads.fetch(far(forged), 1)
        assert await downloads.fetch(good, 1) == b"a card"
    assert PASSWORD in load_home(home.folder).secrets()
    assert len(proxy.asked) == 2  # This machine was reached directly.


async def test_a_picture_host_with_only_an_old_cipher_is_reached():
    authority = trustme.CA(key_type=trustme.KeyType.RSA)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1", key_type=trustme.KeyType.RSA).configure_cert(context)
    context.maximum_version = ssl.TLSVersion.TLSv1_2
    context.set_ciphers("AES128-GCM-SHA256")
    async with site(card, context) as url:
        with pytest.raises(UserError):
            await downloads.fetch(url, 1)
        authority.configure_trust(downloads._tls())
        assert await downloads.fetch(url, 1) == b"a card"


async def test_a_proxy_that_refuses_is_a_failure_to_connect_that_keeps_its_password(proxy):
    wrong = proxy.url.replace("word", "ward")
    for address in (wrong, f"{proxy.kind}://127.0.0.1:{free_port()}"):
        async with web.client(proxy=address) as client:
            with pytest.raises(web.FAULTS) as failure:
                await client.get(f"https://{FAR_HOST}:1/")
        assert web.never_connected(failure.value) and "ward" not in repr(failure.value)


async def test_the_demo_model_comes_from_a_mirror_in_the_env_file(empty_home, proxy):
    weights, commit = b"not a model", "1" * 40

    async def mirror(request):
        if "/tree/" in request.path:
            entry = {"type": "file", "path": "tiny.gguf", "size": len(weights), "oid": commit}
            return server_side.json_response([entry])
        headers = {"X-Repo-Commit": commit, "ETag": f'"{hashlib.sha1(weights).hexdigest()}"'}
        return server_side.Response(body=weights, headers=headers)

    empty_home.configure(model={"name": "someone/tiny"}, proxy=proxy.url)
    async with site(mirror) as url:
        # One mirror is next door, and the other can only be reached through the proxy.
        endpoint = url if proxy.kind == "http" else far(url)
        cache = empty_home.folder / "cache"
        empty_home.write(".env", f"HF_ENDPOINT={endpoint}\nHF_HOME={cache}\n")
        _, output = await empty_home.cli("chat")
    assert "could not load tiny.gguf" in output, output
    assert next(cache.rglob("tiny.gguf")).read_bytes() == weights
    assert bool(proxy.asked) == (proxy.kind == "socks5")


def test_this_machine_and_its_network_are_reached_directly(empty_home):
    empty_home.write(
        ".env", "https_proxy=127.0.0.1:7890\nHTTP_PROXY=squid\nNO_PROXY=.example.org\n"
    )
    adopt(empty_home)
    near = "localhost ::1 127.0.0.2 192.168.1.9 10.1.2.3 100.64.0.7 fd00::1 ollama nas.local"
    for host in (*near.split(), "host.docker.internal", "api.example.org"):
        assert web_proxy.proxy_for("https", host) is None, host
    assert web_proxy.proxy_for("wss", "example.com") == "http://127.0.0.1:7890"
    assert web_proxy.proxy_for("http", "example.com") == "http://squid"
    assert web_proxy.proxy_for("https", "example.com", own="none") is None
    assert web_proxy.proxy_for("http", "ollama", own="socks5://a:1") == "socks5://a:1"


@pytest.mark.parametrize(
    ("setting", "expected"),
    [(None, "http://shell:1"), ("socks://setting", "socks5://setting:1080"), ("off", None)],
)
def test_the_setting_wins_over_the_shell_and_that_over_the_env_file(empty_home, setting, expected):
    os.environ["HTTPS_PROXY"] = "http://shell:1"
    empty_home.write(".env", "https_proxy=http://file:1\n")
    empty_home.configure(**({"proxy": setting} if setting else {}))
    adopt(empty_home)
    assert web_proxy.proxy_for("https", "example.com") == expected


@pytest.mark.parametrize("written", ["7890", "yes", "ftp://a:1", "socks5://a:port", "http://"])
def test_what_is_no_proxy_is_refused_with_an_example(empty_home, written):
    empty_home.configure(proxy=written)
    with pytest.raises(UserError, match=r"talekeep.yaml:1: proxy: .*socks5://127.0.0.1:1080"):
        load_home(empty_home.folder)
    assert proxy_address(" HTTP://a:1/ ") == "http://a:1"
