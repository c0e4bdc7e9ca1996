"""What became of every record."""

from dataclasses import dataclass


@dataclass
class Counts:
    read: int = 0

    def lines(self) -> list[str]:
        return [f"Read {self.read:,} posts."]

    def warnings(self) -> list[str]:
        return []
