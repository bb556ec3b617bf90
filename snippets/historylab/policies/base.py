"""What every policy shares: its options, its steps, and following one chat."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property, partial
from threading import RLock, get_ident
from typing import Any, ClassVar, TypeVar

from historylab.chat.history import Chat, NewMessage, as_chat
from historylab.chat.secrets import Secrets
from historylab.chat.turn import Turn
from historylab.context.draft import Draft
from historylab.context.finished import Context
from historylab.errors import HistoryLabError
from historylab.memory import Pins, Recent, Search, Standing, Summary, add_pinned
from historylab.memory.notebook import Notebook
from historylab.memory.pins import Patterns
from historylab.memory.rules import Rules
from historylab.policies.awaiting import (
    Model,
    for_any_thread,
    in_thread,
    is_async,
    is_awaited,
    needs_await,
)
from historylab.policies.lasting import require_lasting
from historylab.policies.options import read_options
from historylab.shapes.common import listed
from historylab.shapes.fitting import Fitter
from historylab.shapes.request import check_mark
from historylab.tokens.tokenizer import Tokenizer

Item = TypeVar("Item")

DEFAULT_BUDGET = 3500
MODELS = ("summarizer", "embedder")


class Policy(ABC):
    """Decides which turns to send. To write your own, subclass it and define `choose`.

    A policy takes the same options as `policy`. It follows one chat at a time. Threads take turns.

    Attributes:
        name: What reports call it.
        budget: The most tokens that a context may take, or None for no limit.
        fills_budget: False if it goes by a count of turns. Then it has no budget unless given one.
        counts_literally: True if an answered request is not sent on top of what it chooses.
        shortens: True if `choose` may shorten what must be sent, and so make it fit.
        default_pins: The `pins` that it has unless given others.
        default_standing: Whether `standing` is on unless it is told otherwise.
    """

    fills_budget: ClassVar[bool] = True
    counts_literally = False
    shortens: ClassVar[bool] = False
    default_pins: ClassVar[Patterns] = {}
    default_standing: ClassVar[bool] = False

    def __init__(self, **options: Any) -> None:
        self.options = given = read_options(options)
        self.name: str = getattr(self, "name", type(self).__name__.lower())
        self.budget = given.budget or (DEFAULT_BUDGET if self.fills_budget else None)
        self.tokenizer = Tokenizer(given.encoding, given.counter, given.overhead)
        self.notebook = notebook = Notebook(given.state)
        self.pins = Pins(self.default_pins if given.pins is None else given.pins, notebook)
        self.recent = Recent(notebook, given.batch_or_default)
        self._fitter = Fitter()
        self._lock = RLock()
        self._async_models = [name for name in MODELS if is_async(getattr(given, name))]
        self._awaiting: list[int] = []  # The thread of the event loop, for each awaited build.

    @abstractmethod
    def choose(self, draft: Draft) -> None:
        """Ask the draft to keep or quote turns, the most important first."""

    def build(
        self, chat: Chat | Iterable[Mapping[str, Any]], message: NewMessage = None
    ) -> Context:
        """The context to send with a new message. With none, the chat's end is the request.

        Raises:
            BudgetError: What must be sent does not fit.
            HistoryLabError: A message is malformed, or the summarizer or embedder failed.
        """
        chat = as_chat(chat)
        new = chat.new_turn(message)
        if chat.own_quotation:
            raise HistoryLabError(
                f"Turn {chat.own_quotation.number} is a quotation that a policy wrote, so its "
                "output was stored as the history. Keep the whole history, and only send the "
                "output: `sent = policy.fit(history)`."
            )
        with self._turn_to_build():
            if not self.notebook.follow(chat.turns):
                self.tokenizer.forget()
            self.tokenizer.follow(chat.is_claudes)
            secrets = partial(self.notebook.notes, step=Secrets, turns=chat.turns, start=Secrets)
            draft = Draft(chat, new, self.budget, self.tokenizer, self.pins.add_within, secrets)
            self._start(draft)
            self.choose(draft)
            if self.budget and not self.shortens:
                add_pinned(draft, share=1)
            draft.pin()  # Any policy sends the values that it was given `pins` for, if they fit.
            return draft.finish(self.name)

    async def abuild(
        self, chat: Chat | Iterable[Mapping[str, Any]], message: NewMessage = None
    ) -> Context:
        """`build` for async code. The summarizer and the embedder may be async, or plain.

        Leave the chat unchanged until it returns. If it fails or is cancelled, nothing is lost.
        """
        return await self._await(lambda: self.build(chat, message))

    def fit(
        self,
        history: Iterable[Item],
        instructions: object = None,
        tools: object = None,
        *,
        mark: str | None = None,
    ) -> list[Item]:
        """The list to send, picked from an app's own list, which ends on the request.

        It takes Chat Completions, Responses, Anthropic, LangChain or Pydantic AI messages. One
        that is sent whole is the very same object. `instructions` and `tools` are counted
        against the budget, and not returned. It raises as `build` does. `mark` names the API
        whose [cache marks](messages.md#cache-marks) to put in.
        """
        items = list(listed(history))
        check_mark(mark)
        with self._turn_to_build():
            chat, request = self._fitter.read(items, instructions, tools)
            chat.is_claudes |= str(mark).startswith("anthropic")  # Plain text shows no vendor.
            context = self.build(chat, request)
            if self.options.cache and not mark:
                mark = self._fitter.plain_mark()
            return self._fitter.write(items, context, mark)

    async def afit(
        self,
        history: Iterable[Item],
        instructions: object = None,
        tools: object = None,
        *,
        mark: str | None = None,
    ) -> list[Item]:
        """`fit` for async code, as `abuild` is to `build`."""
        return await self._await(lambda: self.fit(history, instructions, tools, mark=mark))

    def state(self) -> dict[str, Any]:
        """JSON-ready progress. Pass it back as `state=` to go on without summarizing again."""
        return self.notebook.state()

    # These steps are made when first used, since they may need a model.

    @cached_property
    def standing(self) -> Standing:
        """The step that quotes standing instructions. It does nothing while `standing` is off."""
        is_on = self.default_standing if self.options.standing is None else self.options.standing
        return Standing(self.search if is_on else None, is_on, self.notebook)

    @cached_property
    def summary(self) -> Summary:
        """The step that summarizes older turns."""
        given = self.options.summarizer
        summarizer = Rules(self.tokenizer.count) if given == "rules" else Model("summarizer", given)
        return Summary(summarizer, self.tokenizer, self.notebook, self.options.summary_tokens)

    @cached_property
    def search(self) -> Search:
        """The step that quotes matching turns."""
        if self.options.embedder is None:
            return Search(notebook=self.notebook)
        embedder, vectors = Model("embedder", self.options.embedder), self.options.vectors
        return Search(embedder, (), for_any_thread(vectors), self.notebook)

    async def _await(self, work: Callable[[], Item]) -> Item:
        self._awaiting.append(get_ident())
        try:
            return await in_thread(work)
        finally:
            self._awaiting.remove(get_ident())

    def _turn_to_build(self) -> "RLock":
        """The lock by which threads take turns."""
        if self._async_models and not is_awaited.get():  # A short chat would hide this mistake.
            raise needs_await(self._async_models[0])
        if get_ident() in self._awaiting:  # The loop would wait for a build that waits for it.
            raise HistoryLabError(
                "This policy is busy with an `abuild` or `afit`. Await one of those here too."
            )
        return self._lock

    def _start(self, draft: Draft) -> None:
        """Put in what every policy must send, before it chooses the rest.

        For a plain chat, this only checks that the instructions and the new message fit.
        """
        chat, step = draft.chat, self._require_request(draft)
        if not self.shortens:
            draft.require(step)
        if chat.compaction or chat.lasting:
            require_lasting(draft, bool(self.budget), opens_on_task=self.shortens)
        if self.shortens:  # It can clip a huge step, so the step must not push out what lasts.
            draft.require(step)
        if chat.is_claudes and self.fills_budget and draft.is_too_long():
            draft.drop_thinking(len(chat.turns))
        if self.fills_budget and not self.shortens:
            draft.check_budget()  # The others raise later, with the size of all that they need.
            if chat.pinned_turns and draft.is_too_long():
                add_pinned(draft, share=0.75)

    def _require_request(self, draft: Draft) -> Sequence[Turn]:
        """Inside a loop, the request is mandatory. So is the newest step, which this returns."""
        request, turns = draft.request, draft.turns
        is_answered = not draft.message and bool(turns) and turns[-1].role == "assistant"
        if request is None or (is_answered and self.counts_literally):
            return []
        step: Sequence[Turn] = []
        if request is not draft.message:
            draft.require([request])
            step = [] if is_answered else draft.chat.step_after(request)
        if not request.typed and not self.counts_literally:  # Such as a notification.
            last_typed = draft.chat.typed_turns[-1:]
            if draft.price(*step, *last_typed) <= draft.room:
                draft.require(last_typed)
        return step

    def __getstate__(self) -> dict[str, Any]:
        """A lock cannot be copied, so a copy makes its own."""
        return {**vars(self), "_lock": None, "_awaiting": []}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _lock=RLock())

    def __repr__(self) -> str:
        return f"<Policy {self.name}, budget {self.budget}>"
