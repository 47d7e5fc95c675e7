//! The chat commands, and how one is told from ordinary text.

use strum::{IntoStaticStr, VariantArray};

/// In the order of the menu.
#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum CommandName {
    Start,
    Help,
    Privacy,
    Reachout,
    Snooze,
    Quiet,
    Timezone,
    Language,
    Voice,
    Remind,
    Undo,
    Retry,
    New,
    Remember,
    Status,
    Why,
    Memory,
    Persona,
    Link,
    Unlink,
    Listen,
    Group,
    Export,
    Forget,
    Admit,
    Usage,
    Pause,
    Sticker,
    /// Only buttons send it, so no menu lists it.
    Tool,
}

impl CommandName {
    pub const ALL: &[Self] = Self::VARIANTS;

    pub fn as_str(self) -> &'static str {
        self.into()
    }

    pub fn takes_argument(self) -> bool {
        use CommandName::*;
        matches!(
            self,
            Reachout
                | Snooze
                | Quiet
                | Timezone
                | Language
                | Voice
                | Remind
                | Remember
                | Memory
                | Forget
                | Admit
                | Pause
                | Persona
                | Link
                | Listen
                | Group
        )
    }

    /// It bears on all the characters that share a token.
    pub fn is_for_the_household(self) -> bool {
        use CommandName::*;
        matches!(
            self,
            Persona | Link | Unlink | Listen | Group | Export | Forget | Admit | Usage | Pause
        )
    }

    pub fn is_for_owners(self) -> bool {
        matches!(self, Self::Admit | Self::Usage | Self::Pause | Self::Sticker)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Command<'a> {
    /// `None` for a name that is no command of ours, such as a typo.
    pub name: Option<CommandName>,
    pub argument: &'a str,
}

impl<'a> Command<'a> {
    pub fn confirms_erasure(self) -> bool {
        self.name == Some(CommandName::Forget) && self.argument.eq_ignore_ascii_case("confirm")
    }

    /// It is about their own data, which stays theirs whether or not they are admitted.
    pub fn claims_data(self) -> bool {
        matches!(self.name, Some(CommandName::Export | CommandName::Forget | CommandName::Unlink))
            || self.name == Some(CommandName::Listen) && self.argument.eq_ignore_ascii_case("off")
    }

    /// A path such as `/etc/hosts` is ordinary text.
    pub fn parse(text: &'a str) -> Option<Self> {
        let rest = text.trim().strip_prefix(['/', '／'])?;
        // Chinese is typed without a space after the name.
        let end = rest.find(|c: char| c.is_whitespace() || !c.is_ascii()).unwrap_or(rest.len());
        let (word, argument) = rest.split_at(end);
        // "/why?"
        let word = word.trim_end_matches(['?', '!', '.']);
        if word.is_empty() || !word.bytes().all(|byte| byte.is_ascii_alphabetic()) {
            return None;
        }
        let name = CommandName::ALL.iter().find(|name| name.as_str().eq_ignore_ascii_case(word));
        Some(Self { name: name.copied(), argument: argument.trim() })
    }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, sample::select, test_runner::RngSeed};

    use super::*;

    #[test]
    fn commands_are_told_from_text() {
        let read = |text| Command::parse(text).map(|command| (command.name, command.argument));
        assert_eq!(read(" /ReachOut  on "), Some((Some(CommandName::Reachout), "on")));
        assert_eq!(read("／remind八点吃药"), Some((Some(CommandName::Remind), "八点吃药")));
        assert_eq!(read("/reachot on"), Some((None, "on")));
        assert_eq!(read("/why?"), Some((Some(CommandName::Why), "")));
        for text in ["/etc/hosts is broken", "/", "/ hi", "either/or", "/3", "/..."] {
            assert_eq!(read(text), None, "{text}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn a_command_keeps_its_argument_however_it_is_typed(
            name in select(CommandName::ALL),
            slash in "[ \n\u{3000}]{0,2}[/／]",
            capitals in 0..3_usize,
            gap in "[ \t\n\u{a0}\u{3000}]{1,3}",
            argument in "(?s).{0,30}",
        ) {
            let (head, tail) = name.as_str().split_at(capitals);
            let text = format!("{slash}{}{tail}{gap}{argument}", head.to_uppercase());
            let expected = Command { name: Some(name), argument: argument.trim() };
            prop_assert_eq!(Command::parse(&text), Some(expected));
        }

        #[test]
        fn only_a_leading_slash_and_a_whole_name_make_a_command(
            text in "(/|／| |new|why|forget|s|_|\\?|é|聊|\u{301}|.){0,6}",
        ) {
            if let Some(Command { name: Some(name), argument }) = Command::parse(&text) {
                let typed = text.trim().strip_suffix(argument).unwrap().trim_end();
                let typed = typed.strip_prefix(['/', '／']).unwrap();
                prop_assert_eq!(typed.trim_end_matches(['?', '!', '.']).to_lowercase(), name.as_str());
            }
        }
    }
}
