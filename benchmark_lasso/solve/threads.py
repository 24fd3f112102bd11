"""How many threads a solve may use, and a map that spends them on separate solves."""

import threading
from collections.abc import Callable, Iterable
from functools import cache
lazy from concurrent.futures import ThreadPoolExecutor

from threadpoolctl import ThreadpoolController

_mapping = threading.Lock()


def allowed_threads() -> int:
    """As many as BLAS has, which threadpoolctl sets. That is one during `map_on_threads`."""
    return min((pool.num_threads for pool in _blas().lib_controllers), default=1)


def map_on_threads[T, R](function: Callable[[T], R], items: Iterable[T]) -> list[R]:
    """The results, in order. An error or Ctrl-C cancels the calls that have not started."""
    threads = allowed_threads()
    if threads == 1 or not _mapping.acquire(blocking=False):
        return [function(item) for item in items]
    # Each worker has a core already. The lock keeps two maps from restoring each other's limit.
    try:
        with _blas().limit(limits=1), ThreadPoolExecutor(threads) as pool:
            return list(pool.map(function, items, buffersize=2 * threads))
    finally:
        _mapping.release()


@cache
def _blas() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")
