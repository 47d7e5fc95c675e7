// Starts telegram-test-api and prints its address. Then, for each line of JSON that it reads, it
// prints the payload that the package's client makes of it. It exits at the end of its input.

const { createInterface } = require("node:readline");
const express = require("express");
const TelegramServer = require("telegram-test-api");

async function main() {
  // By default it forgets a message after a minute.
  const telegram = new TelegramServer({ host: "127.0.0.1", storeTimeout: 3600 });
  // The constructor reads 0, for any free port, as 9000.
  telegram.config.port = 0;
  // The package lacks this method of the Bot API, and its 500 has the bot warn of an outage.
  telegram.webServer = express()
    .post("/bot:token/setMyCommands", (_, response) => response.json({ ok: true, result: true }))
    .use(telegram.webServer);
  await telegram.start();
  console.log(JSON.stringify(`http://127.0.0.1:${telegram.server.address().port}`));

  for await (const line of createInterface({ input: process.stdin })) {
    const { token, sender, maker, text, more } = JSON.parse(line);
    console.log(JSON.stringify(telegram.getClient(token, sender)[maker](text, more)));
  }
  process.exit();
}

main();
