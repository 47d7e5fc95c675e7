"""Two days with Ana, the same on each platform. Each scene builds on those before it."""

import re
from datetime import datetime

from bot import Bot
from chat import Chat, Message, Platform
from model import OPENER
from waiting import looks

BEGINNING = datetime.fromisoformat("2030-01-08T17:10+01:00")
REMINDER_DUE = datetime.fromisoformat("2030-01-08T18:00+01:00")
# It takes the interview to be over at 17:00. If it starts more than 30 minutes after that, it puts
# the question off by a random time, so that no burst of openers follows downtime.
AFTER_THE_INTERVIEW = datetime.fromisoformat("2030-01-09T17:10+01:00")


async def a_dm_gets_the_models_reply(platform: Platform, bot: Bot) -> None:
    await platform.dm("ana", "the kettle is on")
    await expect(platform, bot, "ana", "You said the kettle is on")


async def a_stranger_is_refused(platform: Platform, bot: Bot) -> None:
    await platform.dm("stranger", "let me in")
    refusal = await expect(platform, bot, "stranger", "This is a private bot")
    assert platform.entry("stranger") in refusal.text, refusal


async def a_mention_in_the_group_is_answered(platform: Platform, bot: Bot) -> None:
    question = await platform.mention("tea or coffee?")
    answer = await expect(platform, bot, "group", "tea or coffee?")
    assert answer.text.startswith("You said") and answer.reply_to == question, answer


async def a_command_takes_its_argument(platform: Platform, bot: Bot) -> None:
    await platform.command("timezone", "Berlin")
    await expect(platform, bot, "ana", "Your time zone is Europe/Berlin")


async def a_button_undoes_a_reminder(platform: Platform, bot: Bot) -> None:
    await platform.dm("ana", "remind me at 5:55pm to water the fern")
    await platform.press(await expect(platform, bot, "ana", "Reminder set for"), "Undo")
    undone = await expect(platform, bot, "ana", "Undone.")
    assert "water the fern" in undone.text, undone


async def a_reminder_in_words_arrives(platform: Platform, bot: Bot) -> None:
    await platform.dm("ana", "remind me at 6pm to call mum")
    await expect(platform, bot, "ana", ": call mum")
    assert not await sent(platform, "ana", "⏰")
    await bot.restart_at(REMINDER_DUE)
    await expect(platform, bot, "ana", "⏰ call mum")


async def it_writes_first_about_a_plan(platform: Platform, bot: Bot) -> None:
    await platform.command("reachout", "on")
    await expect(platform, bot, "ana", "I'll write first")
    await platform.dm("ana", "job interview tomorrow at 3pm")
    await expect(platform, bot, "ana", "You said job interview")
    assert not await sent(platform, "ana", OPENER)
    await bot.restart_at(AFTER_THE_INTERVIEW)
    await expect(platform, bot, "ana", OPENER)
    await platform.dm("ana", "it went well")
    await expect(platform, bot, "ana", "You said it went well")


async def nothing_came_twice_or_was_warned_of(platform: Platform, bot: Bot) -> None:
    await bot.stop()
    for words in ("You said the kettle", "You said job interview", "⏰", OPENER):
        messages = await sent(platform, "ana", words)
        assert len(messages) == 1, messages
    for chat in ("stranger", "group"):
        messages = await platform.from_bot(chat)
        assert len(messages) == 1, messages
    # It gets by without what a platform refuses or it cannot read, and only its log tells.
    assert not re.search("WARN|ERROR|panicked", bot.log()), "the bot's log has a warning"


SCENES = (
    a_dm_gets_the_models_reply,
    a_stranger_is_refused,
    a_mention_in_the_group_is_answered,
    a_command_takes_its_argument,
    a_button_undoes_a_reminder,
    a_reminder_in_words_arrives,
    it_writes_first_about_a_plan,
    nothing_came_twice_or_was_warned_of,
)


async def sent(platform: Platform, chat: Chat, words: str) -> list[Message]:
    return [message for message in await platform.from_bot(chat) if words in message.text]


async def expect(platform: Platform, bot: Bot, chat: Chat, words: str) -> Message:
    try:
        async for _ in looks(repr(words)):
            bot.assert_running()
            if found := await sent(platform, chat, words):
                break
    except AssertionError as failure:
        failure.add_note("\n".join(["--- the bot sent", *map(str, await platform.from_bot(chat))]))
        raise
    return found[0]
