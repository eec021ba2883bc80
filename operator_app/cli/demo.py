"""`demo`: a whole exchange on this computer, in a temporary folder."""

import signal
from contextlib import ExitStack

import click

from operator_app.cli.output import Exit, print_table
from operator_app.core.filters import Filter
from operator_app.core.registry import QUEUES
from operator_app.core.states import Queue, State
from operator_app.operations import bulk, demo, desktop, errors, status

_FAILED = Filter(states=frozenset({State.FAILED}))


@click.command("demo")
@click.option("--headless", is_flag=True, help="Open no window: play it to the end, and report.")
def demo_command(headless: bool) -> None:
    """Runs a made-up exchange to look at. A few messages fail, to be retried."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the folder is removed
    click.echo("Starting a shop, its head office, and a warehouse behind a hub…", err=True)
    with ExitStack() as stack:
        running = stack.enter_context(demo.opened())
        if headless or not desktop.has_display():
            raise SystemExit(_play_to_the_end(running))
        from operator_app.ui.app import open_window

        stack.enter_context(running.trading())
        raise SystemExit(open_window(running.shop.home.path, stack.close))


def _play_to_the_end(running: demo.Demo) -> Exit:
    shop = running.shop
    _show(running, "The shop's queues after the morning's traffic:")
    click.echo("\nWhat failed:")
    for group in errors.groups(shop):
        click.echo(f"{group.count:4} × {group.problem.title()}")

    retried = bulk.retry(shop, _FAILED).count
    running.send_late_product()
    discarded = bulk.discard(shop, bulk.discardable(shop, _FAILED) or []).count
    running.void_refunds()
    _show(
        running,
        f"\nThe operator retries {retried} and discards the {discarded} that fail again; "
        "the office voids those, and sends a product that an order waited for:",
    )
    click.echo()
    own_queues = status.read(shop).own_queues
    for queue in QUEUES:
        by_state = ", ".join(f"{n} {state}" for state, n in own_queues[queue.name].items() if n)
        click.echo(f"{queue.title}: {by_state}.")
    objects, different = running.compare()
    click.echo(f"Objects at the shop: {objects}. Different at the office: {different}.")
    return Exit.TROUBLE if different else Exit.FINE


def _show(running: demo.Demo, heading: str) -> None:
    counts = running.shop.store.queues.counts(running.shop.local_node)
    states = [state for state in State if any(counts[queue][state] for queue in Queue)]
    click.echo(heading)
    print_table(["", *states], [[queue, *map(counts[queue].get, states)] for queue in Queue])
