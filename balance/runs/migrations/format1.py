"""Reads run folders of format 1, by turning their JSON into that of the present format.

Format 1 kept no copy of the built-in styles, and stored many parts of the evidence as bare lists.
"""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

FORMAT = 1

Json = dict[str, Any]

_STYLES = Path(__file__).with_name("format1_styles.json")  # by game, as they were then
_TAGS = {"$sample": ("count", "total", "squares"), "$estimate": ("value", "low", "high", "kind", "df")}


def upgraded_manifest(manifest: Json) -> Json:
    return {**manifest, "styles": json.loads(_STYLES.read_bytes()).get(str(manifest.get("game")), {})}


def read_evidence(content: bytes, study: str | None) -> Json:
    """A study's evidence; or with no study, that of `--doubt`."""
    evidence: Json = json.loads(content, object_hook=_untagged)
    return _UPGRADES[study](evidence) if study in _UPGRADES else evidence


def _untagged(value: Json) -> Json:
    for tag, names in _TAGS.items():
        if tag in value:
            return dict(zip(names, value[tag], strict=True))
    return value


def _named(lists: Iterable[Sequence[Any]], *names: str) -> list[Json]:
    return [dict(zip(names, each, strict=True)) for each in lists]


def _without(part: Json, *keys: str) -> Json:
    return {key: value for key, value in part.items() if key not in keys}


def _renamed(part: Json, names: Mapping[str, str]) -> Json:
    return {names.get(key, key): value for key, value in part.items()}


def _tournament(evidence: Json) -> Json:
    matches = [
        _without(match, "tables")
        | {
            "duels": _named(match["duels"], "one", "other", "edge"),
            "lineups": _named(match["tables"], "lineup", "entrant", "win_share"),
        }
        for match in evidence["matches"]
    ]
    return {"matches": matches}


def _tune(evidence: Json) -> Json:
    weights = [_without(each, "tuned", "solo") for each in evidence["weights"]]
    return evidence | {"stages": dict(evidence["stages"]), "weights": weights}


def _fairness(evidence: Json) -> Json:
    setups = [
        _without(each, "equal", "gift")
        | {
            "worth": {"equal": each["equal"], "gift": each["gift"]} if each["gift"] else None,
            "tried": _named(each["tried"], "amounts", "seats"),
        }
        for each in evidence["setups"]
    ]
    return _renamed(evidence, {"lever": "handicap"}) | {"setups": setups}


def _compare(evidence: Json) -> Json:
    changes = []
    for each in evidence["changes"]:
        changes.append({"name": each["with"], "figures": each["figures"], "at": each.get("at", ())})
        if "retuned" in each:
            changes[-1]["retuned"] = {
                "figures": each["retuned"],
                "adapting_gains": each["exploit"],
                "tuning_games": each["tuning_games"],
            }
    change, figure = evidence["headline"]
    return _without(evidence, "headline") | {
        "changes": changes,
        "headline_change": change,
        "headline_figure": figure,
        "cards": [_renamed(card, {"with": "change"}) for card in evidence["cards"]],
    }


def _components(evidence: Json) -> Json:
    return evidence | {"prices": [each | {"effects": dict(each["effects"])} for each in evidence["prices"]]}


def _length(evidence: Json) -> Json:
    def objectives(by_length: Json) -> Json:
        return {
            length: {
                name: each | {"claimed": dict(each["claimed"]), "unclaimed": dict(each["unclaimed"])}
                for name, each in found.items()
            }
            for length, found in by_length.items()
        }

    typical, longest, shortest = _named(evidence["replays"].values(), "scenario", "number")
    return _without(evidence, "replays", "fresh_objectives") | {
        "cells": [
            _renamed(each, {"tables": "lineups"}) | {"rounds": dict(each["rounds"])}
            for each in evidence["cells"]
        ],
        "objectives": objectives(evidence["objectives"]),
        "paces": [objectives(evidence[key]) for key in ("objectives", "fresh_objectives")],
        "played_on": False,
        "typical": typical,
        "longest": longest,
        "shortest": shortest,
    }


def _twists(evidence: Json) -> Json:
    ids, figure = evidence["headline"]
    renamed = _renamed(_without(evidence, "headline"), {"none": "no_twist"})
    return renamed | {"headline_ids": ids, "headline_figure": figure}


def _collapse(evidence: Json) -> Json:
    return evidence | {"ends": _named(evidence["ends"], "storeys", "fell", "games")}


def _calibrate(evidence: Json) -> Json:
    odds = {f"odds_{side}": each for side, each in evidence["odds"].items()}
    return _without(_collapse(evidence), "odds") | odds


_UPGRADES: dict[str | None, Callable[[Json], Json]] = {
    "tournament": _tournament,
    "tune": _tune,
    "fairness": _fairness,
    "compare": _compare,
    "components": _components,
    "length": _length,
    "twists": _twists,
    "collapse": _collapse,
    "calibrate": _calibrate,
}
