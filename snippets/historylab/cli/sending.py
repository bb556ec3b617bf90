"""What one policy sends: `context` for a stored chat, `chat` for a live one."""

import io
import sys
import time
from collections.abc import Iterator
from contextlib import redirect_stdout, suppress
from datetime import datetime
from pathlib import Path
from typing import Any

import click

from historylab.chat.history import Chat
from historylab.chat.messages import Message, text
from historylab.cli import inputs, output
from historylab.cli.inputs import COUNT, POLICY_NAMES, policy_flags, policy_options, typed
from historylab.cli.journal import Journal
from historylab.cli.output import tell
from historylab.context.finished import Context
from historylab.errors import BudgetError, HistoryLabError
from historylab.models import ChatModel, chat_model
from historylab.policies import policy as named_policy
from historylab.policies.base import Policy
from historylab.studies.candidates import build, start_all
from historylab.studies.wording import count_of


@click.command()
@click.argument("source", metavar="[CHAT]", required=False)
@click.option("--policy", metavar="NAME", required=True, help=inputs.ANY_POLICY)
@inputs.input_flags
@policy_flags
@click.option(
    "--format",
    type=click.Choice(["text", "json"], case_sensitive=False),
    default="text",
    help="How to write the result. The default is text.",
)
def context(**flags: Any) -> None:
    """Show the stored chat beside what a policy sends.

    CHAT is a file, or - for standard input. Without it, the built-in support chat is used.
    """
    with redirect_stdout(sys.stderr):  # What a reader's own code prints is not a result.
        candidate, options = inputs.find_policy(flags["policy"]), policy_options(flags)
        chat, _ = inputs.read_chat(flags)
        [policy] = start_all(chat, [candidate], options)
        built = build(policy, chat, inputs.new_message(flags))
    if isinstance(built, BudgetError):
        raise built
    if flags["format"] == "json":
        output.write(output.as_json(built.to_dict()))
    else:
        _show(chat, built, policy)


def _show(chat: Chat, built: Context, policy: Policy) -> None:
    from historylab.reports.terminal import show_context

    output.draw(lambda console: show_context(console, chat, built, policy.budget))


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@click.option(
    "--policy",
    metavar="NAME",
    default="hybrid",
    help=f"One of {POLICY_NAMES}. The default is hybrid.",
)
@click.option(
    "--instructions", type=typed, metavar="TEXT", help="The system message of a new chat."
)
@click.option(
    "--reply-tokens",
    type=COUNT,
    metavar="N",
    default=256,
    help="The longest that a reply may be. The default is 256.",
)
@policy_flags
def chat(**flags: Any) -> None:
    """Talk to a model under a policy, and see what each turn costs.

    Each turn is added to FILE, as JSON Lines. Name the same file again to go on. The model is the
    local one, unless --endpoint or OPENAI_BASE_URL names another.

    Type /context to see the last context in full, and /quit to stop.
    """
    if str(flags["file"]) == "-":
        raise HistoryLabError("chat needs a file to keep the turns in, such as chat.jsonl.")
    journal = Journal(flags["file"])
    options = policy_options(flags, talks=True)
    named_policy(flags["policy"], **options)  # A bad flag is refused before any file is made.
    model = chat_model(flags["endpoint"], flags["model"])
    with journal.locked():
        policy = _resumed_policy(flags["policy"], options, journal)
        talk = Talk(journal, policy, model, flags["reply_tokens"])
        talk.begin(flags["instructions"])
        for line in _typed_lines():
            try:
                talk.hear(line)
            except HistoryLabError as error:
                if not sys.stdin.isatty():  # A script's later lines would rest on this reply.
                    raise
                tell(f"Error: {error}")
                talk.remind()


def _resumed_policy(name: str, options: dict[str, Any], journal: Journal) -> Policy:
    try:
        return named_policy(name, **options, state=journal.state())
    except HistoryLabError:
        tell(f"{journal.state_path} cannot be used, so any summary will be made again.")
        return named_policy(name, **options)


def _typed_lines() -> Iterator[str]:
    """Until /quit, or the end of the input."""
    if sys.stdin is None:
        return
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="surrogateescape")
    if is_person := sys.stdin.isatty():
        with suppress(ImportError):
            import readline  # noqa: F401  Importing it gives `input` line editing.
    with suppress(EOFError):
        while (line := input("you: " if is_person else "").strip()) != "/quit":
            yield typed(line)


class Talk:
    """A chat in progress. A turn is on the disk before anything else is done with it."""

    def __init__(self, journal: Journal, policy: Policy, model: ChatModel, limit: int) -> None:
        self._journal, self._policy, self._model, self._limit = journal, policy, model, limit
        self._chat = journal.resume()
        self._last: Context | None = None
        self._total = 0

    def begin(self, instructions: str | None) -> None:
        """Store the instructions of a new chat, and say where things stand."""
        if instructions and not self._chat.messages:
            self._store({"role": "system", "content": instructions})
        elif instructions and [instructions] != list(map(text, self._chat.instructions)):
            raise HistoryLabError(
                f"{self._journal.path} has begun, so its instructions cannot change. "
                "Leave out --instructions, or name a new file."
            )
        tell(
            f"Talking to {self._model.name} under {self._policy.name}, counting with "
            f"{self._policy.tokenizer.name}. {self._journal.path} holds "
            f"{count_of(len(self._chat.turns), 'turn')}. Type /context or /quit."
        )
        self.remind()

    def remind(self) -> None:
        """Say so if a kill or an error left a turn unanswered."""
        if self._is_unanswered():
            tell(
                f"Turn {len(self._chat.turns)} is stored, but was not answered. "
                "Send an empty line to ask for its reply."
            )

    def hear(self, line: str) -> None:
        """Act on one line that the user typed."""
        if line == "/context" and self._last:
            _show(self._chat, self._last, self._policy)
        elif line == "/context":
            tell("Nothing has been sent yet.")
        elif line:
            self._answer(_now("user", line))
        elif self._is_unanswered():
            self._answer(None)

    def _is_unanswered(self) -> bool:
        return bool(self._chat.turns) and self._chat.turns[-1].role != "assistant"

    def _answer(self, message: Message | None) -> None:
        from historylab.reports.terminal import cost, plain

        began = time.perf_counter()
        self._last = context = self._build(message)
        reply, is_cut, _ = self._model.answer(context.messages, self._limit)
        self._total += context.tokens
        size = count_of(self._policy.tokenizer.count_afresh(reply), "token")
        bill = (
            f"[{cost(context, self._policy.budget)} Reply: {size} in "
            f"{time.perf_counter() - began:.1f} s. Sent since the start: {self._total}.]"
        )
        try:
            self._store(_now("assistant", reply))
        finally:  # A reply that the disk has no room for is still shown.
            output.draw(
                lambda console: console.print(
                    plain(console, f"assistant: {reply}"), plain(console, bill, "dim"), sep="\n"
                )
            )
        if is_cut:
            tell(f"The reply was cut off at {self._limit} tokens. Raise --reply-tokens for more.")

    def _build(self, message: Message | None) -> Context:
        if message:
            self._check_fits(message)
            self._journal.append(message)
        try:
            return self._policy.build(self._chat, message)
        finally:  # Chunks that were summarized before a failure count too.
            if message:
                self._chat.append(message)
            self._journal.save_state(self._policy.state())

    def _check_fits(self, message: Message) -> None:
        """A turn that can never be sent is not stored, or it would cut off all before it."""
        policy = self._policy
        alone = named_policy("all", budget=policy.budget, encoding=policy.tokenizer.name)
        alone.build(Chat(self._chat.instructions), message)

    def _store(self, message: Message) -> None:
        self._journal.append(message)
        self._chat.append(message)


def _now(role: str, content: str) -> Message:
    stamp = datetime.now().astimezone().isoformat(timespec="seconds")
    return {"role": role, "content": content, "timestamp": stamp}
