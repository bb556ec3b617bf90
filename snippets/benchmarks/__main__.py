"""Run the benchmarks, and merge their figures into results.json."""

import os
import platform
import time
from importlib import import_module
from importlib.metadata import version

import click
import psutil

from benchmarks import results
from benchmarks.source_code import source_hash
from historylab.errors import HistoryLabError
from historylab.models.base import ask_for_reply_cache

PACKAGES = (
    *("bm25s", "langchain", "langchain-core", "llama-index-core", "pydantic-ai-harness"),
    *("onnxruntime", "tiktoken"),
)
USUAL = [name for name in results.PARTS if name != "building"]


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(list(results.PARTS)))
def main(parts: tuple[str, ...]) -> None:
    """Measure the parts named, or all but `building`, which takes as long as the rest."""
    ask_for_reply_cache()
    command = " ".join(["python -m benchmarks", *parts])
    # Hashed first: an edit during the run then leaves the figures marked as out of date.
    hashes = {name: source_hash(name) for name in parts or USUAL}
    for name, hashed in hashes.items():
        try:
            results.save(run(name, command, hashed))
        except HistoryLabError as error:
            click.echo(f"Error: {error}", err=True)
            raise SystemExit(2) from None
        click.echo(f"Saved {name} in {results.FILE.name}.", err=True)


def run(name: str, command: str, hashed: str) -> results.Part:
    """Measure one part."""
    start = time.monotonic()
    figures = import_module(f"benchmarks.{name}").measure()
    versions = {"python": platform.python_version()} | {name: version(name) for name in PACKAGES}
    seconds = round(time.monotonic() - start)
    return results.Part(name, figures, command, hardware(), versions, seconds, hashed)


def hardware() -> str:
    """The machine, without anything that identifies it."""
    memory = psutil.virtual_memory().total / 2**30
    return f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, {memory:.0f} GiB"


if __name__ == "__main__":
    main()
