import subprocess
import sys
from pathlib import Path

BENCHOPT = Path(sys.executable).with_name("benchopt")


def test_benchopts_own_checks_pass_with_the_native_solver_run(workspace):
    # skglm is left to test_solvers.py, so that its kernels are compiled only once.
    # benchopt passes the arguments through a shell, hence the inner quotes.
    command = [BENCHOPT, "test", ".", "--skip-install", "-v", "-k", "'not (solver_run and skglm)'"]
    done = subprocess.run(command, cwd=workspace.folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout
    native = [
        line for line in done.stdout.splitlines() if "solver_run" in line and "native" in line
    ]
    assert native
    assert all("PASSED" in line for line in native)
