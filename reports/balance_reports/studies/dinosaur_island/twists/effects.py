"""What the twists do to a game's figures, alone and together."""

from collections.abc import Sequence

from balance_reports.document import charts
from balance_reports.document.numbers import brief
from balance_reports.document.prose import amount, change_axis, counted, moved, named
from balance_reports.document.report import Report, Section
from balance_reports.measure.dinosaur_island.twists import SHOWN, size_of
from balance_reports.stats.verdicts import is_noticeable
from balance_reports.studies.dinosaur_island.twists.combinations import Combinations, Measured, wrapped

_FEW = 10  # rows


def effects(found: Combinations, name: str, some: Sequence[Measured], figure: str, where: str) -> Section:
    """`some` must all have been played again, since the title's figure is from fresh seeds."""
    shown = SHOWN[figure]
    title = f"{where}, none clearly changes {named(shown)}"
    clear = [each for each in some if figure in each.change.clear]
    if confirmed := [each for each in clear if found.fresh[each.ids].change.of[figure].excludes(0)]:
        top = max(confirmed, key=lambda each: abs(each.change.of[figure].value))
        most = " does most: it" if len(some) > 1 else ""
        title = f"{where}, {top.name}{most} takes {moved(shown, *found.before_and_after(top.ids, figure))}"
    elif clear:
        title = f"{where}, fresh games confirm no change in {named(shown)}"
    ranked = sorted(some, key=lambda each: each.change.of[figure].value)
    table = [{"twists": each.name, "change": each.change.of[figure], "used": each.used} for each in ranked]
    greyed = [wrapped(each.name) for each in some if figure not in each.change.clear]
    changes = {wrapped(each.name): each.change.of[figure] for each in ranked}
    note = (
        f"The title is from {counted(found.fresh_games, 'fresh game')}, and the chart and table from the "
        f"first {found.first_games:,}. Grey is undecided. A twist can lower scores just by ending the game "
        "sooner. In the table, 'used' is the share of seats that took up an optional twist."
    )
    chart = charts.dots({"": changes}, change_axis(shown), greyed=greyed)
    return Section(f"{name}_{figure}", title, note, table, chart)


def add_interactions(report: Report, found: Combinations) -> None:
    clear = [(each, name) for each in found.pairs for name in each.interaction.clear]
    report.summary["interactions"] = [
        {"ids": each.ids, "figure": name, "interaction": each.interaction.of[name]} for each, name in clear
    ]
    if not found.pairs:
        return
    clear = [
        (each, name) for each, name in clear if is_noticeable(each.interaction.of[name], found.usual[name])
    ]
    odd = len({each.ids for each, _ in clear})
    title = (
        f"Of {counted(len(found.pairs), 'combination')}, {odd or 'none'} {'is' if odd < 2 else 'are'} seen "
        "to do "
        "noticeably more or less than the sum of the cards"
    )
    if len(found.pairs) == 1:
        title = (
            f"The combination {'does' if odd else 'is not seen to do'} noticeably more or less than the sum "
            "of its cards"
        )
    report.findings += [f"{title}.", *_largest_interaction(found, clear)]
    table = [
        {
            "twists": each.name,
            "figure": SHOWN[name].label,
            "beyond_the_sum": each.interaction.of[name],
            "on_fresh_games": found.fresh[each.ids].interaction.of[name] if each.ids in found.fresh else None,
        }
        for each, name in clear
    ]
    note = (
        f"{found.first_note} Corrected for the {len(found.pairs) * len(SHOWN)} comparisons, so that at most "
        "about one listed in twenty is luck."
    )
    report.sections.append(
        Section("interactions", title, note, table, filters=("figure",) if len(table) > _FEW else ())
    )


def _largest_interaction(found: Combinations, clear: Sequence[tuple[Measured, str]]) -> list[str]:
    def size(place: tuple[Measured, str]) -> float:
        each, name = place
        return size_of(each.interaction.of[name].value, found.usual[name])

    if not (again := [(each, name) for each, name in clear if each.ids in found.fresh]):
        return []
    top, name = max(again, key=size)
    together, beyond = found.fresh[top.ids].change.of[name], found.fresh[top.ids].interaction.of[name]
    if not beyond.excludes(0):  # fresh games do not confirm it
        return []
    summed = brief(together.shifted(-beyond.value, together.kind))
    return [
        f"{top.name} changes {named(SHOWN[name])} by {amount(SHOWN[name], together)}, where its cards "
        f"add up to {summed}."
    ]
