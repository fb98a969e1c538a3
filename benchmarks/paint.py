"""Click to paint in Chromium, against an Output widget that redraws with matplotlib."""

from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import nbformat

from benchmarks.timing import row
from tests.browser.support import chromium, run_notebook, running_lab
from varsel_teach.classroom.notebooks import KERNEL

SETUP = """
import ipywidgets as widgets, varsel_teach as vt
from IPython.display import display
path = vt.step("Salary ~ .", vt.load_data("hitters"))
cv = vt.cv_lasso("y ~ .", vt.load_data("diabetes"))

def redrawn(result, mark):
    output, slider = widgets.Output(), widgets.IntSlider(40)
    button = widgets.Button(description="Suivant")
    button.on_click(lambda _: setattr(slider, "value", slider.value + 1))
    def draw(_):
        with output:
            output.clear_output(wait=True)
            figure = result.plot()
            figure.axes[0].axvline(mark(slider.value))
            display(figure)
    slider.observe(draw, "value")
    draw(None)
    return widgets.VBox([button, slider, output])
"""
CELLS = {
    "étapes": ("vt.explore(path)", "redrawn(path, lambda i: i % 10)"),
    "curseur λ": ("vt.explore(cv)", "redrawn(cv, lambda i: cv.lambdas[i])"),
}
# Milliseconds until the frame after a new picture is complete, and frames that had none.
MEASURE = """async (cell, bySlider) => {
    const picture = () => [...cell.querySelectorAll(".vt, img")].pop();
    const frame = () => new Promise(requestAnimationFrame);
    const before = picture(), started = performance.now();
    const next = [...cell.querySelectorAll("button")].find(b => b.textContent.includes("Suivant"));
    const key = new KeyboardEvent("keydown", {key: "ArrowRight", bubbles: true});
    bySlider ? cell.querySelector(".noUi-handle").dispatchEvent(key) : next.click();
    let blank = 0;
    while (performance.now() - started < 5000) {
        await frame();
        const now = picture(), drawn = now?.offsetHeight > 20 && now.complete !== false;
        blank += !drawn;
        if (drawn && now !== before) break;
    }
    await new Promise(setTimeout);
    return [performance.now() - started, blank];
}"""


def run() -> None:
    sources = [SETUP, *(source for pair in CELLS.values() for source in pair)]
    notebook = nbformat.v4.new_notebook(
        cells=list(map(nbformat.v4.new_code_cell, sources)), metadata={"kernelspec": KERNEL}
    )
    with TemporaryDirectory() as root:
        folder = Path(root, "work")
        folder.mkdir()
        nbformat.write(notebook, folder / "paint.ipynb")
        with running_lab(folder) as (address, token), chromium() as browser:
            page = browser.new_page(viewport={"width": 1200, "height": 3200})
            page.goto(f"{address}/lab/tree/paint.ipynb?token={token}")
            run_notebook(page)
            page.wait_for_timeout(6000)
            cells = iter(page.locator(".jp-Cell-outputArea:has(.jupyter-widgets)").all())
            for name in CELLS:
                for label in (name, f"{name}, Output + matplotlib"):
                    cell, samples = next(cells), []
                    for _ in range(9):
                        samples.append(cell.evaluate(MEASURE, "λ" in name))
                        page.wait_for_timeout(250)
                    row(
                        label,
                        f"{median(ms for ms, _ in samples):.0f} ms",
                        f"{sum(blank for _, blank in samples)} images vides",
                    )
