"""Waits for a condition, never for a time."""

import asyncio
from collections.abc import AsyncIterator

# In seconds. Only a failing run waits this long.
PATIENCE = 60


async def looks(what: str) -> AsyncIterator[None]:
    """Yields for each look at `what`, and fails unless the caller leaves its loop."""
    for _ in range(PATIENCE * 10):
        yield
        await asyncio.sleep(0.1)
    raise AssertionError(f"waited in vain for {what}")
