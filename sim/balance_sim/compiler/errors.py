"""Finds the line and the reason in Numba's error message about a user's code."""

import re

_NOISE = ("Failed in ", "During:", "raised from", "File ", "<source elided>", "^")


def lines_and_reason(error: Exception, file: str) -> tuple[list[int], str]:
    """The lines of that file which the error names, with the innermost first."""
    text = re.sub(r"\x1b\[[\d;]*m", "", str(error))
    places = re.findall(rf'{re.escape(file)}(?:", line | \()(\d+)', text)
    # A helper's error is nested in its caller's, and is the one to show.
    innermost = text
    if "Failed in" in text:
        innermost = text.rpartition("Failed in nopython mode pipeline")[2].partition("\n")[2]
    lines = [line.strip() for line in innermost.splitlines()]
    lines = [line for line in lines if line and not line.startswith(_NOISE)]
    reason = " ".join(lines[:2] if lines and lines[0].endswith(":") else lines[:1]) or type(error).__name__
    if ours := re.findall(r"TypingError: (?!Failed in|No implementation)(.*)", innermost):
        reason = ours[-1].strip() or reason
    reason = re.sub(r"Function\(<[\w -]* '?(\w+)'?[^>]*>\)", r"\1", reason)
    return list(map(int, places)), re.sub(r"(?:ReadOnly)?([A-Za-z]\w*?)_[0-9a-f]{8}", r"\1", reason)
