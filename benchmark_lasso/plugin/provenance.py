"""Where a timing came from. Each row of results has this as JSON in `objective_provenance`."""

import hashlib
import json
import os
import platform
from functools import cache
from importlib import metadata
from typing import Any

import psutil
from threadpoolctl import threadpool_info

from .benchopt_hooks import system_info
from .threads import thread_count

FORMAT_VERSION = 2
PACKAGES = (
    "benchmark_lasso",
    "benchopt",
    "numpy",
    "scipy",
    "scikit-learn",
    "celer",
    "skglm",
    "numba",
    "highspy",
)


def provenance(data_hash: str, shape: tuple[int, int], notes: dict[str, str]) -> str:
    record = {
        "format_version": FORMAT_VERSION,
        **_environment(),
        "threads": thread_count(),
        "data_hash": data_hash,
        "n_samples": int(shape[0]),
        "n_features": int(shape[1]),
        "data_notes": notes,
    }
    return json.dumps(record)


@cache
def _environment() -> dict[str, Any]:
    cpu = system_info()["system-processor"] or platform.machine()
    pools = [pool for pool in threadpool_info() if pool["user_api"] == "blas"]
    return {
        "packages": {"python": platform.python_version()} | _versions(),
        "blas": ", ".join(sorted({f"{pool['internal_api']} {pool['version']}" for pool in pools})),
        "cpu": cpu,
        "cores": os.process_cpu_count(),
        "memory": psutil.virtual_memory().total,
        "system": f"{platform.system()} {platform.release()} {platform.machine()}",
        "machine": hashlib.sha256(f"{platform.node()} {cpu}".encode()).hexdigest()[:8],
    }


def _versions() -> dict[str, str]:
    return {
        name: release.version for name in PACKAGES for release in metadata.distributions(name=name)
    }
