"""For `compare`: what two finished runs of one study both measured."""

from __future__ import annotations

from typing import TYPE_CHECKING

from balance.store.folder import RunFolder
from balance.studies.calls import present_of, study_of
from balance_reports import measure

if TYPE_CHECKING:
    from balance_reports.measure.side_by_side import SideBySideEvidence


def side_by_side(first: RunFolder, second: RunFolder) -> SideBySideEvidence:
    """Both reports are built afresh, so a run of an earlier version has the same tables as a new one."""
    module, reports = measure.side_by_side, [present_of(study_of(each))(each) for each in (first, second)]
    names = [first.name, second.name]
    if first.name == second.name:
        names = [f"{first.name} (first)", f"{second.name} (second)"]
    one, other = (
        module.Side(
            name=name,
            answer=report.answer.sentence,
            advice=report.advice.sentence,
            games=report.summary.get("games") or folder.manifest.games or 0,
            key_figures={each.label: each.value for each in report.key_figures},
        )
        for name, folder, report in zip(names, (first, second), reports, strict=True)
    )
    tables = (
        {section.name: section.rows for section in each.sections if not section.is_pick} for each in reports
    )
    return module.SideBySideEvidence(
        study=first.manifest.study, sides=(one, other), figures=module.shared_figures(*tables)
    )
