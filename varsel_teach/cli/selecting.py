"""`varsel select`: a selection on one's own file."""

from argparse import Namespace
from pathlib import Path
from typing import Any

from varsel_teach.errors import VarselError, require_choice, suggestion

READING_OPTIONS = ("sheet", "sep", "decimal", "header", "skip_rows", "na_values", "text")


def _formula(arguments: Namespace, columns: list[str]) -> str:
    from varsel_teach.models.variables import normalised, quote

    for name in filter(None, [arguments.response, *arguments.exclude]):
        if normalised(name) not in map(normalised, columns):
            raise VarselError(f"La colonne « {name} » n'existe pas. {suggestion(name, columns)}")
    return f"{quote(arguments.response)} ~ ." if arguments.response else str(arguments.formula)


def select(arguments: Namespace) -> None:
    from varsel_teach.data.reading import read_table
    from varsel_teach.models.design import build_design
    from varsel_teach.models.fitting import fit_design
    from varsel_teach.selection import contest, folds, methods

    given = {
        name: value for name in READING_OPTIONS if (value := getattr(arguments, name)) is not None
    }
    data = read_table(arguments.file, **given)
    formula, groups = _formula(arguments, list(data.columns)), arguments.groups
    design = build_design(
        formula, data, arguments.family, (*folds.reserved(groups), *arguments.exclude)
    )
    if clash := [name for name in arguments.exclude if name in design.formula.columns]:
        raise VarselError(f"La colonne « {clash[0]} » est à la fois exclue et dans le modèle.")
    method = require_choice("method", arguments.method, contest.CONTENDERS)
    task = methods.Task(design, folds.units_of(design, groups))
    found = methods.select(method, task, criterion=arguments.criterion)
    print(found.result or "", fit_design(design.with_terms(found.positions)), sep="\n\n")
    print(
        "\nAprès une sélection, ces p-valeurs sont trop petites : elles ne prouvent pas un effet."
    )
    if arguments.report:
        from varsel_teach.project.analysis import compare

        analysis = compare(
            str(design.formula),
            data,
            arguments.family,
            criterion=arguments.criterion,
            method=arguments.method,
            groups=groups,
        )
        options = "".join(f", {name}={value!r}" for name, value in given.items())
        analysis.loading = f"vt.read_table({arguments.file.name!r}{options})"
        print(f"Rapport : {analysis.save(arguments.report)}")


def register(commands: Any) -> None:
    parser = commands.add_parser("select", help="sélectionne des variables dans votre fichier")
    add = parser.add_argument
    add("file", type=Path, metavar="FICHIER", help="CSV, TSV, TXT, DAT, xlsx, xls ou ods")
    model = parser.add_mutually_exclusive_group(required=True)
    model.add_argument(
        "--response", metavar="Y", help="la colonne à expliquer par toutes les autres"
    )
    model.add_argument(
        "--formula", metavar="FORMULE", help='le plus grand modèle : "y ~ a * b + c"'
    )
    add(
        "--exclude",
        nargs="+",
        action="extend",
        default=[],
        metavar="COLONNE",
        help="colonnes à ignorer",
    )
    add(
        "--family",
        default="gaussian",
        metavar="LOI",
        help="gaussian (par défaut), poisson, quasipoisson, negbin, binomial ou quasibinomial",
    )
    add(
        "--method",
        default="both",
        metavar="MÉTHODE",
        help="both (par défaut), forward, backward, exhaustive ou lasso",
    )
    add(
        "--criterion",
        default="AIC",
        metavar="CRITÈRE",
        help="AIC (par défaut), BIC, aicc, hq, bozdogan, adj_r2, cp ou p_value",
    )
    add("--groups", metavar="COLONNE", help="groupes à garder entiers dans la validation croisée")
    add("--report", type=Path, metavar="PAGE.html", help="écrit aussi un rapport complet")

    add = parser.add_argument_group("lecture du fichier, si un message le demande").add_argument
    add("--sheet", metavar="FEUILLE", help="nom de la feuille, ou numéro à partir de 1")
    add("--sep", metavar="C", help="séparateur des colonnes")
    add("--decimal", metavar="C", help="séparateur décimal")
    add("--header", type=int, metavar="N", help="ligne de l'en-tête, à partir de 1 ; 0 s'il manque")
    add("--skip-rows", "--skip_rows", nargs="+", type=int, metavar="N", help="lignes à ignorer")
    add("--na-values", "--na_values", nargs="+", metavar="TEXTE", help="valeurs manquantes")
    add("--text", nargs="+", metavar="COLONNE", help="colonnes à garder en texte")
    parser.set_defaults(run=select)
