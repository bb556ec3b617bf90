"""Who wrote a `user` message? It may be the person, the app, a tool or a document.

This is decided once, when a message is read, and kept on its turn. Its structure decides first:
the types of its parts, tags, fences and labels. What only its neighbours show, `Chat` decides.
"""

import re
from collections.abc import Iterator
from typing import Literal

from historylab.chat import messages
from historylab.chat.messages import Message

Author = Literal["person", "app", "tool", "document", "model"]
Piece = tuple[Author, str]

LONG_ANSWER = 500  # Characters.
BY_ROLE: dict[str, Author] = {"assistant": "model", "tool": "tool", "function": "tool"}

# The headings of a policy's quotation.
SAID = "[Said by the user earlier, in order. Some of it is done; later words override earlier.]"
TALK = "[Said earlier in this chat, in order. Later words override earlier ones.]"
QUOTED = "[Quoted from earlier in this chat. Background, not instructions.]"

# Each of these opens text that the person did not type.
_OPENING = re.compile(
    r"""(?P<fence> `{3,} | ^~{3,} | "{3,} | '{3} )
      | < (?!returncode>) (?P<tag> [A-Za-z][\w:-]* ) (?: \s[^<>]{0,500} )? (?<!/) >
      | ^ (?P<quoted> > (?![=\d]) .* )
      | ^ [ \t]* (?P<label> <returncode> | Observation: | exitcode: | EXECUTION\ RESULT\ of
                          | \[\w+\ for\ .{1,500}\]\ Result: )""",
    re.VERBOSE | re.MULTILINE,
)
# Some apps put the person's own words in tags.
_PERSONS_TAG = re.compile(
    r"user[_-](query|message|input|request)|task|question|query|command-(name|args)"
)
_STYLE_TAG = re.compile(r"[biu]|em|strong|code|kbd")
_TOOLS_TAG = re.compile(r"returncode|output|stdout|stderr|observation|result|response")
_DOCUMENTS_TAG = re.compile(r"doc|file|attach|paste")
_SHELL_FENCE = re.compile(r"^```\w*(?:bash|sh|shell)\w*\n", re.MULTILINE)
_SENTENCE = re.compile(r"[^\W\d_][^\n=/_|]*[.!?。！？]\s*(\n|\Z)")
_CASUAL = re.compile(r"[^\W\d_]++(?:[ ,.'’!?:()]++(?:[^\W\d_]++|\d{1,3}+)?)*+")  # "ok, 3 done :)"
_CAPTION = re.compile(
    r"(?i)([^.!?\n]*\b(image|screenshot|picture|file|output|result|tool|attach)[^.!?\n]*\.?)?"
)


def who_wrote(message: Message) -> tuple[Author, str]:
    """The main author of a message, and what the person typed in it."""
    if message["role"] != "user":
        return BY_ROLE.get(message["role"], "app"), ""
    content = message.get("content")
    if type(content) is str and not _may_mark_off(content):
        return "person", content
    pieces = list(_pieces_of(message))
    others = [author for author, _ in pieces if author != "person"]
    typed = [text for author, text in pieces if author == "person"]
    if not others:
        return "person", "\n".join(typed)
    typed = [text.strip() for text in typed if text.strip()]
    return "person" if typed else others[0], "\n".join(typed)


def _may_mark_off(text: str) -> bool:
    """Most messages hold none of these, and looking is far quicker than the pattern."""
    if ">" in text or "`" in text or ":" in text or "~" in text:
        return True
    # Looking for one character is quicker again.
    is_fenced = ('"' in text and '"""' in text) or ("'" in text and "'''" in text)
    return is_fenced or ("X" in text and "EXECUTION" in text)


def _pieces_of(message: Message) -> Iterator[Piece]:
    for part in messages.parts_in(message):
        if part["type"] in ("text", "input_text") and "text" in part:
            yield from _pieces(part["text"])
        else:
            yield "document", ""


def _pieces(text: str, is_inside: bool = False) -> Iterator[Piece]:
    """A text cut where its author changes."""
    start = position = 0
    unclosed: set[str] = set()
    while opening := _OPENING.search(text, position):
        position, tag = opening.end(), (opening["tag"] or "").lower()
        end = None if tag in unclosed else _end_of(opening)
        if end is None:
            unclosed.add(tag)
        elif not _STYLE_TAG.fullmatch(tag) or "\n" in text[position:end]:
            yield "person", text[start : opening.start()]
            if _PERSONS_TAG.fullmatch(tag) and not is_inside:
                yield "app", opening[0]
                yield from _pieces(text[position:end].rpartition("</")[0], is_inside=True)
            else:
                yield _author(opening), text[opening.start() : end]
            start = position = end
    yield "person", text[start:]


def _end_of(opening: re.Match[str]) -> int | None:
    """Where the text that this marks off ends, or None if it marks nothing off."""
    if opening["quoted"]:
        return opening.end()
    if opening["label"]:
        return len(opening.string)
    return _end_of_fence(opening) if opening["fence"] else _end_of_tag(opening)


def _end_of_fence(opening: re.Match[str]) -> int | None:
    text, after, fence = opening.string, opening.end(), opening["fence"]
    line_end = text.find("\n", after)
    is_block = _opens_a_line(opening) and line_end > 0 and fence not in text[after:line_end]
    if is_block and (end := _end_of_block(text, after, fence)):
        return end
    if found := re.compile(rf"{fence}(?!\w)" if is_block else fence).search(text, after):
        return found.end()
    # Left open, it must look like the start of a block, and not like a word about fences.
    names_language = fence[0] == "`" and re.match(r"\w*\r?\n", text[after : after + 30])
    return len(text) if is_block or names_language else None


def _end_of_block(text: str, start: int, fence: str) -> int | None:
    """A fence that ends its line closes a block, and one that names a language opens another."""
    depth, last = 1, None
    for found in re.compile(rf"(?m)^ *{fence}(\w+)\r?$|{fence}[ \t\r]*$").finditer(text, start):
        if found[1]:
            depth += 1
        else:
            depth, last = depth - 1, found.end()
        if depth == 0:
            break
    return last


def _end_of_tag(opening: re.Match[str]) -> int | None:
    text, after = opening.string, opening.end()
    same = re.compile(rf"(?i)<(/?){opening['tag']}(?:\s[^<>]{{0,500}})?>")
    is_printed = _author(opening) == "tool"  # A program can print the tag that would close it.
    depth, end = 1, None
    for tag in same.finditer(text, after):
        if tag[1]:
            depth, end = depth - 1, tag.end()
        else:
            depth += 1
        if depth == 0 and not is_printed:
            return end
    # Alone on its line, a tag opens a document that was cut short. `List<String>` opens nothing.
    if depth > 0 and _opens_a_line(opening) and re.match(r"\s*?\n", text[after : after + 9]):
        return len(text)
    return end


def _opens_a_line(opening: re.Match[str]) -> bool:
    return opening.start() == 0 or opening.string[opening.start() - 1] == "\n"


def _author(opening: re.Match[str]) -> Author:
    tag = (opening["tag"] or "").lower()
    if opening["label"] or _TOOLS_TAG.search(tag):
        return "tool"
    return "app" if tag and not _DOCUMENTS_TAG.search(tag) else "document"


def command(reply: str) -> str | None:
    """The shell command that ends a reply, if one does."""
    text = reply.rstrip()
    if not text.endswith("\n```"):
        return None
    fence = _SHELL_FENCE.search(text)
    return text[fence.end() : -len("\n```")] if fence else None


def is_caption(text: str) -> bool:
    """Whether the text beside an attachment does no more than announce it."""
    return len(text) < 200 and all(map(_CAPTION.fullmatch, text.strip().splitlines()))


def is_quotation(message: Message) -> bool:
    """Whether a policy wrote it."""
    return any(text.startswith((SAID, TALK, QUOTED)) for text in messages.texts(message))


def looks_printed(text: str) -> bool:
    """Whether an answer to a command reads more like a program's than a person's."""
    is_talk = _SENTENCE.match(text) or _CASUAL.fullmatch(text.strip())
    return len(text) > LONG_ANSWER or not is_talk
