"""Solvers that run in a process of their own, in another environment or language.

One of the `servers` runs the solver's program, and times it. It reads fields from its input: a line
`NAME KIND VALUE`, where KIND is `number` or `text`, or else `float64` or `int32`, with the length
as VALUE and the array's bytes after the line. The field `new` drops the problem so far, and
`stop_val` asks for a solve. It answers on descriptor 3: `ready` once, then for each solve
`solved WALL CPU LENGTH` and that many float64 (the coefficients of each penalty in turn, then the
intercepts), or `error MESSAGE`.
"""

import hashlib
import inspect
import signal
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from numbers import Real
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from .clock import Cost, peak_memory, reset_peak_memory
from .environment import Environment, NotBuilt
from .rehearsal import THOROUGH, toys
from .solver import CriterionSolver
from .threads import thread_count

SERVERS = Path(__file__).with_name("servers")
# Shell commands: $1 is SERVERS, $2 the program, and $3 a folder that lasts until it is ready.
LAUNCHERS = {
    ".py": 'exec python3 -I "$1/serve.py" "$2"',
    ".R": 'R_LIBS_USER=NULL exec Rscript --vanilla "$1/serve.R" "$2"',
    ".jl": 'exec julia --startup-file=no --threads="${OMP_NUM_THREADS:-1}" "$1/serve.jl" "$2"',
    ".c": '${CC:-cc} $CFLAGS -O3 -I"$1" -o "$3/solver" "$1/serve.c" "$2" $LDFLAGS "${@:4}" -lm '
    '&& exec "$3/solver"',
}


class BridgedSolver(CriterionSolver):
    """A solver whose `program`, a path from the plugin's file, runs in its `environment`.

    The program defines `solve(problem, stop_val)`. That call is timed, and nothing else is.
    """

    program: str
    environment = Environment()
    # For a program in C, such as ["-lopenblas"].
    compiler_flags: list[str] = []
    solver_packages: dict[str, str]

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if "program" not in vars(cls):
            return
        # benchopt registers a plugin's module only after running it, so ask the class statement.
        callers = (caller.frame.f_globals for caller in inspect.stack(0))
        plugin = Path(next(g["__file__"] for g in callers if g["__name__"] == cls.__module__))
        plugin = plugin.resolve()
        program = plugin.parent / cls.program
        if program.suffix not in LAUNCHERS:
            raise ValueError(f"program must end in {', '.join(LAUNCHERS)}, got {cls.program!r}.")
        if cls.sampling_strategy == "callback":
            raise ValueError("A program is sampled by tolerance, iteration or run_once.")
        cls.program = str(program)
        if not cls.environment.is_built:
            shipped = (plugin.parent.parent / "objective.py").is_file()
            raise NotBuilt(cls.environment, cls.name if shipped else plugin.name)
        cls.solver_packages = cls.environment.versions() | {program.name: _digest(program)}

    def set_objective(self, criterion: str = "lasso", **problem: Any) -> None:
        self.__dict__.update(problem, criterion=criterion)
        names = [name.strip() for together in self.parameters for name in together.split(",")]
        settings = {name: getattr(self, name) for name in names}
        self._problem: dict[str, Any] = problem | {"criterion": criterion}
        self._fields = _fields(**settings, **self._problem)
        self._kind = repr((settings, criterion, sparse.issparse(self.X), self.fit_intercept))

    def pre_run_hook(self, stop_val: Any) -> None:
        """Off the clock and outside the time limit: start the program, and send it the data."""
        server = self._server()
        if server.has_forgotten(self._kind):
            # A process that was ended at the time limit took what it had compiled with it.
            for toy in toys(self._problem):
                with suppress(Exception):  # a real fault will show again
                    if not self.skip(**toy)[0]:
                        fields = self._fields | _fields(**toy)
                        server.solve(fields, THOROUGH[self.sampling_strategy], self._kind)
        server.load(self._fields)

    def run(self, stop_val: Any) -> None:
        self._cost, answer = self._server().solve(self._fields, stop_val, self._kind)
        n_features = self.X.shape[1]
        n_rows, excess = divmod(len(answer), n_features + 1)
        n_penalties = len(self._fields.get("lmbds", [None]))
        if excess or n_rows > n_penalties:
            raise ValueError(
                f"solve must return {n_features} coefficients and an intercept for each of "
                f"{n_penalties} penalties, got {len(answer)} numbers in all."
            )
        # A path that its library gave up on is padded with zeros, and scored as it is.
        coefs, intercepts = np.zeros((n_penalties, n_features)), np.zeros(n_penalties)
        coefs[:n_rows] = answer[: n_rows * n_features].reshape(n_rows, n_features)
        intercepts[:n_rows] = answer[n_rows * n_features :]
        self.fit = (coefs, intercepts) if n_penalties > 1 else (coefs[0], intercepts[0])

    def cost_elsewhere(self) -> Cost:
        return self._cost

    def _server(self) -> Server:
        return _servers.setdefault((type(self), thread_count()), Server(type(self)))


def _digest(program: Path) -> str:
    """Of the program, of the files beside it that it may include, and of its server."""
    sources = [f for f in program.parent.iterdir() if f.suffix in (program.suffix, ".h")]
    files = program, *sorted(filter(Path.is_file, sources)), SERVERS / f"serve{program.suffix}"
    return hashlib.sha256(b"".join(map(Path.read_bytes, files))).hexdigest()[:8]


def _fields(X: Any, y: np.ndarray, **rest: Any) -> dict[str, Any]:
    fields = {"n_samples": X.shape[0], "n_features": X.shape[1], "threads": thread_count()}
    if sparse.issparse(X):
        indices, indptr = sparse.safely_cast_index_arrays(X, np.int32, "a solver's program")
        fields |= {"X": X.data, "indices": indices, "indptr": indptr}
    else:
        fields["X"] = X.ravel(order="F")
    if "lmbd" in rest:
        fields["lmbds"] = np.array([rest["lmbd"]], dtype=float)
    plain = {k: v for k, v in rest.items() if isinstance(v, Real | str | np.ndarray)}
    return fields | {"y": y, "l1_ratio": 1.0} | plain


class Server:
    """A program's process. It serves curve after curve, and starts again after it has ended."""

    # Only one holds a problem, so that a race of many solvers needs one more copy of X in all.
    _holder: Server | None = None

    def __init__(self, solver: type[BridgedSolver]) -> None:
        self._solver = solver
        self._process: Any = None
        self._held: dict[str, Any] | None = None
        self._last_solved_by: dict[str, Any] = {}  # a process, for each kind of problem

    def has_forgotten(self, kind: str) -> bool:
        if self._process is not None and self._process.poll() is not None:
            self._stop()
        return self._last_solved_by.get(kind, self._process) is not self._process

    def load(self, fields: dict[str, Any]) -> None:
        if self._held is fields:
            return
        if Server._holder is not None:
            Server._holder._unload()
        with self._exchange():
            if self._process is None:
                self._start()
            for name, value in fields.items():
                self._send(name, value)
        Server._holder, self._held = self, fields

    def solve(self, fields: dict[str, Any], stop_val: float, kind: str) -> tuple[Cost, np.ndarray]:
        self.load(fields)
        with self._exchange():
            level = reset_peak_memory(self._process.pid)
            self._send("stop_val", stop_val)
            wall, cpu, length = self._reply().split()
            answer = np.empty(int(length))
            if self._process.stdout.readinto(answer) < answer.nbytes:
                raise EOFError
            memory = max(peak_memory(self._process.pid) - level, 0.0)
        self._last_solved_by[kind] = self._process
        return Cost(float(wall), float(cpu), memory), answer

    def _start(self) -> None:
        solver = self._solver
        # What a library prints must not mix with the answers.
        script = f"exec 3>&1 >&2\n{LAUNCHERS[Path(solver.program).suffix]}"
        with tempfile.TemporaryDirectory() as scratch:
            arguments = [str(SERVERS), solver.program, scratch, *solver.compiler_flags]
            self._process = solver.environment.start(
                script, *arguments, stdin=subprocess.PIPE, stdout=subprocess.PIPE
            )
            self._reply()

    def _unload(self) -> None:
        if self._held is not None:
            self._held = None
            with suppress(ChildProcessError), self._exchange():
                self._send("new", 0)

    def _send(self, name: str, value: Any) -> None:
        pipe = self._process.stdin
        if isinstance(value, np.ndarray):
            pipe.write(f"{name} {value.dtype} {value.size}\n".encode())
            pipe.write(np.ascontiguousarray(value).data)
        elif isinstance(value, str):
            pipe.write(f"{name} text {' '.join(value.splitlines())}\n".encode())
        else:
            pipe.write(f"{name} number {value + 0}\n".encode())  # + 0 turns True into 1
        pipe.flush()

    def _reply(self) -> str:
        kind, _, rest = self._process.stdout.readline().decode(errors="replace").partition(" ")
        if not kind:
            raise EOFError
        if kind == "error":
            raise RuntimeError(rest.strip())
        return rest

    @contextmanager
    def _exchange(self) -> Iterator[None]:
        """End the process if an exchange is cut short, as it is at the time limit."""
        try:
            yield
        except EOFError, BrokenPipeError:
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(5)
            code, name = self._stop(), Path(self._solver.program).name
            if code < 0:
                ending = f"{signal.strsignal(-code)} (signal {-code})"
                raise ChildProcessError(f"{name}: {ending}") from None
            raise RuntimeError(f"{name} exited with status {code}") from None
        except BaseException:
            if self._process is not None:
                self._stop()
            raise

    def _stop(self) -> int:
        process, self._process, self._held = self._process, None, None
        with suppress(BrokenPipeError), process:
            process.kill()
        return process.wait()


# One for each plugin and thread count, which libraries read as they load.
_servers: dict[tuple[type, int], Server] = {}
