"""The package works from a wheel, away from the checkout. The wheel is built from a git URL."""

import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

ROOT = Path(__file__).parents[2]
UNTRACKED = shutil.ignore_patterns(".*", "build", "dist", "outputs", "__*cache__", "docs", "tests")


def test_run_from_a_wheel_built_from_a_git_url(desk, tmp_path):
    def call(*command):
        subprocess.run(command, cwd=tmp_path, check=True)

    repository = shutil.copytree(ROOT, tmp_path / "repository", ignore=UNTRACKED)
    git = ["git", "-C", repository, "-c", "user.name=test", "-c", "user.email=test@localhost"]
    call(*git, "init", "--quiet")
    call(*git, "add", ".")
    call(*git, "commit", "--quiet", "--no-gpg-sign", "--message", "Snapshot")
    pip = [sys.executable, "-m", "pip", "--quiet", "--no-cache-dir"]
    offline = ["--no-deps", "--no-index"]
    # It saves the compiler's time, and tries the loops that a processor without AVX2 would run.
    plain = ["-Csetup-args=-Doptimization=0", "-Csetup-args=-Dwidest_vectors=16"]
    call(*pip, "wheel", *offline, "--no-build-isolation", *plain, f"git+{repository.as_uri()}")
    shutil.rmtree(repository)

    home = tmp_path / "environment"
    venv.create(home)
    call(*pip, "--python", home / "bin" / "python", "install", *offline, *tmp_path.glob("*.whl"))
    # A plain path lends the dependencies, but not the editable install, which needs a .pth hook.
    (site_packages,) = home.glob("lib/python*/site-packages")
    (site_packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    before = {path: path.stat().st_mtime_ns for path in home.rglob("*")}

    desk.program = home / "bin" / "benchmark-lasso"
    code, output = desk.run("--solver", "native", "--reg", "0.5", "--repetitions", "1")

    assert code == 0, output
    assert set(desk.status().status) == {"converged"}
    assert set(desk.results().p_obj_criterion) == {"lasso", "dantzig"}
    assert (desk.out / "index.html").exists()
    assert (site_packages / "benchmark_lasso" / "benchmark" / "solvers" / "native.py").exists()
    assert {path: path.stat().st_mtime_ns for path in home.rglob("*")} == before
