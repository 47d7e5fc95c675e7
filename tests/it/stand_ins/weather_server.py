"""An MCP server on the official Python SDK. With an argument it serves HTTP, and prints its port."""

import socket
import sys

import uvicorn
from mcp.server.mcpserver import MCPServer
from mcp.types import ToolAnnotations

server = MCPServer("weather")


@server.tool(annotations=ToolAnnotations(readOnlyHint=True))
def forecast(city: str) -> str:
    return f"Sunny in {city}, 21 degrees."


@server.tool()
def add_event(title: str) -> str:
    return f"Added {title}."


if sys.argv[1:]:
    listener = socket.create_server(("127.0.0.1", 0))
    print(listener.getsockname()[1], flush=True)
    uvicorn.Server(uvicorn.Config(server.streamable_http_app(), log_level="error")).run([listener])
else:
    server.run()
