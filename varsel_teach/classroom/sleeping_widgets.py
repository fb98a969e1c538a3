"""A widget dies with its kernel. In a saved notebook, it becomes a picture of its last state."""

from typing import Any

from varsel_teach.classroom.notebooks import WIDGET_MIME_TYPE
from varsel_teach.display.document import CSS, Paragraph, styled
from varsel_teach.display.frames import static_view

STATE_MIME_TYPE = "application/vnd.jupyter.widget-state+json"
WAKING = "Vue figée : pour réveiller ce widget, exécutez toutes les cellules (menu Exécution)."


def _picture(model_id: str, models: dict[str, Any]) -> str:
    """Its panels, and its settings in words. JupyterLab leaves out the default values."""
    model = models.get(model_id.removeprefix("IPY_MODEL_"), {})
    kind, state = model.get("model_name", ""), model.get("state", {})
    options, label = state.get("_options_labels", []), state.get("description", "")
    if kind == "HTMLModel":
        return str(state.get("value", "")).replace(f"<style>{CSS}</style>", "")
    if kind == "RadioButtonsModel":
        marks = ("◉" if rank == state.get("index") else "○" for rank in range(len(options)))
        return "".join(
            Paragraph(" ".join(line)).html() for line in zip(marks, options, strict=True)
        )
    if kind == "CheckboxModel":
        return Paragraph(f"{'☑' if state.get('value') else '☐'} {label}", "chip").html()
    if options or kind.endswith("SliderModel"):
        value = options[state.get("index") or 0] if options else f"{state.get('value', 0):g}"
        return Paragraph(f"{label} : {value}", "chip").html()
    return "".join(_picture(child, models) for child in state.get("children", []))


def put_widgets_to_sleep(notebook: Any) -> None:
    """Without a saved state, a widget falls back on the views that it was displayed with."""
    saved = notebook.get("metadata", {}).pop("widgets", {})
    models = saved.get(STATE_MIME_TYPE, {}).get("state", {})
    for cell in notebook.get("cells", []):
        for data in (output.get("data", {}) for output in cell.get("outputs", [])):
            if (view := data.pop(WIDGET_MIME_TYPE, None)) is not None:
                try:
                    last = _picture(view["model_id"], models)
                except (LookupError, TypeError, ValueError):  # a student's own kind of widget
                    last = ""
                html = static_view([("", last)]) if last else "".join(data.get("text/html", ""))
                data["text/html"] = styled(Paragraph(WAKING, "box untried").html()) + html
