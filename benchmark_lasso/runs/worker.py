"""A process that runs plugin code, so that a crash or a hang there costs one call.

A worker is a fresh interpreter, not a fork, and lives from one call to the next: imports,
compiled code and reference solutions are paid for once, and no copy-on-write fault lands in a
timing. It keeps its own time limits; its owner only wakes now and then, to end one that does not.
"""

import faulthandler
import math
import os
import pickle
import signal
import struct
import subprocess
import sys
import tempfile
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection, Pipe
from typing import Any, NoReturn

from benchmark_lasso.plugin.contestant import OutOfTime
from benchmark_lasso.plugin.threads import VARIABLE
from benchmark_lasso.runs.status import Status

# Seconds between asking code to stop, which compiled code does not hear, and ending its process.
GRACE = 0.5
_LOG_TAIL_BYTES = 12_000  # room for the C stack that Python 3.14 prints after its own
_LOG_BYTES = 2**20  # a log that grows past this is cut to its tail
_WATCH_SECONDS = 0.2
_DEADLINE = struct.Struct("d")


class CallError(Exception):
    """A call that gave no result: how it ended, why, and the end of what it printed."""

    def __init__(self, status: Status, detail: str, log: str = "") -> None:
        super().__init__(detail)
        self.status, self.detail, self.log = status, detail, log


class Worker:
    """Runs functions in a child process, which is started again after it dies."""

    def __init__(self, threads: int | None = None) -> None:
        # Some libraries size their pools once, when they are imported.
        self._environment = {VARIABLE: str(threads)} if threads else {}
        self._process: subprocess.Popen[bytes] | None = None
        # The child appends to these nameless files; they are read once its call has ended.
        self._log = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
        self._notes = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
        self._deadline = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115

    @property
    def alive(self) -> bool:
        return self._process is not None and self._process.poll() is None

    def call[T](self, function: Callable[..., T], *args: Any) -> T:
        """Return ``function(*args)``, computed in the child, or raise `CallError`."""
        for file in (self._log, self._notes, self._deadline):
            file.seek(0)
            file.truncate()
        if not self.alive:
            self._start()
        try:
            self._connection.send((function, args))
            # A process that the solver forked can hold the pipe open after the worker has died.
            while not self._connection.poll(_WATCH_SECONDS):
                if not self.alive:
                    raise EOFError
                self._watch()
            result, failure = self._connection.recv()
        except EOFError, ConnectionError:
            raise self._death() from None
        if failure:
            status, detail = failure
            raise CallError(status, detail, self._log_tail())
        return result

    def _watch(self) -> None:
        """End a child that is past its deadline, even a suspended one, and keep its log short."""
        assert self._process is not None
        if os.fstat(self._log.fileno()).st_size > _LOG_BYTES:
            tail = self._log_tail().encode()
            self._log.seek(0)
            self._log.truncate(self._log.write(tail))
        stored = os.pread(self._deadline.fileno(), _DEADLINE.size, 0)
        if stored and time.monotonic() > _DEADLINE.unpack(stored)[0] + GRACE:
            self._process.send_signal(signal.SIGUSR1)  # it prints where it is, and dies
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(GRACE)
            self.stop()
            raise CallError(Status.TIMED_OUT, "killed inside one call", self._log_tail())

    def notes(self) -> list[Any]:
        """What the last call passed to `note`, even if it then died."""
        self._notes.seek(0)
        notes = []
        with suppress(EOFError, pickle.UnpicklingError):
            while True:
                notes.append(pickle.load(self._notes))
        return notes

    def stop(self) -> None:
        """End the child and all that it started."""
        if self._process is not None:
            self._guard.communicate()
            self._process.kill()
            self._process.wait()
            self._connection.close()
            self._process = None

    def close(self) -> None:
        self.stop()
        self._log.close()
        self._notes.close()
        self._deadline.close()

    def _start(self) -> None:
        self.stop()
        # The guard kills its process group when its input closes. That also happens when this
        # process is killed outright, so a solver stuck in compiled code is never left behind.
        self._guard = subprocess.Popen(
            ["/bin/sh", "-c", "read _; kill -s KILL 0"], stdin=subprocess.PIPE, process_group=0
        )
        self._connection, far_end = Pipe()
        with far_end:
            descriptors = far_end.fileno(), self._notes.fileno(), self._deadline.fileno()
            self._process = subprocess.Popen(
                # -B: no bytecode beside the plugins. -P: the current folder shadows no package.
                [sys.executable, "-BPuc", f"import {__name__} as w; w.serve{descriptors}"],
                stdin=subprocess.DEVNULL,
                stdout=self._log,
                stderr=self._log,
                pass_fds=descriptors,
                process_group=self._guard.pid,
                env=os.environ | self._environment,
            )

    def _death(self) -> CallError:
        assert self._process is not None
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(5)
        code = self._process.returncode
        self.stop()
        log = self._log_tail()
        if code is None or code >= 0:
            return CallError(Status.CRASHED, f"the process exited with status {code}", log)
        hint = ", as happens when memory runs out" if code == -signal.SIGKILL else ""
        return CallError(Status.CRASHED, f"{signal.strsignal(-code)} (signal {-code}){hint}", log)

    def _log_tail(self) -> str:
        # The child shares this file's position, so reading must not move it.
        size = os.fstat(self._log.fileno()).st_size
        tail = os.pread(self._log.fileno(), _LOG_TAIL_BYTES, max(0, size - _LOG_TAIL_BYTES))
        return tail.decode(errors="replace")


# The rest runs in the child.

_notes_descriptor = _deadline_descriptor = -1


def note(item: Any) -> None:
    """Leave a partial result for `Worker.notes`. A file, unlike a pipe, wakes no other process."""
    os.write(_notes_descriptor, pickle.dumps(item))


@contextmanager
def time_limit(seconds: float | None) -> Iterator[Callable[[float | None], None]]:
    """Interrupt the block after `seconds`. The owner ends the process if that has no effect.

    Yields a function that starts the clock again with a new limit, or stops it.
    """
    expired = False

    def interrupt(*_: object) -> NoReturn:
        nonlocal expired
        expired = True
        raise OutOfTime

    def restart(seconds: float | None) -> None:
        nonlocal expired
        expired = False
        signal.signal(signal.SIGALRM, interrupt)
        signal.setitimer(signal.ITIMER_REAL, 0 if seconds is None else max(seconds, 1e-6))
        deadline = math.inf if seconds is None else time.monotonic() + seconds
        os.pwrite(_deadline_descriptor, _DEADLINE.pack(deadline), 0)

    try:
        restart(seconds)
        yield restart
    except BaseException:
        # Libraries wrap exceptions, so the flag decides rather than the type.
        if expired:
            raise CallError(Status.TIMED_OUT, "stopped at the time limit") from None
        raise
    finally:
        restart(None)


def explain(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}".removesuffix(": ")


def serve(connection_descriptor: int, *descriptors: int) -> None:
    """Answer `Worker.call` until the guard ends this process."""
    global _notes_descriptor, _deadline_descriptor
    _notes_descriptor, _deadline_descriptor = descriptors
    faulthandler.enable()
    faulthandler.register(signal.SIGUSR1, all_threads=False, chain=True)
    connection = Connection(connection_descriptor)
    while True:
        request = connection.recv_bytes()
        try:
            function, args = pickle.loads(request)
            connection.send((function(*args), None))
        except CallError as error:
            connection.send((None, (error.status, error.detail)))
        except BaseException as error:  # a plugin may call sys.exit
            traceback.print_exc()
            connection.send((None, (Status.FAILED, explain(error))))
