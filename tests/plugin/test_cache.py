from types import SimpleNamespace

import pytest

from benchmark_lasso.plugin import fingerprint, threads


@pytest.fixture
def rerun(workspace, plain_plugin, monkeypatch):
    """Run as a new process would, and tell how many of the points were timed afresh."""
    (workspace.folder / "site").mkdir()
    monkeypatch.syspath_prepend(workspace.folder / "site")
    package = workspace.folder / "package"
    (package / "_native").mkdir(parents=True)
    for name in ("package/module.py", "package/_native/core.so", "site/peer-1.0.dist-info"):
        workspace.write(name, "")
    monkeypatch.setattr(fingerprint, "resources", SimpleNamespace(files=lambda name: package))
    helper = f"helper_{workspace.folder.name}"
    workspace.write(f"{helper}.py", "")
    solver = plain_plugin("cached", top=f"def never_called():\n    import {helper}")
    seen = set()

    def rerun(max_runs=2):
        fingerprint.code_hash.cache_clear()
        fingerprint.imports_hash.cache_clear()
        times = set(workspace.run(solver, max_runs=max_runs, cache=True).time)
        fresh = len(times - seen)
        seen.update(times)
        return fresh

    yield rerun
    monkeypatch.undo()
    fingerprint.code_hash.cache_clear()
    threads.pin_threads()


def change_data(workspace, monkeypatch):
    workspace.X[3, 7] += 1e-9
    workspace.store(workspace.X, workspace.y)


def change_source(workspace, monkeypatch):
    workspace.write("package/module.py", "edited = True")


def change_compiled_module(workspace, monkeypatch):
    workspace.write("package/_native/core.so", "rebuilt")


def change_peer_version(workspace, monkeypatch):
    (workspace.folder / "site/peer-1.0.dist-info").rename(
        workspace.folder / "site/peer-1.1.dist-info"
    )


def change_plugins_helper(workspace, monkeypatch):
    workspace.write(f"helper_{workspace.folder.name}.py", "edited = True")


def change_threads(workspace, monkeypatch):
    monkeypatch.setenv(threads.VARIABLE, "2")


@pytest.mark.parametrize(
    "change",
    [
        change_data,
        change_source,
        change_compiled_module,
        change_peer_version,
        change_plugins_helper,
        change_threads,
    ],
)
def test_a_change_empties_the_cache(workspace, rerun, monkeypatch, change):
    assert rerun() == 3
    assert rerun() == 0
    change(workspace, monkeypatch)
    assert rerun() == 3


def test_a_longer_curve_is_timed_whole(rerun):
    assert rerun(max_runs=2) == 3
    assert rerun(max_runs=3) == 4


def test_the_fingerprint_finds_the_real_compiled_modules():
    package = fingerprint.resources.files("benchmark_lasso")
    names = {file.name for file in fingerprint._code_files(package, fingerprint.UNTIMED_FOLDERS)}
    assert {"fingerprint.py", "worker.py"} <= names
    assert any(not name.endswith(".py") for name in names)


@pytest.mark.parametrize(
    "statement",
    [
        "lazy from helper import f",
        "def f():\n    import middle",
        "def f():\n    importlib.import_module('helper')",
    ],
)
def test_a_helper_counts_however_it_is_imported(tmp_path, statement):
    (tmp_path / "middle.py").write_text("lazy import helper")
    (plugin := tmp_path / "plugin.py").write_text(statement)
    hashes = set()
    for version in ("f = 1", "f = 2"):
        (tmp_path / "helper.py").write_text(version)
        hashes.add(fingerprint.imports_hash.__wrapped__(plugin))
    assert len(hashes) == 2


def test_a_package_that_is_installed_anywhere_counts_only_by_its_version(tmp_path, monkeypatch):
    site = tmp_path / "elsewhere"
    (site / "installed_helper-1.0.dist-info").mkdir(parents=True)
    (site / "installed_helper.py").write_text("")
    monkeypatch.syspath_prepend(site)
    assert fingerprint._own_package("installed_helper", tmp_path) == []
