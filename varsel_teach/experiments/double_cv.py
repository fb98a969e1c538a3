"""What the two LOLO-DCV widgets read from a result, computed once."""

from varsel_teach.errors import VarselError
from varsel_teach.selection.lolo import LoloDcv

THRESHOLDS = tuple(tenths / 10 for tenths in range(1, 11))


def require_lolo(result: object) -> LoloDcv:
    if not isinstance(result, LoloDcv):
        raise VarselError(
            f"Ce widget attend un résultat de lolo_dcv, et non un {type(result).__name__}."
        )
    return result


def by_threshold(result: LoloDcv) -> dict[float, LoloDcv]:
    """The result at each tenth and at its own threshold, in increasing order."""
    return {
        value: result.with_threshold(value) for value in sorted({*THRESHOLDS, result.threshold})
    }
