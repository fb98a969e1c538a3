"""Decks and site, as opened from a USB stick."""

import re

import pytest

from varsel_teach.cli import main
from varsel_teach.exercises.sources import lesson_sources

# Text outside code in which LaTeX survived, and commands that the converter did not know.
UNRENDERED = r"""() => {
    const copy = document.body.cloneNode(true);
    copy.querySelectorAll("script, style, code, pre").forEach(element => element.remove());
    return copy.textContent.match(/.{0,30}(\$|\\[a-zA-Z]+).{0,30}/g) ?? [];
}"""


def open_offline(browser, path, width=1280, height=720):
    page = browser.new_page(viewport={"width": width, "height": height}, offline=True)
    faults = []
    page.on("request", lambda r: r.url.startswith((path.as_uri(), "data:")) or faults.append(r.url))
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.goto(path.as_uri())
    assert faults == []
    assert page.evaluate(UNRENDERED) == []
    return page


@pytest.mark.parametrize("source", lesson_sources(), ids=lambda path: path.stem)
def test_deck_is_self_contained_and_every_slide_fits(browser, tmp_path, source):
    assert main(["slides", source.name[:2], "-o", str(tmp_path)]) == 0
    with open_offline(browser, tmp_path / f"{source.stem}.html") as page:
        page.wait_for_function("Reveal.isReady()")
        slides = page.eval_on_selector_all(
            ".slide",
            "all => all.map(slide => [slide.dataset.overflows, "
            "slide.querySelector('.content').textContent])",
        )
        assert len(slides) >= 8
        assert [
            (rank, text[:90])
            for rank, (overflows, text) in enumerate(slides, 1)
            if overflows != "false"
        ] == []
        assert [text for _, text in slides if "import varsel_teach" in text] == []
        assert page.locator("aside.notes p").count() > 0


def test_step_through_steps_and_prints_every_step(browser, tmp_path):
    assert main(["slides", "6", "--pdf", "-o", str(tmp_path)]) == 0
    with open_offline(browser, tmp_path / "06_pas_a_pas.html") as page:
        page.wait_for_function("Reveal.isReady()")
        page.evaluate("Reveal.slide(Reveal.getSlides().findIndex(s => s.querySelector('.steps')))")
        page.keyboard.press("ArrowRight")
        assert "Ajouter IL4" in page.locator("section.present .content").inner_text()
        count = page.locator(".slide").count()
    assert len(re.findall(rb"/Type /Page\b", (tmp_path / "06_pas_a_pas.pdf").read_bytes())) == count


def test_site_reads_on_a_phone(browser, tmp_path):
    assert main(["site", "-o", str(tmp_path)]) == 0
    for path in tmp_path.iterdir():
        with open_offline(browser, path, 390, 800) as page:
            assert page.evaluate("document.documentElement.scrollWidth") <= 390, path.name
            links = page.eval_on_selector_all("a", "all => all.map(a => a.getAttribute('href'))")
            assert [
                link for link in links if "://" not in link and not (tmp_path / link).exists()
            ] == []
    with open_offline(browser, tmp_path / "06_pas_a_pas.html", 390, 800) as page:
        stepper = page.locator(".vt-frames").first
        stepper.get_by_text("Étape 2", exact=True).click()
        assert "Ajouter IL4" in stepper.inner_text()
        assert "Ajouter IL12" not in stepper.inner_text()
        solution = page.get_by_text("On cherche le plus petit AIC")
        assert not solution.is_visible()
        page.get_by_text("Solution", exact=True).nth(2).click()
        assert solution.is_visible()
        page.get_by_text("Il s'arrête et garde le modèle courant.").click()
        assert page.get_by_text("Aucun mouvement ne fait mieux que de ne rien").is_visible()
    with open_offline(browser, tmp_path / "fiche.html") as page:
        assert len(re.findall(rb"/Type /Page\b", page.pdf(prefer_css_page_size=True))) == 1
