import json
from urllib.error import HTTPError
from urllib.request import urlopen

import pytest
from playwright.sync_api import expect

from tests.browser.support import run_notebook, running_lab, scroll_to
from varsel_teach.exercises.saved import MIME_TYPE

expect.set_options(timeout=60_000)


def test_a_student_works_through_lesson_6(browser, tmp_path):
    folder = tmp_path / "mon cours d'été"
    with running_lab(folder) as (address, token):
        with pytest.raises(HTTPError, match="403"):
            urlopen(f"{address}/api/contents")
        page = browser.new_page(viewport={"width": 1300, "height": 1400})
        page.goto(f"{address}/?token={token}")
        expect(page.get_by_role("menuitem", name="Fichier")).to_be_visible()
        page.get_by_role("link", name="La sélection pas à pas").click()
        expect(page.get_by_role("heading", name="Leçon 6")).to_be_visible()
        run_notebook(page)

        stepper = scroll_to(page, "vt.explore(forward)")
        stepper.get_by_role("button", name="Suivant").click()
        expect(stepper).to_contain_text("Ajouter IL4 fait passer l'AIC de 60.653 à 53.520")
        page.keyboard.press("Enter")
        expect(stepper).to_contain_text("Étape 3 sur 5")
        stepper.get_by_label("Critère").press("ArrowDown")  # which JupyterLab would take for itself
        expect(stepper).to_contain_text("Étape 1 sur 4")
        stepper.locator(".widget-play button").first.click()
        expect(stepper).to_contain_text("Aucun mouvement n'améliore le BIC (56.766)")

        stepper.get_by_label("À vous de jouer").check()
        stepper.get_by_role("button", name="+ IL12").press("Enter")
        expect(stepper).to_contain_text("Bien joué")
        expect(stepper.locator("button:focus")).to_have_count(1)

        stepper.focus()  # outside a widget, the arrows still move between cells
        page.keyboard.press("ArrowDown")
        expect(stepper).to_have_count(0)  # the active cell is now a text

        exercise = scroll_to(page, 'exercise("6.3")')
        expect(exercise).to_contain_text("à faire")
        for answer, verdict in (("Education", "la plus utile"), ("Examination", "c'est juste")):
            exercise = scroll_to(page, 'exercise("6.3")')
            exercise.locator(".cm-content").fill(f'vt.exercise("6.3").check("{answer}")')
            page.keyboard.press("Control+Enter")
            expect(exercise).to_contain_text(verdict)

        quiz = scroll_to(page, "vt.quiz")
        quiz.get_by_label("Il s'arrête et garde le modèle courant.").check()
        quiz.locator(".widget-radio:has(input:checked) + * button").click()
        expect(quiz).to_contain_text("Justes du premier coup : 1")
        page.evaluate("jupyterapp.shell.currentWidget.context.save()")

    cells = json.loads((folder / "06_pas_a_pas.ipynb").read_bytes())["cells"]
    records = [o.get("data", {}).get(MIME_TYPE, {}) for c in cells for o in c.get("outputs", [])]
    assert [r["answer"] for r in records if r.get("exercise") == "6.3"] == [["examination"]]
    assert [r["score"] for r in records if "quiz" in r] == [1]


def test_a_lesson_presents_with_live_widgets(browser, tmp_path):
    with running_lab(tmp_path / "cours") as (address, token):
        page = browser.new_page(viewport={"width": 1280, "height": 720})
        page.goto(f"{address}/lab/tree/06_pas_a_pas.ipynb?token={token}")
        run_notebook(page)
        slide = scroll_to(page, "vt.explore(forward)")
        page.get_by_title("Lancer ou arrêter le diaporama").first.click()
        expect(page.get_by_title("Diapositive suivante")).to_be_visible()
        expect(page.get_by_role("menuitem", name="Fichier")).to_be_hidden()
        slide.get_by_role("button", name="Suivant").click()
        expect(slide).to_contain_text("Étape 2 sur 5")
        expect(page.locator("p", has_text="Le widget rejoue la recherche")).to_be_hidden()
