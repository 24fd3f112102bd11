"""Every `python` and `sh` block of the manual runs, and every link leads somewhere.

Blocks that need the network, a cluster or minutes are fenced as `console`. Their commands are
checked against the options that the command line really has.
"""

import re
import runpy
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import click
import pytest

from benchmark_lasso.cli import main

ROOT = Path(__file__).parents[2]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
INTERPRETERS = {"python": [sys.executable, "-c"], "sh": ["bash", "-euc"]}


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_snippets_run(page, tmp_path, monkeypatch):
    monkeypatch.setenv("MPLBACKEND", "agg")
    for name in ("datasets", "examples", "plots", "solvers"):
        shutil.copytree(ROOT / name, tmp_path / name)
    for name in ("config.yml", "objective.py"):
        shutil.copy(ROOT / name, tmp_path)
    for language, interpreter in INTERPRETERS.items():
        if code := "\n".join(blocks(page, language)):
            done = subprocess.run(
                [*interpreter, code], cwd=tmp_path, capture_output=True, text=True
            )
            assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_long_commands_exist(page):
    for line in "".join(blocks(page, "console")).splitlines():
        if line.startswith("$ benchmark-lasso "):
            _, _, name, *words = shlex.split(line.rstrip("\\"), comments=True)
            command = main.get_command(click.Context(main), name)
            known = {flag for p in command.params for flag in (*p.opts, *p.secondary_opts)}
            assert {word for word in words if word.startswith("--")} <= known, line
        elif line.startswith("$ make "):
            assert f"\n{line.split()[2]}:" in (ROOT / "Makefile").read_text(), line


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_resolve(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#\s]*)#?([^)\s]*)\)", page.read_text()):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in {
                re.sub(r"[^\w\- ]", "", h.lower()).replace(" ", "-") for h in headings
            }


def test_the_published_figures_are_those_of_the_committed_results():
    rewritten = runpy.run_path(str(ROOT / "ci" / "figures.py"))["rewritten"]()
    for page, text in rewritten.items():
        assert "| `lasso` |" in text
        assert page.read_text() == text, "run `make site`"
