from contextlib import closing
from pathlib import Path

import pytest

from benchmark_lasso.runs.check import Verdict, check_solver
from benchmark_lasso.runs.plugins import find
from benchmark_lasso.runs.worker import Worker

TEMPLATE = Path(__file__).parents[2] / "examples" / "my_solver.py"
GREEDY = {"omp", "matching_pursuit"}  # entered to show that they level off above the optimum
# The selection methods share one base class, and tests/recovery fits each of them.
SHIPPED = [s.name for s in find("Solver", "all") if not s.file.name.startswith("recovery_")]
SHIPPED += ["lasso-ebic"]
ZERO = "np.zeros(X.shape[1])"
SKIP = '(True, "needs a dense X") if sparse.issparse(X) else (False, None)'
STORE = "self.X, self.y, self.lmbd"
DENSE = {"dense X", "dense X with an intercept"}
SPARSE = {"sparse X", "sparse X with an intercept"}


@pytest.fixture(scope="module")
def worker():
    with closing(Worker()) as worker:
        yield worker


def faults(findings):
    return {finding.topic: finding.text for finding in findings if finding.verdict == Verdict.FAIL}


@pytest.mark.parametrize("name", SHIPPED)
def test_every_shipped_plugin_passes(name, worker):
    findings = list(check_solver(name, worker, timeout=120))
    found = faults(findings)
    if "benchmark-lasso install" in found.get("import", ""):
        pytest.skip(f"{name} has an environment of its own, which is not built")
    if name in GREEDY:
        assert found
        found = {
            topic: text for topic, text in found.items() if "not reach the optimum" not in text
        }
    assert found == {}
    assert {"inputs", "timing"} <= {finding.topic for finding in findings}


@pytest.mark.parametrize(
    ("before_run", "edits", "topics", "words"),
    [
        ("", [("step * self.lmbd", "1.1 * step * self.lmbd")], DENSE, "not reach the optimum"),
        ("", [("np.mean(self.y - self.X @ w)", "0")], {"dense X with an intercept"}, "optimum"),
        ("", [(SKIP, "False, None")], SPARSE, "failed"),
        ("", [(SKIP, "True, 'never'")], {"problems"}, "skips them all: never"),
        ("self.y[0] = np.nextafter(self.y[0], 9)", [], {"inputs"}, "overwrites y"),
        (
            "",
            [
                (ZERO, "self.w"),
                (STORE, f"self.w = {ZERO}; {STORE}"),
                ("w = np.sign", "w[:] = np.sign"),
            ],
            {"timing"},
            "goes on from an earlier call",
        ),
        ("def", [], {"import"}, "SyntaxError"),
    ],
)
def test_each_fault_is_told(desk, worker, before_run, edits, topics, words):
    found = faults(check_solver(desk.solver("faulty", before_run, edits), worker))
    assert set(found) == topics
    assert all(words in text for text in found.values())


def test_a_lasso_solver_does_not_pass_for_a_dantzig_selector(desk, worker):
    posing = [
        ("lmbd, fit_intercept):", "lmbd, fit_intercept, criterion=None):"),
        (SKIP, "criterion != 'dantzig' or sparse.issparse(X), 'not for me'"),
        (
            "lmbd, fit_intercept, criterion=None):\n",
            "lmbd=0, fit_intercept=0, criterion=0, **_):\n",
        ),
    ]
    found = faults(check_solver(desk.solver("posing", edits=posing), worker))
    assert "does not reach the optimum" in found["dense X"]


def test_the_command_passes_the_template_and_survives_a_crash(desk):
    code, output = desk.call("check-solver", TEMPLATE)
    assert code == 0
    assert "skip sparse X: needs a dense X" in output
    assert "All checks passed" in output

    crashes = desk.solver("crashes", "if self.fit_intercept: ctypes.string_at(0)")
    code, output = desk.call("check-solver", crashes)
    assert code == 1
    assert "FAIL dense X with an intercept: crashed: Segmentation fault" in output
    assert 'crashes.py", line' in output
