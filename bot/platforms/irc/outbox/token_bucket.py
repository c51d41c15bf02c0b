"""How many lines a connection may send: a burst, then a steady refill."""

from dataclasses import dataclass


@dataclass(slots=True)
class TokenBucket:
    burst: int
    rate: float  # lines a second
    left: float  # may start above the burst, and falls below zero when a line goes on credit
    at: float

    def available(self, now: float) -> float:
        if self.left < self.burst:
            self.left = min(self.burst, self.left + (now - self.at) * self.rate)
        self.at = now
        return self.left

    def spend(self, now: float, lines: int = 1) -> None:
        self.left = self.available(now) - lines

    def wait(self, now: float, lines: float = 1) -> float:
        """Seconds until that many lines have been earned."""
        return max(0.0, (lines - self.available(now)) / self.rate)
