"""Start gotlm from a checkout, installing it in .venv first if need be.

python run.py [--port N]     the app
python run.py predict FILE   any other gotlm command
python run.py test [ARGS]    the tests; ARGS go to pytest
python run.py install [dev]  install only, with these extras
"""

# No syntax newer than Python 3.6 here, so that an old Python gets as far as the version message.
import hashlib
import os
import signal
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
STAMP = VENV / "gotlm-installed.txt"


def step(remedy: str, *command: object) -> None:
    # On standard error, so that `run.py predict > table.csv` gives a clean table.
    if subprocess.call([str(part) for part in command], stdout=sys.stderr):
        sys.exit("gotlm: " + remedy)


def install(extras: "list[str]") -> None:
    """Make .venv hold the project and `extras`, unless it does since the requirements changed."""
    lists = b"".join((ROOT / name).read_bytes() for name in ("requirements.txt", "pyproject.toml"))
    # An editable install holds the checkout's path, so a moved checkout is installed again.
    digest = hashlib.sha256(lists + os.fsencode(ROOT)).hexdigest()
    stamp = STAMP.read_text().split() if STAMP.exists() and PYTHON.exists() else []
    if {digest, *extras} <= set(stamp):
        return
    print("Installing gotlm in", VENV, "(a few minutes the first time)", file=sys.stderr)
    if not stamp:
        remedy = "could not create .venv. On Debian or Ubuntu, install python3-venv."
        # A link to a Python that has since been removed would be kept.
        clear = [] if PYTHON.exists() else ["--clear"]
        step(remedy, sys.executable, "-m", "venv", *clear, VENV)
    extras = sorted({*extras, *stamp[1:]})
    project = str(ROOT) + ("[" + ",".join(extras) + "]" if extras else "")
    remedy = "the install failed; pip says why above. If it keeps failing, delete .venv."
    step(remedy, PYTHON, "-m", "pip", "install", "--disable-pip-version-check", "-e", project)
    STAMP.write_text(" ".join([digest, *extras]))


def hand_over(*arguments: str) -> int:
    command = [str(PYTHON), "-m", *arguments]
    if os.name != "nt":
        os.execv(PYTHON, command)  # so that stopping this process stops the app
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl+C reaches the child, which answers it
    return subprocess.call(command)


def main(arguments: "list[str]") -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        found = sys.version.split()[0]
        sys.exit("gotlm needs Python 3.11 or newer, and this is " + found + ". See python.org.")
    first = arguments[0] if arguments else ""
    if first in ("-h", "--help"):
        print(__doc__)
        return 0
    if first == "install":
        install(arguments[1:])
        return 0
    if first == "test":
        install(["test"])
        os.chdir(ROOT)
        return hand_over("pytest", *arguments[1:])
    install([])
    names_command = first == "--version" or first[:1].isalpha()
    return hand_over("gotlm_core", *(arguments if names_command else ["app", *arguments]))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
