"""What a study keeps of its games, so that its report can be built again once the rows are gone."""

import json
from typing import Any

from balance_reports.stats.estimates import Estimate, Sample

Evidence = dict[str, Any]  # what JSON can hold, and Samples and Estimates

_KINDS = {"$sample": Sample, "$estimate": Estimate}


def dumps(evidence: Evidence) -> bytes:
    return json.dumps(evidence, default=_tagged).encode()


def loads(stored: bytes) -> Evidence:
    evidence: Evidence = json.loads(stored, object_hook=_untagged)
    return evidence


def _tagged(value: Any) -> Any:
    for tag, kind in _KINDS.items():
        if type(value) is kind:
            return {tag: list(vars(value).values())}
    return value.tolist()  # NumPy's numbers and arrays


def _untagged(value: dict[str, Any]) -> Any:
    for tag, kind in _KINDS.items():
        if tag in value:
            return kind(*value[tag])
    return value
