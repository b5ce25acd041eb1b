"""`replay --where`: lists the games of a run that meet a condition."""

from typing import Any

from balance.base.flags import command_line
from balance.store.folder import RunFolder
from balance_reports import measure
from balance_sim.errors import InputError

_MOST_LISTED = 20


def find_games(folder: RunFolder, scenario: str | None, where: str) -> tuple[str, dict[str, Any]]:
    """The list as text, and as what --json prints."""
    import polars as pl  # slow to import

    rows = folder.game_rows(scenario)
    try:
        count, first = measure.finding.games_where(rows, where, _MOST_LISTED)
    except pl.exceptions.PolarsError as error:
        cause = str(error).splitlines()[0].split(";")[0]
        games, seats = (", ".join(each) for each in measure.finding.columns(rows))
        raise InputError(
            f"--where cannot use '{where}': {cause}.\nA game has {games}.\nA seat has {seats}."
        ) from None
    lines = [f"{count:,} of {folder.stored(scenario).games:,} games have {where}."]
    if count:
        shown = first.select(pl.exclude(pl.List(pl.String)))
        style: dict[str, Any] = {
            "tbl_hide_dataframe_shape": True,
            "tbl_hide_column_data_types": True,
            "float_precision": 1,
        }
        with pl.Config(tbl_formatting="NOTHING", tbl_rows=-1, tbl_cols=-1, tbl_width_chars=-1, **style):
            lines.append(str(shown))
        command = command_line("replay", folder.path.as_posix(), first["game"][0], scenario=scenario)
        lines.append(f"To watch the first: {command}")
    return "\n".join(lines), {"matches": count, "games": first.to_dicts()}
