"""Print what pyproject.toml requires: to build and run, or for the extras that are named."""

import sys
import tomllib
from pathlib import Path

settings = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text())
groups = [settings["project"]["optional-dependencies"][extra] for extra in sys.argv[1:]]
for group in groups or [settings["build-system"]["requires"], settings["project"]["dependencies"]]:
    print(*group, sep="\n")
