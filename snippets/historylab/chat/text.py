"""Plain text: where its sentences end, how to shorten it, and whether it holds a value.

Case, spacing and Unicode form do not matter to a value. Word edges do.
"""

import json
import re
import unicodedata
from collections.abc import Iterator

# Chinese, Japanese, Thai, Lao, Khmer, Burmese and Tibetan put no space between words, and
# Korean joins its particles to them, so their letters make no word edge.
UNSPACED = (
    "\u0e00-\u0fff\u1000-\u109f\u1100-\u11ff\u1780-\u17ff\u3005-\u3007\u3040-\u30ff"
    "\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff\U00020000-\U0003ffff"
)
PLACEHOLDER = 80  # Characters. Leaving out less than a placeholder takes would save nothing.
_UNSPACED = re.compile(f"[{UNSPACED}]")
# "1,500" holds neither "1" nor "500", and "42.50" neither "42" nor "50". "42.00" does hold "42".
_INSIDE_NUMBER = re.compile(r"(?<=\d)(?:,\d{3}\b|\.0*[1-9])|(?<=\d,)\d{3}\b|(?<=\d\.)\d")
_SURROGATE = re.compile("[\ud800-\udfff]")
_APOSTROPHES = str.maketrans("‘’", "''")
_ESCAPE = r'\\(?:u[0-9a-fA-F]{4}|["\\/bfnrt])'
_JSON_ESCAPES = re.compile(f"{_ESCAPE}(?:{_ESCAPE})*")  # With a plain "+", it seeks far slower.
_COMMONEST = {r"\n": "\n", r"\t": "\t", r"\"": '"'}
_WRAPPED = re.compile(r"(?<=[^\n]{40}[\w,])\n[ ]*[^\W\d_A-Z]|(?<=[^\n]{60}[\w,])\n[^\W\d_]")
_JSON_MARKS = re.compile(r'"\w+":|\\[nt"]|["{}\[\]]')
# "Dr. Lee" is not two sentences.
_AFTER_A_STOP = re.compile(r"\s(?<=[.!?]\s)(?<!\b[A-Z][a-z]\.\s)(?<!\bMrs\.\s)")
SENTENCE_END = re.compile(rf"{_AFTER_A_STOP.pattern}|(?<=[。！？])|\n")


def sentences(text: str) -> list[str]:
    """Each sentence as it was written. A line that was merely wrapped ends none."""
    if "\n" not in text and text.isascii():  # The simpler pattern is far quicker.
        return [one for one in map(str.strip, _AFTER_A_STOP.split(text)) if one]
    found, start = [], 0
    for end in SENTENCE_END.finditer(text):
        if not _WRAPPED.match(text, end.start()):
            found.append(text[start : end.start()].strip())
            start = end.end()
    return [one for one in [*found, text[start:].strip()] if one]


def whole_sentences(text: str, start: str) -> str:
    """The `start` of a text, less any sentence that it breaks off."""
    if start == text:
        return text
    ends = [end.start() for end in SENTENCE_END.finditer(text, 0, len(start) + 1)]
    return text[: max((end for end in ends if end <= len(start)), default=0)]


def whole_words(text: str) -> str:
    """A cut text without its last word, which may be broken. An endless word stays."""
    gap = max(map(text.rfind, " \n,"))
    return text[: max(gap, 0)] if len(text) - gap <= 80 else text[:-1]


def brief(arguments: str, length: int) -> str:
    """The start of a call's arguments, without JSON's keys and marks."""
    said = " ".join(_JSON_MARKS.sub(" ", arguments[: 4 * length]).split()).replace(" ,", ",")
    return said if len(said) <= length else f"{whole_words(said[:length])} …"


def normal(text: str) -> str:
    """One spelling for texts that differ only in case, spacing or Unicode form."""
    folded = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", text).casefold())
    return " ".join(folded.translate(_APOSTROPHES).split())


def unescaped(text: str) -> str:
    r"""Tool calls and results are JSON, where "Zürich" may be written "Z\u00fcrich"."""
    return _JSON_ESCAPES.sub(_read_escapes, text) if "\\" in text else text


def _read_escapes(run: re.Match[str]) -> str:
    return _COMMONEST.get(run[0]) or str(json.loads(f'"{run[0]}"'))


def searchable(text: str) -> str:
    """The text in normal form, both as written and with JSON escapes read."""
    return normal(f"{text} \0 {unescaped(text)}" if "\\" in text else text)


def holds(text: str, value: str) -> bool:
    """Whether a `searchable` text holds the value, and not just as a piece of a longer word."""
    value = normal(value)
    return any(
        _is_edge(text, start) and _is_edge(text, start + len(value))
        for start in places(text, value)
    )


def places(text: str, value: str) -> Iterator[int]:
    """Where each copy of the value starts."""
    place = text.find(value)
    while place >= 0:
        yield place
        place = text.find(value, place + 1)


def _is_edge(text: str, at: int) -> bool:
    if at in (0, len(text)):
        return True
    return not (_joins(text[at - 1]) and _joins(text[at])) and not _INSIDE_NUMBER.match(text, at)


def _joins(letter: str) -> bool:
    """Letters, digits and accents run on into one word."""
    return unicodedata.category(letter)[0] in "LNM" and not _UNSPACED.match(letter)


def clip(text: str, keep: int, what: str) -> str:
    """Both ends of a text, since output opens on its subject and closes on its verdict."""
    if len(text) <= keep + PLACEHOLDER:
        return text
    # Half an id is worse than none, so each end gives up its broken word.
    head = whole_words(text[: keep // 2 + 1])
    tail = whole_words(text[: -keep // 2 - 2 : -1])[::-1]
    placeholder = f"[Cleared: {len(text) - len(head) - len(tail)} characters of {what}]"
    return "\n".join(filter(None, [head, placeholder, tail]))


def whole_characters(text: str) -> str:
    """Cutting text in JavaScript can leave half of an emoji, which no client can send."""
    if text.isascii() or not _SURROGATE.search(text):
        return text
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
