"""Every use of benchopt's private API by the Objective. Its minor version is pinned for this."""

import inspect
from functools import cache
from typing import Any

from benchopt import BaseObjective, BaseSolver, callback, runner
from benchopt.utils.dynamic_modules import _FailedImportMixin
from benchopt.utils.sys_info import get_sys_info

from .fingerprint import code_hash, imports_hash
from .threads import thread_count

# benchopt starts a shell for this at every point, which costs more than most solves.
system_info = cache(get_sys_info)
_set_objective = BaseSolver._set_objective
_is_installed = _FailedImportMixin.is_installed.__func__


class FingerprintedObjective(BaseObjective):
    """An Objective whose cached curves and points go stale with the data, code and threads.

    benchopt keys both caches on the pickled Objective. It loads the data once, then copies the
    Objective for each repetition through the same state: so the copy knows the data's hash
    before it has seen any data, for a contributed dataset too.
    """

    data_hash: str | None = None

    def repetition_seed(self) -> int:
        return 0 if self._run_context is None else self.get_seed(use_repetition=True)

    def _get_state(self) -> dict[str, Any]:
        return {"data": self.data_hash, "code": code_hash(), "threads": thread_count()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.data_hash = state["data"]


def _set_objective_or_skip(solver: BaseSolver, objective: BaseObjective) -> tuple[bool, str | None]:
    """Skip, rather than fail, a plugin that was written for the lasso alone."""
    if isinstance(objective, FingerprintedObjective) and objective.judge.announced:
        declared = getattr(solver, "criteria", None)
        if (
            declared is None
            and "criterion" not in inspect.signature(solver.set_objective).parameters
        ):
            return True, "solves only the lasso: its set_objective takes no `criterion`"
    return _set_objective(solver, objective)


def _is_installed_quietly(plugin: Any, *args: Any, **kwargs: Any) -> bool:
    """An optional peer whose library is absent is "not installed", with no traceback."""
    if isinstance(plugin._exc, ModuleNotFoundError) and plugin._exc.name == plugin.name:
        plugin._error_displayed = True
    return _is_installed(plugin, *args, **kwargs)


def install() -> None:
    _FailedImportMixin.is_installed = classmethod(_is_installed_quietly)
    runner.get_sys_info = callback.get_sys_info = system_info
    BaseSolver._set_objective = _set_objective_or_skip
    # benchopt hashes a solver's own file, but not the code that it imports.
    BaseSolver._get_state = lambda solver: {"imports": imports_hash(type(solver).__module__)}
    BaseSolver.__setstate__ = lambda solver, state: None
