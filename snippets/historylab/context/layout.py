"""The order of a prompt: where the quotation goes, and what vendors ask of the rest."""

from dataclasses import dataclass

from historylab.chat.history import Chat
from historylab.chat.messages import INSTRUCTION_ROLES
from historylab.chat.turn import Turn
from historylab.context.entry import Section


@dataclass(frozen=True)
class Layout:
    """A quotation, then the turns that are sent as messages. Set another as `draft.layout`.

    Attributes:
        cache: A prompt cache ends at the first message that differs from last time. So all that
            is quoted, but for the summary, goes in a second quotation just before the request.
        after: The turns up to this number, such as an agent's task, come before the quotation.
    """

    cache: bool = False
    after: int = 0

    def is_late(self, section: Section) -> bool:
        """Whether a section belongs in the second quotation."""
        return self.cache and section != "summary"

    def arrange(self, early: list[Turn], turns: list[Turn], late: list[Turn]) -> list[Turn]:
        """Put the quotations among the turns. The request is the last of the user's."""
        task = request = 0
        if self.after:
            task = request = sum(0 < turn.number <= self.after for turn in turns)
        if late:
            request = max([task] + [at for at, turn in enumerate(turns) if turn.role == "user"])
        return turns[:task] + early + turns[task:request] + late + turns[request:]


def in_valid_order(sent: list[Turn], chat: Chat) -> list[Turn]:
    """Mend what a cut or a quotation did to the order that Anthropic asks for.

    Its compaction goes first. A system message comes after a user turn or a result, and just
    before a reply or last. One that was stored elsewhere is for a vendor with no such rule.
    """
    if first := chat.groups.first:
        opening = {turn.number for turn in chat.groups.to_send(chat.turns[first - 1])}
        ahead = [turn for turn in sent if turn.number in opening]
        if sent[0] is not ahead[0]:
            start, end = sent.index(ahead[0]), sent.index(ahead[-1]) + 1
            while end < len(sent) and sent[end].role == "tool":  # Placeholders have no number.
                end += 1
            sent = sent[start:end] + sent[:start] + sent[end:]
    ordered: list[Turn] = []
    held: list[Turn] = []
    ends_stored = bool(sent) and (sent[-1].number > 0 or sent[-1].role != "user")
    for turn in sent:
        if turn.role in INSTRUCTION_ROLES and (held or _leads_to_reply(turn, chat, ends_stored)):
            held.append(turn)
            continue
        if held and turn.role == "assistant" and ordered and _may_follow(ordered[-1], held[0]):
            ordered += held
            held = []
        ordered.append(turn)
    return ordered + held


def _leads_to_reply(system: Turn, chat: Chat, at_the_end: bool) -> bool:
    for place in range(system.number, len(chat.turns)):
        if chat.turns[place].role not in INSTRUCTION_ROLES:
            return chat.turns[place].role == "assistant"
    return at_the_end


def _may_follow(last: Turn, system: Turn) -> bool:
    return last.role != "assistant" or last.number == system.number - 1
