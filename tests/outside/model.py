"""An OpenAI-compatible server that echoes the person, and words one opener."""

import re
from contextlib import AbstractAsyncContextManager
from typing import Any

from aiohttp import web

import loopback

OPENER = "So how was the interview?"


def start() -> AbstractAsyncContextManager[str]:
    return loopback.serve(web.post("/v1/chat/completions", complete))


async def complete(request: web.Request) -> web.Response:
    message = {"role": "assistant", "content": answer(await request.json())}
    return web.json_response({"choices": [{"message": message, "finish_reason": "stop"}]})


def answer(request: dict[str, Any]) -> str:
    # A reading that finds nothing leaves the turn to the bot's word lists.
    if "response_format" in request:
        return "{}"
    turn = request["messages"][-1]["content"]
    if said := re.sub(r"<note>.*?</note>", "", turn, flags=re.DOTALL).strip():
        return f"You said {said}"
    # Nobody has spoken, so the bot is writing first, and its note gives the topic.
    return OPENER if "job interview" in turn else "SKIP"
