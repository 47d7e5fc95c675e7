"""The story's time, which the bot and the platform share."""

from datetime import UTC, datetime


class Clock:
    """It runs at the real speed, a whole number of seconds from the real time."""

    def __init__(self, moment: datetime) -> None:
        self.set(moment)

    def set(self, moment: datetime) -> None:
        self.offset = round((moment - datetime.now(UTC)).total_seconds())

    def now(self) -> datetime:
        return datetime.fromtimestamp(datetime.now(UTC).timestamp() + self.offset, UTC)
