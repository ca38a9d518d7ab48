"""What one scan of a query leaves for the next."""

from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from typing import Any

# A record can reach the search index some days after the date that it carries.
OVERLAP = timedelta(days=3)
# A record that is listed but never returned was probably deleted in between.
LONGEST_WAIT = timedelta(days=30)


@dataclass(frozen=True)
class Checkpoint:
    """What a query is still owed. All days are NCBI's."""

    created_from: date | None
    """Records created from this day on; None for every hit of the query."""
    revised_from: date
    """Records revised from this day on."""
    scanned: date
    """The day of the last complete scan, or until there is one, of the first attempt."""
    awaited: dict[int, date] = field(default_factory=dict)
    """Records that a search listed and a fetch did not return, and since when."""

    @property
    def overlap_from(self) -> date:
        """The last scan may have missed changes from this day on."""
        return self.scanned - OVERLAP

    def as_of(self, today: date) -> "Checkpoint":
        """Itself, unless a wrong clock dated it in the future, which would hide the days to it."""
        if self.scanned <= today:
            return self
        first = today - OVERLAP
        created_from = self.created_from and min(self.created_from, first)
        return Checkpoint(created_from, first, today, self.awaited)

    def completed(self, missing: list[int], today: date) -> "Checkpoint":
        """What is owed once a scan has had an answer for everything that this one owes."""
        first = today - OVERLAP
        awaited = {pmid: self.awaited.get(pmid, today) for pmid in missing}
        return Checkpoint(
            max(self.created_from or first, first),
            max(self.revised_from, first),
            today,
            {pmid: day for pmid, day in awaited.items() if today - day < LONGEST_WAIT},
        )

    def also_awaiting(self, missing: list[int], today: date) -> "Checkpoint | None":
        """The same days with more records awaited; None if there are no more."""
        awaited = dict.fromkeys(missing, today) | self.awaited
        return replace(self, awaited=awaited) if missing else None

    def to_json(self) -> dict[str, Any]:
        return {
            "created_from": self.created_from.isoformat() if self.created_from else None,
            "revised_from": self.revised_from.isoformat(),
            "scanned": self.scanned.isoformat(),
            "awaited": {str(pmid): day.isoformat() for pmid, day in self.awaited.items()},
        }

    @classmethod
    def from_json(cls, saved: dict[str, Any]) -> "Checkpoint":
        return cls(
            date.fromisoformat(saved["created_from"]) if saved["created_from"] else None,
            date.fromisoformat(saved["revised_from"]),
            date.fromisoformat(saved["scanned"]),
            {int(pmid): date.fromisoformat(day) for pmid, day in saved["awaited"].items()},
        )
