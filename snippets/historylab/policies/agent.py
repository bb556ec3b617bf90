"""For tool loops: keep the talk, the plan and what later calls may need. Clear the bulk, rarely."""

from functools import cached_property

from historylab.context.draft import Draft
from historylab.memory import Values, add_pinned, clearing, last_cut, talk
from historylab.memory.talk import Calls
from historylab.policies.base import Policy

BATCH = 0.33
SOME_VALUES = 500  # Tokens. They hold about the ids of one support chat.
FOR_GAPS, FOR_SUMMARY = 0.06, 0.05


class Agent(Policy):
    """Each cut frees a `batch` share of the room, so that the next prompts can extend it."""

    shortens = True
    default_standing = True

    def choose(self, draft: Draft) -> None:
        clearing.keep_task(draft)
        if draft.keep_all() or last_cut.extend(draft, self.notebook):
            return
        calls = self.notebook.notes(Calls, draft.turns, Calls)
        batch = BATCH if self.options.batch is None else self.options.batch
        for_values = min(0.4, 0.02 + SOME_VALUES / max(1, draft.capacity))
        has_model = self.options.summarizer != "rules"
        reserved = batch + FOR_GAPS
        if has_model:
            reserved += self.summary.price(draft, FOR_SUMMARY) / max(1, draft.capacity)

        clearing.keep_newest_step(draft, reserved=for_values)
        add_pinned(draft, share=0.75)
        has_all_talk = talk.add_talk(draft, calls, 0.4 * draft.capacity, 0.15 * draft.capacity)
        if not has_all_talk:
            self.standing.add_later_words(draft)
            self.standing.add_to(draft, share=0.1)
        self.pins.add_to(draft, share=0.15)
        clearing.keep_newest_calls(
            draft, calls, share=0.2, reserved=FOR_GAPS + for_values + batch / 2
        )
        clearing.keep_steps(draft, reserved=reserved + for_values)
        self.values.add_to(draft, share=for_values)
        if not has_all_talk:  # What the values left goes to the talk, and then to more steps.
            talk.add_talk(draft, calls, draft.room - draft.capacity * (reserved - batch / 2), 0)
        clearing.keep_steps(draft, reserved=max(reserved, 0.55), whole=0)
        if has_model:
            self.summary.add_to(draft, FOR_SUMMARY)
        talk.add_gaps(draft, calls, share=FOR_GAPS)
        last_cut.freeze(draft, self.notebook)

    @cached_property
    def values(self) -> Values:
        """The step that quotes ids, dates, paths and commands."""
        return Values(self.tokenizer, self.notebook)
