"""``benchmark-lasso check-solver``."""

from contextlib import closing

import click


@click.command("check-solver")
@click.argument("solver", metavar="FILE.py")
@click.option(
    "--timeout",
    type=float,
    default=20,
    show_default=True,
    metavar="SECONDS",
    help="Limit for each small problem.",
)
def check_solver(solver: str, timeout: float) -> None:
    """Tell whether a solver plugin is right, and fair to time.

    It must reach the optimum, handle or skip the intercept and sparse input, leave its inputs
    unchanged, and start cold on each run. A shipped solver can be given by its name.
    """
    from benchmark_lasso.runs import check
    from benchmark_lasso.runs.progress import indented_log
    from benchmark_lasso.runs.suites import check_timeout
    from benchmark_lasso.runs.worker import Worker

    check_timeout(timeout)
    heading, faults, explained = "", 0, set()
    with closing(Worker()) as worker:
        for finding in check.check_solver(solver, worker, timeout):
            if finding.heading != heading:
                click.echo(heading := finding.heading)
            click.echo(f"  {finding.verdict:<5}{finding.topic}: {finding.text}")
            if finding.verdict == check.Verdict.FAIL:
                faults += 1
                if finding.log and finding.text not in explained:
                    explained.add(finding.text)
                    click.echo(indented_log(finding.log))
    if faults:
        raise click.ClickException(f"{faults} of the checks failed.")
    click.echo("All checks passed.")
