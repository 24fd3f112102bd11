import shutil
import subprocess
import sys
from pathlib import Path

BENCHOPT = Path(sys.executable).with_name("benchopt")
ROOT = Path(__file__).parents[2]


def test_benchopts_own_checks_pass_with_the_native_solver_run(workspace):
    # The other solvers' runs are left to check-solver, which asks more of them.
    # benchopt passes the arguments through a shell, hence the inner quotes.
    command = [
        BENCHOPT,
        "test",
        ".",
        "--skip-install",
        "-v",
        "-k",
        "'not solver or native or fista'",
    ]
    done = subprocess.run(command, cwd=workspace.folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout
    native = [
        line for line in done.stdout.splitlines() if "solver_run" in line and "native" in line
    ]
    assert native
    assert all("PASSED" in line for line in native)


def test_an_archive_runs_beside_the_installed_package_under_a_name_of_its_own(tmp_path):
    subprocess.run([BENCHOPT, "archive", ROOT], cwd=tmp_path, check=True, capture_output=True)
    # `benchopt publish` files results under this name, and benchmark_lasso is the public one's.
    shutil.unpack_archive(tmp_path / "benchmark_sparse_regression.tar.gz", tmp_path / "unpacked")
    (folder,) = (tmp_path / "unpacked").iterdir()
    assert (folder / "pyproject.toml").exists()
    for compiled in folder.rglob("*.so"):
        compiled.unlink()
    # Like `benchopt test`, `python -m` puts the folder, with its uncompiled sources, on the path.
    choices = ["-s", "native", "-d", "bundled[design=diabetes]", "-o", "*[criterion=lasso,reg=0.5]"]
    command = [sys.executable, "-m", "benchopt", "run", ".", *choices, "--no-display"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert len(list(folder.glob("outputs/*_run_*.html"))) == 1
