"""What an image or a file costs, by the vendors' published rules. Nothing is ever fetched."""

import codecs
from base64 import b64decode
from collections.abc import Callable
from contextlib import suppress
from io import BytesIO
from math import ceil
from typing import NamedTuple
from urllib.parse import unquote_to_bytes

from historylab.chat import parts

# platform.claude.com/docs/en/build-with-claude/vision
CLAUDE_PATCH = 28  # Pixels a side.
CLAUDE_LARGEST = 4784  # Tokens. A larger image is scaled down to this.
# developers.openai.com/api/docs/guides/images-vision
OPENAI_PATCH = 32
PER_PATCH = 1.2
MOST_PATCHES = {"low": 256, "high": 2500, "original": 30_000}
PAGE_TEXT = 3000  # The top of Anthropic's range for a page of a PDF. OpenAI gives none.

_DATA_KEYS = ("data", "base64", "bytes", "file_data", "result")
_MEDIA = ("image", "audio", "video", "screenshot")


class Attachment(NamedTuple):
    """All that a price depends on."""

    data: str | bytes  # Bytes, base64 or a data URL. Empty if the message holds only an address.
    detail: str = "auto"
    is_media: bool = False


def read(part: parts.Part) -> Attachment:
    """The attachment in a part, wherever its library keeps the data."""
    payload = parts.payload(part)
    data: str | bytes = ""
    for key, value in payload.items():
        if key in _DATA_KEYS or isinstance(value, bytes) or value.startswith("data:"):
            data = value
    is_media = any(word in str(part.get("type")) for word in _MEDIA)
    return Attachment(data, str(payload.get("detail", "auto")), is_media)


def price(attachment: Attachment, count: Callable[[str], int], for_claude: bool) -> int:
    """Its tokens. The bytes tell its kind, since a name or a media type may be missing."""
    data = _decoded(attachment.data)
    unknown = unknown_size(attachment.detail, for_claude)
    if not data:
        return unknown
    if data.lstrip().startswith(b"%PDF-") and (pages := _pages(data)):
        return pages * (PAGE_TEXT + unknown)
    if data.lstrip().startswith((b"%PDF-", b"PK\3\4")):  # Locked, damaged or an office file.
        return max(unknown, len(data))
    if not attachment.is_media and (text := _text(data)):
        return count(text)
    if size := _size(data):
        return claude_image(*size) if for_claude else openai_image(*size, attachment.detail)
    return unknown


def unknown_size(detail: str, for_claude: bool) -> int:
    """The most that an image costs. OpenAI's `auto` goes as `high`, or few budgets would do."""
    if for_claude:
        return CLAUDE_LARGEST
    return ceil(PER_PATCH * MOST_PATCHES.get(detail, MOST_PATCHES["high"]))


def claude_image(width: int, height: int) -> int:
    return min(_squares(width, height, CLAUDE_PATCH), CLAUDE_LARGEST)


def openai_image(width: int, height: int, detail: str) -> int:
    """Newer models count patches and older ones tiles, so this is the higher of the two."""
    most = MOST_PATCHES.get(detail, MOST_PATCHES["original"])
    by_patches = ceil(PER_PATCH * min(_squares(width, height, OPENAI_PATCH), most))
    scale = min(1, 2048 / max(width, height), 768 / min(width, height))
    tiles = 0 if detail == "low" else _squares(round(width * scale), round(height * scale), 512)
    return max(by_patches, 85 + 170 * tiles)


def _squares(width: int, height: int, side: int) -> int:
    return ceil(width / side) * ceil(height / side)


def _decoded(data: str | bytes) -> bytes:
    if isinstance(data, bytes):
        return data
    if data.startswith("data:"):
        header, _, data = data.partition(",")
        if not header.endswith(";base64"):
            return unquote_to_bytes(data)
    try:
        return b64decode("".join(data.split()), altchars=b"-_", validate=True)
    except ValueError:
        return data.encode()  # It was given as it is.


def _text(data: bytes) -> str | None:
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", "replace")
    return None if b"\0" in data else data.decode(errors="backslashreplace")


def _size(data: bytes) -> tuple[int, int] | None:
    import imagesize

    with suppress(Exception):  # A damaged file can fail in any way.
        width, height = imagesize.get(BytesIO(data))
        if width > 0 and height > 0:
            return width, height
    return None


def _pages(data: bytes) -> int:
    from pypdf import PdfReader

    with suppress(Exception):
        return len(PdfReader(BytesIO(data)).pages)
    return 0
