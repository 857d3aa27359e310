"""Install Talekeep into .venv, then use it. Needs nothing but Python 3.11 or newer.

python start.py              chat in the terminal
python start.py test [ARGS]  run the tests; ARGS go to pytest
python start.py ARGS         any other `talekeep` command, such as `init` or `run`
"""

import hashlib
import os
import signal
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
OLDEST_PYTHON = (3, 11)
MOST_WORKERS = 8


def install(extras: str) -> None:
    """Does nothing when these extras were installed from today's requirements."""
    requirements = b"".join((ROOT / n).read_bytes() for n in ("pyproject.toml", "constraints.txt"))
    # An upgrade can put another Python behind the venv's link, and that one finds no packages.
    version = str(sys.version_info[:2]).encode()
    fingerprint = hashlib.sha256(requirements + bytes(ROOT) + version).hexdigest()
    stamp = VENV / f"installed-{extras}"
    if PYTHON.exists() and stamp.exists() and stamp.read_text() == fingerprint:
        return
    print("Installing into .venv (once) / 正在安装到 .venv（仅首次）", file=sys.stderr)
    pip = [str(PYTHON), "-m", "pip"]
    try:
        if not PYTHON.exists() or subprocess.run([*pip, "-V"], capture_output=True).returncode:
            # Linked, as `python -m venv` does it: some builds of Python do not run from a copy.
            venv.create(VENV, clear=not PYTHON.exists(), symlinks=os.name != "nt", with_pip=True)
        command = [*pip, "install", "-q", "-c", "constraints.txt", "-e", f".[{extras}]"]
        subprocess.run(command, cwd=ROOT, check=True, stdin=subprocess.DEVNULL, stdout=sys.stderr)
    except subprocess.CalledProcessError:
        sys.exit(
            "The installation failed; the cause is above. Check the network and run this again; "
            "on Debian or Ubuntu, install python3-venv first.\n"
            "安装失败，原因见上。请检查网络后重试；Debian 或 Ubuntu 需要先安装 python3-venv。"
        )
    except OSError as error:
        sys.exit(f"Cannot write to {VENV} / 无法写入 {VENV}: {error.strerror}")
    except KeyboardInterrupt:
        sys.exit("\nStopped. Run this again to go on. / 已中断，重新运行即可继续。")
    stamp.write_text(fingerprint)


def hand_over(*arguments: str) -> None:
    command = [str(PYTHON), "-m", *arguments]
    if os.name != "nt":
        os.execv(PYTHON, command)
    # Windows has no exec: stay as the parent, and leave Ctrl+C to the child.
    child = subprocess.Popen(command)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    sys.exit(child.wait())


def main() -> None:
    if sys.version_info < OLDEST_PYTHON:
        sys.exit("Talekeep needs Python 3.11 or newer. / Talekeep 需要 Python 3.11 或更新版本。")
    command, *rest = sys.argv[1:] or ["chat"]
    if command == "test":
        install("local,templates,dev")
        os.chdir(ROOT)
        # The tests start hundreds of processes, and each would compile the bot again.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        # Tests also wait, so a core has time for two.
        workers = min(2 * (os.cpu_count() or 1), MOST_WORKERS)
        hand_over("pytest", "-n", str(workers), *rest)
    else:
        install("local,templates")
        hand_over("bot", command, *rest)


if __name__ == "__main__":
    main()
