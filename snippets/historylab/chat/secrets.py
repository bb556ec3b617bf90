"""Credentials and card numbers. They go out with their own turn, and are never carried forward.

They are known by their form, or by the name beside them. Once known, one is hidden everywhere.
"""

import re
from collections.abc import Iterable, Iterator

from historylab.chat.text import places
from historylab.chat.turn import Turn

HIDDEN = "[secret]"
SHORTEST_CARD = 15  # Digits.

_NAME_STARTS = ("pass", "pwd", "secret", "token", "key", "seña", "senha", "пароль", "密码")
_NAMED = re.compile(
    r"""(?ix)
        (?P<name> (?P<password> pass(?:word|wd|phrase|wort) | (?<=_)(?:pass|pwd)
                              | (?<=contra)seña | senha | (?<=mot\ de\ )passe | пароль | 密码 )
                | (?: secret | key | (?<!page.)(?<!page)(?<!next.)(?<!next) token )
                  (?-i:_BASE|_\d)? )
        (?P<link> [\\"'*]{0,3} \s{0,3} [:=：是] [\s*]{0,5} | (?<=--password)[ ]
                | (?:\ (?:for|to|of|on) (?:\ [^\W\d]+){1,4}?)? (?<!which)(?<!that)
                  \ (?:is|ist|es|est|é):?\  )
        \\?["'`]? (?![$~.]) (?P<value> [^\s"'`\\,;<>(){}\[\]，。]{5,200}+ ) (?![(\[])"""
)
_BY_FORM = re.compile(
    r"""(?x) \b (?: [sr]k[-_] (?=[\w-]*\d) | gh[pousr]_ | github_pat_ | glpat- | xox[abprs]- | hf_
                  | AKIA | AIza | eyJ[\w-]{8,}\.[\w-]{8,}\. ) [\w-]{16,}
      | (?<=Bearer\ ) [\w.~+/=-]{16,}
      | -----BEGIN\ [A-Z ]*PRIVATE\ KEY----- [^-]+"""
)
_IN_ADDRESS = re.compile(r"://[^\s:/@]{0,64}(:[^\s/@]{3,128}@)")
_CARD = re.compile(
    r"(?a)[2-6](?<![\w-].)(?<!\d\..)(?:\d{3}(?:[ -]?\d{4}){3}|[47]\d\d[ -]?\d{6}[ -]?\d{5})\b"
)
# A word that is too odd to stand in a secret by chance.
_PIECE = re.compile(r"(?a)(?<![\w+/-])(?=[A-Za-z_+/-]*+\d|[\w+/-]{20})[\w+/-]{10,}")
_DIGITS_AS_ZERO = bytes.maketrans(b"123456789", b"000000000")


class Secrets:
    """Those of one chat. One that stands in a pinned turn is meant to be sent, so it is none."""

    def __init__(self, turns: Iterable[Turn] = ()) -> None:
        self._known: dict[str, bool] = {}  # Whether each is to be hidden.
        self._hidden = ""  # Those that are, one to a line.
        for turn in turns:
            self.add(turn)

    def add(self, turn: Turn) -> None:
        """Note those of the next turn."""
        found = _found_in(turn.text)
        for secret in found:
            self._known[secret] = self._known.get(secret, True) and not turn.pinned
        if found:
            self._hidden = "\n".join(one for one, is_hidden in self._known.items() if is_hidden)

    def hide(self, text: str) -> str:
        """The text with a mark in place of each, and of each piece that a cut left of one."""
        if not self._hidden:
            return text
        for secret, is_hidden in self._known.items():
            if is_hidden and secret in text:
                text = re.sub(rf"{re.escape(secret)}(?!(?<=\w)[A-Za-z0-9])", HIDDEN, text)
        return _PIECE.sub(lambda word: HIDDEN if word[0] in self._hidden else word[0], text)

    def overlap(self, value: str) -> bool:
        """Whether a value holds one, or is a part of one."""
        for secret, is_hidden in self._known.items():
            if is_hidden and (value in secret or secret in value):
                return True
        return False


def _found_in(text: str) -> list[str]:
    """Every turn comes here. So a pattern is tried only if a far quicker look says it may match."""
    found = []
    if _may_have_a_form(text):
        found += _BY_FORM.findall(text)
    if "@" in text and "://" in text:
        found += _IN_ADDRESS.findall(text)
    lower = text.replace("İ", "i").lower()  # Only that letter would move the others.
    for start in _NAME_STARTS:
        if start in lower:
            for place in places(lower, start):
                if named := _NAMED.match(text, place):
                    found += _beside_its_name(named)
    if b"0" * SHORTEST_CARD in text.encode("ascii", "ignore").translate(_DIGITS_AS_ZERO, b" -"):
        for number in _CARD.findall(text):
            digits = re.sub(r"\D", "", number)
            if _has_check_digit(digits):
                found += [number, digits]
    return found


def _may_have_a_form(text: str) -> bool:
    if "-" in text and ("k-" in text or "pat-" in text or "xox" in text or "PRIVATE" in text):
        return True
    if "A" in text and ("AKIA" in text or "AIza" in text):
        return True
    return "_" in text or ("J" in text and "eyJ" in text) or ("B" in text and "Bearer " in text)


def _beside_its_name(found: re.Match[str]) -> Iterator[str]:
    """A value that looks made up is hidden everywhere, and a plain word only beside its name."""
    value = found["value"].rstrip(".!?")
    is_setting = found["name"].isupper() and found["link"] == "="  # As in a .env file.
    if len(value) >= 12 and len(re.findall(r"[A-Za-z]\d|\d(?=[A-Za-z])", value)) >= 3:
        yield value
    elif (found["password"] or is_setting) and not value.startswith("/"):
        if re.search(r"[\d!@#%^&*+]", value) and not value.isdigit():
            yield value
        elif is_setting or value.isdigit() or _is_no_remark(value, found["link"]):
            if "\n" in found["link"]:  # Its line may be quoted without the name.
                yield value
            yield found[0].rstrip(".!?")


def _is_no_remark(word: str, link: str) -> bool:
    """Whether it is a password, and not as in "the password is required" or `password: String`."""
    if word.istitle():
        return word.isalpha() and link.strip().isalpha()
    return len(word) >= 10 and word.islower() and not re.search("[_./]|ed$|ing$", word)


def _has_check_digit(digits: str) -> bool:
    """Luhn's test, which every card number passes and nine in ten other numbers fail."""
    doubled = "".join(str(2 * int(digit)) for digit in digits[-2::-2])
    return sum(map(int, digits[::-2] + doubled)) % 10 == 0
