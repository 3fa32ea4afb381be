"""Messages, progress and exit codes. Results go to stdout, and everything else to stderr."""

from __future__ import annotations

import contextlib
import io
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any

import click

from vottool.errors import UsageError, VotError
from vottool.running import stopping

if TYPE_CHECKING:
    from vottool.running.jobs import Outcome, Value

_BAR_STEPS, _MOST_LISTED = 1000, 30


class Commands(click.Group):
    """Turns our errors into a message and an exit code: 2 for wrong usage, else 1."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)  # in the order of a study, not of the alphabet

    def invoke(self, ctx: click.Context) -> Any:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8")  # IPA survives a redirection on Windows
        stopping.in_command()
        try:
            try:
                return super().invoke(ctx)
            finally:
                sys.stdout.flush()
        except UsageError as error:
            raise click.UsageError(str(error)) from error
        except VotError as error:
            raise click.ClickException(str(error)) from error
        except BrokenPipeError:
            raise  # click ends quietly
        except OSError as error:
            if error.filename:
                raise click.ClickException(f"cannot use {error.filename}: {error.strerror}.") from error
            sys.stdout = io.StringIO()  # or Python would try to write the rest, and fail again, as it ends
            raise click.ClickException(f"cannot write the output: {error.strerror or error}.") from error


class Console:
    """Reports a run's outcomes as they come. With `quiet`, only failures and warnings are printed."""

    def __init__(self, quiet: bool) -> None:
        self.quiet = quiet
        self.failures = 0
        self.counts: Counter[tuple[str, str]] = Counter()
        self._line_start = ""

    def say(self, message: str) -> None:
        if not self.quiet:
            click.echo(self._line_start + message, err=True)

    def warn(self, message: str) -> None:
        click.echo(f"{self._line_start}Warning: {message}", err=True)

    def values(self, outcomes: Iterable[Outcome[Value]]) -> Iterator[Value]:
        for outcome in outcomes:
            for note in outcome.notes:
                self.warn(note)
            for failure in outcome.failures:
                click.echo(f"{self._line_start}Error: {failure}", err=True)
            self.failures += len(outcome.failures)
            self.counts.update(outcome.counts)
            yield from outcome.values

    def say_counts(self) -> None:
        """Print what the outcomes counted, a line for each heading."""
        for heading in sorted({heading for heading, _ in self.counts}):
            counts = {item: count for (group, item), count in self.counts.items() if group == heading}
            self.say(f"{heading[0].upper()}{heading[1:]}: {listed(counts)}")

    @contextlib.contextmanager
    def progress(self, label: str) -> Iterator[Callable[[float], None]]:
        """Yield a function to call with each further share of the work that is done."""
        hidden = self.quiet or not sys.stderr.isatty()
        with click.progressbar(length=_BAR_STEPS, label=label, file=sys.stderr, hidden=hidden) as bar:
            done = 0.0

            def advance(share: float) -> None:
                nonlocal done
                done += share
                bar.update(round(done * _BAR_STEPS) - bar.pos)

            self._line_start = "" if hidden else "\r\033[K"  # a message takes the bar's line
            yield advance
            self._line_start = ""

    def finish(self) -> None:
        if self.failures:
            raise click.ClickException(f"{counted(self.failures, 'file')} failed, as named above.")


def listed(counts: Mapping[str, int]) -> str:
    ranked = sorted(counts.items(), key=lambda pair: (-pair[1], pair[0]))
    rest = [f"and {len(ranked) - _MOST_LISTED} more"] if len(ranked) > _MOST_LISTED else []
    return ", ".join([f"{item} ({count})" for item, count in ranked[:_MOST_LISTED]] + rest)


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"
