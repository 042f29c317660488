"""Regenerates docs/images: `python -m tests.app.screenshots [SCENE ...]`."""

import io
import sys
from tempfile import TemporaryDirectory

from PIL import Image

from gotlm_core.installed import BUNDLED_REFERENCE
from gotlm_core.paths import APP_ROOT, ASSETS
from gotlm_core.reference.store import Reference
from tests.app.driver import PATIENCE, chromium, click, serve, upload, visit, wait_for

WIDTH = 1440


def save(page, name, tallest=2000):
    """The page down to its last element, in 256 colours to keep the file small."""
    page.set_viewport_size({"width": WIDTH, "height": tallest})
    page.mouse.move(0, 0)
    page.wait_for_timeout(3000)  # charts and tables draw after the page has run
    content = page.get_by_test_id("stMainBlockContainer").bounding_box()
    clip = {"x": 0, "y": 0, "width": WIDTH, "height": min(content["height"] - 30, tallest)}
    image = Image.open(io.BytesIO(page.screenshot(clip=clip))).convert("RGB")
    small = image.quantize(256, Image.Quantize.FASTOCTREE)
    small.save(APP_ROOT / "docs" / "images" / f"{name}.png", optimize=True)


def example(page, path, name, last_text):
    page.goto(path)
    click(page, name)
    wait_for(page, last_text)


def predict(page):
    example(page, "/", "Textbook proteins", "See the evidence")
    save(page, "predict")
    visit(page, "Evidence", "Motif evidence")
    save(page, "evidence")
    visit(page, "Threshold", "Each location's cut")
    for _ in range(2):
        page.get_by_role("slider").press("PageDown")
    save(page, "threshold")


def homologs(page):
    example(page, "/evidence", "Homologs that disagree", "Motif evidence")
    page.get_by_role("tab", name="Homologs").click()
    save(page, "homologs")


def hit_list(page):
    example(page, "/hit_list", "Mitochondrial proteins", "Predicted compartments")
    save(page, "hit_list")


def variants(page):
    example(page, "/variants", "Lose a signal peptide", "Where the change comes from")
    save(page, "variants")


def proteome(page):
    store = Reference(BUNDLED_REFERENCE)
    human = store.entries.to_pandas().query("gene != ''").sample(200, random_state=0)
    records = (f">{p.accession} {p.gene}\n{store.sequence(p.Index)}\n" for p in human.itertuples())
    page.goto("/proteome")
    upload(page, "proteome", "human.fasta", "".join(records).encode())
    page.get_by_text("Treat as novel").click()
    wait_for(page, "human.fasta")
    click(page, "Start")
    wait_for(page, "Click a row")
    save(page, "proteome")


def model(page):
    page.goto("/model")
    wait_for(page, "Distinct sequences")
    save(page, "model", tallest=1895)


def train(page):
    page.goto("/train")
    upload(page, "labelled", "labelled.csv", (ASSETS / "templates" / "labelled.csv").read_bytes())
    wait_for(page, "Name of the model")
    save(page, "train")


def reference(page):
    page.goto("/reference")
    wait_for(page, "Download and update")
    save(page, "reference")


SCENES = {
    scene.__name__: scene
    for scene in (predict, homologs, hit_list, variants, proteome, model, train, reference)
}


def main(names):
    # A data folder of its own: the bundled model is in use, and no job stays behind.
    with (
        TemporaryDirectory() as data,
        serve(data, GOTLM_DATA=data) as address,
        chromium() as browser,
    ):
        for name in names or SCENES:
            page = browser.new_page(base_url=address, viewport={"width": WIDTH, "height": 1000})
            page.set_default_timeout(PATIENCE * 1000)
            SCENES[name](page)
            page.close()


if __name__ == "__main__":
    main(sys.argv[1:])
