"""Reads a user's game from its file, or from the package that registers it."""

from importlib.metadata import entry_points
from importlib.util import find_spec
from pathlib import Path

from balance.base.known_code import admit
from balance.kit._workbooks import settings_on, sources_beside
from balance.scenarios.game_spec import GameSource
from balance_sim.core.errors import InputError, PackError, require
from balance_sim.kit.reading.definition import definition_of
from balance_sim.kit.schema import row_models
from balance_sim.packs.model import SETTINGS
from balance_sim.packs.rows import read_rows, required_columns
from balance_sim.packs.tables.text import read_text
from balance_sim.packs.tables.values import normalize

ENTRY_POINTS = "balance.games"


def source_at(path: Path) -> GameSource:
    require(path.is_file(), f"There is no game at {path}. To start one: balance game new {path.stem}")
    code = read_text(path)
    admit(path, code)
    game, tables = definition_of(path.name, code), {}
    sources = sources_beside(path, game)
    for name, model in row_models(game).items():
        if name not in sources:
            columns = ",".join(dict.fromkeys(["name", *required_columns(model)]))
            problem = (
                f"there is no {name}.csv beside it, nor a workbook with a sheet named {name}. "
                f"That needs a row for each card, under {columns}"
            )
            raise game.script.mistake(game.settings.fields[name].line, problem)
        try:
            tables[name] = [row.model_dump(mode="json") for row in read_rows(sources[name], model)]
        # A `PackError` would send the user to 'pack check', but this table is not in a pack.
        except PackError as error:
            raise InputError("\n".join(error.problems)) from None
    settings = settings_on(sources[SETTINGS], game) if SETTINGS in sources.keys() - tables.keys() else {}
    return GameSource(file=path.name, code=code, tables=tables, settings=settings, constants=game.constants)


def installed_games() -> dict[str, str]:
    """The module of each game that an installed package registers, by the game's name."""
    return {
        normalize(entry.name).replace("_", "-"): entry.module for entry in entry_points(group=ENTRY_POINTS)
    }


def installed_source(name: str) -> GameSource:
    module = installed_games()[name]
    try:
        found = find_spec(module)
    except ImportError:
        found = None
    if not found or not found.origin:
        raise InputError(f"A package registers the game {name} as {module}, and there is no such module.")
    return source_at(Path(found.origin)).model_copy(update={"file": f"{normalize(name)}.py"})
