"""R's formulas: which terms they hold, and the hierarchy between those terms.

formulaic does the algebra (`*`, `^`, `-`, `.`), on placeholders: it would read R's dotted
names as attributes, and run function calls as Python.
"""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import combinations
from math import comb, prod

import numpy as np

from varsel_teach.errors import VarselError, quoted, suggestion
from varsel_teach.models.variables import (
    BACKTICKED,
    NAME,
    NUMBER,
    Variable,
    normalised,
    parse_call,
    resolve,
)

MAX_TERMS = 50_000
_TOKEN = re.compile(rf"\s*(?:({BACKTICKED}|{NAME})(\s*\()?|({NUMBER}|\S))")
_PARENTHESIS = re.compile(rf"""{BACKTICKED}|"[^"]*"|'[^']*'|[()]""")

Term = tuple[Variable, ...]


@dataclass(frozen=True, eq=False)
class Formula:
    response: Variable
    terms: tuple[Term, ...]
    offsets: tuple[Variable, ...] = ()
    # Columns that only `.` brought in: the user may not have meant them.
    implied: frozenset[str] = frozenset()

    @cached_property
    def labels(self) -> list[str]:
        return [":".join(variable.label for variable in term) for term in self.terms]

    @cached_property
    def variables(self) -> list[Variable]:
        return list(dict.fromkeys(variable for term in self.terms for variable in term))

    @cached_property
    def columns(self) -> list[str]:
        variables = [self.response, *self.variables, *self.offsets]
        return list(dict.fromkeys(name for variable in variables for name in variable.columns))

    @cached_property
    def plain(self) -> bool:
        """Whether the response and each term are one column as it stands."""
        return self.columns == [self.response.label, *self.labels] and not self.offsets

    @cached_property
    def positions(self) -> dict[frozenset[Variable], int]:
        return {frozenset(term): position for position, term in enumerate(self.terms)}

    @cached_property
    def hierarchy(self) -> list[tuple[int, int]]:
        """Pairs (term, marginal term): the first is in a model only with the second."""
        return [
            (position, self.positions[frozenset(part)])
            for position, term in enumerate(self.terms)
            for degree in range(1, len(term))
            for part in combinations(term, degree)
            if frozenset(part) in self.positions
        ]

    @cached_property
    def hierarchy_array(self) -> np.ndarray:
        return np.array(self.hierarchy, dtype=np.int64).reshape(-1, 2)

    def with_marginals(self, positions: Iterable[int]) -> list[int]:
        chosen = dict.fromkeys(positions)
        needed = sorted({marginal for term, marginal in self.hierarchy if term in chosen})
        return list(dict.fromkeys([*needed, *chosen]))

    def locate(self, names: str | Iterable[str], argument: str) -> list[int]:
        """Positions of terms given by label or as formula text (`b:a`, `a + b`)."""
        if not isinstance(names, Iterable):
            raise VarselError(f"{argument} attend une liste de termes, et non « {names} ».")
        found: list[int] = []
        for name in [names] if isinstance(names, str) else names:
            if name in self.labels:
                found.append(self.labels.index(name))
                continue
            by_key = {frozenset(v.key for v in term): i for i, term in enumerate(self.terms)}
            try:
                text = f"{self.response.code} ~ {str(name).rpartition('~')[2]}"
                terms = parse_formula(text, tuple(self.columns)).terms
                found += [by_key[frozenset(v.key for v in term)] for term in terms]
            except (VarselError, KeyError):
                raise VarselError(
                    f"Dans {argument}, « {name} » n'est pas un terme de la formule. "
                    + suggestion(name, self.labels)
                ) from None
        return list(dict.fromkeys(found))

    def with_pairs(self) -> "Formula":
        simple = [term[0] for term in self.terms if len(term) == 1]
        if (count := comb(len(simple), 2)) > MAX_TERMS:
            raise VarselError(
                f"{len(simple)} termes donnent {count} interactions, pour une limite de "
                f"{MAX_TERMS}. Retirez des termes, ou passez interactions=False."
            )
        pairs = [pair for pair in combinations(simple, 2) if frozenset(pair) not in self.positions]
        return replace(self, terms=tuple(sorted([*self.terms, *pairs], key=len)))

    def subset(self, positions: Iterable[int]) -> "Formula":
        return Formula(self.response, tuple(self.terms[i] for i in positions), self.offsets)

    def __str__(self) -> str:
        terms = [":".join(variable.code for variable in term) for term in self.terms] or ["1"]
        offsets = [offset.code for offset in self.offsets]
        return f"{self.response.code} ~ {' + '.join(terms + offsets)}"


def _tokenise(text: str, columns: Mapping[str, str]) -> list[Variable | str]:
    tokens: list[Variable | str] = []
    position = 0
    while token := _TOKEN.match(text, position):
        name, call, symbol = token.groups()
        position = token.end()
        if symbol:
            tokens.append(symbol)
        elif not call:
            column = resolve(name, columns)
            tokens.append(Variable(column, (column,)))
        else:
            depth = 1
            for mark in _PARENTHESIS.finditer(text, position):
                depth += (mark[0] == "(") - (mark[0] == ")")
                if depth == 0:
                    position = mark.end()
                    break
            else:
                raise VarselError(f"Il manque une parenthèse fermante après « {name}( ».")
            tokens.append(parse_call(text[token.start(1) : position], columns))
    return tokens


def _products(right: str, dot_width: int) -> int:
    """A bound on the terms that formulaic would enumerate, to refuse before it starts."""

    def count(flat: str) -> int:
        total = 0
        for summand in re.split(r"[-+]", flat):
            factors = re.findall(r"#(\d+)(?:\s*\^\s*(\d+))?", summand)
            crossed = "*" in summand
            total += prod(int(n) ** min(int(power or 1), 20) + crossed for n, power in factors)
        return min(total, 10**9)

    sizes = re.sub(r"v\d+", "#1", right).replace(".", f"#{dot_width}")
    while (inner := re.search(r"\(([^()]*)\)", sizes)) is not None:
        sizes = f"{sizes[: inner.start()]}#{count(inner[1])}{sizes[inner.end() :]}"
    return count(sizes)


def _expand(tokens: list[Variable | str], others: list[Variable], text: str) -> list[Term]:
    """Apply the operators, then order terms as R does: by degree, then by appearance."""
    if tokens == ["."]:
        return [(variable,) for variable in others]
    from formulaic.errors import FormulaicError
    from formulaic.parser import DefaultFormulaParser

    spellings: dict[tuple[str, ...], Variable] = {}
    for token in tokens:
        for variable in others if token == "." else [token]:
            if isinstance(variable, Variable):
                spellings.setdefault(variable.key, variable)
    placeholders = {key: f"v{number}" for number, key in enumerate(spellings)}
    variables = list(spellings.values())
    right = " ".join(t if isinstance(t, str) else placeholders[t.key] for t in tokens)
    right = right.replace("* *", "^")
    if _products(right, len(others)) > 2 * MAX_TERMS:  # a:b and b:a are both enumerated
        raise VarselError(
            f"La formule engendre trop de termes (limite : {MAX_TERMS}). Réduisez le degré des "
            "interactions ou le nombre de variables."
        )
    if re.search(r"v\d+ \^", right):
        raise VarselError("Dans une formule, x^2 vaut x. Pour le carré de x, écrivez I(x^2).")
    malformed = VarselError(
        f"La formule « {text} » est mal écrite : séparez les termes par +, vérifiez les "
        "parenthèses, et mettez entre accents graves (`mon nom`) les noms qui contiennent des "
        "espaces ou des symboles, ou qui commencent par un chiffre."
    )
    if not re.fullmatch(r"[v\d .+\-*/:^()]+", right):
        raise malformed
    context = {"__formulaic_variables_available__": [placeholders.get(v.key) for v in others]}
    try:
        parsed = DefaultFormulaParser().get_terms(f"y ~ {right}", context=context).rhs
        names = [[str(factor.expr) for factor in term.factors] for term in parsed]
    except (FormulaicError, SyntaxError, TypeError):
        raise malformed from None
    if ["1"] not in names:
        raise VarselError(
            "Les modèles du cours ont toujours une constante : retirez « - 1 » ou « 0 »."
        )
    names.remove(["1"])
    if not all(re.fullmatch(r"v\d+", name) for term in names for name in term):
        raise malformed
    numbers = sorted((sorted(int(name[1:]) for name in term) for term in names), key=len)
    return [tuple(variables[number] for number in term) for term in numbers]


@lru_cache(maxsize=128)
def parse_formula(text: str, columns: tuple[str, ...], reserved: tuple[str, ...] = ()) -> Formula:
    by_name = {normalised(column): column for column in columns}
    tokens = _tokenise(text, by_name) if "~" in text else []
    if tokens.count("~") != 1 or tokens.index("~") != 1 or not isinstance(tokens[0], Variable):
        raise VarselError(
            f"La formule « {text} » doit avoir la forme « réponse ~ termes », par exemple "
            "y ~ x1 + x2. Un nom qui contient des espaces s'écrit entre accents graves : `mon nom`."
        )
    response, right = tokens[0], tokens[2:]
    others = [
        Variable(name, (name,)) for name in columns if name not in response.columns + reserved
    ]
    terms = _expand(right, others, text)
    if any(variable.key == response.key for term in terms for variable in term):
        raise VarselError(f"La réponse « {response.label} » figure aussi parmi les termes.")
    if any(len(term) > 1 and v.function == "offset" for term in terms for v in term):
        raise VarselError("Un offset s'ajoute à la formule avec + ; il n'a pas d'interaction.")
    named = {name for token in right if isinstance(token, Variable) for name in token.columns}
    formula = Formula(
        response,
        tuple(term for term in terms if term[0].function != "offset"),
        tuple(term[0] for term in terms if term[0].function == "offset"),
        frozenset(columns) - named - set(response.columns),
    )
    counts = Counter(columns)
    if repeated := [name for name in formula.columns if counts[name] > 1]:
        raise VarselError(f"Plusieurs colonnes portent le même nom : {quoted(repeated)}.")
    return formula
