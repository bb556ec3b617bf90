"""Claude Code's logs: Anthropic messages, a block or so to a line, in a tree of `parentUuid`."""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import Any, NamedTuple

from historylab.errors import HistoryLabError
from historylab.formats.assembly import Cut, Found, converted, not_typed
from historylab.formats.json_files import Value
from historylab.shapes import anthropic, common
from historylab.shapes.common import Notes, Part, at, field, shown

# How the texts open that Claude Code itself sends under the role `user`. Each is marked off
# whole, since it may go on after its tag, or hold a tool's output that closes the tag early.
BY_CLAUDE_CODE = re.compile(
    r"<(\w+-notification|teammate-message|local-command-\w+)\b"
    r"|\[Request interrupted by user[\w ]*\]\s*\Z"
)
SHELL_OUTPUT = ("<bash-stdout>", "<bash-stderr>")
BOOKKEEPING = ("queue-operation", "file-history-snapshot", "permission-mode", "last-prompt")
# Each of these repeats a tool's result, or a subagent's whole run.
COPIES = ("toolUseResult", "data", "snapshot", "normalizedMessages")


class Line(NamedTuple):
    place: str
    data: dict[str, Any]
    blocks: list[Part]  # Empty if the line is only bookkeeping.
    reply_id: str | None = None  # The lines of one reply share it.
    answers: str | None = None  # The id of the call whose result this is.


Tree = dict[str, Line]  # By `uuid`, or by place where a line has none.


def claims(line: dict[str, Any]) -> bool:
    match line:
        case {"type": "user" | "assistant", "message": {"content": _}, "uuid": _}:
            return not line.keys().isdisjoint(("parentUuid", "sessionId", "session_id"))
        case {"type": str(), "leafUuid": _} | {"type": str(), "parentUuid": _, "sessionId": _}:
            return "role" not in line
    return line.get("type") in BOOKKEEPING


def read(lines: Iterable[Value], notes: Notes) -> Found:
    """The newest branch. A subagent's lines are read only from a file that holds nothing else."""
    tree: Tree = {}
    subagents: Tree = {}
    for place, data in _with_queued(lines).items():
        with at(place):
            caller = field(data, "parent_tool_use_id", str, default=None)
            field(data, "parentUuid", str, default=None)  # Refuses what is not an id.
            line = _line(place, data, notes)
            key = field(data, "uuid", str, default=place)
        own_tree = subagents if caller or data.get("isSidechain") else tree
        if line.blocks or key != place:
            own_tree.setdefault(key, line)  # A resumed log can repeat its lines.
    if _said(tree):
        notes["skipped messages of subagents"] += len(_said(subagents))
    elif _said(subagents):
        tree = subagents
    else:
        raise HistoryLabError("it is a log of Claude Code, but holds no message.")
    tree = _parents_first(tree)
    kept = _newest_branch(tree)
    notes["skipped messages on other branches"] += len(_said(tree)) - len(kept)
    found = converted(_between_summaries(kept, tree), anthropic.convert, notes)
    return found._replace(is_claudes=True)


def _said(tree: Tree) -> list[str]:
    return [key for key, line in tree.items() if line.blocks]


def _with_queued(lines: Iterable[Value]) -> dict[str, Any]:
    """The lines by place, with a message for each text that only the queue shows was sent.

    What is typed during a run waits in a queue, and `remove` hands it to the agent. `dequeue`
    starts a new run, which is logged as usual. `popOne` and `popAll` give it back unsent.
    """
    found: dict[str, Any] = {}
    waiting: list[str] = []
    taken: dict[str, list[str]] = defaultdict(list)  # The places of the messages made for a text.
    unanswered: set[str] = set()
    for place, data in lines:
        match data:
            case {"type": "queue-operation"}:
                if text := _take(waiting, data):
                    data |= {"type": "user", "message": {"content": text}}
                    taken[text].append(place)
                    unanswered.add(text)
            case {"type": "assistant"}:
                unanswered.clear()
            case {"attachment": {"type": "queued_command", "prompt": content}}:
                if taken[text := _text(content)]:
                    del found[taken[text].pop()]
                elif text in waiting:
                    waiting[waiting.index(text)] = ""
            case {"type": "user", "message": {"content": content}}:
                # After a reply, the same words are a new message.
                if (text := _text(content)) in unanswered and taken[text]:
                    del found[taken[text].pop()]
        if isinstance(data, dict):
            data = {key: value for key, value in data.items() if key not in COPIES}
        found[place] = data
    return found


def _take(waiting: list[str], line: dict[str, Any]) -> str:
    """Carry out one operation on the queue. If it sent a text in mid-run, return that."""
    operation, text = line.get("operation"), _text(line.get("content"))
    if operation == "enqueue":
        waiting.append(text)
        return ""
    if text and text in waiting:
        waiting.remove(text)
    elif text or not waiting:
        return ""
    elif operation == "popAll":
        waiting.clear()
    else:
        text = waiting.pop(-1 if operation == "popOne" else 0)
    return text if operation == "remove" and line.get("reason") != "pulled_back" else ""


def _text(content: object) -> str:
    if isinstance(content, list):
        content = "".join(str(one.get("text", "")) for one in content if isinstance(one, dict))
    return content.strip() if isinstance(content, str) else ""


def _line(place: str, data: dict[str, Any], notes: Notes) -> Line:
    match data:
        case {"isApiErrorMessage": True}:
            notes["skipped errors of the API"] += 1
            return Line(place, data, [])
        case {"type": "user" | "assistant" as role}:
            message = field(data, "message", dict)
            if message.get("role", role) != role or "tool_calls" in message:
                raise HistoryLabError("its 'message' is not Anthropic's, as Claude Code's are.")
        case {"attachment": {"type": "queued_command", "prompt": prompt} as queued}:
            message = {"content": prompt}  # It came during a run.
            data = queued | data | {"type": "user"}
        case {"type": kind, "message": {"role": _}}:
            raise HistoryLabError(f"no log of Claude Code has a message of type {shown(kind)}.")
        case _:
            return Line(place, data, [])
    blocks = common.as_parts(field(message, "content", str, list))
    ids = [field(block, "tool_use_id", str, default=None) for block in blocks]
    if data["type"] == "assistant":
        return Line(place, data, blocks, reply_id=field(message, "id", str, default=None))
    blocks = [part for block in blocks for part in _with_author(block, data)]
    return Line(place, data, blocks, answers=next(iter(ids), None))


def _with_author(block: Part, line: dict[str, Any]) -> list[Part]:
    """A block of a user's message, with whatever Claude Code wrote in it marked off."""
    text, plan = block.get("text"), line.get("planContent")
    if block.get("type") != "text" or not isinstance(text, str):
        return [block]
    if plan and isinstance(plan, str) and plan in text:
        # The model wrote the plan. The order to carry it out is the person's, as is any feedback.
        order, _, after = text.partition(plan)
        note, label, feedback = after.partition("User feedback on this plan:")
        planned = not_typed(plan + note + label, "document")
        return [*common.as_parts(order), planned, *common.as_parts(feedback)]
    if text.startswith(SHELL_OUTPUT):
        return [not_typed(text, "tool-output")]
    if _is_flagged_as_the_apps(line) or BY_CLAUDE_CODE.match(text.lstrip()):
        return [not_typed(text, "app-note")]
    return [block]


def _is_flagged_as_the_apps(line: dict[str, Any]) -> bool:
    match line:
        case {"isMeta": True} | {"isCompactSummary": True} | {"commandMode": "task-notification"}:
            return True
        case {"origin": {"kind": kind}}:
            return bool(kind != "human")
    return False


def _parents_first(tree: Tree) -> Tree:
    """The lines in the file's order, except that a quick result can be written before its call."""
    waiting = dict(tree)
    ordered: Tree = {}
    for key in tree:
        path = []
        while key in waiting:
            path.append(key)
            key = str(waiting.pop(key).data.get("parentUuid"))
        ordered |= {one: tree[one] for one in reversed(path)}
    return ordered


def _parents(tree: Tree) -> dict[str, str | None]:
    """Each line's parent. If the file lacks one, the line before stands in."""
    parents: dict[str, str | None] = {}
    used_notes = set()
    for key, line in tree.items():
        parent = line.data.get("parentUuid", "")  # A root has null.
        if line.data.get("subtype") == "compact_boundary":
            parent = str(line.data.get("logicalParentUuid"))
        # Claude Code hangs later lines on an old note of its own. Nobody went back to that.
        if parent is not None and (parent not in parents or parent in used_notes):
            parent = next(reversed(parents), None)
        if parent and tree[parent].data.get("isMeta"):
            used_notes.add(parent)
        parents[key] = parent
    return parents


def _newest_branch(tree: Tree) -> Tree:
    """The messages on the path to the last turn, and those off it from calls run side by side."""
    parents, said = _parents(tree), _said(tree)
    step: str | None = next((key for key in reversed(said) if not tree[key].answers), said[-1])
    path = set()
    while step is not None:
        path.add(step)
        step = parents[step]
    answered = {tree[key].answers for key in path}
    reply_at: dict[str | None, str | None] = {}  # For each line kept, the reply that it follows.
    for key, line in tree.items():
        reply = reply_at.get(parents[key])
        if key in path or (parents[key] in reply_at and _belongs(line, reply, answered)):
            reply_at[key] = line.reply_id if line.blocks and not line.answers else reply
    return {key: tree[key] for key in said if key in reply_at}


def _belongs(line: Line, reply: str | None, answered: set[str | None]) -> bool:
    """Off the path: a result, bookkeeping, more of the same reply, or a line that has no id."""
    if line.answers:
        return line.answers not in answered
    return not line.blocks or bool(reply and line.reply_id == reply) or not line.data.get("uuid")


def _between_summaries(kept: Tree, tree: Tree) -> list[Value | Cut]:
    """The turns, and a cut for each summary. One that opens the log is all we have, so it stays."""
    items: list[Value | Cut] = []
    run: list[Line] = []
    before: Tree = {}
    for key, line in kept.items():
        if line.data.get("isCompactSummary") and before:
            again = _preserved(line, tree)
            sent = [line, *(before[one] for one in before if one in again)]
            items += [*_in_steps(run), Cut(_in_steps(sent))]
            run = []
        else:
            run.append(line)
            before[key] = line
    return [*items, *_in_steps(run)]


def _preserved(summary: Line, tree: Tree) -> list[str]:
    """The lines that a compaction's boundary says were sent again after its summary."""
    boundary = tree.get(str(summary.data.get("parentUuid")), summary)
    match boundary.data.get("compactMetadata"):
        case {"preservedMessages": {"uuids": list(keys)}}:
            return keys
        case {"preservedSegment": {"headUuid": str(head), "tailUuid": str(tail)}}:
            if head in tree and tail in tree:
                order = list(tree)
                return order[order.index(head) : order.index(tail) + 1]
    return []


def _in_steps(lines: list[Line]) -> list[Value]:
    """Join the lines of each reply, and put each result straight after its call."""
    steps: list[list[Line]] = []
    step_of: dict[str | None, list[Line]] = {}
    for line in lines:
        if line.answers in step_of:
            step_of[line.answers].append(line)
        elif steps and line.reply_id and steps[-1][-1].reply_id == line.reply_id:
            reply = steps[-1][-1]
            steps[-1][-1] = reply._replace(blocks=reply.blocks + line.blocks)
        else:
            steps.append([line])
        step_of |= {str(block["id"]): steps[-1] for block in line.blocks if "id" in block}
    return [_item(line) for step in steps for line in step]


def _item(line: Line) -> Value:
    role, time = line.data["type"], line.data.get("timestamp")
    return Value(line.place, {"role": role, "content": line.blocks, "timestamp": time})
