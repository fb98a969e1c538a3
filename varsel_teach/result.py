"""The base of every result, and the one place where a lower layer reaches `display`."""

from importlib import import_module
from typing import TYPE_CHECKING, Any, ClassVar

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Result:
    """Un résultat : il s'affiche en français, et `.plot()` en trace la figure."""

    # The module of `display` whose `summary` and `draw` show this result. It may also have
    # `details`, for print, and `brief`, for a console.
    _view: ClassVar[str]

    def _views(self) -> Any:
        return import_module(f"varsel_teach.display.{self._view}")

    def __repr__(self) -> str:
        views = self._views()
        return str(getattr(views, "brief", views.summary)(self).text())

    def __str__(self) -> str:
        views = self._views()
        return str(getattr(views, "details", views.summary)(self).text())

    def _repr_html_(self) -> str:
        return str(self._views().summary(self).html())

    def plot(self, *args: Any, **options: Any) -> "Figure":
        """Trace le résultat et renvoie la figure matplotlib."""
        figure: Figure = self._views().draw(self, *args, **options)
        return figure
