"""Regenerates the how-tos' images: `python -m tests.app.job_screenshots [FOLDER]`."""

import io
import sys
from pathlib import Path

from PIL import Image

from gotlm_core.paths import APP_ROOT
from tests.app.driver import PATIENCE, chromium, click, serve, wait_for

SHOTS = {
    "hit_list": ("Mitochondrial proteins", "Predicted compartments", 1860),
    "variants": ("Lose a signal peptide", "Where the change comes from", 1480),
}


def main(folder=APP_ROOT / "docs" / "images"):
    with serve(folder) as address, chromium() as browser:
        for name, (example, sign, height) in SHOTS.items():
            page = browser.new_page(viewport={"width": 1440, "height": height})
            page.goto(f"{address}/{name}")
            click(page, example)
            wait_for(page, sign)
            page.locator(".js-plotly-plot .bars").last.wait_for(timeout=PATIENCE * 1000)
            page.mouse.move(0, 0)
            page.wait_for_timeout(4000)  # charts and tables draw after the page has run
            image = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
            small = image.quantize(256, Image.Quantize.FASTOCTREE)
            small.save(Path(folder) / f"{name}.png", optimize=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
