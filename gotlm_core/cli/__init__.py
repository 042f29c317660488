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
    try:
        return options.run(options) or 0
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return READER_GONE
    except (GotlmError, OSError) as error:
        note(f"gotlm: {error}")
        return UNUSABLE
    except KeyboardInterrupt:
        note("gotlm: interrupted")
        return INTERRUPTED
