"""Discord as simcord plays it. Its people can do only what Discord's client would let them."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import discord
import simcord

import loopback
from chat import Chat, Message, Person
from clock import Clock
from discord_bridge import Bridge
from waiting import looks


class Discord:
    name = "discord"
    token = "stand-in"

    def __init__(self, env: simcord.Env, api_url: str, clock: Clock) -> None:
        self.backend, self.api_url, self.clock = env.backend, api_url, clock
        self.catch_up()
        self.people = {name: env.create_user(name) for name in ("ana", "stranger")}
        self.server = env.create_guild()
        self.member = self.server.add_member(self.people["ana"])
        self.channels = {name: person.dm_channel for name, person in self.people.items()}
        self.channels["group"] = self.server.create_text_channel("general")

    def entry(self, chat: Chat) -> str:
        return f"discord:{self.server.id if chat == 'group' else self.people[chat].id}"

    async def dm(self, person: Person, text: str) -> None:
        self.catch_up()
        await self.people[person].send_dm(text)

    async def command(self, name: str, argument: str) -> None:
        async for _ in looks(f"the bot to publish /{name}"):
            if name in self.people["ana"].available_commands():
                break
        self.catch_up()
        await self.people["ana"].slash(name, text=argument)

    async def press(self, message: Message, label: str) -> None:
        self.catch_up()
        [shown] = [it for it in self.channels["ana"].history() if it.id == message.id]
        await self.people["ana"].click(shown, label=label)

    async def mention(self, text: str) -> int:
        self.catch_up()
        tag = f"<@{self.backend.bot_user.id}>"
        return (await self.member.send(self.channels["group"], f"{tag} {text}")).id

    async def from_bot(self, chat: Chat) -> list[Message]:
        return [
            Message(it.id, it.content, it.reference.message_id if it.reference else None)
            for it in self.channels[chat].history()
            if it.author.bot
        ]

    def catch_up(self) -> None:
        """simcord's clock moves only here, so a slow machine cannot miss an interaction's 3 s."""
        self.backend.advance_clock((self.clock.now() - self.backend.clock.now()).total_seconds())


@asynccontextmanager
async def start(clock: Clock) -> AsyncIterator[Discord]:
    # simcord needs a discord.py client to attach to. This one does nothing.
    async with simcord.run(discord.Client(intents=discord.Intents.default())) as env:
        bridge = Bridge(env.backend)
        async with loopback.serve(*bridge.routes()) as api_url:
            try:
                yield Discord(env, api_url, clock)
            finally:
                # The bot may get round a refusal, as by answering a command with a plain DM.
                assert not bridge.refusals, bridge.refusals
