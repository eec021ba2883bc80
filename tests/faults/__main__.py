"""The fault run: `python -m tests.faults --seed 1`."""

import tempfile
import time
from pathlib import Path

import click

from tests.faults.process import BUGS
from tests.faults.run import run


@click.command(context_settings={"show_default": True})
@click.option("--seed", default=1)
@click.option("--messages", default=1_000_000)
@click.option("--kills", default=1000, type=click.IntRange(1))
@click.option("--bug", type=click.Choice(BUGS), help="Plant a bug, to see the checker find it.")
@click.option("--keep", type=click.Path(path_type=Path), help="A new folder to keep the homes in.")
def main(seed, messages, kills, bug, keep):
    """Sends messages between four nodes through every kind of fault, and checks the outcome."""
    started = time.monotonic()

    def progress(done):
        if done % 25 == 0:
            click.echo(f"{done} kills in {time.monotonic() - started:.0f} s", err=True)

    with tempfile.TemporaryDirectory(prefix="fault-run-") as folder:
        result = run(keep or Path(folder), seed, messages, kills, bug=bug, progress=progress)
    click.echo(f"{result.written:,} messages, {result.applied:,} applications", nl=False)
    click.echo(f", {time.monotonic() - started:.0f} s")
    sections = {"Faults": result.faults, "Retried": result.failures, "Findings": result.findings}
    for heading, counts in sections.items():
        click.echo(f"{heading}:")
        for name, count in sorted(counts.items()):
            click.echo(f"{count:10,} {name}")
    raise SystemExit(any(result.findings.values()))


if __name__ == "__main__":
    main()
