"""`historylab compare`: from its flags to a plan, the results, a report and an exit status."""

import os
import sys
from collections.abc import Iterable, Sequence
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path
from typing import Any

import click

from historylab.cli import inputs, output
from historylab.cli.inputs import ANY_POLICY, Flags, input_flags, policy_flags
from historylab.cli.output import BAD_INPUT, GATE_FAILED, tell
from historylab.context.finished import Context
from historylab.errors import HistoryLabError
from historylab.formats import read_chats
from historylab.formats.sources import name_of
from historylab.reports import markdown, sheets_of
from historylab.reports.spreadsheet import as_csv
from historylab.scoring.cost import Prices
from historylab.scoring.facts import Fact
from historylab.studies.candidates import start
from historylab.studies.drafting import something_to_edit
from historylab.studies.many import find_files, is_folder, study_each, study_files
from historylab.studies.results import Report, failures
from historylab.studies.scorecards import Asker
from historylab.studies.study import Plan, study
from historylab.studies.wording import count_of

SCENARIO_POLICIES = ("window:2", "window:6", "summary:2", "all")
SUFFIXES = {".md": "markdown", ".json": "json", ".csv": "csv", ".html": "html", ".htm": "html"}
SUFFIXES |= dict.fromkeys(["", ".txt", ".text", ".log", ".out"], "table")
NEW_FILE = click.Path(dir_okay=False, readable=False, path_type=Path)


@click.command()
@click.argument("sources", metavar="[CHAT]...", nargs=-1)
@click.option(
    "--policy",
    "policies",
    metavar="NAME",
    multiple=True,
    help=f"{ANY_POLICY} Repeat it for more.",
)
@input_flags
@click.option("--all-chats", is_flag=True, help="Score every chat of the file, and sum them up.")
@click.option("--facts", metavar="FILE", help="The facts to look for, as YAML, JSON or CSV.")
@click.option("--fact", metavar="NAME=VALUE", multiple=True, help="One fact. Repeat it for more.")
@click.option(
    "--save-facts", type=NEW_FILE, help="Save the facts used as a new YAML file, to edit."
)
@policy_flags
@click.option(
    "--ask", is_flag=True, help="Put each fact's question to a model, and grade its reply."
)
@click.option("--sweep", is_flag=True, help="Find the smallest budget that keeps every fact.")
@click.option("--replay", is_flag=True, help="Go turn by turn: what is lost when, at what cost?")
@click.option(
    "--read-price",
    type=click.FloatRange(min=0),
    metavar="PRICE",
    default=Prices.read_price,
    show_default=True,
    help="The price of a token read from a prompt cache, where 1 is the usual.",
)
@click.option(
    "--write-price",
    type=click.FloatRange(min=0),
    metavar="PRICE",
    default=Prices.write_price,
    show_default=True,
    help="The price of a token written to the cache.",
)
@click.option(
    "--least-prefix",
    type=click.IntRange(min=0),
    metavar="N",
    default=0,
    help="The fewest tokens that the cache will hold.",
)
@click.option(
    "--fail-under",
    metavar="PERCENT",
    callback=inputs.percentage,
    help="Exit with 1 if a policy gets under this percentage of the points or steps, such as 90.",
)
@click.option(
    "--fail-on-stale", is_flag=True, help="Exit with 1 if an old value is sent alone or last."
)
@click.option(
    "--format",
    type=click.Choice(["table", "markdown", "json", "csv", "html"], case_sensitive=False),
    help="How to write the results. The default is table, or what --output's suffix says.",
)
@click.option("--output", type=NEW_FILE, help="Write the results to this file.")
def compare(**flags: Any) -> None:
    """Score policies on the facts that they keep, or on what an agent's next steps needed.

    Each CHAT is a file, a folder of them, or - for standard input. With none, the built-in
    support chat is used.
    """
    sources = flags["sources"]
    flags |= {key: flags[key].expanduser() for key in ("output", "save_facts") if flags[key]}
    flags["source"] = sources[0] if sources else None
    flags["files"] = len(sources) > 1 or any(map(is_folder, sources))
    flags["many"] = flags["files"] or flags["all_chats"]
    _check(flags)
    with redirect_stdout(sys.stderr):  # What a reader's own code prints is not a result.
        report = _report(flags)
    _write(report, flags)
    failed = list(failures(report, flags["fail_under"], flags["fail_on_stale"]))
    for failure in failed:
        tell(f"Failed: {failure}")
    if bad := len(report.studies) - len(report.scored):
        tell(f"Error: {count_of(bad, 'chat')} could not be scored, for the reasons above.")
        raise click.exceptions.Exit(BAD_INPUT)
    if any(result.ask_error for result in report.results):
        raise HistoryLabError("Not every question got a reply. The results hold those that did.")
    if failed:
        raise click.exceptions.Exit(GATE_FAILED)


def _check(flags: Flags) -> None:
    """Refuse now, and not after a long run."""
    if flags["all_chats"] and flags["source"] is None:
        raise HistoryLabError("--all-chats needs a file of chats, or - for standard input.")
    if flags["many"] and (flags["choice"] or flags["save_facts"]):
        raise HistoryLabError("--chat and --save-facts are for one chat, of one file.")
    if flags["files"] and "-" in flags["sources"]:
        raise HistoryLabError("Standard input is read alone. Name no file beside the -.")
    if path := flags["output"]:
        others = [*flags["sources"], flags["facts"], flags["save_facts"]]
        others += [name.rpartition(":")[0] for name in flags["policies"]]
        if any(_is_same_file(path, Path(other).expanduser()) for other in filter(None, others)):
            raise HistoryLabError(f"--output would overwrite {path}. Give it another name.")
        if not (flags["format"] or path.suffix.lower() in SUFFIXES):
            raise HistoryLabError(
                f"--output cannot write a {path.suffix} file. End its name in .html, .md, .json, "
                ".csv or .txt, or give --format."
            )
        if not path.parent.is_dir():
            raise HistoryLabError(f"There is no folder {path.parent} for --output. Make it first.")


def _is_same_file(one: Path, other: Path) -> bool:
    if one.exists() and other.exists():
        return one.samefile(other)
    return os.path.realpath(one) == os.path.realpath(other)


def _format(flags: Flags) -> str:
    suffix = flags["output"].suffix.lower() if flags["output"] else ""
    return str(flags["format"] or SUFFIXES[suffix])


def _plan(flags: Flags) -> Plan:
    usual = SCENARIO_POLICIES if flags["source"] is None and not flags["sweep"] else ()
    plan = Plan(
        list(map(inputs.find_policy, flags["policies"])) or usual,
        inputs.policy_options(flags, talks=flags["ask"]),
        inputs.new_message(flags),
        Prices(flags["read_price"], flags["write_price"], flags["least_prefix"]),
        sweep=flags["sweep"],
        replay=flags["replay"],
        contexts=_format(flags) == "html" and not flags["many"],
        ask=Asker(inputs.model_to_ask(flags)) if flags["ask"] else None,
    )
    for policy in plan.policies or ["hybrid"]:  # A bad name or option is no fault of each chat.
        start(policy, plan.options)
    return plan


def _report(flags: Flags) -> Report:
    """Score the chats, and say what the reader should know of it."""
    plan, facts = _plan(flags), inputs.given_facts(flags)
    # A model's download shows a bar of its own.
    uses_model = flags["summarizer"] == "local" or flags["embedder"]
    with output.progress(wanted=flags["many"] or flags["ask"] or not uses_model) as track:
        if plan.ask:
            plan.ask.watch = partial(_announced, plan.ask.model.name, track)
        report = _study(flags, plan, facts, track)
    for found in report.studies:
        if found.error:
            tell(f"Error: {found.error}")
    if not report.scored:
        raise HistoryLabError(f"No chat of {_subject(flags)} could be scored.")
    for notice in report.notices():
        tell(notice)
    return report


def _announced(model: str, track: output.Track, requests: Sequence[Context]) -> Iterable[Context]:
    tell(f"Making {count_of(len(requests), 'request')} to {model}.")
    return track(requests, "Asking")


def _study(flags: Flags, plan: Plan, facts: list[Fact], track: output.Track) -> Report:
    kind = flags["input_format"]
    if flags["files"]:
        ours = [Path(path) for path in (flags["facts"], flags["output"]) if path]
        files = find_files(flags["sources"], but=ours)
        return study_files(files, facts, plan, kind, lambda its: track(its, "Scoring files"))
    if flags["all_chats"]:
        entries = (("", entry) for entry in read_chats(flags["source"], kind))
        return Report(list(track(study_each(entries, facts, plan), "Scoring chats")))
    chat, stored = inputs.read_chat(flags, "To score them all, use --all-chats.")
    facts = facts or inputs.own_facts(flags, stored)
    if flags["save_facts"]:
        inputs.save_facts(facts or something_to_edit(chat), flags["save_facts"])
    found = study(chat, facts, plan)
    if found.basis == "drafted" and not flags["save_facts"]:
        found.notices.append("For a file of facts to edit, add --save-facts facts.yaml.")
    return Report([found])


def _write(report: Report, flags: Flags) -> None:
    """Jinja and Rich are slow to load, so each is imported only for its own format."""
    kind, path = _format(flags), flags["output"]
    if kind == "json":
        output.write(output.as_json(report.to_dict()), path)
    elif kind == "csv":
        output.write(as_csv(report), path)
    elif kind == "markdown":
        output.write(markdown(sheets_of(report)), path)
    elif kind == "html":
        from historylab.reports.page import as_html

        output.write(as_html(report, _subject(flags)), path)
    else:
        from historylab.reports.terminal import show_sheets

        output.draw(lambda console: show_sheets(console, sheets_of(report)), path)


def _subject(flags: Flags) -> str:
    """A report gets passed on, so it names the file but not its folders."""
    if flags["source"] is None:
        return "the built-in support chat"
    if len(flags["sources"]) > 1:
        return f"{len(flags['sources'])} files or folders"
    name = Path(name_of(flags["source"])).absolute().name
    return f"{name}, chat {flags['choice']}" if flags["choice"] else name
