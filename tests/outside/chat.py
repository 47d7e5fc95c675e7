"""What the story needs of a platform."""

from collections.abc import Callable
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass
from typing import Literal, Protocol

from clock import Clock

Person = Literal["ana", "stranger"]
Chat = Person | Literal["group"]


@dataclass(frozen=True)
class Message:
    id: int
    text: str
    reply_to: int | None


class Platform(Protocol):
    name: str
    token: str
    api_url: str

    def entry(self, chat: Chat) -> str:
        """How `[access]` names it."""

    async def dm(self, person: Person, text: str) -> None: ...

    async def command(self, name: str, argument: str) -> None:
        """From Ana, in her DM."""

    async def press(self, message: Message, label: str) -> None:
        """By Ana, in her DM."""

    async def mention(self, text: str) -> int:
        """From Ana, in the group. Returns the message's id."""

    async def from_bot(self, chat: Chat) -> list[Message]: ...


Starter = Callable[[Clock], AbstractAsyncContextManager[Platform]]
