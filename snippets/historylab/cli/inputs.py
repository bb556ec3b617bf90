"""The flags that commands share, and what they name: options, a chat, facts and policies."""

import math
import os
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from importlib import import_module
from importlib.util import module_from_spec, spec_from_file_location
from operator import attrgetter
from pathlib import Path
from types import ModuleType
from typing import Any

import click

from historylab import models, scenario
from historylab.chat.history import Chat
from historylab.cli.output import tell
from historylab.errors import HistoryLabError, suggest
from historylab.formats import INPUT_FORMATS, ManyChats, dump_facts, load_facts, load_with_facts
from historylab.formats.fact_files import facts_from_json
from historylab.formats.sources import name_of
from historylab.models import ChatModel
from historylab.policies import POLICIES
from historylab.policies.base import Policy
from historylab.scoring.facts import Fact, parse_facts
from historylab.shapes.common import at
from historylab.studies.candidates import Candidate, cause

Flags = Mapping[str, Any]
Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]

POLICY_NAMES = ", ".join(POLICIES)
ANY_POLICY = f"One of {POLICY_NAMES}, recorded; or your own, as FILE.py:NAME or MODULE:NAME."
COUNT = click.IntRange(min=1)


def typed(text: str) -> str:
    """Under an ASCII locale, Python leaves the UTF-8 of an argument undecoded."""
    with suppress(UnicodeError):
        return text.encode("utf-8", "surrogateescape").decode("utf-8")
    return text


def percentage(ctx: click.Context, flag: click.Parameter, text: str | None) -> float | None:
    """0.9 could mean 90% or 0.9%, and the wrong guess is a gate that never fails."""
    if text is None:
        return None
    text = text.strip()
    value: float = click.FloatRange(0, 100)(text.removesuffix("%"), flag, ctx)
    if math.isnan(value):  # It passes any range, and would pass any gate.
        raise click.BadParameter("give a percentage from 0 to 100")
    if 0 < value <= 1 and not text.endswith("%"):
        raise click.BadParameter(
            f"{text} is ambiguous. Write {value * 100:g} for that share of the points, "
            f"or {text}% if you mean so little"
        )
    return value


def _together(*flags: Decorator) -> Decorator:
    def decorate(command: Callable[..., Any]) -> Callable[..., Any]:
        for flag in reversed(flags):
            command = flag(command)
        return command

    return decorate


# Which chat to read, and the new message.
input_flags = _together(
    click.option("--message", type=typed, metavar="TEXT", help="The user's new message."),
    click.option(
        "--chat",
        "choice",
        type=typed,
        metavar="NUMBER|TITLE",
        help="Which chat, in a file that holds many.",
    ),
    click.option(
        "--input-format",
        type=click.Choice(INPUT_FORMATS, case_sensitive=False),
        metavar="KIND",
        help=f"The kind of file, if it is not detected: {', '.join(INPUT_FORMATS)}.",
    ),
)

# A flag for each option of a policy.
policy_flags = _together(
    click.option(
        "--budget", type=COUNT, metavar="N", help="The most tokens that a context may take."
    ),
    click.option("--encoding", metavar="NAME", help="Count with this tiktoken name, or claude."),
    click.option(
        "--pin",
        "pins",
        metavar="LABEL=REGEX",
        multiple=True,
        help="Send what matches, however old. Repeat it for more. Replaces hybrid's pins.",
    ),
    click.option(
        "--summarizer",
        type=click.Choice(["rules", "local", "endpoint"], case_sensitive=False),
        default="rules",
        help="What writes summaries: rules (the default, no model), or a model.",
    ),
    click.option(
        "--summary-tokens", type=COUNT, metavar="N", help="The longest that a summary may be."
    ),
    click.option(
        "--batch",
        type=click.FloatRange(0, 1, max_open=True),
        metavar="SHARE",
        help="When turns must go, free this share of the room too.",
    ),
    click.option(
        "--embedder",
        type=click.Choice(["minilm"], case_sensitive=False),
        help="Search by meaning as well as by words.",
    ),
    click.option(
        "--cache",
        is_flag=True,
        default=None,
        help="Lay out lookup's and hybrid's prompts so that a prompt cache is hit.",
    ),
    click.option(
        "--standing/--no-standing",
        default=None,
        help="Send the user's rules and preferences. On for hybrid and agent.",
    ),
    click.option("--endpoint", metavar="URL", help="The address of an OpenAI-compatible API."),
    click.option("--model", metavar="NAME", help="The model at the endpoint."),
)


def policy_options(flags: Flags, talks: bool = False) -> dict[str, Any]:
    """The options for `policy`. Unless the command `talks`, only a summarizer uses an endpoint."""
    options = {key: flags[key] for key in ("budget", "encoding", "summary_tokens", "batch")}
    options |= {key: flags[key] for key in ("cache", "standing") if flags[key] is not None}
    options["pins"] = _pins(flags["pins"]) or None
    options["summarizer"] = flags["summarizer"]
    if flags["summarizer"] == "endpoint":
        options["summarizer"] = models.summarizer(_endpoint(flags, "--summarizer endpoint"))
    elif (flags["endpoint"] or flags["model"]) and not talks:
        raise HistoryLabError("--endpoint and --model need --summarizer endpoint here, or --ask.")
    if flags["embedder"]:
        options["embedder"] = models.minilm()
    return options


def model_to_ask(flags: Flags) -> ChatModel:
    """The local model, unless a flag names another. A variable alone never spends money."""
    if flags["endpoint"] or flags["model"]:
        return _endpoint(flags, "--model")
    return models.chat_model("local")


def _endpoint(flags: Flags, wanted_by: str) -> ChatModel:
    if not (flags["endpoint"] or os.environ.get("OPENAI_BASE_URL")):
        raise HistoryLabError(f"{wanted_by} needs an address. Give --endpoint URL.")
    return models.chat_model(flags["endpoint"], flags["model"])


def _pins(given: Iterable[str]) -> dict[str, str]:
    pins: dict[str, str] = {}
    for label, pattern in pairs(given, "--pin", "order=ORD-[0-9]+"):
        if label in pins:
            raise HistoryLabError(f"--pin {label!r} is given twice. Join its patterns with |.")
        pins[label] = pattern
    return pins


def pairs(given: Iterable[str], flag: str, example: str) -> list[tuple[str, str]]:
    """Each `name=value`, split at its first equals sign."""
    found = []
    for text in map(typed, given):
        name, _, value = text.partition("=")
        if not (name.strip() and value.strip()):
            raise HistoryLabError(f"{flag} {text!r} needs two parts, as in {flag} '{example}'.")
        found.append((name.strip(), value))
    return found


def read_chat(flags: Flags, advice: str = "") -> tuple[Chat, Any]:
    """The chosen chat, and any facts stored beside it. `advice` is for a file of many chats."""
    if flags["source"] is None:
        if flags["choice"] or flags["input_format"]:
            raise HistoryLabError("Name the chat's file too, or - for standard input.")
        return scenario.chat(), None
    try:
        return load_with_facts(flags["source"], flags["choice"], flags["input_format"])
    except ManyChats as many:
        raise _listed(name_of(flags["source"]), many.titles, advice) from None


def _listed(name: str, titles: Sequence[str | None], advice: str) -> HistoryLabError:
    """Every title gets a line, so that a long list can be searched."""
    for number, title in enumerate(titles if any(titles) else (), 1):
        tell(f"{number}. {title or '(untitled)'}")
    how = f"--chat and a number from 1 to {len(titles)}{', or a title' if any(titles) else ''}"
    return HistoryLabError(f"{name} holds {len(titles):,} chats. Choose one with {how}. {advice}")


def new_message(flags: Flags) -> str | None:
    """The scenario has its own. A user's chat has none unless it is given."""
    message: str | None = flags["message"]
    return scenario.MESSAGE if message is None and flags["source"] is None else message


def given_facts(flags: Flags) -> list[Fact]:
    """Those of --facts, then those of --fact. A name given again adds an accepted spelling."""
    if flags["facts"] == flags["source"] == "-":
        raise HistoryLabError("Standard input can hold the chat or the facts, but not both.")
    typed: dict[str, list[str]] = {}
    for name, value in pairs(flags["fact"], "--fact", "order id=ORD-4472"):
        typed.setdefault(name, []).append(value)
    filed = [] if flags["facts"] is None else load_facts(flags["facts"])
    return parse_facts([*filed, *({"name": name, "value": one} for name, one in typed.items())])


def own_facts(flags: Flags, stored: Any) -> list[Fact]:
    """The scenario's facts, or those that the file stores beside the chat."""
    if flags["source"] is None:
        return scenario.facts()
    with at(name_of(flags["source"])):
        return [] if stored is None else facts_from_json(stored)


def save_facts(facts: list[Fact], path: Path) -> None:
    """Write a new file only, since an old one may hold the user's edits."""
    text = dump_facts(facts)
    try:
        with path.open("x", encoding="utf-8", errors="backslashreplace") as file:
            file.write(text)
    except FileExistsError:
        raise HistoryLabError(
            f"{path} already exists. Use it with --facts, or give --save-facts a new name."
        ) from None
    tell(f"Saved the facts to {path}. Edit them, then run again with --facts {path}.")


def find_policy(given: str) -> Candidate:
    """What `app.py:trim` or `my.module:MyPolicy` names. A built-in's name is left as is."""
    if given.endswith(".py"):
        raise HistoryLabError(f"Name the function too, as in --policy {given}:trim_history.")
    place, _, name = given.rpartition(":")
    is_own = place.endswith(".py") or name.replace(".", "").isidentifier()
    if not (place and is_own) or f"{place.lower()}:N" in POLICIES:
        return given
    try:
        module = _run_file(Path(place).expanduser()) if place.endswith(".py") else _import(place)
    except (Exception, SystemExit) as error:
        raise HistoryLabError(f"Could not load {place}. {cause(error)}") from error
    try:
        found: Candidate = attrgetter(name)(module)
    except AttributeError:
        public = (one for one in vars(module) if not one.startswith("_"))
        raise HistoryLabError(f"{place} has no {name!r}. {suggest(name, public)}") from None
    if not (callable(found) or isinstance(found, Policy)):
        raise HistoryLabError(f"{given} is {type(found).__name__}, not a function or a Policy.")
    return found


def _import(name: str) -> ModuleType:
    sys.path.insert(0, str(Path.cwd()))  # As `python -m` does.
    return import_module(name)


def _run_file(path: Path) -> ModuleType:
    """Under a name of ours, so that a file called `json.py` does not replace the real one."""
    sys.path.insert(0, str(path.resolve().parent))  # So that it can import its neighbours.
    spec = spec_from_file_location(f"historylab_own_{path.stem}", path)
    assert spec and spec.loader  # noqa: PT018 - True of any name that ends in .py.
    module = sys.modules[spec.name] = module_from_spec(spec)
    spec.loader.exec_module(module)
    return module
