"""Drive every control of a widget, without `click`, which swallows a callback's exceptions."""

import ipywidgets as widgets


def controls_of(widget):
    for child in getattr(widget, "children", ()):
        yield child
        yield from controls_of(child)


def press(button):
    for callback in button._click_handlers.callbacks:
        callback(button)


def button_named(widget, label):
    return next(
        c for c in controls_of(widget) if isinstance(c, widgets.Button) and c.description == label
    )


def settings_of(control):
    if hasattr(control, "_options_values"):
        return list(control._options_values)
    if isinstance(control, widgets.Checkbox):
        return [True, False]
    return [control.min, control.max] if hasattr(control, "max") else []


def drive(explorer):
    """Each control must change the view for some value; the static view must be readable."""
    for control in list(controls_of(explorer)):
        if isinstance(control, widgets.Button):
            press(control)
        elif len(set(map(repr, settings := settings_of(control)))) > 1:
            initial, views = control.value, set()
            for value in settings:
                control.value = value
                views.add(explorer.panel.value)
            control.value = initial
            assert len(views) > 1, f"{control.description} has no effect"
            assert not any(">nan<" in view or '"nan"' in view for view in views)
    static = explorer._repr_mimebundle_()
    assert explorer.title in static["text/plain"]
    assert "<svg" not in static["text/html"]
    assert (
        "<img" in static["text/html"]
        or "<table" in static["text/html"]
        or "<math" in static["text/html"]
    )
