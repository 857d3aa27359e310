"""The simulation: its models, its limits and its subjects' recall."""

from typing import Literal

from pydantic import Field

from bot.settings.values import Section


class RoleModels(Section):
    leader: str = ""
    """The entry of `models` that plans and rules. Without it, the channel's model."""
    actor: str = ""
    """The one that plays the subjects."""
    writer: str = ""
    """The one that writes the prose."""


class SimulationSettings(Section):
    models: RoleModels = RoleModels()
    """A model for each role."""
    recall: Literal["embedding", "keywords"] = "embedding"
    """How subjects search their past: `embedding`, or `keywords`, which needs no model."""
    recall_tokens: int = Field(1600, ge=50)
    """The most of its past that an actor is given in one tick."""
    local_embedding: str = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
    """What subjects recall with beside the embedded model, unless `embedding` is set."""
    max_calls: int = Field(12, ge=4, le=100)
    """Chat calls in one tick. Three are the leader's and the writer's."""
    wait_seconds: float = Field(90, ge=0)
    """How long a tick waits for the other players in the scene."""
    unattended_ticks: int = Field(2, ge=1)
    """Scheduled ticks in a row, after which the schedule pauses until a player acts."""


class Simulating(Section):
    """The top-level key about the simulation."""

    simulation: SimulationSettings = SimulationSettings()
    """`/rp sim`."""
