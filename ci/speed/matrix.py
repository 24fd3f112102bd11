"""`make speed`: time every feature beside the peer that a user would pick, and print Markdown.

Arguments, if any, keep only the rows whose names contain one of them. Linux only.
"""

import ctypes
import gc
import re
import sys
import time
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

from inputs import LAYOUTS, SIZES, Input, make_input
from library_rows import LIBRARY_ROWS
from overhead_rows import COMMAND_ROWS, OVERHEAD_ROWS
from threadpoolctl import threadpool_limits

Call = Callable[[], Any]


def seconds(call: Call) -> float:
    """The least of up to seven calls, made within about a third of a second."""
    times: list[float] = []
    while len(times) < 7 and sum(times) < 0.3:
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return min(times)


def memory_status(field: str) -> float:
    found = re.search(rf"{field}:\s*(\d+) kB", Path("/proc/self/status").read_text())
    assert found
    return int(found[1]) / 1024


def extra_megabytes(call: Call) -> float:
    gc.collect()
    ctypes.CDLL(None).malloc_trim(0)
    Path("/proc/self/clear_refs").write_text("5")  # resets the peak
    before = memory_status("VmRSS")
    call()
    return memory_status("VmHWM") - before


def milliseconds(value: float) -> str:
    return f"{1e3 * value:,.0f}" if value >= 0.01 else f"{1e3 * value:.2g}"


def cell(ours: Call, peer: Call | None, as_multiple: bool) -> str:
    mine = seconds(ours)
    if peer is None:
        return milliseconds(mine)
    ratio = mine / seconds(peer) if as_multiple else seconds(peer) / mine
    return f"{milliseconds(mine)} ({ratio:.{1 if ratio < 10 else 0}f}{'' if as_multiple else 'x'})"


def print_matrix(rows: dict[str, Any], inputs: list[Input], as_multiple: bool) -> None:
    print("\n| Feature | Beside |", " | ".join(data.name for data in inputs), "| MB |")
    print("|---" * (len(inputs) + 3) + "|")
    for name, (peer_name, make_calls) in selected(rows).items():
        calls = [make_calls(data) for data in inputs]
        for pair in calls[: len(LAYOUTS)]:  # imports and compilation
            for call in filter(None, pair):
                call()
        cells = [cell(ours, peer, as_multiple) for ours, peer in calls]
        memory = max(extra_megabytes(ours) for ours, _ in calls[len(LAYOUTS) :])
        print(f"| {name} | {peer_name} |", " | ".join(cells), f"| {memory:.0f} |", flush=True)


def selected(rows: dict[str, Any]) -> dict[str, Any]:
    words = sys.argv[1:] or [""]
    return {name: row for name, row in rows.items() if any(word in name for word in words)}


def main() -> None:
    warnings.simplefilter("ignore")
    threadpool_limits(1)
    inputs = [make_input(size, layout) for size in SIZES for layout in LAYOUTS]
    print_matrix(LIBRARY_ROWS, inputs, as_multiple=False)
    print_matrix(OVERHEAD_ROWS, inputs, as_multiple=True)
    print("\n| Command | Small, s | Large, s | Peak MB |\n|---|---|---|---|")
    for name, run in selected(COMMAND_ROWS).items():
        (small, _), (large, memory) = (run(data) for data in inputs[:: len(LAYOUTS)])
        print(f"| {name} | {small:.2f} | {large:.2f} | {memory:.0f} |", flush=True)


if __name__ == "__main__":
    main()
