"""The report on what plot twists do, alone and together."""

from collections.abc import Sequence

from balance_reports import charts
from balance_reports.checks import add_checks
from balance_reports.dinosaur_island import REPORT
from balance_reports.dinosaur_island.twists_evidence import SHOWN
from balance_reports.document import Facts, Report, Row, Section
from balance_reports.estimates import Estimate
from balance_reports.evidence import Evidence
from balance_reports.heat_maps import heat_map
from balance_reports.prose import counted, listed, marked
from balance_reports.simulate import basis
from balance_reports.verdicts import discoveries, seat_verdicts

_SELDOM = 0.05  # of seats; a twist used less than this was not really tried
_MAPPED = ("rounds", "score", "points_a_round")


def twists_report(evidence: Evidence, facts: Facts, margin: float, in_depth: bool) -> Report:
    return _Writer(evidence, facts).write(margin, in_depth)


def _estimates(rows: Sequence[Row], kind: str) -> None:
    """Turn samples into estimates, and mark those that survive the correction for their number."""
    cells = [(row, name) for row in rows if kind in row for name in SHOWN]
    for row, name in cells:
        row[kind][name] = SHOWN[name].change(row[kind][name])
    for (row, name), clear in zip(
        cells, discoveries([row[kind][name].p_value for row, name in cells]), strict=True
    ):
        row.setdefault(f"{kind}_clear", {})[name] = clear


class _Writer:
    def __init__(self, evidence: Evidence, facts: Facts) -> None:
        self.evidence, self.facts = evidence, facts
        self.cards = {row["id"]: row for row in facts.pieces["twists"]}
        self.screened: list[Row] = evidence["screened"]
        self.closer: list[Row] = evidence["closer"]
        for rows in (self.screened, self.closer):
            for kind in ("change", "interaction", "against_average"):
                _estimates(rows, kind)
        self.singles = [row for row in self.screened if len(row["ids"]) == 1]
        self.pairs = [row for row in self.screened if len(row["ids"]) > 1]
        subtitle = facts.description.rpartition(",")[0]
        self.report = Report(
            "Dinosaur Island: what do the plot twists do?", subtitle, basis=basis(REPORT, facts, checked=True)
        )

    def name(self, ids: Sequence[str], joiner: str = " + ") -> str:
        return joiner.join(marked(self.cards[each], self.cards[each]["label"]) for each in ids)

    def write(self, margin: float, in_depth: bool) -> Report:
        report = self.report
        report.summary |= {
            "no_twist": {name: SHOWN[name].estimate(each) for name, each in self.evidence["none"].items()},
            "twists": [{"id": row["ids"][0], **self._row(row)} for row in self.singles],
            "pairs": [{"ids": row["ids"], **self._row(row)} for row in self.pairs],
        }
        self._add_extremes()
        self._add_effects("singles", self.singles, "On its own")
        if in_depth:
            self._add_effects("combinations", self.pairs, "Together")
        else:
            self._add_maps()
        self._add_interactions()
        self._add_seats_and_styles(margin)
        table = [
            {"twists": self.name(row["ids"]), **self._row(row, ("change", "against_average"))}
            for row in self.screened
        ]
        note = (
            "Against the same games with no twist, and against the average pair. Click a heading to sort. "
            "* is a stand-in."
        )
        report.sections.append(Section("pairs", f"All {len(table)} twists and combinations", note, table))
        ids, figure = self.evidence["headline"]
        add_checks(
            report,
            f"The change in {SHOWN[figure].label.lower()} with {self.name(ids)}",
            "",
            self.evidence["checks"],
        )
        guessed = [
            self.name(row["ids"])
            for row in self.singles
            if self.cards[row["ids"][0]]["source"] == "estimated"
        ]
        stand_ins = (
            f"{listed(guessed)} {'is a stand-in, not a' if len(guessed) == 1 else 'are stand-ins, not'} "
            f"published card{'s' * (len(guessed) > 1)}. " * bool(guessed)
        )
        report.findings += [stand_ins + each for each in REPORT.caveat(self.facts)] or [
            stand_ins.strip()
        ] * bool(guessed)
        return report

    def _row(self, row: Row, kinds: Sequence[str] = ("change", "against_average", "interaction")) -> Row:
        found = {f"{name}_{kind}": row[kind][name] for kind in kinds if kind in row for name in SHOWN}
        return found | {"used": row["used"] and row["used"].share()}

    def _add_extremes(self) -> None:
        """From the fresh games, since the screening's extremes are flattered by luck."""
        fresh = {tuple(row["ids"]): row for row in self.closer}
        picked = [row for row in self.screened if tuple(row["ids"]) in fresh]
        parts = []
        for figure, unit in (("rounds", "rounds"), ("score", "points")):
            ends = {
                tuple(pick(picked, key=lambda row: row["change"][figure].value)["ids"]): None
                for pick in (min, max)
            }
            told = listed((f"{fresh[ids]['change'][figure]} with {self.name(ids)}" for ids in ends), "to")
            usual = SHOWN[figure].estimate(self.evidence["none"][figure]).plain
            parts.append(f"the usual {usual} {unit} change by {'anything from ' * (len(ends) > 1)}{told}")
        self.report.findings.append(f"Against the game with no twist, {'; '.join(parts)}.")

    def _add_effects(self, name: str, rows: Sequence[Row], where: str) -> None:
        if not rows:
            return
        unused = [row for row in rows if row["used"] and row["used"].average < _SELDOM]
        for figure in _MAPPED if name == "combinations" else _MAPPED[:2]:
            changes = {
                self.name(row["ids"], " +\n"): row["change"][figure]
                for row in sorted(rows, key=lambda row: row["change"][figure].value)
            }
            top = max(rows, key=lambda row: abs(row["change"][figure].value))
            label = SHOWN[figure].label.lower()
            title = f"{where}, {self.name(top['ids'])} changes the {label} most: {top['change'][figure]}"
            if not top["change_clear"][figure]:
                title = f"{where}, none clearly changes the {label}"
            table = [
                {
                    "twists": self.name(row["ids"]),
                    "change": row["change"][figure],
                    "used": row["used"] and row["used"].share(),
                }
                for row in rows
            ]
            greyed = [self.name(row["ids"], " +\n") for row in rows if not row["change_clear"][figure]]
            note = (
                "Grey is undecided. A twist can lower scores just by ending the game sooner. 'Used' is the "
                "share of seats that took up a twist that players may ignore."
            )
            self.report.sections.append(
                Section(
                    f"{name}_{figure}",
                    title,
                    note,
                    table,
                    charts.dots({"": changes}, f"Change in {label}", greyed=greyed),
                )
            )
        if unused:
            names = listed(
                f"{self.name(row['ids'])} ({row['used'].share().plain} of seats)" for row in unused
            )
            self.report.findings[0] += (
                f" These players hardly used {names}, so that is untested, not harmless."
            )

    def _add_maps(self) -> None:
        """The singles lie on the diagonal."""
        names = {row["ids"][0]: self.name(row["ids"]) for row in self.singles}
        found = {frozenset(row["ids"]): row for row in self.screened}
        places = {
            (names[one], names[other]): found.get(frozenset((one, other))) for one in names for other in names
        }
        marks = {place: "×" for place, row in places.items() if row is None}
        for figure, about in SHOWN.items():
            cells: dict[str, dict[str, Estimate]] = {name: {} for name in names.values()}
            for (one, other), row in places.items():
                cells[one] |= {other: row["change"][figure]} if row else {}
            greyed = [place for place, row in places.items() if row and not row["change_clear"][figure]]
            clear = sum(row["change_clear"][figure] for row in self.pairs)
            chart = heat_map(
                cells,
                f"Change in {about.label.lower()}" + " (points)" * about.is_share,
                columns=list(cells),
                greyed=greyed,
                marks=marks,
                outlined=[(name, name) for name in cells],
            )
            table = [
                {"twist": name, **{column: row.get(column) for column in cells}}
                for name, row in cells.items()
            ]
            note = (
                "Against no twist. The outlined diagonal is each twist alone, × is a conflict, * a "
                "stand-in, and grey is undecided."
            )
            title = f"{clear} of the {len(self.pairs)} pairs clearly change the {about.label.lower()}"
            self.report.sections.append(Section(f"map_{figure}", title, note, table, chart))

    def _add_interactions(self) -> None:
        if not self.pairs:
            return
        clear = [(row, name) for row in self.pairs for name in SHOWN if row["interaction_clear"][name]]
        fresh = {tuple(row["ids"]): row for row in self.closer if "interaction" in row}
        table = [
            {
                "twists": self.name(row["ids"]),
                "figure": SHOWN[name].label,
                "beyond_the_sum": row["interaction"][name],
                "on_fresh_seeds": fresh[tuple(row["ids"])]["interaction"][name]
                if tuple(row["ids"]) in fresh
                else None,
            }
            for row, name in clear
        ]
        self.report.summary["interactions"] = [
            {"ids": row["ids"], "figure": name, "interaction": row["interaction"][name]}
            for row, name in clear
        ]
        odd = len({tuple(row["ids"]) for row, _ in clear})
        title = (
            f"{odd or 'None'} of the {counted(len(self.pairs), 'combination')} clearly "
            f"{'does' if odd < 2 else 'do'} more or less than the sum of the cards"
        )
        again = [(row, name) for row, name in clear if tuple(row["ids"]) in fresh]
        if again:
            row, name = max(
                again,
                key=lambda each: (
                    abs(each[0]["interaction"][each[1]].value)
                    / (self.evidence["none"][each[1]].spread ** 0.5 or 1)
                ),
            )
            measured = fresh[tuple(row["ids"])]["interaction"][name]
            self.report.findings.append(
                f"{title}; the most is {self.name(row['ids'])}, at {measured} in "
                f"{SHOWN[name].label.lower()} beyond that sum."
            )
        else:
            self.report.findings.append(f"{title}.")
        note = (
            f"Corrected for the {len(self.pairs) * len(SHOWN)} comparisons, so that about one listed in "
            "twenty is luck."
        )
        self.report.sections.append(Section("interactions", title, note, table))

    def _add_seats_and_styles(self, margin: float) -> None:
        verdicts = seat_verdicts(
            [self.evidence["usual_seats"], *(row["seats"] for row in self.closer)], margin
        )
        seats = {
            self.name(row["ids"]): {
                f"Seat {n}": s.mean("share_change") for n, s in enumerate(row["seat_changes"], 1)
            }
            for row in self.closer
        }
        styles = {
            self.name(row["ids"]): {name: s.mean("share_change") for name, s in row["styles"].items()}
            for row in self.closer
        }
        self.report.summary["standouts"] = [
            {
                "ids": row["ids"],
                **{f"{name}_change": each for name, each in row["change"].items()},
                "verdict": verdict.word,
                "seats": [
                    {"seat": n, "win_share": s.share(), "win_share_change": c}
                    for n, (s, c) in enumerate(
                        zip(row["seats"], seats[self.name(row["ids"])].values(), strict=True), 1
                    )
                ],
                "styles": styles[self.name(row["ids"])],
            }
            for row, verdict in zip(self.closer, verdicts[1:], strict=True)
        ]
        extra = {
            self.name(row["ids"]): {"verdict": verdict.word}
            for row, verdict in zip(self.closer, verdicts[1:], strict=True)
        }
        told = [
            self._add_gains("seats", seats, extra, f"With no twist the seats are {verdicts[0].word}."),
            self._add_gains("styles", styles, {}, "At tables drawn by lot from the styles."),
        ]
        self.report.findings.append(f"{told[0]}. {told[1]}.")

    def _add_gains(self, name: str, cells: charts.Series, extra: dict[str, Row], note: str) -> str:
        places = [
            (row, column)
            for row, each in cells.items()
            for column in each
            if each[column].value == each[column].value
        ]
        sure = discoveries([cells[row][column].p_value for row, column in places])
        clear = [place for place, yes in zip(places, sure, strict=True) if yes]
        title = f"No twist clearly favours any of the {name}"
        if clear:
            row, column = max(clear, key=lambda place: abs(cells[place[0]][place[1]].value))
            title = (
                f"Among the {name}, the largest shift is {cells[row][column]} points for {column.lower()} "
                f"with {row}"
            )
        table = [{"twists": row, **extra.get(row, {}), **each} for row, each in cells.items()]
        wrapped = {row.replace(" + ", " +\n"): each for row, each in cells.items()}
        greyed = [(row.replace(" + ", " +\n"), column) for row, column in set(places) - set(clear)]
        chart = heat_map(wrapped, "Change in win share (points)", greyed=greyed)
        self.report.sections.append(
            Section(name, title, f"On fresh seeds; grey is undecided. {note}", table, chart)
        )
        return title
