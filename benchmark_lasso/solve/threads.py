"""How many threads a solve may use, and a map that spends them on separate solves."""

import threading
from collections.abc import Callable, Iterable
from functools import cache
from typing import Any
lazy from concurrent.futures import ThreadPoolExecutor

from threadpoolctl import ThreadpoolController

_this_thread = threading.local()


def allowed_threads() -> int:
    """As many as BLAS has, which threadpoolctl sets; or one, within `map_on_threads`."""
    if getattr(_this_thread, "is_worker", False):
        return 1
    return min((pool.num_threads for pool in _blas_pools()), default=1)


def map_on_threads[T, R](function: Callable[[T], R], items: Iterable[T]) -> list[R]:
    """The results, in order. An error or Ctrl-C cancels the calls that have not started."""
    threads = allowed_threads()
    if threads == 1:
        return [function(item) for item in items]
    pool = ThreadPoolExecutor(threads, initializer=setattr, initargs=(_this_thread, "is_worker", 1))
    try:
        return list(pool.map(function, items, buffersize=2 * threads))
    finally:
        pool.shutdown(cancel_futures=True)


@cache
def _blas_pools() -> list[Any]:
    return ThreadpoolController().select(user_api="blas").lib_controllers
