"""R's operators on terms. A term is a bit mask of the variables that it multiplies."""

from collections.abc import Sequence
from functools import reduce
from operator import or_

from varsel_teach.errors import VarselError

MAX_TERMS = 50_000
MAX_PRODUCTS = 5_000_000
_LEVELS = (("+", "-"), ("*", "/"), ("%in%",), (":",))  # from the loosest to the tightest

Terms = list[int]
Token = str | Terms  # an operator or a number; or a variable or `.`, as its terms


class Malformed(Exception):
    pass


def _distinct(terms: Terms) -> Terms:
    if len(terms := list(dict.fromkeys(terms))) > MAX_TERMS:
        raise _too_many()
    return terms


def _too_many() -> VarselError:
    return VarselError(
        f"La formule engendre trop de termes (limite : {MAX_TERMS}). Réduisez le degré des "
        "interactions ou le nombre de variables."
    )


def _products(left: Terms, right: Terms) -> Terms:
    if len(left) * len(right) > MAX_PRODUCTS:
        raise _too_many()
    return _distinct([one | other for one in left for other in right])


def _combine(operator: str, left: Terms, right: Terms) -> Terms:
    match operator:
        case "+":
            return left + right  # a long sum is made distinct once, at its end
        case "-":
            removed = set(right)
            return [term for term in left if term not in removed]
        case "*":
            return _distinct(left + right + _products(left, right))
        case "/":
            return _distinct(left + _products([reduce(or_, left, 0)], right))
        case "%in%":
            return _products(left, [reduce(or_, right, 0)])
    return _products(left, right)


class _Parser:
    def __init__(self, tokens: Sequence[Token]) -> None:
        self.pending, self.intercept, self.is_removing = list(reversed(tokens)), True, False

    def _accept(self, *symbols: str) -> str | None:
        is_there = self.pending and self.pending[-1] in symbols
        return str(self.pending.pop()) if is_there else None

    def expression(self, level: int = 0) -> Terms:
        if level == len(_LEVELS):
            return self._power()
        starts_with_sign = level == 0 and self.pending[-1:] in (["-"], ["+"])
        terms = [] if starts_with_sign else self.expression(level + 1)
        while operator := self._accept(*_LEVELS[level]):
            self.is_removing ^= operator == "-"
            terms = _combine(operator, terms, self.expression(level + 1))
            self.is_removing ^= operator == "-"
        return _distinct(terms)

    def _power(self) -> Terms:
        is_variable = bool(self.pending) and self.pending[-1] != "(" and len(self.pending[-1]) == 1
        base = terms = self._operand()
        if self._accept("^"):
            if not (self.pending and str(power := self.pending.pop()).isdecimal()) or power == "0":
                raise Malformed
            if is_variable:
                raise VarselError(
                    "Dans une formule, x^2 vaut x. Pour le carré de x, écrivez I(x^2)."
                )
            for _ in range(min(int(str(power)), len(base)) - 1):
                terms = _products(base, terms)
        return terms

    def _operand(self) -> Terms:
        if number := self._accept("0", "1"):
            self.intercept = (number == "1") != self.is_removing
            return []
        if self._accept("("):
            terms = self.expression()
            if self._accept(")"):
                return terms
        elif self.pending and isinstance(token := self.pending.pop(), list):
            return token
        raise Malformed


def expand(tokens: Sequence[Token]) -> tuple[Terms, bool]:
    """The terms in R's order, by degree then by appearance; and whether there is an intercept."""
    parser = _Parser(tokens)
    try:
        terms = parser.expression()
    except RecursionError:
        raise Malformed from None
    if parser.pending:
        raise Malformed
    return sorted(terms, key=int.bit_count), parser.intercept
