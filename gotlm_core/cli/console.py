"""Progress and notes, on standard error."""

import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from gotlm_core.progress import Progress


def note(text: str) -> None:
    print(text, file=sys.stderr)


@contextmanager
def progress_bars() -> Iterator[Progress]:
    """A bar for each stage that lasts over a second; in a log, a line every half minute."""
    from tqdm import tqdm

    bars: dict[str, tqdm] = {}
    interval = 0.2 if sys.stderr.isatty() else 30

    def report(stage: str, done: int, total: int) -> None:
        if stage not in bars:
            stack.close()
            bars.clear()
            bar = tqdm(
                desc=stage,
                total=total or None,
                initial=done,
                delay=1,
                mininterval=interval,
                unit="",
            )
            bars[stage] = stack.enter_context(bar)
        bars[stage].update(done - bars[stage].n)

    with ExitStack() as stack:
        yield report
