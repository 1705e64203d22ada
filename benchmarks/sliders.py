"""From a slider's move to the new pixels, in JupyterLab in Chromium; and "Run All" on each solved lesson.

Name some widgets as arguments to time only those, and the peers.
"""

import re
import shutil
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import nbformat
from nbclient import NotebookClient
from playwright.sync_api import sync_playwright

ROOT = Path(__file__).resolve().parents[1]
sys.path.append(str(ROOT))

from autograder.catalog import shipped_lessons  # noqa: E402
from rlcourse import widgets  # noqa: E402
from tests.browser.servers import run_all, serving  # noqa: E402

PLACES = [0.21, 1, 0.43, 0, 0.79, 0.62]  # along a slider: both ends, and no value twice, which a cache would serve
COMPARED = {"two_emas": ("chart", "α₁"), "value_sweeps": ("grid of V", "γ"), "drive_agent": ("grid of Q", "γ")}
DRAGGED = {"two_emas": "α₁", "value_sweeps": "γ", "mc_against_td": "TD α", "cliff_race": "α"}
DRAG_MOVES, DRAG_GAP = 100, 5  # milliseconds apart

SCRIPT = """
window.bench = {
  pause: (ms) => new Promise((done) => setTimeout(done, ms)),
  picture: (widget) => widget.querySelector("[data-redraw]")?.dataset.redraw ?? widget.querySelector("img")?.src,

  // When the first frame that shows a new picture has been painted.
  async painted(widget, action) {
    const before = this.picture(widget);
    await new Promise((done, fail) => {
      const watcher = new MutationObserver(() => {
        if ([before, undefined].includes(this.picture(widget))) return;
        watcher.disconnect();
        done();
      });
      watcher.observe(widget, { childList: true, subtree: true, attributeFilter: ["src"] });
      setTimeout(() => fail(new Error(`No new picture: ${widget.textContent.slice(-200)}`)), 60000);
      action();
    });
    await widget.querySelector("img")?.decode();
    await new Promise(requestAnimationFrame);
    await this.pause(0);
    return performance.now();
  },

  stop(slider, place) {
    const { range, step } = slider.options;
    return range.min + step * Math.round((place * (range.max - range.min)) / step);
  },

  async moves(widget, control, places) {
    const slider = control.querySelector(".noUi-target").noUiSlider;
    for (const button of widget.querySelectorAll(".widget-toggle-button:not(.mod-active)")) {
      if (control.querySelector("[disabled]")) await this.painted(widget, () => button.click());
    }
    const times = [], seen = [Number(slider.get())];
    for (const value of places.map((place) => this.stop(slider, place))) {
      if (seen.some((other) => Math.abs(other - value) < 1e-9)) continue;
      seen.push(value);
      await this.pause(20 + 17 * Math.random());  // at any phase of the screen's refresh
      const started = performance.now();
      times.push((await this.painted(widget, () => slider.set(value))) - started);
    }
    const reset = widget.querySelector(".rl-reset");
    if (reset) await this.painted(widget, () => reset.click());
    return times;
  },

  // The redraws that a drag from end to end gives; and how many come after it ends, and how late the last is.
  async drag(widget, control, count, gap) {
    const slider = control.querySelector(".noUi-target").noUiSlider;
    const redraws = [];
    const watcher = new MutationObserver(() => redraws.push(performance.now()));
    watcher.observe(widget.querySelector(".rl-picture"), { childList: true, subtree: true });
    let ended;
    for (let move = 1; move <= count; move++) {
      slider.set(this.stop(slider, move / count));
      ended = performance.now();
      await this.pause(gap);
    }
    do await this.pause(100);
    while (performance.now() - Math.max(ended, ...redraws) < 1000);
    watcher.disconnect();
    return [redraws.length, redraws.filter((time) => time > ended).length, Math.max(redraws.at(-1) - ended, 0)];
  },
};
undefined
"""


def show(page, name, kind):
    """The widget, and its sliders by their labels."""
    page.get_by_placeholder("widget").fill(f"{name} {kind}")
    widget = page.locator(f".{name}-{kind}")
    widget.locator("[data-redraw], img").wait_for(state="attached")
    page.wait_for_timeout(150)
    sliders = widget.locator(".widget-slider").element_handles()
    return widget.element_handle(), {each.query_selector(".widget-label").text_content(): each for each in sliders}


def timed(page, name, kind, only=None, places=PLACES):
    widget, sliders = show(page, name, kind)
    return {
        label: page.evaluate("given => bench.moves(...given)", [widget, slider, places])
        for label, slider in sliders.items()
        if only in (None, label)
    }


def report_sliders(page, names):
    many = [(0.03 + 0.37 * k) % 0.95 for k in range(40)]
    before = median(timed(page, "empty", "plain", places=many)["x"])
    print("Slider to pixels, in ms.\n")
    print("| widget | slider | reference: median | worst | with an answer: median | worst |\n|---|---|--:|--:|--:|--:|")
    medians = {}
    for name in names:
        plain, solved = timed(page, name, "plain"), timed(page, name, "solved")
        for label in plain:
            both = plain[label], solved[label]
            medians[f"`{name}`, {label}"] = max(map(median, both))
            cells = " | ".join(f"{median(times):.0f} | {max(times):.0f}" for times in both)
            print(f"| `{name}` | {label} | {cells} |", flush=True)
    after = median(timed(page, "empty", "plain", places=many)["x"])
    empty = min(before, after)
    print(f"\nAn empty widget took {before:.0f} before these and {after:.0f} after.", end=" ")
    slowest, close = max(medians, key=medians.get), sum(taken <= empty + 50 for taken in medians.values())
    print(f"{close} of {len(medians)} sliders have both medians within 50 ms of the lower.", end=" ")
    print(f"The slowest is {slowest}, at {medians[slowest] - empty:+.0f} ms.\n")

    print("| same data | ours | `interact` + matplotlib | ratio |\n|---|--:|--:|--:|")
    for name, (picture, label) in COMPARED.items():
        ours, peer = (median(timed(page, name, kind, label, many)[label]) for kind in ("plain", "interact"))
        print(f"| {picture}: `{name}`, {label} | {ours:.0f} | {peer:.0f} | {peer / ours:.1f}× |", flush=True)


def report_drags(page, names):
    print(f"\n| a drag of {DRAG_MOVES} moves | redraws | after it ends | ms to the last |\n|---|--:|--:|--:|")
    for name in filter(DRAGGED.get, names):
        widget, sliders = show(page, name, "solved")
        given = [widget, sliders[DRAGGED[name]], DRAG_MOVES, DRAG_GAP]
        redraws, after, late = page.evaluate("given => bench.drag(...given)", given)
        print(f"| `{name}`, {DRAGGED[name]} | {redraws} | {after} | {late:.0f} |", flush=True)


def in_browser(folder, names):
    paths = [str(ROOT), str(ROOT / "benchmarks")]
    cell = nbformat.v4.new_code_cell(f"import sys; sys.path += {paths!r}; from _stage import stage; stage()")
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    nbformat.write(nbformat.v4.new_notebook(cells=[cell], metadata=kernel), folder / "stage.ipynb")
    with serving(folder, "lab", ".") as address, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1280, "height": 900})
        page.set_default_timeout(120_000)
        run_all(page, f"{address}/lab/tree/stage.ipynb?token=test")
        page.evaluate(SCRIPT)
        report_sliders(page, names)
        report_drags(page, names)


def run_all_seconds(source):
    """In a new kernel, without a browser, from the first cell to the last. A run that compiles is done again."""
    lesson = nbformat.read(source, 4)
    for cell in lesson.cells:
        cell.source = re.sub(r"(?s)### BEGIN HIDDEN TESTS.*", "", cell.source)
    for _ in range(2):
        compiled, starts = set(ROOT.glob("rlcourse/**/*.nbc")), []
        client = NotebookClient(
            lesson,
            extra_arguments=["--IPKernelApp.log_level=ERROR"],
            force_raise_errors=True,
            on_cell_execute=lambda starts=starts, **_: starts.append(time.perf_counter()),
            on_cell_executed=lambda starts=starts, **_: starts.append(time.perf_counter()),
        )
        client.execute()
        if compiled == set(ROOT.glob("rlcourse/**/*.nbc")):
            break
    return starts[-1] - starts[0]


def main(names):
    with tempfile.TemporaryDirectory() as folder:
        in_browser(Path(folder), names or widgets.__all__)
    if not names:
        print("\n| solved lesson | Run All, seconds |\n|---|--:|")
        for source in shipped_lessons():
            print(f"| {source.stem} | {run_all_seconds(source):.1f} |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
