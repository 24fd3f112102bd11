"""A solver's own environment: packages from conda-forge and PyPI, built in the user's cache."""

import fcntl
import hashlib
import json
import os
import re
import shutil
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path
from typing import Any
lazy import asyncio

from platformdirs import user_cache_path
lazy import rattler
lazy from rattler import exceptions, shell

HOME_VARIABLE = "BENCHMARK_LASSO_ENVIRONMENTS"
# Variables that would lead an interpreter to packages outside the environment.
FOREIGN_PREFIXES = ("PYTHON", "VIRTUAL_ENV", "CONDA_", "R_", "JULIA_")


@dataclass(frozen=True)
class Environment:
    """Requirements as conda and pip write them, such as "r-glmnet=5.0" and "adelie==1.1.52".

    With none, it is the machine itself.
    """

    conda: Sequence[str] = ()
    pypi: Sequence[str] = ()

    def __post_init__(self) -> None:
        if isinstance(self.conda, str) or isinstance(self.pypi, str):
            raise TypeError("conda and pypi each take a list of requirements, not one string.")

    @property
    def requirements(self) -> list[str]:
        return [*self.conda, *self.pypi]

    @property
    def prefix(self) -> Path:
        """Named by the requirements: equal ones share a folder, and a changed pin gets another."""
        requirements = repr((sorted(self.conda), sorted(self.pypi)))
        name = hashlib.sha256(requirements.encode()).hexdigest()[:12]
        home = os.environ.get(HOME_VARIABLE) or user_cache_path("benchmark_lasso") / "environments"
        return Path(home).expanduser().absolute() / name

    @property
    def is_built(self) -> bool:
        return not self.requirements or (self.prefix / "packages.json").is_file()

    def versions(self) -> dict[str, str]:
        """Of the packages that the requirements name, as they were installed."""
        if not self.requirements:
            return {}
        installed = json.loads((self.prefix / "packages.json").read_text())
        named = {_plain(re.split(r"[^\w.-]", text)[0]) for text in self.requirements}
        return {name: version for name, version in installed.items() if name in named}

    def start(self, script: str, *arguments: str, **options: Any) -> subprocess.Popen[bytes]:
        """Run a shell script in the activated environment. `options` are those of Popen."""
        if self.requirements:
            script = f'. "$0/activate.sh" >&2\n{script}'
        variables = {k: v for k, v in os.environ.items() if not k.startswith(FOREIGN_PREFIXES)}
        command = ["bash", "-c", script, str(self.prefix), *arguments]
        return subprocess.Popen(command, env=variables, **options)

    def build(self) -> None:
        """Show progress. Only a build that ends well counts, and the next clears up after one."""
        self.prefix.parent.mkdir(parents=True, exist_ok=True)
        with self.prefix.with_suffix(".lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not self.is_built:
                shutil.rmtree(self.prefix, ignore_errors=True)
                versions = self._install_conda() | self._install_pypi()
                record = self.prefix / "packages.partial"
                record.write_text(json.dumps(versions, sort_keys=True))
                record.rename(record.with_suffix(".json"))

    def _install_conda(self) -> dict[str, str]:
        specs = [*self.conda, "python", "uv"] if self.pypi else self.conda
        machine = rattler.VirtualPackage.detect()
        try:
            records = asyncio.run(rattler.solve(["conda-forge"], specs, virtual_packages=machine))
            asyncio.run(rattler.install(records, self.prefix, execute_link_scripts=True))
        except (
            exceptions.GatewayError,
            exceptions.InstallerError,
            exceptions.InvalidMatchSpecError,
            exceptions.SolverError,
        ) as error:
            raise OSError(f"conda-forge: {error}") from error
        # Without a path of its own, the script would keep the PATH of whoever built it.
        variables = shell.ActivationVariables(current_path=[self.prefix / "bin"])
        activation = shell.activate(self.prefix, variables, shell.Shell.bash)
        (self.prefix / "activate.sh").write_text(activation.script)
        return {_plain(record.name.normalized): str(record.version) for record in records}

    def _install_pypi(self) -> dict[str, str]:
        if not self.pypi:
            return {}
        # In the prefix, so that the settings of a project in the current folder do not apply.
        install = self.start(
            'exec uv pip install --python "$0" -- "$@"', *self.pypi, cwd=self.prefix
        )
        if install.wait():
            raise OSError(f"PyPI: could not install {', '.join(self.pypi)}. The cause is above.")
        folders = [str(folder) for folder in self.prefix.glob("lib/python*/site-packages")]
        return {_plain(found.name): found.version for found in metadata.distributions(path=folders)}


class NotBuilt(ModuleNotFoundError):
    """Raised on importing a plugin whose environment is absent, as for any missing library."""

    def __init__(self, environment: Environment, selector: str) -> None:
        super().__init__(f"run `benchmark-lasso install {selector}`")
        self.environment = environment


def python_with(
    *pypi: str,
    conda: Sequence[str] = (),
    python: str = "3.15",
    numpy: str = "2.6.0",
    scipy: str = "1.18.1",
) -> Environment:
    """For a program in Python, which gets its problem as NumPy and SciPy arrays."""
    return Environment([f"python={python}", *conda], [*pypi, f"numpy=={numpy}", f"scipy=={scipy}"])


def _plain(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()
