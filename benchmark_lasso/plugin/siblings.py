"""Let a plugin import the files beside it, without their hiding any installed package."""

import sys
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from typing import Any


class _Siblings:
    """The last finder to be asked. The folder of the latest plugin is searched first."""

    def __init__(self) -> None:
        self.plugins: dict[Path, str] = {}  # folder -> the name of its latest plugin
        self.found: dict[str, Path] = {}

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        for folder, plugin in reversed(self.plugins.items()):
            # celer.py wants the library of that name, and is to be told if that is missing.
            if path is None and name != plugin and (spec := _spec_in(folder, name)):
                self.found[name] = folder
                return spec
        return None


_finder = _Siblings()


def expose_siblings(plugin: Path) -> None:
    # A plugin of another benchopt benchmark imports that benchmark's shared code.
    if (plugin.parent.parent / "benchmark_utils").is_dir():
        _expose(plugin.parent.parent, plugin.stem)
    _expose(plugin.parent, plugin.stem)


def _expose(folder: Path, plugin: str) -> None:
    _finder.plugins.pop(folder, None)
    _finder.plugins[folder] = plugin
    # Two authors may each have a helper.py.
    for name, home in list(_finder.found.items()):
        if home != folder and _spec_in(folder, name):
            for module in [m for m in sys.modules if m.partition(".")[0] == name]:
                del sys.modules[module]
    if _finder not in sys.meta_path:
        sys.meta_path.append(_finder)


def _spec_in(folder: Path, name: str) -> ModuleSpec | None:
    return PathFinder.find_spec(name, [str(folder)])
