"""`game new`: writes a small card game, to edit into one's own."""

from pathlib import Path

from balance.base.files import empty_folder, write_whole
from balance.base.flags import command_line
from balance_sim.errors import InputError, require
from balance_sim.tables.values import word

_TEMPLATE = Path(__file__).with_name("template")


def new_game(name: str | Path) -> list[str]:
    """Write NAME/NAME.py and its table. Returns what it has to say."""
    folder = Path(str(name).removesuffix(".py")).expanduser()
    require(word(folder.name).replace("_", "").isalnum(), "Name the game with letters, digits and hyphens.")
    try:
        path = empty_folder(folder, "Give the game another name.") / f"{folder.name}.py"
        write_whole(path, (_TEMPLATE / "game.py").read_bytes())
        write_whole(path.with_name("cards.csv"), (_TEMPLATE / "cards.csv").read_bytes())
    except OSError as error:
        raise InputError(f"Cannot write to {folder}: {error.strerror}.") from None
    return [
        f"Wrote {path} and its cards.csv. Edit them, and then:",
        f"  {command_line('game', 'check', path.as_posix())}",
        f"  {command_line('simulate', game=path)}",
    ]
