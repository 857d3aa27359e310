"""The `talekeep` command, as a real process."""

import asyncio
import base64
import sys
import zipfile
from pathlib import Path

import pytest
import yaml

from bot.i18n import UserError, render
from bot.settings.home import load_home
from tests.harness import TERMINAL_PROMPT, until
from tests.rig.model import Stream
from tests.rig.patience import PATIENCE

ROOT = Path(__file__).parents[2]


async def test_chat_reads_a_pipe_and_goes_on_where_it_was(home, model):
    model.will("王都有七层。")
    code, output = await home.cli("chat", stdin="/rp use alice\n小爱，我们去王都吧\n")
    assert code == 0 and output.endswith("爱丽丝: 王都有七层。\n\n") and "蓝罩灯" in model.prompt
    await home.cli("chat", "mira", stdin="A bed, please.\n")
    assert "王都" not in model.prompt
    await home.cli("chat", "alice", stdin="然后呢？\n/rp off\n")
    assert "王都有七层。" in model.prompt
    _, output = await home.cli("chat", stdin="还在吗\n")
    assert "/rp use" in output and len(model.requests) == 3


@pytest.mark.parametrize("encoding", ["gbk", "utf-16"])
async def test_a_pipe_from_windows_is_read_in_its_encoding(home, model, encoding):
    chat = await home.spawn("chat", "alice", stdin=asyncio.subprocess.PIPE)
    await chat.communicate("上楼吧\r\n小爱，你好\r\n".encode(encoding))
    assert ": 上楼吧" in model.prompt and model.prompt.endswith(": 小爱，你好")


async def test_a_pipe_is_read_no_faster_than_it_is_played(home, model):
    model.will(Stream([asyncio.Event()]))
    chat = await home.spawn("chat", stdin=asyncio.subprocess.PIPE)
    try:
        chat.stdin.write(b"hello\n" * 500_000)
        await until(lambda: model.requests)
        with pytest.raises(TimeoutError):
            await asyncio.wait_for(chat.stdin.drain(), 1)
    finally:
        chat.kill()
        await chat.wait()


async def test_files_reload_when_they_change(home, model):
    pipe = asyncio.subprocess.PIPE
    chat = await home.spawn("chat", stdin=pipe, stdout=pipe)

    async def eventually(command, expected):
        async with asyncio.timeout(PATIENCE):
            while True:
                chat.stdin.write(f"{command}\n/rp sentinel\n".encode())
                if expected in (await chat.stdout.readuntil(b"sentinel")).decode():
                    return
                await asyncio.sleep(0.1)

    try:
        await eventually("/rp list", "mira")
        home.write("personas/ann.yaml", "name: Ann\ndescription: A baker.")
        await eventually("/rp list", "A baker.")
        home.write("personas/ann.yaml", "name: Ann\ndescription: A smith.")
        await eventually("/rp list", "A smith.")
        home.write("personas/ann.yaml", "name: [")
        log = home.folder / "data/chat.log"
        await until(lambda: log.exists() and "last good version" in log.read_text("utf-8"))
        await eventually("/rp list", "A smith.")
    finally:
        await chat.communicate(b"/quit\n")
    assert chat.returncode == 0


async def test_a_terminal_completes_streams_recalls_and_interrupts(terminal, model):
    async with terminal() as typing:
        await typing("/rp use al", "爱丽丝")
        await typing("\t", "ice")
        await typing("\r", f"(?s)joins.*{TERMINAL_PROMPT}")
        model.will(Stream(["Streamed early", asyncio.Event()]))
        await typing("hello there\r", "Streamed early")
        await typing("\x03", TERMINAL_PROMPT)
        await typing("\x1b[A", "hello there")
        await typing("\r", "Reply 2")
    assert "Streamed early" not in model.prompt


async def test_validate_exits_1_on_errors_only(empty_home):
    empty_home.write("personas/a.yaml", "name: A\ncolour: red")
    assert (await empty_home.cli("validate"))[0] == 0
    empty_home.write("personas/a.yaml", "name: A\nworlds: nowhere")
    code, output = await empty_home.cli("validate", env={"TALEKEEP_LANGUAGE": "zh"})
    assert code == 1 and "错误：personas/a.yaml:2" in output


async def test_init_writes_a_home_and_never_overwrites(empty_home):
    token = base64.b64encode(b"123456789012345678").decode() + ".x.y"
    answers = f"1\nDeepSeek\n\nkey #1\n7\nboth\n{token}\n"
    code, output = await empty_home.cli("init", stdin=answers)
    home = load_home(empty_home.folder)
    assert code == 0 and home.warnings == []
    assert home.settings.model.base_url == "https://api.deepseek.com/v1"
    assert home.secret(home.settings.model.api_key_env) == "key #1"
    assert "client_id=123456789012345678" in output and "permissions=70678518811648" in output
    assert "ws://127.0.0.1:8080/onebot/v11/ws" in output and home.secret("ONEBOT_TOKEN") in output
    written = {path: path.read_bytes() for path in home.folder.iterdir() if path.is_file()}
    assert token.encode() not in written[home.folder / "talekeep.yaml"]

    code, output = await empty_home.cli("init", stdin=answers)
    assert code == 1 and "already exists" in output
    assert all(path.read_bytes() == content for path, content in written.items())


async def test_init_with_any_url_leads_to_a_reply_and_leaves_an_env_file_alone(empty_home, model):
    env = empty_home.write(".env", "OTHER=1\n")
    _, output = await empty_home.cli("init", stdin=f"2\n6\nnonsense\n{model.url}\nm\n\nqq\n")
    assert "ONEBOT_TOKEN=" in output and env.read_text() == "OTHER=1\n"
    assert "爱丽丝: Reply 1." in (await empty_home.cli("chat", stdin="你好\n"))[1]


def test_settings_come_from_files_as_saved_and_from_the_environment(empty_home, monkeypatch):
    text = "language: zh-CN\r\ndiscord:\r\nonebot:\r\n  port: '9000'\r\n  prot: 1\r\nmodle: {a: b}"
    empty_home.write("talekeep.yaml", text.encode("utf-16"))
    empty_home.write(".env", "TALEKEEP_ONEBOT__HOST=::1\r\nKEY=a$b\r\n".encode("utf-8-sig"))
    monkeypatch.setenv("TALEKEEP_MODEL__CONTEXT_TOKENS", "8000")
    home = load_home(empty_home.folder)
    settings = home.settings
    assert (settings.language, settings.onebot.port, settings.onebot.host) == ("zh", 9000, "::1")
    assert (
        settings.discord and settings.model.context_tokens == 8000 and home.secret("KEY") == "a$b"
    )
    first, second = render(home.warnings, "en").splitlines()
    assert "talekeep.yaml:5" in first and "“port”?" in first and "“model”?" in second


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({"onebot": {"port": 70000}}, "talekeep.yaml:2: onebot.port: Write 65535 or less"),
        ({"model": {"base_url": "localhost:1"}}, "Write a whole address"),
        ({"model": {"base_url": "http://localhost"}}, "also give the model's name"),
        ({"model": {"api_key_env": "sk-pasted-key"}}, "put the secret itself in .env"),
        ({"model": "deepseek"}, "indented"),
    ],
)
def test_a_bad_setting_names_its_line_and_fix(empty_home, settings, expected):
    empty_home.write("talekeep.yaml", yaml.safe_dump(settings))
    with pytest.raises(UserError) as error:
        load_home(empty_home.folder)
    assert expected in str(error.value) and "sk-pasted" not in str(error.value)


async def test_a_wheel_brings_its_examples_translations_and_migrations(home, tmp_path):
    command = ("-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path, ROOT)
    assert await (await asyncio.create_subprocess_exec(sys.executable, *command)).wait() == 0
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
    (tmp_path / "site/bot/examples/personas/proof.yaml").write_text("name: From the wheel")
    env = {"PYTHONPATH": str(tmp_path / "site"), "TALEKEEP_LANGUAGE": "zh"}
    code, output = await home.cli("chat", stdin="你好\n/rp list\n", env=env)
    assert code == 0 and "爱丽丝: Reply 1." in output and "From the wheel" in output
