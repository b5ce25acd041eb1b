"""Intervals, tests and verdicts, from NumPy and SciPy alone. `stats.verdicts` loads when first named."""

from typing import TYPE_CHECKING

from balance_reports.lazy import submodule

__all__ = ["allocation", "editing", "fixes", "gaps", "levelling", "slopes", "verdicts"]

if TYPE_CHECKING:
    from balance_reports.stats import allocation, editing, fixes, gaps, levelling, slopes, verdicts
else:

    def __getattr__(name: str) -> object:
        return submodule(__name__, name, __all__)
