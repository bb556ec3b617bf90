"""Read a path, standard input or an open file, and look inside an export's zip or folder."""

import io
import math
import os
import re
import sys
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePath
from typing import IO, Any, NamedTuple

from historylab.chat import objects
from historylab.errors import HistoryLabError
from historylab.shapes.common import Notes, at, shown

Source = str | os.PathLike[str] | IO[str] | IO[bytes]

# Each limit is far above what real files reach.
MEGABYTE = 1_000_000
CHAT_BYTES = 2_000 * MEGABYTE
FACTS_BYTES = 5 * MEGABYTE
ZIP_RATIO = 200  # Real exports unpack to about ten times their size.
YAML_VALUES = 1_000_000  # Counted with every alias written out.
NESTING = objects.DEEPEST
TOO_DEEP = f"it is nested more than {NESTING} levels deep. Flatten it."

ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
MISREAD_UTF_8 = re.compile("Ã[\xa0-¿]|â€")  # Its accents and quotes, read as Windows-1252.
COMPRESSED = (b"\x28\xb5\x2f\xfd", b"\x1f\x8b", b"\xfd7zXZ")  # Zstandard, gzip and xz.
FENCED = re.compile(r"(\s*)```\w*[ ]*(\n.*?)(?:```\s*)?", re.DOTALL)
EXPORT_NAME = re.compile(r"conversations(-\d+)?\.json", re.IGNORECASE)


class TextFile(NamedTuple):
    text: str
    suffix: str
    inner_name: str = ""  # Its name within a zip or a folder.


def name_of(source: Source) -> str:
    """What messages call the source."""
    if source == "-" or source is sys.stdin:
        return "standard input"
    name = source if isinstance(source, str | os.PathLike) else getattr(source, "name", None)
    name = os.fspath(name) if isinstance(name, str | os.PathLike) else "The file"
    return name if name.isprintable() and 0 < len(name) < 300 else shown(name)


def text_files(source: Source, limit: int, notes: Notes) -> Iterator[TextFile]:
    """The one file that a source is, or the files of an export in a zip or a folder."""
    if source != "-" and isinstance(source, str | os.PathLike):
        source = os.path.expanduser(source)  # noqa: PTH111
    if source != "-" and isinstance(source, str) and os.path.isdir(source):  # noqa: PTH112
        folder = Path(source)
        names = _export_names(path.name for path in folder.glob("*"))
        return (_text_file(_read(folder / name, limit), name, shown(name), notes) for name in names)
    data = _read(source, limit)
    if data[:4] in (b"PK\x03\x04", b"PK\x05\x06"):
        return (_text_file(one, name, shown(name), notes) for name, one in _unzipped(data, limit))
    if isinstance(data, bytes) and data.startswith(COMPRESSED):
        raise HistoryLabError("it is compressed. Unpack it first, as with zstd -d or gunzip.")
    return iter([_text_file(data, name_of(source), "", notes)])


def _text_file(data: str | bytes, name: str, inner_name: str, notes: Notes) -> TextFile:
    with at(inner_name):
        text = data if isinstance(data, str) else decoded(data, notes)
        return TextFile(_tidied(text), PurePath(name).suffix.lower(), inner_name)


def decoded(data: bytes, notes: Notes) -> str:
    """The text, by its byte-order mark, or else as UTF-8, or else as Windows-1252."""
    from charset_normalizer import from_bytes

    # Given a larger sample, the library judges the wording, and can prefer 1252 to valid UTF-8.
    found = from_bytes(
        data,
        cp_isolation=ENCODINGS,
        steps=1,
        chunk_size=1,
        threshold=math.inf,
        preemptive_behaviour=False,
    ).best()
    is_western = found is not None and found.encoding == "cp1252"
    text = str(found or "")
    if found is None or text.count("\0", 0, 4096) > 2 or (is_western and _is_garbled(text)):
        raise HistoryLabError(
            "it is not text in UTF-8, Windows-1252, or UTF-16 with a byte-order mark. "
            "Save it as UTF-8."
        )
    notes["files read as Windows-1252, since they are not UTF-8: check their accents"] += is_western
    return text


def _is_garbled(text: str) -> bool:
    """Almost any bytes pass for Windows-1252. But its accents mostly stand among plain letters."""
    runs = re.findall(r"[^\0-\x7f]+", text)
    in_long_runs = sum(len(run) for run in runs if len(set(run)) > 2)
    return 2 * in_long_runs > sum(map(len, runs)) or bool(MISREAD_UTF_8.search(text))


def _tidied(text: str) -> str:
    """The text without a code fence round the whole of it, as a chatbot writes one."""
    text = text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    if fenced := FENCED.fullmatch(text):
        text = fenced[1] + fenced[2]
    if not text or text.isspace():
        raise HistoryLabError("it is empty.")
    return text


def _check_size(size: int, limit: int) -> None:
    if size > limit:
        raise HistoryLabError(f"it is over the limit of {limit // MEGABYTE:,} MB. Split it.")


def _read(source: Any, limit: int) -> Any:
    if source == "-" or source is sys.stdin:  # The terminal's encoding need not be the file's.
        source = getattr(sys.stdin, "buffer", sys.stdin)
    if not isinstance(source, str | os.PathLike) and not hasattr(source, "read"):
        raise HistoryLabError(f"expected a path or an open file, not {shown(source)}.")
    try:
        if hasattr(source, "read"):
            return _all_of(source, limit)
        _check_size(Path(source).stat().st_size, limit)
        with Path(source).open("rb") as stream:
            return _all_of(stream, limit)
    except FileNotFoundError:
        raise HistoryLabError("there is no such file. Check its path.") from None
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise HistoryLabError(f"it cannot be read ({cause}).") from None


def _all_of(stream: IO[Any], limit: int) -> Any:
    """Read in pieces, since a pipe has no size to check beforehand and may never end."""
    pieces = []
    while piece := stream.read(MEGABYTE):
        pieces.append(piece)
        _check_size((len(pieces) - 1) * MEGABYTE + len(piece), limit)
    return piece.join(pieces)


def _export_names(names: Iterable[str]) -> list[str]:
    found = [name for name in names if EXPORT_NAME.fullmatch(PurePath(name).name)]
    if not found:
        raise HistoryLabError(
            "it is a folder, a zip or a workbook with no conversations.json. "
            "Name one file that is saved as JSON, CSV or plain text."
        )
    return sorted(found, key=lambda name: (len(name), name))


def _unzipped(data: bytes, limit: int) -> Iterator[tuple[str, bytes]]:
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
        members = [archive.getinfo(name) for name in _export_names(archive.namelist())]
        size = sum(member.file_size for member in members)
        _check_size(size, limit)
        if size > max(ZIP_RATIO * len(data), MEGABYTE):
            raise HistoryLabError(
                f"it unpacks to over {ZIP_RATIO} times its size. If you trust it, unzip it."
            )
        for member in members:
            # Only these two methods stop at the size that the zip declares.
            if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise NotImplementedError
            with archive.open(member) as stream:
                yield member.filename, _all_of(stream, limit)
    except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, RuntimeError):
        raise HistoryLabError(
            "the zip is cut short, damaged or locked. Unzip it, or download it again."
        ) from None
