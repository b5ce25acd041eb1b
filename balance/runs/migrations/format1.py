"""The step from run format 1, which version 0.1 wrote.

Its packs lack the settings that pack format 2 added, and much of its evidence is in bare lists.
"""

import json
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

from balance.runs.migrations.edits import Json, map_objects, renamed, without

# For each game, this holds the settings that pack format 2 added, at the values that play as before.
_ADDED_SETTINGS = Path(__file__).with_name("format1_settings.json")
_TAGS = {"$sample": ("count", "total", "squares"), "$estimate": ("value", "low", "high", "kind", "df")}


def upgrade_manifest(manifest: Json) -> Json:
    added = json.loads(_ADDED_SETTINGS.read_bytes()).get(manifest["game"], {})
    packs = [pack | {"format": 2, "settings": pack["settings"] | added} for pack in manifest["packs"]]
    return manifest | {"packs": packs}


def upgrade_evidence(evidence: Json, kind: str, game: str) -> Json:
    evidence = map_objects(_untagged, evidence)
    return _UPGRADES[kind](evidence) if kind in _UPGRADES else evidence


def _untagged(value: Json) -> Json:
    for tag, names in _TAGS.items():
        if tag in value:
            return dict(zip(names, value[tag], strict=True))
    return value


def _named(lists: Iterable[Sequence[Any]], *names: str) -> list[Json]:
    return [dict(zip(names, values, strict=True)) for values in lists]


def _tournament(evidence: Json) -> Json:
    matches = [
        without(match, "tables")
        | {
            "duels": _named(match["duels"], "one", "other", "edge"),
            "lineups": _named(match["tables"], "lineup", "entrant", "win_share"),
        }
        for match in evidence["matches"]
    ]
    return {"matches": matches}


def _tune(evidence: Json) -> Json:
    weights = [without(weight, "tuned", "solo") for weight in evidence["weights"]]
    return evidence | {"stages": dict(evidence["stages"]), "weights": weights}


def _fairness(evidence: Json) -> Json:
    setups = [
        without(setup, "equal", "gift")
        | {
            "worth": {"equal": setup["equal"], "gift": setup["gift"]} if setup["gift"] else None,
            "tried": _named(setup["tried"], "amounts", "seats"),
        }
        for setup in evidence["setups"]
    ]
    return renamed(evidence, {"lever": "handicap"}) | {"setups": setups}


def _compare(evidence: Json) -> Json:
    changes = []
    for change in evidence["changes"]:
        changes.append({"name": change["with"], "figures": change["figures"], "at": change.get("at", ())})
        if "retuned" in change:
            changes[-1]["retuned"] = {
                "figures": change["retuned"],
                "adapting_gains": change["exploit"],
                "tuning_games": change["tuning_games"],
            }
    headline_change, headline_figure = evidence["headline"]
    return without(evidence, "headline") | {
        "changes": changes,
        "headline_change": headline_change,
        "headline_figure": headline_figure,
        "cards": [renamed(card, {"with": "change"}) for card in evidence["cards"]],
    }


def _components(evidence: Json) -> Json:
    return evidence | {
        "prices": [price | {"effects": dict(price["effects"])} for price in evidence["prices"]]
    }


def _length(evidence: Json) -> Json:
    def objectives(by_length: Json) -> Json:
        return {
            length: {
                name: card | {"claimed": dict(card["claimed"]), "unclaimed": dict(card["unclaimed"])}
                for name, card in found.items()
            }
            for length, found in by_length.items()
        }

    typical, longest, shortest = _named(evidence["replays"].values(), "scenario", "number")
    return without(evidence, "replays", "fresh_objectives") | {
        "cells": [
            renamed(cell, {"tables": "lineups"}) | {"rounds": dict(cell["rounds"])}
            for cell in evidence["cells"]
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
    return renamed(without(evidence, "headline"), {"none": "no_twist"}) | {
        "headline_ids": ids,
        "headline_figure": figure,
    }


def _collapse(evidence: Json) -> Json:
    return evidence | {"ends": _named(evidence["ends"], "storeys", "fell", "games")}


def _calibrate(evidence: Json) -> Json:
    odds = {f"odds_{side}": value for side, value in evidence["odds"].items()}
    return without(_collapse(evidence), "odds") | odds


_UPGRADES: dict[str, Callable[[Json], Json]] = {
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
