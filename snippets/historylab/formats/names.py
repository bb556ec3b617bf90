"""How files write roles, keys and times, and what each spelling means."""

import re
import warnings
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from unicodedata import normalize

from historylab.chat.messages import ROLES as OWN_ROLES
from historylab.chat.messages import is_plain
from historylab.shapes.common import shown

SIDES = ("user", "assistant")
ALIASES = {
    "user": "human customer client you me visitor guest caller prompter question q",
    "assistant": "ai bot chatbot agent model gpt chatgpt claude gemini copilot support "
    "support_agent ai_assistant operator answer a",
    "system": "instructions system_prompt action",
    "tool": "observation tool_result tool_response function_response ipython",
}
ROLES = {role: role for role in OWN_ROLES} | {
    alias: role for role, aliases in ALIASES.items() for alias in aliases.split()
}

# In each list, an earlier name wins over a later one.
ROLE_KEYS = ("role", "author_role", "sender_type", "speaker_role", "message_role")
SPEAKER_KEYS = ("speaker", "sender", "from", "author", "who", "participant", "actor")
WHO_KEYS = (*ROLE_KEYS, *SPEAKER_KEYS)
NAME_KEYS = ("name", "speaker_name", "sender_name", "author_name", "username", "user_name")
CONTENT_KEYS = (
    *("content", "text", "message", "utterance", "body", "value", "msg"),
    *("message_text", "message_content", "message_body", "parts"),
)
TIME_KEYS = ("timestamp", "created_at", "create_time", "sent_at", "datetime", "date_time", "ts")
CHAT_ID_KEYS = ("conversation_id", "chat_id", "dialogue_id", "session_id", "thread_id")

# A number, unless its digits spell a date, as in 20260314093000.
COUNT = re.compile(r"(?!(19|20)\d\d[01]\d[0-3]\d(\d{4}|\d{6}|\d{9})?$)\d+([.,]\d+)?(e\+\d+)?", re.I)
SPREADSHEET_DAYS = range(20_000, 80_000)  # Spreadsheets count days, from 1954 to 2119 here.
EARLIEST = 1e8  # A smaller number is not taken for seconds since 1970.
DAY_AND_MONTH = re.compile(r"(?<![\d:/.-])\d\d?([-/.])\d\d?\1\d")

# What a stamp means if the "day" comes first, and if the "month" does. A time of day alone is
# under "clock": it gives no date, but shows the messages' order.
Readings = dict[str, datetime]
WAYS = ("day", "month")


@lru_cache(maxsize=1024)
def folded(name: str) -> str:
    """One spelling for `Created At`, `createdAt`, ` created-at: ` and `CREATED_AT`."""
    name = normalize("NFKC", name)
    words = re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z][a-z]|ID)", " ", name))
    return "_".join(words).casefold()


def role_of(label: str) -> str | None:
    return ROLES.get(label) or ROLES.get(folded(label)) or ROLES.get(label.strip().casefold())


def is_bare(item: object) -> bool:
    """Whether it is a role and a text and no more, as most messages are in any shape."""
    return type(item) is dict and is_plain(item) and type(item.get("role")) is str


def is_pair(item: object) -> bool:
    """Whether it could be `[speaker, text]`."""
    return isinstance(item, list) and [type(one) for one in item] == [str, str]


def keys_shown(keys: Iterable[str]) -> str:
    return ", ".join(map(shown, list(keys)[:8]))


def one_of(pattern: str) -> Callable[[str], bool]:
    """A test of a whole name that remembers its answers, since a file repeats its keys."""
    return lru_cache(maxsize=1024)(lambda name: bool(re.fullmatch(pattern, name)))


def order(stamp: object) -> float:
    """A number by which to sort times, and 0 for one that is missing or unclear."""
    read = readings(stamp)
    if "day" not in read or read["day"] != read.get("month"):
        return 0
    return seconds(read["day"])


def seconds(time: datetime) -> float:
    return time.replace(tzinfo=time.tzinfo or UTC).timestamp()


def readings(stamp: object) -> Readings:
    if not isinstance(stamp, str | int | float):
        return {}
    text = str(stamp).strip()
    with suppress(ValueError, OverflowError):
        if COUNT.fullmatch(text):
            return dict.fromkeys(WAYS, _counted(float(text.replace(",", "."))))
        if text.isdigit():
            return dict.fromkeys(WAYS, _typed(text[:14]))  # Without its thousandths of a second.
        with suppress(ValueError):  # ISO, as every log has it, needs no library.
            return dict.fromkeys(WAYS, datetime.fromisoformat(text))
        if re.fullmatch(r"\d\d?(:\d\d){1,2}\s?([ap]m)?", text, re.IGNORECASE):
            return {"clock": _typed(f"2000-01-01 {text}")}
        if not (numeric := DAY_AND_MONTH.search(text)):
            return dict.fromkeys(WAYS, _typed(text))
        first, time = int(numeric[0].split(numeric[1])[0]), _typed(text, day_first=True)
        read = {"day": time} if time.day == first else {}
        if numeric[1] != "." and first <= 12:  # Dots are not used where the month comes first.
            read["month"] = _typed(text)
        return read
    return {}


def _counted(number: float) -> datetime:
    """A count of a spreadsheet's days, or of seconds or their thousandths since 1970."""
    if int(number) in SPREADSHEET_DAYS:
        return datetime(1899, 12, 30) + timedelta(seconds=round(number * 86_400))
    if number < EARLIEST:
        raise ValueError(number)
    while number > 1e11:
        number /= 1000
    return datetime(1970, 1, 1, tzinfo=UTC) + timedelta(seconds=number)


def _typed(text: str, *, day_first: bool = False) -> datetime:
    """dateutil fills what is missing from a default, so two defaults show whether anything is."""
    from dateutil.parser import parse

    with warnings.catch_warnings(action="ignore"):  # A zone such as EST is left out.
        time = parse(text[:60], default=datetime(2000, 1, 1), dayfirst=day_first)
        # A weekday can move the default's day up to the 7th.
        if time.year == 2000 or time.month == 1 or time.day <= 7:
            other = parse(text[:60], default=datetime(2004, 3, 3), dayfirst=day_first)
            if other != time:
                raise ValueError(text)
    return time
