"""What is measured of Dinosaur Island. Each module loads when it is first named."""

from typing import TYPE_CHECKING

from balance_reports.lazy import submodule

__all__ = ["length", "twist_advice", "twists"]

if TYPE_CHECKING:
    from balance_reports.measure.dinosaur_island import length, twist_advice, twists
else:

    def __getattr__(name: str) -> object:
        return submodule(__name__, name, __all__)
