"""Reads all that a run says, from its summary and its page."""

import html
import re
from pathlib import Path

RACE = Path(__file__).parent / "race.py"


def _text(markup):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", "", markup)).split())


def _page(result):
    return re.sub(
        r"(?s)<(style|script|svg)\b.*?</\1>", "", (result.folder / "report.html").read_text("utf-8")
    )


def claims(result):
    """The findings, the key figures and the sections' titles."""
    figures = [f"{figure['value']} {figure['label']}" for figure in result.summary["key_figures"]]
    titles = map(_text, re.findall(r"(?s)<h2\b[^>]*>(.*?)</h2>", _page(result)))
    return [*result.findings, *figures, *titles]


def passages(result):
    """The text of every paragraph, heading and cell of the page."""
    return [
        text for part in re.split(r"</(?:p|h\d|dt|dd|li|td|th|div)>", _page(result)) if (text := _text(part))
    ]


def walk(value, place=""):
    """Every value in a summary, with the keys that lead to it."""
    yield place, value
    if isinstance(value, dict | list):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from walk(inner, f"{place}.{key}")


def estimates(summary):
    return {
        place: value
        for place, value in walk(summary)
        if isinstance(value, dict) and value.keys() == {"value", "low", "high"} and value["value"] is not None
    }
