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
        cache = self.options.cache
        surplus = max(0, draft.room - AMPLE) / draft.budget  # A share.
        draft.layout = hl.Layout(cache=cache)
        self.standing.add_to(draft, share=0.25 if cache else 0.5)
        if not self.search.needs_the_room(draft):
            draft.keep_last_exchange(share=0.75)
        self.recent.add_to(draft, share=0.4 if cache else max(0.1, surplus / 2))
        self.pins.add_to(draft, share=0.2)
        self.summary.add_to(draft, share=0.05, lag=0.2)
        self.standing.add_later_words(draft)
        if cache:  # What is quoted is paid for in full each time, so it does not fill the room.
            draft.quote_at_most(share=0.45)
        self.search.add_to(draft)
        if not cache:
            draft.pin()
            self.standing.add_to(draft)  # Recent turns may have given back some of its room.
            draft.keep_recent()


mine = Hybrid(budget=200).build(scenario.chat(), scenario.MESSAGE)
built_in = hl.policy("hybrid", budget=200).build(scenario.chat(), scenario.MESSAGE)
print("The same prompt:", mine.messages == built_in.messages)
