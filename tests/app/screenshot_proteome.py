"""Regenerates docs/images/proteome.png: `python -m tests.app.screenshot_proteome [FOLDER]`."""

import io
import sys
from pathlib import Path

from PIL import Image

from gotlm_core.installed import open_reference
from gotlm_core.paths import APP_ROOT
from tests.app.driver import chromium, click, serve, upload, wait_for


def human_sample(count=200):
    reference = open_reference()
    human = reference.entries.to_pandas().query("gene != ''").sample(count, random_state=0)
    return "".join(
        f">{row.accession} {row.name}\n{reference.sequence(row.Index)}\n"
        for row in human.itertuples()
    )


def main(folder=APP_ROOT / "docs" / "images"):
    with serve(folder) as address, chromium() as browser:
        page = browser.new_page(viewport={"width": 1440, "height": 1400})
        page.goto(f"{address}/proteome")
        upload(page, "proteome", "human.fasta", human_sample().encode())
        page.get_by_text("Treat as novel").click()
        wait_for(page, "human.fasta")
        click(page, "Start")
        wait_for(page, "Click a row")
        page.locator(".dvn-scroller").wait_for()
        page.mouse.move(0, 0)
        page.wait_for_timeout(2000)  # the table draws after the page has run
        image = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
        image.quantize(256, Image.Quantize.FASTOCTREE).save(Path(folder) / "proteome.png")


if __name__ == "__main__":
    main(*sys.argv[1:])
