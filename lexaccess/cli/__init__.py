"""The `lexaccess` command."""

import gc
import io
import os
import sys
from typing import Any

import click

from lexaccess.cli import analyses, utterances, words
from lexaccess.errors import LexaccessError
from vottool.cli.console import Commands


class _Commands(Commands):
    """As vottool's, which explain a full disk and end cleanly on a signal."""

    def main(self, *args: Any, **options: Any) -> Any:
        # On Windows click expands wildcards, and would take the transcription [kæt] for a folder named k or t.
        takes_transcriptions = sys.argv[1:2] in (["predict"], ["decode"])
        return super().main(*args, windows_expand_args=not takes_transcriptions, **options)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except LexaccessError as error:
            raise click.ClickException(str(error)) from None


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="vottool")
def main() -> None:
    """From a spoken pronunciation to the word: [p r aa l iy] is "probably".

    TOKENS are TSV or CSV tables with `word` and `phones` columns, TextGrids with word and phone tiers, or folders of
    TextGrids. Phones are ARPAbet or IPA. A lexicon is in CMUdict, Kaldi, MFA or ipa-dict format,
    or a table with `word` and `baseform`.
    """
    if "numpy" not in sys.modules:  # starting threads that are never used would take longer than a prediction
        os.environ |= {"OPENBLAS_NUM_THREADS": "1", "VECLIB_MAXIMUM_THREADS": "1"}
    gc.set_threshold(1_000_000)  # a lexicon is a million small objects, and none is garbage
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")


for command in (
    words.train,
    words.predict,
    words.evaluate,
    utterances.decode,
    analyses.processes,
    analyses.check,
    analyses.variants,
):
    main.add_command(command)
