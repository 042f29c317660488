"""The `gotlm` command. Each subcommand's module imports the core only when it runs."""

import argparse
import io
import os
import sys
import warnings
from collections.abc import Sequence

from gotlm_core import __version__
from gotlm_core.cli import app, evaluate, hits, predict, reference, train, variants
from gotlm_core.cli.console import note
from gotlm_core.errors import GotlmError

COMMANDS = (app, predict, hits, variants, train, evaluate, reference)
UNUSABLE, INTERRUPTED, READER_GONE = 2, 130, 141


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="gotlm", description="Where in the cell a protein lives, and why to believe it."
    )
    parser.add_argument("--version", action="version", version=f"gotlm {__version__}")
    commands = parser.add_subparsers(title="commands", required=True, metavar="COMMAND")
    for command in COMMANDS:
        command.register(commands)
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    options = build_parser().parse_args(arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", newline="")
    warnings.showwarning = lambda message, *_, **__: note(f"gotlm: {message}")
    # openpyxl's writers, dropped after a full disk or Ctrl-C, print tracebacks as they are freed.
    sys.unraisablehook = lambda _: None
    try:
        options.run(options)
        sys.stdout.flush()  # a full disk must show in the exit status
        return 0
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return READER_GONE
    except GotlmError as error:
        note(f"gotlm: {error}")
        return UNUSABLE
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        note(f"gotlm: {place}{error.strerror or error}.")
        return UNUSABLE
    except MemoryError:
        note("gotlm: There is not enough memory. Split the input, or use a larger machine.")
        return UNUSABLE
    except KeyboardInterrupt:
        note("gotlm: interrupted")
        return INTERRUPTED
