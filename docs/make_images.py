"""Make docs/images/: a PNG of each widget as a lecture shows it, and rewind.gif. Needs Chromium on PATH.

`python docs/make_images.py FOLDER dark` puts the other theme's images elsewhere, for a look.
"""

import io
import shutil
import sys
import tempfile
from pathlib import Path

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from PIL import Image, ImageOps
from playwright.sync_api import expect, sync_playwright

ROOT = Path(__file__).resolve().parents[1]
sys.path.append(str(ROOT))

from autograder.course import Course, init_course  # noqa: E402
from rlcourse import widgets  # noqa: E402
from tests.browser.servers import serving  # noqa: E402

POSES = {  # for widgets whose first picture says little: the controls' values
    "evaluation_sweeps": {"rewind": 3},
    "policy_rounds": {"rewind": 1},
    "value_sweeps": {"rewind": 6},
    "counted_model": {"episodes": 20},
    "pi_from_points": {"n": 1000},
    "returns_credited": {"rewind": 2},
    "mc_steps": {"rewind": 7},
    "td_steps": {"rewind": 5},
    "target_histograms": {"accuracy": 0.7},
    "drive_agent": {"moves": (0, 0, 1, 1, 1) * 3 + (1, 1, 0, 1, 0, 0)},
    "q_steps": {"rewind": 400},
    "windy_trips": {"lam": 0.8, "trips": 3},
    "dyna_steps": {"rewind": 30},
    "sweeping_steps": {"rewind": 45},
    "runaway_weight": {"k": 12},
}
ANIMATED, STEPS, STEP_MS, HOLD_MS = "glowing_traces", 30, 260, 1600
GIF_WIDTH = 900


def gallery_lesson():
    cells = [new_markdown_cell("# Gallery")]
    for name in widgets.__all__:
        poses = [f"frame.controls[{key!r}].value = {value!r}" for key, value in POSES.get(name, {}).items()]
        source = "\n".join(["from rlcourse import widgets", f"frame = widgets.{name}()", *poses, "frame"])
        cells += [new_markdown_cell(f"## `{name}`"), new_code_cell(source, metadata={"tags": ["demo"]})]
    return new_notebook(cells=cells)


def screenshot(frame):
    image = Image.open(io.BytesIO(frame.screenshot())).convert("RGB")
    return ImageOps.expand(image, 16, image.getpixel((0, 0)))


def animate(frame, path):
    """Step through the first updates. One palette for all, so that the GIF stores only what changes."""
    picture, images = frame.get_by_role("img"), []
    for step in range(STEPS + 1):
        before = picture.get_attribute("aria-label")
        frame.get_by_role("button", name="Next step" if step else "Back to the start").dispatch_event("click")
        expect(picture).not_to_have_attribute("aria-label", before)
        image = screenshot(frame)
        images.append(image.resize((GIF_WIDTH, image.height * GIF_WIDTH // image.width), Image.Resampling.LANCZOS))
    palette = images[-1].quantize(96, Image.Quantize.FASTOCTREE)
    first, *rest = (image.quantize(palette=palette, dither=Image.Dither.NONE) for image in images)
    first.save(path, save_all=True, append_images=rest, duration=[STEP_MS] * STEPS + [HOLD_MS], loop=0)


def main(out=ROOT / "docs" / "images", theme="light"):
    (out := Path(out)).mkdir(parents=True, exist_ok=True)
    expect.set_options(timeout=180_000)
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        init_course(Path(folder))
        course = Course(Path(folder))
        course.folder("source", "gallery").mkdir()
        nbformat.write(gallery_lesson(), course.notebook("source", "gallery"))
        with serving(course.root, "lecture", "gallery", "--theme", theme) as address:
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-lcd-text"])
            page = browser.new_page(viewport={"width": 1280, "height": 720})
            page.goto(address, timeout=300_000)
            expect(page.locator(".rl-picture").get_by_role("img")).to_have_count(len(widgets.__all__))
            page.wait_for_load_state("networkidle")
            frames = dict(zip(widgets.__all__, page.locator(".rl-frame").all(), strict=True))
            for name, frame in frames.items():
                image = screenshot(frame).quantize(256, Image.Quantize.FASTOCTREE, dither=Image.Dither.NONE)
                image.save(out / f"{name}.png", optimize=True)
            animate(frames[ANIMATED], out / "rewind.gif")


if __name__ == "__main__":
    main(*sys.argv[1:])
