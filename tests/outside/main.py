"""Plays the story on both platforms at once, each with a bot of its own."""

import asyncio
import sys
import traceback
from pathlib import Path

import bot
import model
import on_discord
import on_telegram
import story
from chat import Starter
from clock import Clock


async def passes(name: str, start: Starter, binary: Path) -> bool:
    clock = Clock(story.BEGINNING)
    try:
        async with model.start() as model_url, start(clock) as platform:
            async with bot.installed(binary, clock, platform, model_url) as betimes:
                for scene in story.SCENES:
                    await scene(platform, betimes)
                    print(f"ok      {name}: {scene.__name__}", flush=True)
    except Exception:
        print(f"FAILED  {name}\n{traceback.format_exc()}", flush=True)
        return False
    return True


async def main(binary: Path) -> int:
    results = await asyncio.gather(
        passes("Discord", on_discord.start, binary), passes("Telegram", on_telegram.start, binary)
    )
    return 0 if all(results) else 1


sys.exit(asyncio.run(main(Path(sys.argv[1]).resolve(strict=True))))
