"""The `game new` and `game guide` commands: a game to edit, and the page that explains it."""

from importlib.resources import files
from pathlib import Path

from balance.base.files import empty_folder, write_atomically
from balance.base.flags import command_line
from balance_sim.core.errors import InputError, listed, require, suggestion
from balance_sim.packs.tables.values import normalize

STARTERS = Path(__file__).with_name("starters")


def new_game(name: str | Path, *, kind: str = "basic") -> list[str]:
    """Write NAME/NAME.py and its tables, and return the lines to print."""
    kinds = sorted(path.parent.name for path in STARTERS.glob("*/game.py"))
    require(kind in kinds, f"--kind: there is no kind '{kind}'. {suggestion(kind, kinds)}")
    folder = Path(str(name).removesuffix(".py")).expanduser()
    require(
        normalize(folder.name).replace("_", "").isalnum(), "Name the game with letters, digits and hyphens."
    )
    tables = sorted((STARTERS / kind).glob("*.csv"))
    try:
        path = empty_folder(folder, "Give the game another name.") / f"{folder.name}.py"
        # Without a TITLE of its own, the game goes by the name that the user gave it.
        lines = (STARTERS / kind / "game.py").read_bytes().splitlines(keepends=True)
        write_atomically(path, b"".join(line for line in lines if not line.startswith(b"TITLE = ")))
        for table in tables:
            write_atomically(path.with_name(table.name), table.read_bytes())
    except OSError as error:
        raise InputError(f"Cannot write to {folder}: {error.strerror}.") from None
    return [
        f"Wrote {path} and its {listed([table.name for table in tables])}. Edit them, and then:",
        f"  {command_line('game', 'check', path.as_posix())}",
        f"  {command_line('simulate', game=path)}",
        f"{command_line('game', 'guide')} prints all that a game's file can say.",
    ]


def guide() -> list[str]:
    return files("balance.kit").joinpath("guide.md").read_text("utf-8").splitlines()
