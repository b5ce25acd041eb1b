"""Opens the runs that earlier versions stored, by steps from each format's JSON to that of a later one.

The steps run as a file is read, and nothing is written back. After them every field is there, so no other
code knows that old formats exist. A change to a stored format raises `RUN_FORMAT` and adds a step here.

Formats 2, 3 and 4 differ from 5 only in fields that they lack, so the step from 5 serves them too.
"""

from typing import Any

from balance.runs.migrations import format1, format5

RUN_FORMAT = 6
_STEPS = {1: format1, 5: format5}  # The key is the last format that needs the step.


def upgrade_manifest(manifest: dict[str, Any]) -> dict[str, Any]:
    """Upgrade a manifest.

    Its `format` stays as stored, since that says which steps the run's other files need.
    """
    for last_format, step in _STEPS.items():
        if manifest["format"] <= last_format:
            manifest = step.upgrade_manifest(manifest)
    return manifest


def upgrade_evidence(evidence: dict[str, Any], kind: str, run_format: int, game: str) -> dict[str, Any]:
    """Upgrade a file of evidence.

    `kind` is the study for a run's main evidence, and otherwise the file's name.
    """
    for last_format, step in _STEPS.items():
        if run_format <= last_format:
            evidence = step.upgrade_evidence(evidence, kind, game)
    return evidence
