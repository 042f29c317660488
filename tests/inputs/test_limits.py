"""Past a limit the command refuses in plain words, with its memory and processor time capped."""

import gzip
import io
import json
import subprocess
import sys
import zipfile

import pytest

from tests.inputs.builders import PROTEIN, workbook

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's resource limits")

CAPPED = """
import contextlib, io, json, resource, sys
from gotlm_core.cli import main

resource.setrlimit(resource.RLIMIT_DATA, (2 * 2**30,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (90, 90))
for command in sys.argv[1:]:
    with contextlib.redirect_stderr(io.StringIO()) as said:
        print(json.dumps([main(command.split()), said.getvalue()]), flush=True)
"""


def packed(start, repeated, megabytes):
    megabyte = repeated * (2**20 // len(repeated))
    return gzip.compress(start) + gzip.compress(megabyte) * megabytes


def workbook_claiming(size):
    """Only the archive's directory is read, so the part need not really be that large."""
    with zipfile.ZipFile(saved := io.BytesIO(workbook([["id"]])), "a") as archive:
        archive.writestr("xl/more.xml", "")
        archive.getinfo("xl/more.xml").file_size = size
    return saved.getvalue()


def test_oversized_inputs_are_refused(tiny_lab, tmp_path):
    rows = "".join(f"{number}\tER\t{PROTEIN}\n" for number in range(50_001))
    cases = [
        ("hits", packed(b"id\n", b"A" * 1023 + b"\n", 3000), "1,024 MB once unpacked"),
        ("predict", workbook_claiming(2**31), "1,024 MB once unpacked"),
        ("predict", packed(b">a\n", b"A", 3000), "line is longer than the limit of 200 MB"),
        ("predict", packed(b"", b">a\nM\n", 120), "limit of 20,000,000 records"),
        ("predict", f">a\n{PROTEIN * 2001}".encode(), "limit is 40,000 residues"),
        ("hits", packed(b"", b"\n", 100), "limit of 2,000,000 rows"),
        ("hits", packed(b"", b"P00000\n", 2), "limit of 200,000 rows"),
        ("hits", b"P00000\t1\n" * 1000 + b"P00000" + b"\t1" * 500_000, "50,000,000 cells"),
        ("evaluate", f"id\tlabels\tsequence\n{rows}".encode(), "limit of 50,000 proteins"),
        ("variants", packed(b"", f">a\n{PROTEIN}\n".encode(), 20), "At most 500 variants"),
    ]
    for number, (_, content, _) in enumerate(cases):
        (tmp_path / f"{number}.in").write_bytes(content)
    commands = [f"{name} {number}.in" for number, (name, *_) in enumerate(cases)]
    run = [sys.executable, "-c", CAPPED, *commands]
    printed = subprocess.run(run, cwd=tmp_path, capture_output=True, text=True, check=True).stdout
    answers = [json.loads(line) for line in printed.splitlines() if line.startswith("[")]
    for (status, said), (*_, expected) in zip(answers, cases, strict=True):
        assert status == 2
        assert expected in said
