"""What a stretch of a solver's work costs, and whether that timing can be believed."""

import ctypes
import math
import resource
import sys
import time
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

# macOS and some containers lack these files: no peak memory there, and no time in the queue.
HAS_PEAK = Path("/proc/self/clear_refs").exists()
SCHEDULE = Path("/proc/thread-self/schedstat")
HAS_SCHEDULE = SCHEDULE.exists()
# A timing is disturbed once this share of it, and these seconds, went to other processes.
LOST_SHARE, LOST_SECONDS = 0.1, 2e-5
# Processor time may exceed what the allowed threads can give by this factor, and these seconds.
THREAD_FACTOR, THREAD_SECONDS = 1.15, 5e-4
# Seconds. Shorter work is bookkeeping, and not worth a second look.
NEGLIGIBLE = 1e-4
# R, for one, counts processor time in milliseconds.
FOREIGN_TICK = 2e-3


class Cost(NamedTuple):
    wall: float  # seconds
    cpu: float  # seconds, over all threads
    peak_memory: float = math.nan  # bytes above the level before the call
    lost: float = 0.0  # the seconds of `wall` in which it was kept from a processor
    compiled: bool = False  # whether it imported or compiled anything
    delegated: float = 0.0  # the seconds of `cpu` that were not the calling thread's

    def then(self, later: Cost) -> Cost:
        peaks = [peak for peak in (self.peak_memory, later.peak_memory) if not math.isnan(peak)]
        return Cost(
            self.wall + later.wall,
            self.cpu + later.cpu,
            max(peaks, default=math.nan),
            self.lost + later.lost,
            self.compiled or later.compiled,
            self.delegated + later.delegated,
        )

    @property
    def undisturbed(self) -> float:
        return self.wall - self.lost

    @property
    def disturbed(self) -> bool:
        return self.lost > LOST_SHARE * self.wall + LOST_SECONDS

    def exceeds(self, threads: int, slack: float = THREAD_SECONDS) -> bool:
        # While the caller is kept waiting, other allowed threads may rightly go on, and so may the
        # one to which it has handed all its work.
        alone = threads == 1 and self.cpu > THREAD_FACTOR * self.delegated
        available = self.undisturbed if alone else threads * self.wall
        return self.cpu > THREAD_FACTOR * available + slack


FREE = Cost(0.0, 0.0)


def reported(cost: Cost) -> Cost:
    """A cost that another process measured, which knows only its wall and processor time."""
    idle = cost.wall - cost.cpu - FOREIGN_TICK
    return cost._replace(lost=idle if idle > 0 else 0.0)


class Stopwatch:
    """Times stretches of this process. Memory is counted from its level at the first start."""

    def __init__(self) -> None:
        self._level: float | None = None

    def start(self) -> None:
        level = reset_peak_memory()
        self._level = level if self._level is None else self._level
        self._modules, self._compiling = len(sys.modules), _seconds_compiling()
        self._queued, self._naps = _seconds_queued(), _naps()
        self._cpu, self._own = _processor_time(), time.thread_time()
        self._started = time.perf_counter()

    def stop(self) -> Cost:
        wall = time.perf_counter() - self._started
        own = time.thread_time() - self._own
        delegated = _processor_time() - self._cpu - own
        # Reading the clocks takes time too.
        own, delegated = min(own, wall), delegated if delegated > LOST_SECONDS else 0.0
        cpu = own + delegated
        lost = _seconds_queued() - self._queued
        if _naps() == self._naps or not HAS_SCHEDULE:
            lost = max(lost, wall - cpu)  # this sees a virtual machine's host take the core, too
        lost = max(min(lost, wall - own), 0.0)  # a wait just outside the stretch is counted too
        compiling = _seconds_compiling() - self._compiling
        share = max(0.0, 1 - compiling / wall) if compiling else 1.0
        return Cost(
            share * wall,
            share * cpu,
            max(peak_memory() - (self._level or 0.0), 0.0),
            share * lost,
            compiling > 0 or len(sys.modules) > self._modules,
            share * delegated,
        )


def reset_peak_memory(pid: int | str = "self") -> float:
    """Bring a process's peak down to its resident memory now, and return that, in bytes."""
    if HAS_PEAK:
        Path(f"/proc/{pid}/clear_refs").write_bytes(b"5")
    return peak_memory(pid)


def release_free_memory() -> None:
    """glibc keeps what was freed, and a call that reuses it raises no peak."""
    if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
        trim(0)


def peak_memory(pid: int | str = "self") -> float:
    if not HAS_PEAK:
        return math.nan
    status = Path(f"/proc/{pid}/status").read_bytes()
    return 1024.0 * int(status.partition(b"VmHWM:")[2].split(maxsplit=1)[0])


def other_threads_rest(patience: float = 1.0) -> bool:
    """Wait for them: a pool that an earlier solver woke goes on spinning for a while."""
    for _ in range(round(patience / 0.02)):
        before = time.process_time()
        time.sleep(0.02)
        if time.process_time() - before < 1e-3:
            return True
    return False


def _processor_time() -> float:
    ended_children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + ended_children.ru_utime + ended_children.ru_stime


def _naps() -> int:
    return resource.getrusage(resource.RUSAGE_SELF).ru_nvcsw


def _seconds_queued() -> float:
    """For which this thread was ready to run, and had no processor."""
    return 1e-9 * int(SCHEDULE.read_bytes().split()[1]) if HAS_SCHEDULE else 0.0


def _seconds_compiling() -> float:
    events = sys.modules.get("numba.core.event")
    if events is None:
        return 0.0
    timer = _numba_timer(events)
    return timer.duration if timer.done else 0.0


@cache
def _numba_timer(events: Any) -> Any:
    timer = events.TimingListener()
    events.register("numba:compiler_lock", timer)
    return timer
