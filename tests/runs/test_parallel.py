# Waits until two processes are inside `run` at once, which one worker could never do.
MEETS = """
pathlib.Path(f"pid-{os.getpid()}").touch()
while len(list(pathlib.Path().glob("pid-*"))) < 2:
    time.sleep(0.05)
if self.crashes:
    ctypes.string_at(0)
"""


def test_two_dask_workers_on_loopback_survive_a_crash(desk):
    config = desk.write(
        "dask.yml",
        """
        backend: dask
        dask_n_workers: 2
        dask_threads_per_worker: 1
        dask_host: 127.0.0.1
        """,
    )
    both = ('"meets"', '"meets"\n    parameters = {"crashes": [False, True]}')
    solver = desk.solver("meets", MEETS, [both])
    suite = desk.suite(solver=[solver], timeout=100, objective=["*[criterion=lasso,reg=0.5]"])
    code, output = desk.run("--suite", suite, "--parallel-config", config)

    assert code == 1, output
    assert "ERROR" not in output
    assert desk.status().status.tolist() == ["converged", "crashed"]
    assert set(desk.results().idx_rep) == {0, 1}
    assert desk.metadata()["workers"] == 2
    desk.assert_nothing_private()
    desk.wait_for(lambda: not desk.processes())


def test_a_bad_setting_is_named(desk):
    config = desk.write("loky.yml", "backend: loky\nn_jobs: many")
    code, output = desk.run("--suite", desk.suite(), "--parallel-config", config)
    assert code == 1
    assert "The loky back end stopped" in output
    assert "Traceback" not in output
