import historylab as hl
from historylab import scenario
from historylab.memory import IDENTIFIERS

AMPLE = 4000  # Search gains little from more room than this, so recent turns get half of the rest.


class Hybrid(hl.Policy):
    """Each step takes at most its share, and what it leaves goes to the next."""

    default_pins = IDENTIFIERS
    default_standing = True

    def choose(self, draft: hl.Draft) -> None:
        if draft.keep_all():
            return
        if self.options.cache:
            self.choose_for_a_cache(draft)
            return
        surplus = max(0, draft.room - AMPLE) / draft.budget
        self.standing.add_to(draft, share=0.5)  # What the person said.
        if not self.search.needs_the_room(draft):
            draft.keep_last_exchange(share=0.75)
        self.recent.add_to(draft, share=max(0.1, surplus / 2))
        self.pins.add_to(draft, share=0.2)  # Ids and addresses.
        self.summary.add_to(draft, share=0.05, lag=0.2)
        self.standing.add_later_words(draft)  # The summary may repeat a rule that was changed.
        self.search.add_to(draft)
        # Whatever room is left goes to more pins, statements and recent turns.
        self.pins.add_to(draft)
        self.standing.add_to(draft)
        draft.keep_recent()

    def choose_for_a_cache(self, draft: hl.Draft) -> None:
        """A cache holds recent turns, and not what is quoted. So keep more, and quote less."""
        draft.layout = hl.Layout(cache=True)
        self.standing.add_to(draft, share=0.25)
        if not self.search.needs_the_room(draft):
            draft.keep_last_exchange(share=0.75)
        self.recent.add_to(draft, share=0.4)
        self.pins.add_to(draft, share=0.2)
        self.summary.add_to(draft, share=0.05, lag=0.2)
        self.standing.add_later_words(draft)
        draft.quote_at_most(share=0.45)
        self.search.add_to(draft)


mine = Hybrid(budget=200).build(scenario.chat(), scenario.MESSAGE)
built_in = hl.policy("hybrid", budget=200).build(scenario.chat(), scenario.MESSAGE)
print("The same prompt:", mine.messages == built_in.messages)
