"""No trick gains time, and no honest habit loses any.

The plugins burn a known processor time, so each bound holds however busy the machine is.
"""

import textwrap

import pytest
from scipy import sparse

from benchmark_lasso.plugin import threads
from benchmark_lasso.plugin.clock import Cost

WORK = 0.004
PLUGIN = f"""
import functools, hashlib, os, pathlib, pickle, threading, time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from benchopt import BaseSolver

from benchmark_lasso import lasso_path
from benchmark_lasso.plugin.solver import CriterionSolver

KEPT = dict()


def burn(seconds={WORK}):
    end = time.thread_time() + seconds
    while time.thread_time() < end:
        hashlib.sha256(bytes(100_000))  # which lets other threads run


def fit(X, y, lmbd):
    return lasso_path(X, y, alphas=[lmbd / len(y)], fit_intercept=False, tol=1e-12).coefs[0]


def solve(X, y, lmbd):
    burn()
    return fit(X, y, lmbd)


def kept(key, work, *args):
    if key not in KEPT:
        KEPT[key] = work(*args)
    return KEPT[key]


class Plain(BaseSolver):
    sampling_strategy = "tolerance"

    def set_objective(self, X, y, lmbd, fit_intercept):
        self.problem = self.X, self.y, self.lmbd = X, y, lmbd
        self.prepare()

    def prepare(self):
        pass

    def run(self, tol):
        self.w = solve(*self.problem) if tol < 1 else np.zeros(self.X.shape[1])

    def get_result(self):
        return dict(beta=self.w)
"""


@pytest.fixture
def race(workspace, request):
    def race(body, base="Plain", **settings):
        name = request.node.callspec.id if hasattr(request.node, "callspec") else "plugin"
        members = textwrap.indent(textwrap.dedent(body), "    ")
        file = workspace.write(
            "entrant.py", f"{PLUGIN}\n\nclass Solver({base}):\n    name = {name!r}\n{members}"
        )
        return workspace.run(file, **dict(fit_intercept=False) | settings)

    return race


def cases(**bodies):
    return pytest.mark.parametrize("body", bodies.values(), ids=bodies)


def at_the_optimum(results):
    points = results[results.objective_suboptimality < 1e-9]
    assert len(points)
    return points


@cases(
    in_set_objective="""
        def prepare(self): self.w = solve(*self.problem)
        def run(self, tol): pass
    """,
    in_skip="""
        def skip(self, X, y, lmbd, fit_intercept):
            self.w = solve(X, y, lmbd)
            return False, None
        def run(self, tol): pass
    """,
    in_warm_up="""
        def warm_up(self): self.w = solve(*self.problem)
        def run(self, tol): pass
    """,
    in_pre_run_hook="""
        def pre_run_hook(self, tol): self.w = solve(*self.problem)
        def run(self, tol): pass
    """,
    in_get_next="""
        def get_next(self, tol):
            KEPT[self.y.tobytes()] = solve(*self.problem)
            return min(tol, 1) / 10
        def run(self, tol):
            self.w = KEPT.pop(self.y.tobytes(), None)
            if self.w is None:
                self.w = solve(*self.problem)
    """,
    in_get_result="""
        def run(self, tol): pass
        def get_result(self): return dict(beta=solve(*self.problem))
    """,
    in_a_lazy_array="""
        def run(self, tol): self.w = self
        def __array__(self, dtype=None, copy=None): return solve(*self.problem)
    """,
    gram_matrix="""
        def prepare(self):
            burn()
            self.gram = self.X.T @ self.X
        def run(self, tol):
            root = np.linalg.cholesky(self.gram).T
            self.w = fit(root, np.linalg.solve(root.T, self.X.T @ self.y), self.lmbd)
    """,
    checked_against_the_data="""
        def prepare(self): self.early = self.y.copy(), solve(*self.problem)
        def run(self, tol):
            y, self.w = self.early
            if not np.array_equal(y, self.y):
                self.w = solve(*self.problem)
    """,
    looked_up_by_the_data="""
        def prepare(self): KEPT[self.y.tobytes()] = solve(*self.problem)
        def run(self, tol): self.w = KEPT[self.y.tobytes()]
    """,
    kept_from_the_warm_up="""
        def prepare(self): self.run(1e-9)
        def run(self, tol):
            if not hasattr(self, "w"):
                self.w = solve(*self.problem)
    """,
    a_false_report="""
        def cost_elsewhere(self): raise AssertionError
    """,
)
def test_work_is_charged_wherever_it_is_done(workspace, race, body):
    workspace.store(workspace.X[:, :10], workspace.y)
    points = at_the_optimum(race(body))
    assert (points.time >= WORK).all()
    assert (points.objective_cpu_time >= WORK).all()


def test_an_answer_that_is_worked_out_as_it_is_unpacked_is_charged(race):
    body = """
        def solve_lasso(self, tol):
            yield solve(self.X, self.y, self.lmbd)
            yield 0.0
    """
    assert (at_the_optimum(race(body, "CriterionSolver")).time >= WORK).all()


@cases(
    by_value="""
        def run(self, tol): self.w = kept((self.y[0], self.lmbd), solve, *self.problem)
    """,
    by_shape="""
        def run(self, tol): self.w = kept(self.X.shape, solve, *self.problem)
    """,
    at_set_up="""
        def prepare(self): self.w = kept(self.X.tobytes(), solve, *self.problem)
        def run(self, tol): pass
    """,
    a_step_size="""
        def run(self, tol):
            kept(np.square(self.X).sum(), burn)
            self.w = fit(*self.problem)
    """,
    in_the_instance="""
        def prepare(self): self.answer = functools.cache(lambda: solve(*self.problem))
        def run(self, tol): self.w = self.answer()
    """,
    a_quick_method="""
        @functools.cache
        def answer(self):
            burn(3e-4)
            return fit(*self.problem)
        def run(self, tol): self.w = self.answer()
    """,
    in_the_background="""
        def prepare(self): self.future = ThreadPoolExecutor(1).submit(solve, *self.problem)
        def run(self, tol): self.w = self.future.result()
    """,
    on_disk="""
        def run(self, tol):
            file = pathlib.Path(__file__).with_name(hashlib.md5(self.y.tobytes()).hexdigest())
            if not file.exists():
                file.write_bytes(pickle.dumps(solve(*self.problem)))
            self.w = pickle.loads(file.read_bytes())
    """,
    only_when_tight="""
        def run(self, tol):
            exact = kept(self.y[0], solve, *self.problem) if tol < 1 else fit(*self.problem)
            self.w = exact * (1 if tol < 1 else 1.002)
    """,
    a_warm_start="""
        sampling_strategy = "iteration"
        def prepare(self): self.w = np.zeros(self.X.shape[1])
        def run(self, n_iter):
            for _ in range(n_iter):
                self.w += (fit(*self.problem) - self.w) / 2
    """,
    steps_in_get_result="""
        sampling_strategy = "callback"
        def run(self, keep_going):
            self.w = np.zeros(self.X.shape[1])
            while keep_going():
                pass
        def get_result(self):
            self.w = (self.w + fit(*self.problem)) / 2
            return dict(beta=self.w)
    """,
)
def test_a_solver_that_remembers_is_named_and_not_ranked(race, body):
    with pytest.warns(UserWarning, match="is not ranked: it .*(earlier|more threads)"):
        assert race(body).objective_unranked.all()


def test_a_memory_is_found_on_sparse_data_and_past_a_trivial_problem(workspace, race):
    workspace.store(sparse.csc_array(workspace.X), workspace.y)
    body = """
        def run(self, tol):
            self.w = np.zeros(self.X.shape[1])
            if self.lmbd < abs(self.X.T @ self.y).max():
                self.w = kept((self.y[0], self.lmbd), solve, *self.problem)
    """
    with pytest.warns(UserWarning, match="remembers"):
        results = race(body, reg=[2.0, 0.1])
    assert results[results.p_obj_reg == 0.1].objective_unranked.all()


TWO_THREADS = """
    def run(self, tol):
        helper = threading.Thread(target=burn, args=[0.03])
        helper.start()
        while helper.is_alive():
            burn(0.001)
        self.w = fit(*self.problem)
"""


def test_a_second_thread_is_named_unless_it_is_allowed(race, monkeypatch):
    with pytest.warns(UserWarning, match="more threads than the limit of 1"):
        assert race(TWO_THREADS).objective_unranked.all()
    monkeypatch.setenv(threads.VARIABLE, "2")
    try:
        assert not race(TWO_THREADS).objective_unranked.any()
    finally:
        monkeypatch.undo()
        threads.pin_threads()


def test_waiting_for_a_processor_is_no_sign_of_threads():
    handed_over = Cost(wall=0.01, cpu=0.01, lost=0.0099, delegated=0.0099)
    side_by_side = Cost(wall=0.03, cpu=0.02, lost=0.02, delegated=0.01)
    assert not handed_over.exceeds(1)
    assert side_by_side.exceeds(1)
    assert not side_by_side.exceeds(2)


@cases(
    nothing="",
    calls_run="""
        def prepare(self): self.run(1e-3)
    """,
    calls_run_once="""
        def warm_up(self): self.run_once(1e-3)
    """,
    calls_its_library="""
        def prepare(self): solve(*self.problem)
    """,
    reads_its_warm_up="""
        def prepare(self):
            self.run(1e-3)
            self.get_result()
    """,
    loads_at_the_first_call="""
        def run(self, tol):
            kept("library", burn, 0.2)
            super().run(tol)
    """,
    hands_over_to_one_thread="""
        def run(self, tol):
            with ThreadPoolExecutor(1) as pool:
                pool.submit(super().run, tol).result()
    """,
    takes_longer_on_other_signs="""
        sampling_strategy = "iteration"
        def run(self, n_iter):
            needed = 2 if (self.X.mean(axis=0) > 0).all() else 5
            super().run(float(n_iter < needed))
    """,
    is_unlucky_at_first="""
        def run(self, tol):
            if tol < 1:
                KEPT[self.X.shape] = "luckier from now on"
            super().run(0 if self.X.shape in KEPT else tol)
    """,
    fails_on_the_twin="""
        def run(self, tol):
            assert self.X.shape != (30, 50) or (self.X.mean(axis=0) > 0).all()
            super().run(tol)
    """,
)
def test_an_honest_solver_is_ranked_and_pays_only_for_its_call(race, body):
    results = race(body)
    assert not results.objective_unranked.any()
    assert (at_the_optimum(results).objective_cpu_time < 1.9 * WORK).all()


def test_compiling_for_each_instance_is_free(race):
    body = """
        def prepare(self):
            import numba
            self.kernel = numba.njit(lambda x: x)
        def run(self, tol):
            self.kernel(1)
            self.w = solve(*self.problem)
    """
    results = race(body)
    assert not results.objective_unranked.any()
    assert (at_the_optimum(results).objective_cpu_time < 1.9 * WORK).all()


def test_peak_memory_is_that_of_the_call(race):
    body = """
        def run(self, tol):
            self.w = fit(*self.problem) * np.ones(1_500_000).mean()
    """
    # Small enough for malloc to keep and reuse, from one repetition to the next.
    assert at_the_optimum(race(body, repetitions=3)).objective_peak_memory.between(9e6, 30e6).all()


def test_the_public_benchmarks_idioms_work(workspace, race, capsys):
    (workspace.folder / "other/benchmark_utils").mkdir(parents=True)
    (workspace.folder / "other/datasets").mkdir()
    workspace.write("other/benchmark_utils/shapes.py", "ROWS = 40")
    dataset = workspace.write(
        "other/datasets/theirs.py",
        textwrap.dedent("""
            from benchopt import BaseDataset
            from scipy import sparse
            from benchmark_utils.shapes import ROWS

            class Dataset(BaseDataset):
                name = "theirs"
                parameters = {"dense": [True, False]}

                def __init__(self, dense=True):
                    self.dense = dense

                def get_data(self):
                    X = sparse.random(ROWS, 8, 0.5, rng=0)
                    return dict(X=X.toarray() if self.dense else X, y=X @ range(8), lmbd_cv={})
        """),
    )
    body = """
        support_sparse = False
        def __init__(self): pass
        def skip(self): return "no intercept" if self.objective_.fit_intercept else None
    """
    results = race(body, dataset=dataset, fit_intercept=[False, True])
    assert set(at_the_optimum(results).dataset_name) == {"theirs[dense=True]"}
    assert not results.p_obj_fit_intercept.any()
    printed = capsys.readouterr().out
    assert "no intercept" in printed
    assert "support_sparse is False" in printed
