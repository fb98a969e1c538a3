"""What every widget shares: controls above one HTML panel, and a view that needs no kernel."""

import asyncio
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from html import escape
from time import monotonic
from typing import Any

import ipywidgets as widgets

from varsel_teach.display.document import Paragraph, styled
from varsel_teach.display.frames import static_view
from varsel_teach.errors import VarselError

_FULL_LABEL = {"description_width": "initial"}
MAX_FRAMES = 12
_WORK_SECONDS = 0.05
_PAUSE_SECONDS = 0.005  # long enough for the kernel to read its messages


def slider(label: str, value: float, low: float, high: float, step: float = 1) -> Any:
    """Whole numbers if every bound is an int."""
    whole = all(isinstance(bound, int) for bound in (value, low, high, step))
    kind = widgets.IntSlider if whole else widgets.FloatSlider
    return kind(value, min=low, max=high, step=step, description=label, style=_FULL_LABEL)


def scale(label: str, options: Mapping[str, Any], value: Any) -> Any:
    """A slider over listed values, keyed by their labels."""
    return widgets.SelectionSlider(
        options=list(options.items()), value=value, description=label, style=_FULL_LABEL
    )


def menu(label: str, options: Mapping[str, Any], value: Any) -> Any:
    return widgets.Dropdown(
        options=list(options.items()),
        value=value,
        description=label,
        style=_FULL_LABEL,
        layout={"width": "max-content"},
    )


def checkbox(label: str, value: bool = False) -> Any:
    return widgets.Checkbox(value, description=label, indent=False, layout={"width": "auto"})


def button(label: str, action: Any, icon: str = "") -> Any:
    control = widgets.Button(description=label, icon=icon, layout={"width": "auto"})
    control.on_click(lambda _: action())
    return control


def toolbar(*controls: Any) -> Any:
    return widgets.Box(controls, layout={"flex_flow": "row wrap", "grid_gap": "2px 12px"})


def row(*panels: str) -> str:
    """HTML panels side by side, or stacked on a narrow screen."""
    return f'<div class="vt-row">{"".join(f"<div>{panel}</div>" for panel in panels)}</div>'


def chips(names: Iterable[str], active: Iterable[str]) -> str:
    chosen = set(active)
    return " ".join(
        f'<span class="vt-chip{"" if name in chosen else " vt-off"}">{escape(name)}</span>'
        for name in names
    )


class Explorer(widgets.VBox):
    """Subclasses create their controls, call `assemble`, and write `view`."""

    title: str
    notes: Sequence[str] = ()

    def view(self) -> str:
        """The HTML for the controls' current values."""
        raise NotImplementedError

    def drafts(self) -> Iterable[str]:
        """What to show, in turn, while a slow view is being computed; "" changes nothing."""
        return ()

    def presets(self) -> dict[str, dict[Any, Any]]:
        """For slides and print: labelled settings ({control: value}) that tell the story."""
        return {"": {}}

    def assemble(self, *toolbars: Sequence[Any], below: Sequence[Any] = ()) -> None:
        """Lay out rows of controls; the view is redrawn whenever one of their values changes."""
        self._paused = False
        self.panel = widgets.HTML()
        self.children = [*(toolbar(*controls) for controls in toolbars), self.panel, *below]
        for controls in toolbars:
            for control in controls:
                if control.has_trait("value"):
                    control.observe(lambda _: self.refresh(), "value")
        self.refresh()

    def _annotated_view(self) -> str:
        try:
            body = self.view()
        except VarselError as error:  # a callback's exception would only reach the log
            body = Paragraph(str(error), "box wrong").html()
        return body + self._footnotes()

    def _footnotes(self) -> str:
        return "".join(Paragraph(note, "note").html() for note in self.notes)

    def refresh(self) -> None:
        if not self._paused:
            self._drawing = iter(self.drafts())
            self._draw(self._drawing)

    def _draw(self, drafts: Iterator[str]) -> None:
        """In a kernel, hand back often, so that a new setting cancels this one."""
        if drafts is not self._drawing:
            return
        deadline = monotonic() + _WORK_SECONDS
        for draft in drafts:
            if draft:
                self.panel.value = styled(f'<div class="vt-draft">{draft}</div>{self._footnotes()}')
            if draft or monotonic() > deadline:
                with suppress(RuntimeError):  # no event loop
                    asyncio.get_running_loop().call_later(_PAUSE_SECONDS, self._draw, drafts)
                    return
        self.panel.value = styled(self._annotated_view())

    @contextmanager
    def batch(self) -> Iterator[None]:
        """Change several controls, and redraw once."""
        paused, self._paused = self._paused, True
        try:
            yield
        finally:
            self._paused = paused
        self.refresh()

    def frames(self) -> list[tuple[str, str]]:
        frames = []
        for label, settings in self.presets().items():
            previous = {control: control.value for control in settings}
            with self.batch():
                for control, value in settings.items():
                    control.value = value
                frames.append((label, self._annotated_view()))
                for control, value in previous.items():
                    control.value = value
        return frames

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        static = {
            "text/plain": f"[Interactif] {self.title}",
            "text/html": static_view(self.frames()),
        }
        return dict(super()._repr_mimebundle_(**options)) | static


class Stepper(Explorer):
    """An explorer with previous, next and play. `view` reads `self.position.value`, from 0."""

    def navigation(self, count: int) -> list[Any]:
        self.position = widgets.Play(0, min=0, max=count - 1, interval=1600, show_repeat=False)
        self.position.tooltip = "Lecture automatique"
        self.previous = button("Précédent", lambda: self.go(-1), "chevron-left")
        self.next = button("Suivant", lambda: self.go(1), "chevron-right")
        return [self.previous, self.next, self.position]

    def go(self, offset: int) -> None:
        # The control clamps; disabling a button at either end would drop the keyboard focus.
        self.position.value += offset

    def presets(self) -> dict[str, dict[Any, Any]]:
        last = self.position.max
        shown = sorted({round(last * frame / (MAX_FRAMES - 1)) for frame in range(MAX_FRAMES)})
        return {f"Étape {position + 1}": {self.position: position} for position in shown}
