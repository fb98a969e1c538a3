"""How `varsel lab`'s server opens and saves notebooks."""

from typing import Any

from jupyter_server.services.contents.largefilemanager import AsyncLargeFileManager

from varsel_teach.classroom.sleeping_widgets import put_widgets_to_sleep


def _with_sleeping_widgets(model: dict[str, Any]) -> dict[str, Any]:
    if model.get("type") == "notebook" and isinstance(model.get("content"), dict):
        put_widgets_to_sleep(model["content"])
    return model


class Contents(AsyncLargeFileManager):
    async def get(self, *arguments: Any, **options: Any) -> dict[str, Any]:
        """For the notebooks that another program saved."""
        return _with_sleeping_widgets(await super().get(*arguments, **options))

    async def save(self, model: dict[str, Any], path: str = "") -> Any:
        return await super().save(_with_sleeping_widgets(model), path)
