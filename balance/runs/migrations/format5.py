"""The step from run formats 2 to 5. Version 0.2 wrote the last of them."""

import re
from collections.abc import Callable, Sequence
from dataclasses import asdict, replace

from balance.runs.migrations.edits import Json, map_objects, without
from balance_reports.evidence.scenario_info import FigureInfo
from balance_reports.stats.estimates import Sample

_TOLERANCES = {"rhino-hero": 0.25}  # Every other game had a tolerance of 1.
_WINNING_NAMES = re.compile(r"\b(def (side|has_won)|COOPERATIVE|LOWEST_WINS)\b")
_EFFECTS = ("win_share", "score", "margin", "early", "late", "chosen", "forced")


def upgrade_manifest(manifest: Json) -> Json:
    added = {"started": "", "name": "", "note": "", "sources": []}
    manifest = added | without(manifest, "styles", "network", "options")
    manifest["request"] = {"digests": {}, "notices": []} | manifest["request"]
    if manifest["sources"]:
        manifest["strategies"] = list(map(_with_limited_candidates, manifest["strategies"]))
        manifest["sources"] = list(map(_with_only_rivals, manifest["sources"]))
    return manifest


def _with_only_rivals(source: Json) -> Json:
    """Every seat played for itself, whatever the file called its functions and constants."""
    return source | {"has_only_rivals": bool(_WINNING_NAMES.search(source["code"]))}


def _with_limited_candidates(strategy: Json) -> Json:
    """Set `candidates` explicitly.

    In a user's game, a search used to try no more moves than it had rollouts.
    """
    weights = strategy["weights"]
    return strategy | {"weights": weights | {"candidates": min(weights["candidates"], weights["rollouts"])}}


def averaged_figures(figures: Sequence[FigureInfo]) -> tuple[FigureInfo, ...]:
    """A user's figure that is an enum, a seat or a card was averaged, and not counted by name."""
    return tuple(replace(figure, names={}) for figure in figures)


def upgrade_evidence(evidence: Json, kind: str, game: str) -> Json:
    if kind == "components":
        evidence = _components(evidence, _TOLERANCES.get(game, 1.0))
    elif kind in _UPGRADES:
        evidence = _UPGRADES[kind](evidence)
    upgraded: Json = map_objects(_appraisal, evidence)
    return upgraded


def _appraisal(part: Json) -> Json:
    """Add the missing fields to an appraisal.

    The piece that was offered most often tells how many games it had.
    """
    if part.keys() != {"effects", "taken", "decks", "twins", "tolerance"}:
        return part
    games = max([1, *(offers["count"] for offers in part["taken"].values())])
    return part | {"games": games, "changes_wins": False}


def _components(evidence: Json, tolerance: float) -> Json:
    pieces, fresh = evidence["pieces"], evidence["fresh"]
    added: Json = {"second_opinion": {}, "suggestions": {}, "repriced": None, "whole_games": None}
    if "appraisal" in evidence:
        pooled = {
            name: pieces[name]
            | {key: asdict(Sample(**pieces[name][key]) + Sample(**again[key])) for key in _EFFECTS}
            for name, again in fresh.items()
        }
        return added | evidence | {"pooled": pooled}
    # Before format 5, fresh trials were not weighted and cannot be added to the first. The larger set counts.
    pooled = {
        name: pieces[name] | {key: again[key] for key in _EFFECTS}
        for name, again in fresh.items()
        if again["margin"]["count"] > pieces[name]["margin"]["count"]
    }
    appraisal = {
        "effects": {name: trials["margin"] for name, trials in (pieces | pooled).items()},
        "taken": {name: trials["taken"] for name, trials in pieces.items()},
        "decks": evidence["kinds"],
        "twins": {},
        "tolerance": tolerance,
    }
    return added | evidence | {"pooled": pooled, "appraisal": appraisal}


def _with_open_gain(evidence: Json) -> Json:
    """Widen a gain that was stored with an interval of no width, because every seed gave the same result."""
    gain = evidence["gain"]
    if gain["low"] != gain["high"]:
        return evidence
    games = next(iter(evidence["stages"].values()))["count"]
    return evidence | {"gain": asdict(Sample.of_equal(gain["value"], games).mean(gain["kind"]))}


def _sides(evidence: Json) -> Json:
    """The stored sentences could be surer than their games, so only the figures stay."""
    blank = {"answer": "", "advice": "", "key_figures": {}}
    return evidence | {"sides": [side | blank for side in evidence["sides"]]}


_UPGRADES: dict[str, Callable[[Json], Json]] = {
    "tune": _with_open_gain,
    "train": _with_open_gain,
    "sides.json": _sides,
}
