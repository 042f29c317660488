"""Regenerates docs/images/reference.png: `python -m tests.app.screenshot_reference`."""

import io

from PIL import Image

from gotlm_core.paths import APP_ROOT
from tests.app.driver import chromium, serve, wait_for


def main(folder=APP_ROOT / "docs" / "images"):
    with serve(folder) as address, chromium() as browser:
        page = browser.new_page(viewport={"width": 1440, "height": 760})
        page.goto(f"{address}/reference")
        wait_for(page, "Download and update")
        page.wait_for_timeout(1000)  # for the icons' font
        image = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
        image.quantize(256, Image.Quantize.FASTOCTREE).save(folder / "reference.png", optimize=True)


if __name__ == "__main__":
    main()
