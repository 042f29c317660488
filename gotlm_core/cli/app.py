"""`gotlm app`: serve the browser app."""

import ipaddress
import os
import socket
from argparse import Namespace, _SubParsersAction

from gotlm_core.errors import InputError

LOOPBACK = "127.0.0.1"


def register(commands: _SubParsersAction) -> None:
    parser = commands.add_parser("app", help="open the app in a browser")
    parser.add_argument("--port", type=int, metavar="N", help="default: 8501, or the next one free")
    parser.add_argument(
        "--host",
        default=LOOPBACK,
        metavar="ADDRESS",
        help="listen here, for other machines too; there is no login (default: this machine only)",
    )
    parser.set_defaults(run=run)


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def _check_address(host: str, port: int | None) -> None:
    """Fail in plain words where the server would fail with a traceback."""
    if port is not None and not 1 <= port <= 65535:
        raise InputError(f"The port is from 1 to 65535, not {port}.")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        socket.create_server((host, port or 0), family=family).close()
    except OSError as error:
        raise InputError(
            f"Cannot listen: {error.strerror}. Try another --port or --host."
        ) from error


def run(options: Namespace) -> None:
    from streamlit.web import cli as streamlit

    from gotlm_core.paths import APP_ROOT

    host = options.host or LOOPBACK  # an empty address would mean every interface
    _check_address(host, options.port)
    if not is_loopback(host):
        os.environ["GOTLM_SHARED"] = "1"
    # Flags outrank the user's own Streamlit settings and environment.
    flags = [f"--server.address={host}", "--browser.gatherUsageStats=false"]
    if options.port:
        flags.append(f"--server.port={options.port}")
    if not is_loopback(host):  # or Streamlit asks an outside service for the machine's address
        flags.append(
            f"--browser.serverAddress={socket.gethostname() if host in ('0.0.0.0', '::') else host}"
        )
    streamlit.main(["run", str(APP_ROOT / "app.py"), *flags], "streamlit", standalone_mode=False)
