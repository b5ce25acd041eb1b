"""A game to watch, as one HTML file. Each panel is drawn once for each way that it looks."""

import re
from typing import Any

from markupsafe import Markup

from balance_reports.document.replay import WatchedGame
from balance_reports.output.templating import TEMPLATES

_MOST_PANEL_BYTES = 900_000


def replay_page(game: WatchedGame, board: str) -> str:
    """`board` names the template that draws the game's panels."""
    macros: Any = TEMPLATES.get_template(f"boards/{board}.html").module
    panels, changes = _panels(game, macros, every_step=True)
    if sum(map(len, panels)) > _MOST_PANEL_BYTES:
        panels, changes = _panels(game, macros, every_step=False)
    last = {slot: Markup(panels[place]) for each in changes for slot, place in each.items()}
    return TEMPLATES.get_template("replay.html").render(
        game=game,
        board=board,
        table=macros.layout(last, game.strategies),
        data={"panels": panels, "changes": changes},
        is_judged=bool(game.steps[0].chances),
    )


def _panels(game: WatchedGame, macros: Any, *, every_step: bool) -> tuple[list[str], list[dict[str, int]]]:
    """The panels, and for each step those that change. Without `every_step`, only as each passage ends."""
    places: dict[str, int] = {}
    panels, changes, shown = list[str](), list[dict[str, int]](), dict[str, Any]()
    for step, later in zip(game.steps, [*game.steps[1:], None], strict=True):
        changes.append({})
        if every_step or not shown or later is None or later.passage != step.passage:
            for slot, content in step.board.items():
                if slot not in shown or shown[slot] != content:
                    kind, shown[slot] = slot.partition(" ")[0], content
                    if (key := f"{kind} {content!r}") not in places:
                        places[key] = len(panels)
                        panels.append(
                            re.sub(r">\s*\n\s*<", "> <", str(getattr(macros, kind)(content))).strip()
                        )
                    changes[-1][slot] = places[key]
    return panels, changes
