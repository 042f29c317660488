"""Regenerates docs/images: `python -m tests.app.screenshots [FOLDER [light|dark]]`."""

import io
import sys
from pathlib import Path

from PIL import Image

from gotlm_core.paths import APP_ROOT, ASSETS
from tests.app.driver import chromium, click, serve, upload, visit, wait_for


def main(folder=APP_ROOT / "docs" / "images", scheme="light"):
    with serve(folder) as address, chromium() as browser:
        page = browser.new_page(viewport={"width": 1440, "height": 1000}, color_scheme=scheme)

        def save(name, height):
            page.set_viewport_size({"width": 1440, "height": height})
            page.mouse.move(0, 0)
            page.wait_for_timeout(2000)  # charts and tables draw after the page has run
            image = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
            small = image.quantize(256, Image.Quantize.FASTOCTREE)
            small.save(Path(folder) / f"{name}.png", optimize=True)

        page.goto(address)
        click(page, "Textbook proteins")
        wait_for(page, "See the evidence")
        save("predict", 1500)
        visit(page, "Evidence", "Motif evidence")
        save("evidence", 1600)

        visit(page, "Threshold", "Each location's cut")
        for _ in range(2):
            page.get_by_role("slider").press("PageDown")
        save("threshold", 1560)
        visit(page, "Model", "Distinct sequences")
        save("model", 2000)
        visit(page, "Predict", "See the evidence")
        click(page, "Homologs that disagree")
        wait_for(page, "2 of 2 proteins")
        visit(page, "Evidence", "Motif evidence")
        page.get_by_role("tab", name="Homologs").click()
        save("homologs", 1250)
        visit(page, "Train", "Download a template")
        template = (ASSETS / "templates" / "labelled.csv").read_bytes()
        upload(page, "labelled", "labelled.csv", template)
        wait_for(page, "Name of the model")
        save("train", 1100)


if __name__ == "__main__":
    main(*sys.argv[1:])
