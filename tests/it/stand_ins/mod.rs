//! Loopback stand-ins for Discord, Telegram, a model, a web site and an MCP server, which hold
//! the bot to the real rules.

mod discord;
mod files;
mod ledger;
mod mcp;
mod model;
pub mod server;
mod site;
mod sound;
mod speech;
mod telegram;
mod trouble;

pub use discord::{Discord, Gateway};
pub use files::Upload;
pub use ledger::{Accepted, Fault, Ledger, Sent};
pub use mcp::Mcp;
pub use model::{Answer, Hold, Model};
pub use site::{Site, pdf, pdf_of};
pub use sound::Played;
pub use speech::{Habit, Speech};
pub use telegram::Telegram;
pub use trouble::{Trouble, Troubles};

/// What people can do on either platform. A person's DM has the person's number.
pub trait Platform: Sized + Sync {
    const NAME: &str;
    const TOKEN: &str;
    /// The number of the one group chat.
    const GROUP: i64;
    /// Discord's nonce hides a message that is sent again, and Telegram has nothing like it.
    const COPIES_AFTER_A_REPEAT: usize;
    /// The route by which a message is sent, for [`Troubles::plan`].
    const SEND: &str;

    /// Refuses connections until [`Platform::come_up`].
    fn down() -> Self;
    fn come_up(&self);
    fn url(&self) -> String;
    fn ledger(&self) -> &Ledger;
    fn troubles(&self) -> &Troubles;

    fn dm(&self, from: i64, text: &str);
    fn say_in_group(&self, from: i64, text: &str);
    fn mention(&self, from: i64, text: &str);
    fn mention_as_another_bot(&self, text: &str);
    /// In the chat of `message`, with the platform's own way to reply.
    fn reply(&self, from: i64, message: &Sent, text: &str);
    /// Rewrites the DM that says `old`.
    fn edit(&self, old: &str, new: &str);
    /// In a DM. Several files are an album.
    fn upload(&self, from: i64, caption: &str, files: &[Upload]);
    /// Picks a command from the platform's menu.
    fn command(&self, from: i64, chat: i64, name: &str, argument: &str);
    fn press(&self, from: i64, message: &Sent, command: &str);
    fn react(&self, from: i64, message: &Sent);
    fn block(&self, from: i64);

    fn start() -> Self {
        let platform = Self::down();
        platform.come_up();
        platform
    }

    /// Its table in the configuration.
    fn config(&self) -> String {
        format!("[{}]\ntoken = {:?}\napi_url = {:?}\n", Self::NAME, Self::TOKEN, self.url())
    }

    /// A person or a group as the access lists name it.
    fn entry(number: i64) -> String {
        format!("{}:{number}", Self::NAME)
    }
}
