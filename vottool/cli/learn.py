"""`vottool extract` and `vottool train`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import click

from vottool import defaults
from vottool.cli import options
from vottool.cli.console import Console, counted, listed
from vottool.errors import VotError

if TYPE_CHECKING:
    from vottool.learning.examples import Example
    from vottool.learning.training import Trained

# The options that `examples_from` takes.
labelled_input = options.together(
    options.paths,
    options.vot_tier,
    options.labels,
    options.encoding,
    options.selection,
    options.limits,
    options.audio_dir,
    options.channel,
    options.workers,
    options.console,
)


def examples_from(paths: tuple[Path, ...], console: Console, **reading: Any) -> list[Example]:
    from vottool.learning.extraction import extract

    with console.progress("Reading") as progress:
        found = list(console.values([extract(paths, progress=progress, **reading)]))
    console.say_counts()
    if not found:
        raise VotError("found no marked token. Check --vot-tier, and the options that choose tokens.")
    return found


@click.command()
@click.option("-o", "--output", type=options.FILE, required=True, help="The feature file to write.")
@click.option(
    "--arrays", is_flag=True, help="Store the samples and the paper's features as NumPy arrays: a larger file."
)
@labelled_input
def extract(output: Path, arrays: bool, console: Console, **reading: Any) -> None:
    """Store marked tokens in one file that `train` takes in place of PATH."""
    from vottool.files import outputs
    from vottool.learning.extraction import reading_options
    from vottool.learning.feature_file import save_examples

    outputs.check(output, "feature", reading["paths"])
    found = examples_from(console=console, **reading)
    save_examples(found, output, reading_options(**reading), arrays=arrays)
    console.say(f"Wrote {counted(len(found), 'token')} to {output}.")
    console.finish()


@click.command()
@click.option("-o", "--output", type=options.FILE, required=True, help="The model file to write.")
@click.option("--features", type=click.Choice(["neural", "paper"]), default="neural", help="The kind of model.")
@click.option("-C", "--C", "c", default=defaults.PAPER_C, help="Paper's model: the largest training step.")
@click.option(
    "--epsilon", default=defaults.PAPER_EPSILON_MS, metavar="MS", help="Paper's model: errors up to this cost nothing."
)
@click.option("--epochs", type=int, help="Paper's model: passes over the tokens. [default: 2, more for few tokens]")
@click.option("--tune", is_flag=True, help="Paper's model: choose those three on held-out speakers.")
@options.seed
@labelled_input
def train(
    output: Path,
    features: Literal["neural", "paper"],
    c: float,
    epsilon: float,
    epochs: int | None,
    tune: bool,
    seed: int,
    console: Console,
    **reading: Any,
) -> None:
    """Learn from your own marks: adapt the default model, or train the paper's.

    A PATH is a folder, a recording, a TextGrid or a file from `extract`.
    """
    from vottool.files import outputs
    from vottool.learning.paper_training import Settings
    from vottool.learning.training import train as learn
    from vottool.models.store import save_model

    outputs.check(output, "model", reading["paths"])
    settings = Settings(c=c, epsilon=epsilon, epochs=epochs, seed=seed)
    found = examples_from(console=console, **reading)
    with console.progress("Training") as progress:
        trained = learn(
            found, features=features, limits=reading["limits"], settings=settings, tune=tune, progress=progress
        )
    save_model(trained.model, output)
    _report(trained, console)
    console.say(f"Wrote {output}, learned from {counted(trained.used, 'token')}.")
    console.finish()


def _report(trained: Trained, console: Console) -> None:
    if skipped := {reason: count for reason, count in trained.skipped.items() if count}:
        console.say(f"Marks skipped: {listed(skipped)}")
    provenance = trained.model.provenance
    if trained.before is None or trained.after is None:
        console.say(f"C = {provenance['c']:g}, epsilon = {provenance['epsilon']:g} ms, epochs = {provenance['epochs']}")
        return
    click.echo(f"{'Cross-validated':16}  <=2 ms  <=5 ms <=10 ms  mean error")
    for name, errors in (("before", trained.before), ("after", trained.after)):
        shares = "".join(f"{100 * (errors <= ms).mean():7.1f}%" for ms in (2, 5, 10))
        click.echo(f"{name:16}{shares}{errors.mean():9.1f} ms")
    kept = provenance["changed"] == "nothing"
    console.say(
        "Your marks show no gain, so the pretrained model is kept." if kept else f"Adapted {provenance['changed']}."
    )
