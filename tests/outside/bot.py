"""Runs the binary in a folder of its own, on the story's clock."""

import asyncio
import subprocess
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from chat import Platform
from clock import Clock
from waiting import PATIENCE, looks

CLOCK_SHIM = Path(__file__).parent.parent / "it/stand_ins/clock.c"

CONFIG = """
data_dir = "data"
key_file = "key"
web.listen = ""
tools.links = false
conversation = {{ debounce_ms = 0, typing_pace = false }}
persona.timezone = "Europe/Berlin"
access = {{ people = ["{ana}"], groups = ["{group}"] }}
model = {{ base_url = "{model_url}/v1", name = "stand-in" }}
{platform.name} = {{ api_url = "{platform.api_url}", token = "{platform.token}" }}

# Its day is drawn at random, and it does not write first with its hands full.
[life]
reply_delay = "none"
[life.activity_hours]
work = []
training = []
meal = []
grooming = []
commute = []
errands = []
walk = []
"""


class Bot:
    process: asyncio.subprocess.Process

    def __init__(self, binary: Path, folder: Path, clock: Clock) -> None:
        self.binary, self.folder, self.clock = binary, folder, clock

    async def start(self) -> None:
        (self.folder / "offset").write_text(str(self.clock.offset))
        # Nothing is inherited, so no proxy, token or folder of the host's is used.
        environment = {
            "HOME": str(self.folder),
            "TZ": "UTC",
            "LD_PRELOAD": str(self.folder / "clock.so"),
            "CLOCK_OFFSET": str(self.folder / "offset"),
        }
        command = (str(self.binary), "run", "--config", "config.toml")
        with (self.folder / "log").open("a") as log:
            earlier = len(self.log())
            self.process = await asyncio.create_subprocess_exec(
                *command, cwd=self.folder, env=environment, stdout=log, stderr=log
            )
        async for _ in looks("the bot to connect"):
            self.assert_running()
            if "connected to" in self.log()[earlier:]:
                break

    async def stop(self) -> None:
        self.process.terminate()
        status = await asyncio.wait_for(self.process.wait(), PATIENCE)
        assert status == 0, f"the bot stopped with status {status}"

    async def restart_at(self, moment: datetime) -> None:
        """While it runs, it believes a jump of a day only after a minute."""
        await self.stop()
        self.clock.set(moment)
        await self.start()

    def assert_running(self) -> None:
        status = self.process.returncode
        assert status is None, f"the bot exited with status {status}"

    def log(self) -> str:
        return (self.folder / "log").read_text()


@asynccontextmanager
async def installed(
    binary: Path, clock: Clock, platform: Platform, model_url: str
) -> AsyncIterator[Bot]:
    with TemporaryDirectory() as name:
        folder = Path(name)
        subprocess.check_call(["cc", "-shared", "-fPIC", "-o", folder / "clock.so", CLOCK_SHIM])
        ana, group = platform.entry("ana"), platform.entry("group")
        config = CONFIG.format(ana=ana, group=group, model_url=model_url, platform=platform)
        (folder / "config.toml").write_text(config)
        bot = Bot(binary, folder, clock)
        try:
            await bot.start()
            yield bot
        except Exception as failure:
            failure.add_note(f"--- the bot's log\n{bot.log()}")
            raise
        finally:
            if bot.process.returncode is None:
                bot.process.kill()
                await bot.process.wait()
