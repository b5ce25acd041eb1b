"""What a study keeps of its games, so that its report can be built again once the rows are gone."""

from pydantic import BaseModel, ConfigDict


class Evidence(BaseModel):
    """A study's evidence, or a part of it. It is built once, and stored as JSON by its fields' names."""

    # JSON has no infinity, which is where an interval from too few games ends.
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True, ser_json_inf_nan="strings")
