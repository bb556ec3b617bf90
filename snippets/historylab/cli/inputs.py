"""Read what the flags name: the chat, the facts, and a policy of the reader's own."""

import sys
from collections.abc import Mapping, Sequence
from importlib import import_module
from importlib.util import module_from_spec, spec_from_file_location
from operator import attrgetter
from pathlib import Path
from types import ModuleType
from typing import Any

from historylab import scenario
from historylab.chat.history import Chat
from historylab.cli.flags import pairs
from historylab.cli.output import tell
from historylab.errors import HistoryLabError, suggest
from historylab.formats import ManyChats, dump_facts, load_facts, load_with_facts
from historylab.formats.fact_files import facts_from_json
from historylab.formats.sources import name_of
from historylab.policies import POLICIES
from historylab.policies.base import Policy
from historylab.scoring.facts import Fact, parse_facts
from historylab.shapes.common import at
from historylab.studies.candidates import Candidate, cause


def read_chat(flags: Mapping[str, Any], advice: str = "") -> tuple[Chat, Any]:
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


def new_message(flags: Mapping[str, Any]) -> str | None:
    """The scenario has its own. A user's chat has none unless it is given."""
    message: str | None = flags["message"]
    return scenario.MESSAGE if message is None and flags["source"] is None else message


def given_facts(flags: Mapping[str, Any]) -> list[Fact]:
    """Those of --facts, then those of --fact. A name given again adds an accepted spelling."""
    if flags["facts"] == flags["source"] == "-":
        raise HistoryLabError("Standard input can hold the chat or the facts, but not both.")
    typed: dict[str, list[str]] = {}
    for name, value in pairs(flags["fact"], "--fact", "order id=ORD-4472"):
        typed.setdefault(name, []).append(value)
    filed = [] if flags["facts"] is None else load_facts(flags["facts"])
    return parse_facts([*filed, *({"name": name, "value": one} for name, one in typed.items())])


def own_facts(flags: Mapping[str, Any], stored: Any) -> list[Fact]:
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
