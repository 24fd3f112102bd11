"""``benchmark-lasso check-solver``."""

from contextlib import closing

import click

lazy from benchmark_lasso.runs import check
lazy from benchmark_lasso.runs.progress import indented_log, say
lazy from benchmark_lasso.runs.suites import check_timeout
lazy from benchmark_lasso.runs.worker import Worker


@click.command("check-solver")
@click.argument("solver", metavar="FILE.py")
@click.option(
    "--timeout",
    type=float,
    default=20,
    show_default=True,
    metavar="SECONDS",
    help="Limit for each call.",
)
def check_solver(solver: str, timeout: float) -> None:
    """Tell whether a solver plugin is right, and fair to time.

    It must reach the optimum, handle or skip the intercept and sparse input, leave its inputs
    unchanged, start cold on each call, and keep to its threads. A shipped solver can be given by
    its name.
    """
    check_timeout(timeout)
    heading, faults, explained = "", 0, set()
    with closing(Worker()) as worker:
        for finding in check.check_solver(solver, worker, timeout):
            if finding.heading != heading:
                say(heading := finding.heading)
            say(f"  {finding.verdict:<5}{finding.topic}: {finding.text}")
            if finding.verdict == check.Verdict.FAIL:
                faults += 1
                if finding.log and finding.text not in explained:
                    explained.add(finding.text)
                    say(indented_log(finding.log))
    if faults:
        raise click.ClickException(f"{faults} of the checks failed.")
    say("All checks passed.")
