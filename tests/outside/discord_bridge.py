"""Puts simcord on a socket. It was made for a bot in its own process, so it has no transport."""

import asyncio
import json
from collections.abc import Callable
from itertools import count
from types import SimpleNamespace
from typing import Any

from aiohttp import web
from discord import Intents
from simcord import BackendError
from simcord.backend import Backend
from simcord.gateway import ShardRouter
from simcord.http.router import dispatch

DISPATCH, HEARTBEAT, IDENTIFY, HELLO, HEARTBEAT_ACK = 0, 1, 2, 10, 11

# Discord's OpenAPI description allows null for each: in a reply's reference, and in a command's
# text option. simcord refuses the first, and compares a length with the others.
NULLABLE = {"guild_id", "min_length", "max_length"}


def loads(text: str) -> Any:
    """Leaves out the nulls that simcord cannot take."""

    def fields(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        return {key: value for key, value in pairs if value is not None or key not in NULLABLE}

    return json.loads(text, object_pairs_hook=fields)


class Bridge:
    def __init__(self, backend: Backend) -> None:
        self.backend = backend
        self.refusals: list[str] = []

    def routes(self) -> list[web.RouteDef]:
        return [
            web.get("/api/v10/gateway", self.gateway_url),
            web.route("*", "/api/v10{path:/.*}", self.rest),
            web.get("/", self.gateway),
        ]

    async def gateway_url(self, request: web.Request) -> web.Response:
        return web.json_response({"url": f"ws://{request.host}"})

    async def rest(self, request: web.Request) -> web.Response:
        method, path = request.method, request.match_info["path"]
        body = await request.json(loads=loads) if request.can_read_body else None
        try:
            answer = dispatch(self.backend, method, path, json=body, params=dict(request.query))
        except BackendError as refusal:
            self.refusals.append(f"{method} {path} {body}: {refusal}")
            return web.json_response(refusal.to_json(), status=refusal.status)
        except Exception as crash:
            self.refusals.append(f"{method} {path} {body}: {crash!r}")
            raise
        return web.Response(status=204) if answer is None else web.json_response(answer)

    async def gateway(self, request: web.Request) -> web.WebSocketResponse:
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        await socket.send_json({"op": HELLO, "d": {"heartbeat_interval": 41250}})
        session = None
        try:
            async for frame in socket:
                order = frame.json()
                if order["op"] == HEARTBEAT:
                    await socket.send_json({"op": HEARTBEAT_ACK})
                elif order["op"] == IDENTIFY:
                    session = asyncio.create_task(self.session(socket, order["d"]["intents"]))
        finally:
            if session:
                session.cancel()
        return socket

    async def session(self, socket: web.WebSocketResponse, intents: int) -> None:
        """simcord makes READY and all later events, and withholds what the intents do not cover."""
        events = Events()
        state = SimpleNamespace(parsers=events, intents=Intents(intents), guilds=[])
        router = ShardRouter(self.backend, state, None, shard_count=1, shard_ids=(0,))
        router.identify(0, replay_guilds=True)
        self.backend.subscribers.append(router.feed)
        try:
            for sequence in count(1):
                name, payload = await events.queue.get()
                await socket.send_json({"op": DISPATCH, "s": sequence, "t": name, "d": payload})
        finally:
            self.backend.subscribers.remove(router.feed)


class Events:
    """Takes the place of discord.py's table of parsers, to which simcord hands each event."""

    def __init__(self) -> None:
        self.queue: asyncio.Queue[tuple[str, Any]] = asyncio.Queue()

    def __getitem__(self, name: str) -> Callable[[Any], None]:
        return lambda payload: self.queue.put_nowait((name, payload))
