"""The options for GO terms from outside the reference, shared by several commands."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from gotlm_core.progress import Progress

if TYPE_CHECKING:
    from gotlm_core.features.supplied import TermSource


def add_term_options(parser: ArgumentParser) -> None:
    about = "For the methods go-tlm and mlmk-tlm, and models trained with them."
    add = parser.add_argument_group("supplied GO terms", about).add_argument
    add(
        "--annotations",
        type=Path,
        action="append",
        default=[],
        metavar="FILE",
        help="InterProScan, GAF or eggNOG-mapper output; may be repeated",
    )
    add("--pfam", type=Path, metavar="FILE", help="scan against this library (Pfam-A.hmm)")
    add("--pfam2go", type=Path, metavar="FILE", help="the GO terms of Pfam's families")
    add("--ebi", action="store_true", help="send each sequence's MD5 to InterPro at EBI")
    add("--email", metavar="ADDRESS", help="with --ebi: also send unknown sequences for a scan")
    add("--interpro2go", type=Path, metavar="FILE", help="with --ebi (default: download it once)")


def term_files(arguments: Namespace) -> list[Path]:
    files = [*arguments.annotations, arguments.pfam, arguments.pfam2go, arguments.interpro2go]
    return [path for path in files if path is not None]


def supplied_terms(arguments: Namespace, progress: Progress) -> TermSource | None:
    from gotlm_core.features.term_sources import check_method, term_source

    if "method" in arguments and (arguments.annotations or arguments.pfam or arguments.ebi):
        check_method(arguments.method)  # before a large file is read
    names = ("annotations", "pfam", "pfam2go", "ebi", "email", "interpro2go", "threads")
    return term_source(**{name: getattr(arguments, name) for name in names}, progress=progress)
