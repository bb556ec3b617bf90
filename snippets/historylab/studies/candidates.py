"""What can be scored: a policy by name, class or object, a function, or what a log recorded."""

import inspect
import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any

from historylab.chat.history import Chat, NewMessage, as_chat
from historylab.chat.turn import as_turn
from historylab.context.draft import Draft
from historylab.context.entry import summary_entry
from historylab.context.finished import Context
from historylab.errors import BudgetError, HistoryLabError, Notice
from historylab.memory import Summary
from historylab.policies import POLICIES
from historylab.policies import policy as named_policy
from historylab.policies.base import DEFAULT_BUDGET, Policy
from historylab.scoring.sent import Sent

Candidate = str | Policy | type[Policy] | Callable[..., Any]
Built = Context | BudgetError

RECORDED = "recorded"


class Function(Policy):
    """A function from the stored messages to those to send. It may take `budget` too."""

    fills_budget = False

    def __init__(self, function: Callable[..., Any], **options: Any) -> None:
        super().__init__(**options)
        named = getattr(function, "func", function)  # A `partial` has no name of its own.
        self.name = getattr(named, "__name__", type(named).__name__)
        self._function = function
        try:
            asks = inspect.signature(function).parameters.get("budget")
        except ValueError:  # Some of Python's own functions do not say.
            asks = None
        self._takes_budget = asks is not None
        if asks and asks.default is asks.empty:
            self.budget = self.budget or DEFAULT_BUDGET

    def choose(self, draft: Draft) -> None:
        """Not used: a draft would mend the very faults that should be reported."""

    def build(self, chat: Chat | Iterable[Mapping[str, Any]], message: NewMessage = None) -> Sent:
        chat = as_chat(chat)
        turn = chat.new_turn(message)
        new, said = ([turn.message], turn.text) if turn else ([], "")
        budget = {"budget": self.budget} if self._takes_budget and self.budget else {}
        sent = self._function(chat.messages + new, **budget)  # Copies, which it may change.
        if inspect.iscoroutine(sent):
            sent.close()
            raise HistoryLabError("It is async. Give a plain function that awaits it.")
        self.tokenizer.follow(chat.is_claudes)
        return Sent(sent, self.name, self.tokenizer, chat, said)


class Recorded(Policy):
    """The newest compaction's summary and all that followed. No budget of ours binds it."""

    fills_budget = False

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.budget = None

    def choose(self, draft: Draft) -> None:
        """Not used: the log has chosen."""

    def build(
        self, chat: Chat | Iterable[Mapping[str, Any]], message: NewMessage = None
    ) -> Context:
        chat = as_chat(chat)
        self.tokenizer.follow(chat.is_claudes)
        past = [one for one in chat.compactions if one.after <= len(chat.turns)]
        after, said = (past[-1].after, past[-1].messages or []) if past else (0, [])
        summary = [as_turn(0, one) for one in said]
        parts = summary + chat.groups.in_order(chat.groups.whole(chat.turns[after:]))
        parts += filter(None, [chat.new_turn(message)])
        instructions, text = chat.instructions, "\n".join(turn.text for turn in summary)
        return Context(
            self.tokenizer.prompt(instructions) + sum(map(self.tokenizer.turn, parts)),
            self.tokenizer.name,
            self.name,
            instructions=instructions,
            parts=parts,
            stored=chat.turns,
            shortened=(),
            quoted=[summary_entry(text, after)] if summary else [],
        )


def gaps(chat: Chat, policies: Iterable[Policy]) -> Iterator[str]:
    """What the log does not show, as notices."""
    is_scored = any(isinstance(one, Recorded) for one in policies)
    if is_scored and not chat.compactions:
        yield "The chat shows no compaction, so recorded is its whole history."
    for one in chat.compactions:
        if one.messages is None:
            so = "recorded holds only what followed it" if is_scored else "what it lost is unknown"
            yield f"The summary of the compaction after turn {one.after} cannot be read, so {so}."


def start_all(
    chat: Chat, candidates: Iterable[Candidate], options: Mapping[str, Any]
) -> list[Policy]:
    """The policies of a call to `compare` or `replay`. A lone name would be a list of letters."""
    if isinstance(candidates, str) or not isinstance(candidates, Iterable):
        raise HistoryLabError("Give the policies as a list, such as ['window:6', 'hybrid'].")
    started = [start(one, options) for one in candidates]
    if RECORDED in names(started):
        for notice in gaps(chat, started):
            warnings.warn(notice, Notice, stacklevel=3)
    return started


def start(candidate: Candidate, options: Mapping[str, Any]) -> Policy:
    """A policy with these options. One that is already made keeps its own."""
    if isinstance(candidate, Policy):
        return candidate
    if str(candidate).strip().lower() == RECORDED:
        return Recorded(**options)
    if not callable(candidate):
        return named_policy(candidate, **options)
    if not (isinstance(candidate, type) and issubclass(candidate, Policy)):
        return Function(candidate, **options)
    try:
        return candidate(**options)
    except HistoryLabError:
        raise
    except Exception as error:
        raise HistoryLabError(f"{candidate.__name__} could not be made. {cause(error)}") from error


def like(chat: Chat, messages: Iterable[Mapping[str, Any]]) -> Chat:
    """A new chat of these messages, which knows what this one's log showed."""
    new = Chat(messages)
    new.compactions, new.is_claudes = list(chat.compactions), chat.is_claudes
    return new


def is_built_in(policy: Policy) -> bool:
    """Whether it is ours, and so known to leave the chat alone."""
    return type(policy) in (*POLICIES.values(), Recorded)


def names(policies: Sequence[Policy]) -> list[str]:
    """What each is called in a table, where no two columns may have one name."""
    ours = {policy.name for policy in policies if is_built_in(policy)}
    seen: Counter[str] = Counter()
    found = []
    for policy in policies:
        name = policy.name
        if name in ours and not is_built_in(policy):
            name += " (yours)"
        seen[name] += 1
        found.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return found


def summaries(policy: Policy) -> int:
    """How often it has called its summarizer. The step is made only when it is first used."""
    step = vars(policy).get("summary")
    return step.calls if isinstance(step, Summary) else 0


def build(policy: Policy, chat: Chat, message: NewMessage) -> Built:
    """The context, or the refusal. Any other failure of a reader's code names it and the turn."""
    try:
        context = policy.build(chat, message)
        if not isinstance(context, Context):
            raise HistoryLabError(f"Its build returned {type(context).__name__}, not a context.")
    except BudgetError as refusal:
        return refusal.with_traceback(None)
    except (Exception, SystemExit) as error:
        if is_built_in(policy):
            raise
        turn = len(chat.turns) + (message is not None)
        raise HistoryLabError(f"{policy.name} failed at turn {turn}. {cause(error)}") from error
    return context


def cause(error: BaseException) -> str:
    """Our own errors are sentences. Others need their kind."""
    return str(error) if isinstance(error, HistoryLabError) else f"{type(error).__name__}: {error}"
