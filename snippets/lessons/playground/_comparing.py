"""Answer the playground's form with the library. The browser only shows what this returns.

What was opened for a box lies in a folder of its own. The form gives that `folder`, the `names`
of the files and folders in it, and the files that the browser left `unread`.
"""

import json
import os
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from io import StringIO
from pathlib import Path
from typing import Any

import _showing

import historylab as hl
from historylab.context.display import printable
from historylab.errors import Notice
from historylab.formats import ManyChats, dump_facts, load_with_facts
from historylab.formats.fact_files import facts_from_json
from historylab.scoring.hindsight import is_run
from historylab.shapes.common import at
from historylab.studies.drafting import DRAFTED, draft_facts
from historylab.studies.many import File, find_files, is_folder, study_files
from historylab.studies.results import Report, Study, failures
from historylab.studies.study import Plan, study
from historylab.studies.wording import count_of

Json = dict[str, Any]
Progress = Callable[[str, float], object]

UNREAD = "it changed as it was read, or is too large for a browser. Open it again, or a copy."
NO_HINDSIGHT = "To score an agent's run by what its own later calls needed, empty the Facts box."


def answer(request: str, progress: Progress = lambda text, share: None) -> str:
    """Do the form's `action`. The reply has the library's notices, and its error if it gave one."""
    form = json.loads(request)
    reply: Json = {}
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", Notice)
        try:
            if form.get("factsFile"):  # Of any kind and encoding. It goes into the box, as YAML.
                with _reading("facts", reply):
                    facts = hl.load_facts(_only(form["factsFile"]))
                form["facts"] = reply["facts"] = dump_facts(facts)
            if form["action"] == "compare" and _is_many(form):
                reply["result"] = compare_many(form, reply, progress)
            elif form["action"] == "compare":
                reply["result"] = compare(form, reply)
            elif form["action"] == "draft":
                reply["drafted"] = draft(form, reply)
        except hl.HistoryLabError as error:
            reply["error"] = printable(str(error))
    notices = (printable(str(one.message)) for one in caught if one.category is Notice)
    if opened := form.get("chatFile"):
        notices = (one.replace(f"{opened['folder']}/", "") for one in notices)
    return json.dumps(reply | {"notices": list(dict.fromkeys(notices))})


def compare(form: Json, reply: Json) -> Json:
    """One chat."""
    chat, stored = _chat(form, reply)
    facts = _typed_facts(form, reply) or _stored_facts(stored)
    found = study(chat, facts, _plan(form, contexts=True))
    if form["facts"].strip() and is_run(chat):
        _tell(f"The listed facts were scored. {NO_HINDSIGHT}")
    _advise(Report([found]), form)
    return _showing.of_one(chat, found)


def compare_many(form: Json, reply: Json, progress: Progress) -> Json:
    """Every chat of several files or a folder."""

    def watch(files: Sequence[File]) -> Iterator[File]:
        for done, file in enumerate(files):
            progress(f"Scoring file {done + 1} of {len(files)}…", done / len(files))
            yield file

    facts, plan, opened = _typed_facts(form, reply), _plan(form), form["chatFile"]
    plan.start()  # A bad name or budget is no fault of each file.
    with _reading("chat", reply):
        files = find_files(list(map(str, _paths(opened))))
        report = study_files(files, facts, plan, form["format"] or None, watch)
        paths = {file.name: file.path.relative_to(opened["folder"]).as_posix() for file in files}
        for found in report.studies:
            if paths[found.file] in opened["unread"]:
                found.error = f"{found.file}: {UNREAD}"
        errors = [found.error for found in report.studies if found.error]
        if not report.scored:
            raise hl.HistoryLabError(" ".join(["No chat could be scored.", *errors[:3]]))
    if errors:
        _tell(f"{count_of(len(errors), 'chat')} could not be scored: see “Not scored” below.")
    if facts:
        _tell(f"The listed facts were looked for in every chat. {NO_HINDSIGHT}")
    _advise(report, form)
    return _showing.of_many(report)


def draft(form: Json, reply: Json) -> str:
    """Facts for the reader to edit."""
    if _is_many(form):
        raise hl.HistoryLabError("Facts are drafted from one chat. Open only that one.")
    if not (facts := draft_facts(_chat(form, reply)[0])):
        raise hl.HistoryLabError("Nothing was drafted. List a fact with a name and a value.")
    _tell(f"Drafted {len(facts)} {DRAFTED} Edit them to say what your task needs.")
    return dump_facts(facts)


def _advise(report: Report, form: Json) -> None:
    """The library's notices, and what the command would leave to a gate."""
    if form["budget"].strip() and any(map(_is_starved, report.scored)):
        _tell(
            "The budget may be too small: a call is too long for it, or nothing scores. "
            "Raise it, or empty its box to get the default."
        )
    for notice in report.notices():  # The page has no flags.
        _tell(notice.replace("--budget ", "a budget of ").replace("--budget", "budget"))
    if any(fact.required for found in report.scored for fact in found.facts):
        for failure in failures(report, under=0, on_stale=False):
            _tell(f"A gate would fail: {failure}")


def _is_starved(found: Study) -> bool:
    """Whether no policy with a budget could show what it does."""
    cards = [result for result in found.results if result.budget]
    return bool(cards) and all(card.too_long or (card.out_of and not card.score) for card in cards)


class Typed(StringIO):
    """The text of a box, with the name that errors give it."""

    def __init__(self, text: str, name: str) -> None:
        super().__init__(text)
        self.name = name


@contextmanager
def _reading(box: str, reply: Json) -> Iterator[None]:
    """The reply names the box that an error is about."""
    reply["blamed"] = box
    yield
    del reply["blamed"]


def _paths(opened: Json) -> list[Path]:
    """Under their bare names, so that no error shows a folder of ours."""
    os.chdir(opened["folder"])
    return list(map(Path, opened["names"]))


def _only(opened: Json) -> Path:
    path, *others = _paths(opened)
    if others:
        raise hl.HistoryLabError("Open one file of facts, not several.")
    if opened["unread"]:
        raise hl.HistoryLabError(f"{opened['unread'][0]}: {UNREAD}")
    return path


def _is_many(form: Json) -> bool:
    paths = _paths(form["chatFile"]) if form.get("chatFile") else []
    return len(paths) > 1 or any(is_folder(str(path)) for path in paths)


def _chat(form: Json, reply: Json) -> tuple[hl.Chat, object]:
    """The chosen chat and the facts stored beside it. The reply lists a file's many chats."""

    def load(choice: int | None) -> tuple[hl.Chat, object]:
        source = _only(form["chatFile"]) if form.get("chatFile") else Typed(form["chat"], "Chat")
        return load_with_facts(source, choice, form["format"] or None)

    with _reading("chat", reply):
        try:
            return load(int(form["choice"]) if form.get("choice") else None)
        except ManyChats as many:
            reply["titles"] = [printable(title or "(untitled)") for title in many.titles]
            count = len(many.titles)
            _tell(f"There are {count:,} chats, and this is the first. Choose another above.")
        return load(1)


def _typed_facts(form: Json, reply: Json) -> list[hl.Fact]:
    with _reading("facts", reply):
        return hl.load_facts(Typed(form["facts"], "Facts")) if form["facts"].strip() else []


def _stored_facts(stored: Any) -> list[hl.Fact]:
    with at("The facts stored with the chat"):
        own = [] if stored is None else facts_from_json(stored)
    if own:
        _tell("No facts were listed, so these are the ones stored with the chat.")
    return own


def _plan(form: Json, contexts: bool = False) -> Plan:
    """With no policy picked, no budget or no encoding, the plan has the command's."""
    names = list(dict.fromkeys([*form["policies"], *form["others"].replace(",", " ").split()]))
    options = {
        "budget": _budget(form["budget"].strip()),
        "encoding": form["encoding"] or None,
        "standing": {"on": True, "off": False}.get(form["standing"]),
        "cache": form["cache"] or None,
    }
    options = {name: value for name, value in options.items() if value is not None}
    message = form["message"] if form["message"].strip() else None
    return Plan(names, options, message, contexts=contexts)


def _budget(typed: str) -> int | str | None:
    """Text that is no number goes on to the library, whose error explains it."""
    try:
        return int(typed)
    except ValueError:
        return typed or None


def _tell(notice: str) -> None:
    warnings.warn(notice, Notice, stacklevel=2)
