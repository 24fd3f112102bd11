import os
import signal
import subprocess
import sys
import textwrap
import time
import uuid
from pathlib import Path

import pandas as pd
import psutil
import pytest
import yaml
from benchopt.results.parquet import get_metadata

TEMPLATE = (Path(__file__).parents[2] / "examples" / "my_solver.py").read_text()
RUN_SIGNATURE = next(line for line in TEMPLATE.splitlines() if "def run(" in line)


class Desk:
    """A user's folder, with the real command to run in it."""

    def __init__(self, path):
        self.path = path
        self.out = path / "out"
        self.mark = uuid.uuid4().hex  # in the environment of every process that a command starts
        self.program = Path(sys.executable).with_name("benchmark-lasso")

    def write(self, name, text):
        (self.path / name).write_text(textwrap.dedent(text))
        return self.path / name

    def solver(self, name, before_run="", edits=()):
        """The template under another name, with text replaced, or code atop its real runs."""
        code = textwrap.indent(textwrap.dedent(before_run), " " * 12)
        code = f"        if not REHEARSING:\n            pass\n{code}"
        code = code.replace("REHEARSING", "self.X.shape in [(30, 20), (20, 30)]")
        text = TEMPLATE.replace("my-solver", name)
        for old, new in [(RUN_SIGNATURE, f"{RUN_SIGNATURE}\n{code}"), *edits]:
            assert old in text
            text = text.replace(old, new)
        return str(self.write(f"{name}.py", "import ctypes, os, pathlib, time\n" + text))

    def suite(self, **changes):
        config = {
            "dataset": [{"simulated": {"n_samples": 30, "n_features": 10}}],
            "objective": [{"Sparse regression": {"criterion": "lasso", "reg": [0.5, 0.1]}}],
            "solver": ["fista"],
            "n-repetitions": 2,
            "timeout": 30,
        }
        return str(self.write("suite.yml", yaml.safe_dump(config | changes)))

    def start(self, *arguments):
        return subprocess.Popen(
            [self.program, *map(str, arguments)],
            cwd=self.path,
            env=os.environ | {"DESK_MARK": self.mark},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            start_new_session=True,
            # A shell starts its background jobs with Ctrl-C ignored, and they pass that on.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )

    def call(self, *arguments):
        with self.start(*arguments) as process:
            try:
                output, _ = process.communicate(timeout=400)
            finally:
                process.kill()
        return process.returncode, output

    def run(self, *arguments):
        return self.call("run", *arguments, "--out", self.out)

    def results(self):
        return pd.read_parquet(self.out / "results.parquet")

    def status(self):
        """In the order of the run if there are results, which hold the same rows as the CSV."""
        table = pd.read_csv(self.out / "status.csv", keep_default_na=False)
        if not (self.out / "results.parquet").exists():
            return table
        rows = self.metadata()["status"]
        shared = ["dataset", "objective", "solver", "status", "detail"]
        assert sorted(table[shared].to_numpy().tolist()) == sorted(
            [r[c] for c in shared] for r in rows
        )
        return pd.DataFrame(rows)

    def metadata(self):
        return get_metadata(self.out / "results.parquet")["benchmark_lasso"]

    def processes(self):
        everyone = psutil.process_iter(["environ"])
        return [p for p in everyone if (p.info["environ"] or {}).get("DESK_MARK") == self.mark]

    def wait_for(self, condition, seconds=120):
        deadline = time.monotonic() + seconds
        while not condition():
            assert time.monotonic() < deadline
            time.sleep(0.1)

    def assert_nothing_private(self):
        """No file under --out, hidden ones included, holds an absolute path of this machine."""
        private = [str(self.path), str(Path(__file__).parents[2]), sys.prefix]
        for file in self.out.rglob("*"):
            assert not file.is_symlink()
            if file.is_file():
                text = file.read_bytes().decode(errors="replace")
                if file.suffix == ".parquet":
                    text += pd.read_parquet(file).to_csv()
                assert not [path for path in private if path in text], file


@pytest.fixture
def desk(tmp_path):
    desk = Desk(tmp_path / "private folder é")
    desk.path.mkdir()
    yield desk
    for process in desk.processes():
        process.kill()
