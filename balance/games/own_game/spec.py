"""The `GameSpec` of a user's game."""

import json
from dataclasses import dataclass
from enum import IntEnum
from functools import cache, lru_cache
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

from balance.base.flags import FLAGS, Flag, flag_name
from balance.base.known_code import require_known
from balance.games.own_game.costs import costs_of, probe_of
from balance.games.own_game.figures import figures_of
from balance.games.own_game.guide import guide_of
from balance.games.own_game.handicap import handicap_of
from balance.games.source import GameSource
from balance.games.spec import Costs, GameSpec, Part
from balance_sim.errors import InputError
from balance_sim.own_game.reading.definition import Definition, definition_of
from balance_sim.own_game.ruleset import ruleset_of
from balance_sim.own_game.schema import options_model
from balance_sim.own_game.wording import spaced
from balance_sim.packs.loading import load_pack
from balance_sim.ruleset import Setup
from balance_sim.tables.values import word
from balance_strategies.own_game.roster import roster_of

if TYPE_CHECKING:
    from balance_reports.document.game import GameReport
    from balance_reports.measure.game import GameMeasures

HOW_TO_ADD = {
    Part.PIECES: "Add a function marked @takes(Card), which gives the card that a move takes.",
    Part.HANDICAP: 'Add HANDICAP = "start_coins", naming a PerSeat setting of which more is better.',
    Part.STYLES: "Add a function marked @strategy.",
    Part.NETWORK: "Its position has more fields than a network takes. Make its arrays smaller.",
    Part.RANGES: "Write an estimated setting as 'goal: int = between(100, 80, 120)'.",
}
_RUN_KEYWORDS = ("help", "listed", "request")  # that a study has, besides its flags


@dataclass(frozen=True, kw_only=True)
class OwnSpec(GameSpec):
    definition: Definition

    def lacks(self, part: Part, user: str) -> InputError:
        return InputError(f"{super().lacks(part, user)} {HOW_TO_ADD[part]}")

    def costs_at(self, setup: Setup) -> Costs:
        return costs_of(self.definition, setup, plain=bool(self.source and self.source.plain))

    @property
    def measures(self) -> "GameMeasures":
        measures: GameMeasures = resolve_name(self.measures_at)(self.figures)
        return measures

    @property
    def report(self) -> "GameReport":
        report: GameReport = resolve_name(self.report_at)(self.figures, self.definition.script.file)
        return report


def spec_of(source: GameSource) -> OwnSpec:
    return _spec(source.model_dump_json())


@lru_cache(32)
def _spec(text: str) -> OwnSpec:
    source = GameSource.model_validate(json.loads(text))
    require_known(source.file, source.code)
    game = definition_of(source.file, source.code)
    rules = ruleset_of(game, source.tables, plain=source.plain)

    @cache
    def solo_score() -> float:
        return max(1.0, probe_of(game, rules.resolve(Setup(1, load_pack(rules.schema), {}))).score)

    choices = {name: _choices(each.shape) for name, each in game.options.fields.items()}
    return OwnSpec(
        rules,
        roster_of(game, solo_score),
        handicaps=(handicap_of(game.handicap),) if game.handicap else (),
        variants={name: words for name, words in choices.items() if words},
        measures_at="balance_reports.measure.own_game:measures_of",
        report_at="balance_reports.studies.own_game:report_of",
        source=source,
        options=tuple(_flag(game, name, words) for name, words in choices.items()),
        guide=guide_of(game),
        figures=figures_of(game),
        definition=game,
    )


def _choices(shape: Any) -> tuple[str, ...]:
    return tuple(word(each.name) for each in shape.cls) if shape.kind is IntEnum else ()


def _flag(game: Definition, name: str, choices: tuple[str, ...]) -> Flag:
    line = game.options.fields[name].line
    if flag_name(name) in map(flag_name, (*FLAGS, *_RUN_KEYWORDS)):
        raise game.script.mistake(line, f"the studies have an option {flag_name(name)} already")
    about = (game.script.comment_on(line) or spaced(name)).rstrip(".")
    listed = f": {', '.join(choices)}" if choices else ""
    text = f"{about[0].upper()}{about[1:]}{listed}. Default: {getattr(options_model(game)(), name)}."
    return Flag(name, "VALUE", text, usual=choices)
