import nbformat
from playwright.sync_api import expect

from tests.browser.support import run_notebook, running_lab

FRENCH = "Variété;Coût (€)\r\ndur;61,25\r\ntendre;n.d.\r\ndur;70,5\r\n".encode("cp1252")


def test_a_french_file_goes_through_the_button(browser, tmp_path):
    folder, file = tmp_path / "cours", tmp_path / "blé d'été.csv"
    file.write_bytes(FRENCH)
    source = "from varsel_teach.widgets.file_upload import FileUpload\nFileUpload()"
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(source)])
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    with running_lab(folder) as (address, token):
        nbformat.write(notebook, folder / "depot.ipynb")
        page = browser.new_page()
        page.set_default_timeout(60_000)
        page.goto(f"{address}/doc/tree/depot.ipynb?token={token}")
        run_notebook(page)

        button = page.get_by_role("button", name="Déposer un fichier")
        with page.expect_file_chooser() as chooser:
            button.click()
        chooser.value.set_files(file)
        page.get_by_text("3 lignes, 2 colonnes, 1 valeur manquante").wait_for()
        assert (folder / "donnees" / file.name).read_bytes() == FRENCH

        # The button's own text ends with a count of files: only the redrawn label may show.
        expect(button).to_have_css("font-size", "0px")
        label = button.evaluate("button => getComputedStyle(button, '::before').content")
        assert label.startswith('"Déposer un fichier"')
        page.close()
