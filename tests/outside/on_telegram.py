"""Telegram as telegram-test-api plays it."""

import asyncio
import json
from asyncio.subprocess import PIPE, Process
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

from aiohttp import ClientSession

from chat import Chat, Message, Person
from clock import Clock

IDS: dict[Chat, int] = {"ana": 101, "stranger": 102, "group": -1001234}


class Telegram:
    name = "telegram"
    token = "666:stand-in"

    def __init__(self, node: Process, api_url: str, http: ClientSession, clock: Clock) -> None:
        self.node, self.api_url, self.http, self.clock = node, api_url, http, clock

    def entry(self, chat: Chat) -> str:
        return f"telegram:{IDS[chat]}"

    async def dm(self, person: Person, text: str) -> None:
        await self.post("sendMessage", await self.make("makeMessage", person, person, text))

    async def command(self, name: str, argument: str) -> None:
        command = await self.make("makeCommand", "ana", "ana", f"/{name} {argument}")
        await self.post("sendCommand", command)

    async def press(self, message: Message, label: str) -> None:
        [stored] = [it for it in await self.history() if it["messageId"] == message.id]
        rows = stored["message"]["reply_markup"]["inline_keyboard"]
        [data] = [key["callback_data"] for row in rows for key in row if key["text"] == label]
        # The Bot API requires these two of every message, and the package leaves them out here.
        pressed = {"message_id": message.id, "date": self.date()}
        press = await self.make("makeCallbackQuery", "ana", "ana", data, message=pressed)
        await self.post("sendCallback", press)

    async def mention(self, text: str) -> int:
        tag = "@" + (await self.post(f"bot{self.token}/getMe", {}))["username"]
        said = await self.make("makeMessage", "ana", "group", f"{tag} {text}")
        await self.post("sendMessage", said)
        [stored] = [it for it in await self.history() if it.get("message") == said]
        return int(stored["messageId"])

    async def from_bot(self, chat: Chat) -> list[Message]:
        messages = []
        for stored in await self.history():
            # A button press has no `message`, and only the bot's have a `chat_id`.
            sent = stored.get("message", {})
            if sent.get("chat_id") == IDS[chat]:
                reply_to = sent.get("reply_parameters", {}).get("message_id")
                messages.append(Message(stored["messageId"], sent["text"], reply_to))
        return messages

    async def make(self, maker: str, person: Person, chat: Chat, text: str, **more: Any) -> Any:
        """Has the package's client make a payload, dated by the story's clock."""
        kind = "supergroup" if chat == "group" else "private"
        sender = {"userId": IDS[person], "firstName": person, "chatId": IDS[chat], "type": kind}
        more["date"] = self.date()
        order = {"token": self.token, "sender": sender, "maker": maker, "text": text, "more": more}
        assert self.node.stdin
        self.node.stdin.write(json.dumps(order).encode() + b"\n")
        return await printed(self.node)

    def date(self) -> int:
        return int(self.clock.now().timestamp())

    async def history(self) -> Any:
        return await self.post("getUpdatesHistory", {"token": self.token})

    async def post(self, path: str, body: Any) -> Any:
        async with self.http.post(f"{self.api_url}/{path}", json=body) as response:
            return (await response.json())["result"]


async def printed(node: Process) -> Any:
    assert node.stdout
    line = await node.stdout.readline()
    assert line, "telegram.js has exited"
    return json.loads(line)


@asynccontextmanager
async def start(clock: Clock) -> AsyncIterator[Telegram]:
    script = Path(__file__).with_name("telegram.js")
    node = await asyncio.create_subprocess_exec("node", script, stdin=PIPE, stdout=PIPE)
    try:
        async with ClientSession(raise_for_status=True) as http:
            yield Telegram(node, await printed(node), http, clock)
    finally:
        assert node.stdin
        node.stdin.close()
        await node.wait()
