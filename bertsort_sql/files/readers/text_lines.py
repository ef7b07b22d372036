"""A text file's encoding, and its lines."""

import codecs
import re
from collections.abc import Iterator
from itertools import filterfalse, islice
from pathlib import Path

from bertsort_sql.errors import DataError, SettingsError
from bertsort_sql.files.readers.options import LONGEST_LINE, READ_FORMATS
from bertsort_sql.support.progress import warn

_USUAL = """utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 cp1250 cp1251 cp1252 cp1253
    cp1254 cp1255 cp1256 cp874 cp932 cp949 gb18030 big5""".split()
# To chardet, a lone "£", "à" or "µ" may as well be Polish, Russian or Thai. It seldom is.
_ODDS: dict[str | None, int] = {"Windows-1252": 30, "Windows-1250": 10, "Windows-1254": 10}
_UNDECODED = re.compile("[\udc80-\udcff]")
_FIX = "Name its encoding, as in --encoding cp1250, or save all of it as UTF-8."


def choose_encoding(path: Path, given: str | None) -> str:
    given = given or _guess(path)
    try:
        "".encode(given)
    except LookupError:
        raise SettingsError(f"'{given}' is not an encoding. Try cp1252.") from None
    return "utf-8-sig" if codecs.lookup(given).name == "utf-8" else codecs.lookup(given).name


def _guess(path: Path) -> str:
    sample = _telling_bytes(path)
    if b"\0" not in sample and _is_utf_8(sample):
        return "utf-8"
    import chardet  # which takes 30 MB

    guesses = chardet.detect_all(sample, ignore_threshold=True, include_encodings=_USUAL)
    best = max(guesses, key=lambda g: (g["confidence"] + 3e-4) * _ODDS.get(g["encoding"], 1))
    if not (found := best["encoding"]):
        fault = "a format that is not read (such as xls), or is damaged or has a password"
        raise DataError(f"{path} ({best['mime_type']}) is in {fault}. Give {READ_FORMATS}.")
    if not found.lower().startswith("utf"):
        example = sample.decode(found, "replace").partition("\n")[0][:60]
        warn(f"{path.name} is read as {found}. If {example!r} looks wrong, give --encoding")
    return found


def _telling_bytes(path: Path) -> bytes:
    """The cells that are not ASCII, once each. Amid much English, any code page looks Western."""
    with path.open(encoding="latin-1", newline="") as file:
        lines = iter(lambda: file.readline(LONGEST_LINE), "")
        start = "".join(islice(lines, 20))
        if start.count("\0") > 3:  # UTF-16, or no text
            return start[:4096].encode("latin-1")
        text = "".join([start, *islice(filterfalse(str.isascii, lines), 999)])
    cells = dict.fromkeys(filterfalse(str.isascii, re.split(r'[,;\t"\r\n]', text)))
    return "".join(f"{cell}\n" for cell in cells).encode("latin-1")


def text_lines(path: Path, encoding: str, is_guessed: bool) -> Iterator[str]:
    name = encoding.removesuffix("-sig")
    may_garble = is_guessed and encoding.startswith("cp12")  # these decode nearly any bytes
    with path.open(encoding=encoding, errors="surrogateescape", newline="") as file:
        try:
            for number, line in enumerate(iter(lambda: file.readline(LONGEST_LINE + 1), ""), 1):
                if len(line) > LONGEST_LINE:
                    excess = f"a line of more than {LONGEST_LINE:,} characters, which is the limit"
                    raise DataError(f"{path} has {excess}. Check that it is a CSV file.")
                if not line.isascii() and (
                    _UNDECODED.search(line) or (may_garble and _is_utf_8(line.encode(encoding)))
                ):
                    raise DataError(f"Line {number} of {path} is not {name}. {_FIX}")
                yield line.removeprefix("\ufeff")  # where one file was appended to another
        except UnicodeError:
            raise DataError(f"{path} is not {name}. {_FIX}") from None


def _is_utf_8(data: bytes) -> bool:
    return not _UNDECODED.search(data.decode(errors="surrogateescape"))
