"""The stored format of answers. Reading a saved notebook runs nothing and trusts nothing."""

import json
from datetime import UTC, datetime
from typing import Any

from varsel_teach.errors import VarselError

MIME_TYPE = "application/vnd.varsel.answer+json"
FORMAT_VERSION = 1


def make_record(**fields: Any) -> dict[str, Any]:
    return {"format": FORMAT_VERSION, "time": datetime.now(UTC).isoformat(), **fields}


def saved_records(content: bytes) -> list[dict[str, Any]]:
    """Oldest first, so that of two answers to one question the later wins."""
    if not content.strip():
        raise VarselError("Le fichier est vide.")
    try:
        outputs = [
            output for cell in json.loads(content)["cells"] for output in cell.get("outputs", [])
        ]
        records = [o["data"][MIME_TYPE] for o in outputs if MIME_TYPE in o.get("data", {})]
        newer = any(record["format"] > FORMAT_VERSION for record in records)
        records.sort(key=lambda record: str(record["time"]))
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        raise VarselError("Le fichier est abîmé, ou n'est pas un notebook.") from None
    if newer:
        raise VarselError(
            "Ce notebook vient d'une version plus récente de varsel-teach : mettez-la à jour."
        )
    return records
