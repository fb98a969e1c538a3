"""A student works, stops the server, comes back, and finds everything."""

import json

import nbformat
from playwright.sync_api import expect

from tests.browser.support import run_notebook, running_lab, scroll_to
from varsel_teach.classroom import build, notebooks
from varsel_teach.classroom.progress import progress
from varsel_teach.classroom.workspace import prepare
from varsel_teach.exercises.bank import load_bank

expect.set_options(timeout=60_000)
LESSON = "06_pas_a_pas.ipynb"
LAPTOP = {"width": 1366, "height": 768}


def opened(browser, address, token, name=LESSON):
    page = browser.new_page(viewport=LAPTOP)
    page.goto(f"{address}/lab/tree/{name}?token={token}&reset")
    page.wait_for_function("window.jupyterapp?.shell.currentWidget?.context?.isReady")
    return page


def test_everything_is_there_the_next_day(browser, tmp_path):
    prepare(folder := tmp_path / "cours")
    notebook = nbformat.read(folder / LESSON, 4)
    solved = {c.id: c.source for c in notebooks.solved_notebook(*build.chosen_lessons([6])).cells}
    for cell in notebook.cells:
        cell.source = solved[cell.id]
    nbformat.write(notebook, folder / LESSON)
    questions = load_bank(6).questions

    with running_lab(folder) as server:
        page = opened(browser, *server)
        run_notebook(page)
        stepper = scroll_to(page, "vt.explore(forward)")
        stepper.get_by_label("Critère").select_option(label="p-valeur")
        expect(stepper).to_contain_text("entrée si p")
        stepper.get_by_role("button", name="Suivant").click()
        expect(stepper).to_contain_text("Étape 2 sur")
        table, chart = (stepper.locator(part).first.bounding_box() for part in ("table", ".vt svg"))
        assert chart["x"] > table["x"] + table["width"]
        assert chart["y"] + chart["height"] < LAPTOP["height"]

        game = scroll_to(page, "play=True")
        game.get_by_role("button", name="+ x4").dblclick(delay=80)
        game.get_by_role("button", name="S'arrêter").click()
        expect(game).to_contain_text("Votre modèle : x4 (")

        quiz = scroll_to(page, "vt.quiz")
        for rank, question in enumerate(questions):
            radios = quiz.locator(".widget-radio").nth(rank).locator("input")
            radios.first.check()
            position = question.position if rank else int(question.position == 0)
            for _ in range(position):
                page.keyboard.press("ArrowDown")
            expect(radios.nth(position)).to_be_checked()
            quiz.get_by_role("button", name="Valider").first.click()
            expect(quiz).to_contain_text(f"Réponses données : {rank + 1} sur 5")

        slip = 'bic = n * log(rss / n)\nvt.exercise("6.2").check(bic)'
        scroll_to(page, 'exercise("6.2")').locator(".cm-content").fill(slip)
        page.evaluate("jupyterapp.shell.currentWidget.context.save()")
        page.close()
    assert "widgets" not in json.loads((folder / LESSON).read_bytes())["metadata"]

    with running_lab(folder) as server:
        page = opened(browser, *server)
        stepper = scroll_to(page, "vt.explore(forward)")
        for text in ("Vue figée", "Critère : p-valeur", "Étape 2 sur"):
            expect(stepper).to_contain_text(text)
        expect(scroll_to(page, "vt.quiz")).to_contain_text("◉")

        run_notebook(page)
        expect(scroll_to(page, 'exercise("6.2")')).to_contain_text("NameError")
        quiz = scroll_to(page, "vt.quiz")
        expect(quiz.locator("input:checked")).to_have_count(5)
        expect(quiz).to_contain_text("Justes du premier coup : 4")
        expect(quiz).not_to_contain_text("Vue figée")
        page.evaluate("jupyterapp.shell.currentWidget.context.save()")
    lesson = progress(folder).lessons[6]
    assert (lesson.done, lesson.quiz) == ("10 sur 10 ✓", "4 sur 5")


def test_a_widget_saved_by_another_program_opens_as_a_picture(browser, tmp_path):
    prepare(folder := tmp_path / "cours")
    code = "import varsel_teach as vt\nvt.explore(vt.step('y ~ .', vt.load_data('cement')))"
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(code)])
    notebook.metadata.kernelspec = notebooks.KERNEL
    nbformat.write(notebooks.execute(notebook), folder / "ancien.ipynb")
    with running_lab(folder) as server:
        cell = scroll_to(opened(browser, *server, "ancien.ipynb"), "vt.explore")
        expect(cell).to_contain_text("Vue figée")
        expect(cell).to_contain_text("Étape 1 sur")
