"""A run's record, as people read it."""

from typing import TYPE_CHECKING

import typer

from miner.cli.output import printable

if TYPE_CHECKING:
    from miner.store.manifest import Run

_PROBLEMS_SHOWN = 10


def print_summary(run: "Run") -> None:
    from miner.results.funnel import FUNNEL

    counts = run.counts
    passed_over = {
        "files were already mined": counts.get("files_already_mined"),
        "records were unchanged": counts.get("unchanged"),
        "records were deletions, or lost to another copy of their paper": counts["superseded"],
    }
    stages = ", ".join(
        f"{name} {spent:.1f}" for name, spent in run.seconds.items() if name != "total"
    )
    lines = [
        f"Run {run.run}: {run.outcome} in {run.seconds['total']:.1f} s, at prior "
        f"{run.settings['prior']:g}, against BioGRID {run.versions['biogrid']}",
        *(f"  {name:<10}{counts[name]:>12,}" for name in ("records", *FUNNEL)),
        f"Seconds, summed over workers: {stages}",
        *(f"Passed over: {count:,} {what}" for what, count in passed_over.items() if count),
        *(f"Skipped: {count:,} × {reason}" for reason, count in run.skipped.items()),
        *(f"  {problem}" for problem in run.problems[:_PROBLEMS_SHOWN]),
        *(f"Note: {note}" for note in run.notes),
        *(f"Left for the next run: {left}" for left in run.left),
    ]
    typer.echo("\n".join(map(printable, lines)))
