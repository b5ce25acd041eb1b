"""The text of a file, in whatever encoding it was saved."""

import codecs
import re
import unicodedata
from pathlib import Path

from balance_sim.errors import InputError, require
from balance_sim.notices import tell
from balance_sim.tables.files import ZIP_MARK, SavedFile

OLD_OFFICE_MARK = b"\xd0\xcf\x11\xe0"
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f\u2060\xad\x1a"))
_WESTERN, _KOREAN = "cp1252", "cp949"
_CODE_PAGES = {
    _WESTERN: "Western Windows",
    _KOREAN: "Korean Windows",
    "cp932": "Shift-JIS",
    "mac-roman": "Mac Roman",
    "cp1250": "Central European Windows",
    "cp1251": "Cyrillic Windows",
    "gb18030": "Chinese Windows",
}
_SAMPLE_BYTES = 20_000
# A few names are little to go on, so the detector overrules the likelier code page only when it is clear.
_CLEARLY_LIKELIER = 2.5
_LEAST_CONFIDENCE = {_WESTERN: 0.005, _KOREAN: 0.06}


def read_text(file: Path | SavedFile) -> str:
    raw = (SavedFile(file) if isinstance(file, Path) else file).content()
    require(not raw.startswith((ZIP_MARK, OLD_OFFICE_MARK)), f"{file} is a workbook or a zip, and not text.")
    text = _decode(str(file), raw)
    require("\0" not in text, f"{file} is not a text file. Save it as CSV, in UTF-8.")
    return tidied(text).replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")


def tidied(text: str) -> str:
    """Without the differences that nobody can see."""
    return unicodedata.normalize("NFC", text).translate(_INVISIBLE).replace("\xa0", " ")


def _decode(name: str, raw: bytes) -> str:
    if raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return raw.decode("utf-16", errors="replace")
    if b"\0" in raw[:2]:
        return raw.decode("utf-16-be" if raw[0] == 0 else "utf-16-le", errors="replace")
    try:
        return raw.decode("utf-8")
    except UnicodeDecodeError as error:
        if raw.startswith(codecs.BOM_UTF8):
            line = raw.count(b"\n", 0, error.start) + 1
            raise InputError(
                f"{name}, line {line}: this is not UTF-8 like the rest. Type it again."
            ) from None
    code_page = _code_page(raw)
    tell(f"{name} is read as {_CODE_PAGES[code_page]} text. If a name looks wrong, save it as UTF-8.")
    return raw.decode(code_page, errors="replace")


def _code_page(raw: bytes) -> str:
    import chardet  # slow to import

    # The columns' English words would drown the few cells that tell.
    cells = re.split(rb'[,;\t\r\n"]+', raw[: _SAMPLE_BYTES * 50])
    sample = b" ".join(cell for cell in cells if not cell.isascii())[:_SAMPLE_BYTES]
    guesses = chardet.detect_all(sample, include_encodings=list(_CODE_PAGES), ignore_threshold=True)
    confidence = {
        codecs.lookup(each["encoding"]).name: each["confidence"] for each in guesses if each["encoding"]
    }
    likelier = _KOREAN if _reads_as_korean(raw) else _WESTERN
    best = next((name for name in confidence if name in _CODE_PAGES), likelier)
    enough = max(_LEAST_CONFIDENCE[likelier], _CLEARLY_LIKELIER * confidence.get(likelier, 0))
    fits = likelier == _KOREAN or likelier in confidence
    return likelier if fits and confidence.get(best, 0) < enough else best


def _reads_as_korean(raw: bytes) -> bool:
    """Western text now and then does too, but with rare syllables, or one in the middle of a word."""
    text = raw.decode(_KOREAN, errors="replace")
    syllables = re.findall("(?<![A-Za-z])[가-힣]|[가-힣](?![A-Za-z])", text)
    return "\ufffd" not in text and any(len(syllable.encode("euc_kr")) == 2 for syllable in syllables)
