"""An MCP client on the official Python SDK. It takes a URL and a token, or a command and its argument."""

import asyncio
import sys

import httpx2
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client


def server():
    where, more = sys.argv[1:]
    if not where.startswith("http://"):
        return StdioServerParameters(command=where, args=[more])
    http = httpx2.AsyncClient(headers={"Authorization": f"Bearer {more}"}, timeout=45)
    return streamable_http_client(where, http_client=http)


async def visit(mode):
    async with Client(server(), mode=mode) as client:
        unused = {tool.name for tool in (await client.list_tools()).tools}

        # The SDK checks each answer against the tool's output schema.
        async def call(tool, **arguments):
            unused.discard(tool)
            result = await client.call_tool(tool, arguments)
            assert not result.is_error, result
            return result.structured_content

        added = await call("add_episode", group_id=mode, episode_body="green tea")
        [found] = (await call("search", group_id=mode, query="tea"))["episodes"]
        assert found["id"] == added["id"]
        assert (await call("list_facts", group_id="g"))["facts"]
        assert (await call("list_open_loops", group_id="g"))["loops"]
        await call("get_insights", group_id="g")
        await call("list_groups")
        await call("get_episode", id=added["id"])
        await call("delete_episode", id=added["id"])
        await call("delete_group", group_id=mode)
        assert not unused, unused
        print(f"{mode}: {found['episode_body']}")


# The newest protocol, and the one with a handshake.
for mode in ["auto", "legacy"]:
    asyncio.run(visit(mode))
