"""Choose among an agent's steps: the newest whole, and older ones with their bulk cleared.

A step is a reply and what came back for it: tool results, a command's output, or the user's words.
"""

import json
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import takewhile

from historylab.chat import messages
from historylab.chat.history import Chat
from historylab.chat.messages import INSTRUCTION_ROLES
from historylab.chat.text import PLACEHOLDER, brief, clip
from historylab.chat.turn import Turn, as_turn
from historylab.context.draft import Draft
from historylab.context.entry import Entry
from historylab.context.layout import Layout
from historylab.memory.talk import Calls

WHOLE = 0.8  # The share of the steps' room for whole ones. A cleared step is far smaller.
RARE = 3  # Calls.
MOST_ARGUMENTS = 30
# The characters that a cleared turn keeps, of its text and of each argument.
OF_RESULT, OF_REPLY, OF_REQUEST = 0, 600, 2000


def keep_task(draft: Draft) -> None:
    """Require the user's turns before the first reply. The quotation will follow them."""
    groups = draft.chat.groups
    if groups.first:  # A vendor's compaction stands for the task, and must open.
        opening = groups.to_send(draft.turns[groups.first - 1])
        draft.layout = Layout(after=max(turn.number for turn in opening))
    elif users := draft.chat.requests:
        turns = (draft.turns[place] for place in range(users[0].number - 1, len(draft.turns)))
        task = list(takewhile(lambda turn: turn.role != "assistant", turns))
        draft.require(task)
        draft.layout = Layout(after=task[-1].number)


def keep_newest_step(draft: Draft, reserved: float) -> None:
    """Require the latest request and the newest step, clipped if it leaves no `reserved` share."""
    new = [draft.message] if draft.message else []
    task = [turn for turn in draft.kept if turn.number <= draft.layout.after]
    draft.require(turn.without(draft.secrets.hide) for turn in task if turn is not draft.request)
    step = {turn.number: turn for turn in [*draft.kept, *next(_steps(draft), []), *new]}.values()
    bulk = [turn for turn in step if not _is_request(draft, turn)]
    pinned = [turn for turn in draft.chat.pinned_turns if turn not in bulk]
    if draft.price(*bulk, *pinned) > draft.room - draft.capacity * reserved:
        # Half of the room is left for the steps that led here. A longer clip costs more, so
        # the longest that fits can be found by halving.
        half = (draft.room + draft.price(*_clipped(draft, bulk, 0)) - draft.price(*pinned)) // 2
        lengths = range(1, max((len(turn.text) for turn in bulk), default=0))
        keep = bisect_left(
            lengths, True, key=lambda n: draft.price(*_clipped(draft, bulk, n)) > half
        )
        bulk = _clipped(draft, bulk, keep)
    if new and _is_request(draft, new[0]):  # The step is answered, so it can be done without.
        said = [turn for turn in step if turn.typed and turn.number > draft.layout.after]
        draft.keep(*bulk, *said)
    else:
        draft.require(bulk)
    if draft.room < 0:  # A long first message must not stop a run that has moved on from it.
        done = [turn for turn in task if turn is not draft.request]
        draft.require(_clipped(draft, done, draft.capacity // max(1, len(done))))


def keep_newest_calls(draft: Draft, calls: Calls, share: float, reserved: float) -> None:
    """Send each tool's newest call whole, and then all of a rare tool's, the cheapest first.

    That keeps a plan, a to-do list or a loaded skill, without knowing what it is called.
    """
    floor = max(draft.capacity * reserved, draft.room_after(draft.capacity * share))
    newest = {made[-1].number for made in calls.by_tool.values()}
    rare = {one.number for made in calls.by_tool.values() if len(made) <= RARE for one in made}
    for numbers in (newest, rare - newest):
        steps = [_step_at(draft, number) for number in sorted(numbers)]
        kept = {turn.number for turn in draft.kept}
        for step in sorted(steps, key=lambda step: draft.price(*step)):
            if step[0].number not in kept and draft.room - draft.price(*step) >= floor:
                draft.keep(*step)


def _step_at(draft: Draft, number: int) -> list[Turn]:
    later = (draft.turns[place] for place in range(number, len(draft.turns)))
    came_back = takewhile(lambda turn: turn.role != "assistant" and not turn.typed, later)
    return [turn.without(draft.secrets.hide) for turn in [draft.turns[number - 1], *came_back]]


def keep_steps(draft: Draft, reserved: float, whole: float = WHOLE) -> None:
    """Send the newest steps whole, then older ones cleared, up to the `reserved` share."""
    floor = max(0, int(draft.capacity * reserved))
    floor_of_whole = floor + (draft.room - floor) * (1 - whole)
    kept, is_recent = {turn.number for turn in draft.kept}, whole > 0
    for all_of_it in _steps(draft):
        step = [turn for turn in all_of_it if turn.number not in kept]
        is_recent = is_recent and draft.room - draft.price(*step) >= floor_of_whole
        if not is_recent:
            step = [_cleared(draft, turn) for turn in step]
        quoted = [entry for turn in step for entry in _repeated(draft, turn)]
        if (
            step
            and draft.room + sum(map(draft.quotation.price, quoted)) - draft.price(*step) < floor
        ):
            return
        for entry in quoted:
            draft.quotation.remove(entry)
        draft.require(step)
        draft.cut = all_of_it[0].number - 1


def _repeated(draft: Draft, turn: Turn) -> list[Entry]:
    """What need not be quoted of a turn, if it is sent like this."""
    return [entry for entry in draft.quotation.of_turn(turn.number) if entry.text in turn.text]


def _cleared(draft: Draft, turn: Turn) -> Turn:
    if _is_request(draft, turn):
        return shorten(draft, turn, OF_REQUEST)
    return shorten(draft, turn, OF_REPLY if turn.role == "assistant" else OF_RESULT)


def _clipped(draft: Draft, turns: Sequence[Turn], keep: int) -> list[Turn]:
    return [shorten(draft, turn, keep) for turn in turns]


def _is_request(draft: Draft, turn: Turn) -> bool:
    """Whether it asks for something, and is not the bulk of a step."""
    return (
        turn.role in INSTRUCTION_ROLES
        or bool(turn.typed)
        or turn is draft.request
        or (turn.role == "user" and 0 < turn.number <= draft.layout.after)
    )


def _steps(draft: Draft) -> Iterator[Sequence[Turn]]:
    """The steps after the task, newest first."""
    end = len(draft.turns)
    for place in range(end - 1, draft.layout.after - 1, -1):
        if draft.turns[place].role == "assistant":
            yield draft.turns[place:end]
            end = place


def shorten(draft: Draft, turn: Turn, keep: int) -> Turn:
    """The turn with `keep` characters of its text, and no longer argument. Often the same turn.

    Its role, call ids and reasoning stay, and its arguments are still valid JSON.
    """
    turn, chat = turn.without(draft.secrets.hide), draft.chat
    where = f"in turn {turn.number or len(chat.turns) + 1}"
    whole = "\n".join(messages.texts(turn.message))
    text = clip(whole, keep, f"{_what(chat, turn)} {where}")
    if turn.command and len(turn.command) > keep // 2 and text != whole:
        said = clip(whole.partition("```")[0], keep, f"the reply {where}")
        start = brief(turn.command.partition("\n")[0], max(keep // 2, 20))
        text = f"{said}[Cleared: {len(turn.command)} characters of a command {where}: {start}]"
    if attached := messages.attachments(turn.message):
        text = f"{text}\n[Cleared: {attached} attached {where}]".lstrip("\n")
    arguments = {}
    for place, call in enumerate(turn.calls):
        # A vendor's own tool has a schema that is checked.
        is_built_in = any(one.get("async") for one in turn.message.get("tool_calls") or ())
        short = _clip_arguments(call.arguments, keep, where, "" if is_built_in else " (cleared)")
        if short != call.arguments:
            arguments[place] = short
    if text == whole and not arguments:
        return turn
    short_message = messages.shortened(turn.message, None if text == whole else text, arguments)
    return as_turn(turn.number, short_message)


def _what(chat: Chat, turn: Turn) -> str:
    if call := chat.groups.call_of(turn):
        return f"the {call.name} result"
    if turn.author == "tool":
        return "the command's output"
    return "the reply" if turn.role == "assistant" else "the message"


def _clip_arguments(arguments: str, keep: int, where: str, suffix: str) -> str:
    """A long argument goes whole, and a path beside it stays.

    Its key changes too. A model copies its earlier calls, and must not write our mark to a file.
    """
    if len(arguments) <= keep + PLACEHOLDER:
        return arguments
    given = messages.as_object(arguments)
    if given is None or len(given) > MOST_ARGUMENTS:
        given = {"input": arguments}
    short = {}
    for name, value in given.items():
        size = len(value if isinstance(value, str) else json.dumps(value, ensure_ascii=False))
        if size > keep + PLACEHOLDER:
            short[name + suffix] = f"[Cleared: {size} characters of this argument {where}]"
        else:
            short[name] = value
    return arguments if short == given else json.dumps(short, ensure_ascii=False)
