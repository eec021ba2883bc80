"""Runs benchmarks and prints one Markdown table."""

import importlib
import pkgutil
from pathlib import Path

import click


def cells(figure):
    def amount(value):
        return f"{value:,.0f} {figure.unit}" if value >= 100 else f"{value:.3g} {figure.unit}"

    compared = figure.ratio is not None
    if figure.target is None:
        target = ""
    else:
        bound = "≤" if figure.less_is_better else "≥"
        target = f"{figure.target:.3g}×" if compared else f"{bound} {amount(figure.target)}"
        target += "" if figure.met else ", **missed**"
    peer = f"{figure.peer}: {amount(figure.peer_value)}" if compared else ""
    ratio = f"{figure.ratio:.2f}×" if compared else ""
    return [figure.work, amount(figure.value), peer, ratio, target]


@click.command()
@click.argument("names", nargs=-1)
@click.option("--scale", default=1.0, help="Multiplies the sizes of the inputs.")
def main(names, scale):
    """Runs the named benchmarks, or all."""
    everything = [module.name for module in pkgutil.iter_modules([str(Path(__file__).parent)])]
    click.echo("| work | measured | beside | ratio | target |\n|---|---|---|---|---|")
    for name in names or [name for name in everything if name != "__main__"]:
        module = importlib.import_module(f"tests.benchmarks.{name}")
        if hasattr(module, "measure"):
            for figure in module.measure(scale):
                click.echo(f"| {' | '.join(cells(figure))} |")


if __name__ == "__main__":
    main()
