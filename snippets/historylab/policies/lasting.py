"""What stays in force however old it is: a compaction, the app's system messages, loaded tools."""

import re
from collections.abc import Sequence
from dataclasses import replace

from historylab.chat.messages import INSTRUCTION_ROLES, RESULT_ROLES, outgoing
from historylab.chat.turn import Turn
from historylab.context.draft import Draft

SHARE = 0.5  # The most that system messages and loaded tools take, beside the newest message.
CLEARED = "[Cleared: an old result]"
CLEARED_FROM = 200  # Characters.


def require_lasting(draft: Draft, has_budget: bool, opens_on_task: bool) -> None:
    """The newest compaction and the newest system message are mandatory. Older ones must fit."""
    chat = draft.chat
    if chat.compaction:
        draft.require(_step(draft, chat.compaction, False))
    if not (has_budget and chat.lasting):
        return
    turns = list(chat.lasting.values())
    draft.require([turn for turn in turns if turn.role in INSTRUCTION_ROLES][-1:])
    room = min(draft.room, int(draft.capacity * SHARE))
    steps = [_step(draft, turn, not opens_on_task) for turn in _distinct(turns)]
    if _too_many(draft, steps, room):
        steps = [
            _step(draft, turn, not opens_on_task) for turn in _distinct(turns, ignoring=r"\d+")
        ]
    for step in steps[_too_many(draft, steps, room) :]:
        draft.keep(*step)


def _distinct(turns: Sequence[Turn], ignoring: str = "^") -> list[Turn]:
    """The newest of each that is repeated, oldest first. A clock repeats, but for its numbers."""
    newest: dict[object, Turn] = {}
    for turn in reversed(turns):
        said = re.sub(ignoring, "", repr(outgoing(turn.message)))
        newest.setdefault(said if turn.role in INSTRUCTION_ROLES else turn.number, turn)
    return list(newest.values())[::-1]


def _too_many(draft: Draft, steps: Sequence[Sequence[Turn]], room: int) -> int:
    """How many of the oldest must go. They go in batches, so that a prompt cache lasts."""
    for fitting, step in enumerate(reversed(steps)):
        room -= draft.price(*step)
        if room < 0:
            batch: int = 2 ** max(0, fitting.bit_length() - 2)
            over = len(steps) - fitting
            return over + -over % batch
    return 0


def _step(draft: Draft, turn: Turn, with_request: bool) -> list[Turn]:
    """What sending the turn takes. Results that only come along are cleared if they are bulky."""
    chat = draft.chat
    step = list(chat.groups.to_send(turn))
    if not step or turn.role in INSTRUCTION_ROLES:
        return step
    if with_request:  # A prompt must not open on a reply.
        step += [request for request in chat.requests if request.number < turn.number][-1:]
    if draft.price(*step) <= draft.capacity * SHARE / 4 or not draft.is_too_long():
        return step
    return [replace(one, text=CLEARED) if _is_bulk(draft, one) else one for one in step]


def _is_bulk(draft: Draft, turn: Turn) -> bool:
    is_needed = turn.number in draft.chat.lasting or draft.is_sent(turn.number)
    return turn.role in RESULT_ROLES and len(turn.text) > CLEARED_FROM and not is_needed
