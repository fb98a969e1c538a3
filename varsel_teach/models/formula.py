"""R's formulas: which terms they hold, and the hierarchy between those terms."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import combinations
from math import comb

import numpy as np

from varsel_teach.errors import VarselError, quoted, suggestion
from varsel_teach.models.algebra import MAX_TERMS, Malformed, Token, expand
from varsel_teach.models.variables import (
    BACKTICKED,
    NAME,
    NUMBER,
    Variable,
    normalised,
    parse_call,
    resolve,
)

_TOKEN = re.compile(rf"\s*(?:({BACKTICKED}|{NAME})(\s*\()?|({NUMBER}|%in%|\*\s*\*|\S))")
_PARENTHESIS = re.compile(rf"""{BACKTICKED}|"[^"]*"|'[^']*'|[()]""")

Term = tuple[Variable, ...]


@dataclass(frozen=True, eq=False)
class Formula:
    response: Variable
    terms: tuple[Term, ...]
    offsets: tuple[Variable, ...] = ()
    # Columns that only `.` brought in: the user may not have meant them.
    implied: frozenset[str] = frozenset()
    intercept: bool = True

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
        terms = tuple(self.terms[position] for position in positions)
        return Formula(self.response, terms, self.offsets, intercept=self.intercept)

    @property
    def right(self) -> str:
        return (
            " + ".join(":".join(variable.code for variable in term) for term in self.terms) or "1"
        )

    def updated(self, text: str, columns: Iterable[str]) -> str:
        """The right side of `text`, where a dot stands for these terms, as in R's update."""
        tokens = _tokenise(text.rpartition("~")[2], {normalised(name): name for name in columns})
        codes = (token.code if isinstance(token, Variable) else token for token in tokens)
        return " ".join(f"({self.right})" if code == "." else code for code in codes)

    def __str__(self) -> str:
        right = " + ".join([self.right, *(offset.code for offset in self.offsets)])
        return f"{self.response.code} ~ {right}{' - 1' * (not self.intercept)}"


def _tokenise(text: str, columns: Mapping[str, str]) -> list[Variable | str]:
    tokens: list[Variable | str] = []
    position = 0
    while token := _TOKEN.match(text, position):
        name, call, symbol = token.groups()
        position = token.end()
        if symbol:
            tokens.append("^" if len(symbol) > 1 and symbol[0] == "*" else symbol)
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


def _expand(
    tokens: list[Variable | str], others: list[Variable], text: str
) -> tuple[list[Term], bool]:
    variables: list[Variable] = []
    masks: dict[tuple[str, ...], int] = {}  # two spellings of one variable share theirs

    def mask(variable: Variable) -> int:
        if variable.key not in masks:
            masks[variable.key] = 1 << len(variables)
            variables.append(variable)
        return masks[variable.key]

    def members(term: int) -> Term:
        ranks = []
        while term:
            ranks.append(term.bit_length() - 1)
            term ^= 1 << ranks[-1]
        return tuple(variables[rank] for rank in reversed(ranks))

    def operand(token: Variable | str) -> Token:
        if isinstance(token, Variable):
            return [mask(token)]
        return list(map(mask, others)) if token == "." else token

    try:
        terms, intercept = expand(list(map(operand, tokens)))
    except Malformed:
        raise VarselError(
            f"La formule « {text} » est mal écrite : séparez les termes par +, vérifiez les "
            "parenthèses, et mettez entre accents graves (`mon nom`) les noms qui contiennent des "
            "espaces ou des symboles, ou qui commencent par un chiffre."
        ) from None
    return list(map(members, terms)), intercept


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
    terms, intercept = _expand(right, others, text)
    if any(variable.key == response.key for term in terms for variable in term):
        raise VarselError(f"La réponse « {response.label} » figure aussi parmi les termes.")
    if any(len(term) > 1 and v.function == "offset" for term in terms for v in term):
        raise VarselError("Un offset s'ajoute à la formule avec + ; il n'a pas d'interaction.")
    if any(variable.function == "cbind" for term in terms for variable in term):
        raise VarselError("cbind(succès, échecs) est une réponse : il s'écrit à gauche de ~.")
    named = {name for token in right if isinstance(token, Variable) for name in token.columns}
    formula = Formula(
        response,
        tuple(term for term in terms if term[0].function != "offset"),
        tuple(term[0] for term in terms if term[0].function == "offset"),
        frozenset(columns) - named - set(response.columns),
        intercept,
    )
    counts = Counter(columns)
    if repeated := [name for name in formula.columns if counts[name] > 1]:
        raise VarselError(f"Plusieurs colonnes portent le même nom : {quoted(repeated)}.")
    return formula
