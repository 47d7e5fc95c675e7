//! `/tool`: the buttons under the question of whether a tool may act.

use super::answer::Answer;
use crate::mind::shared::prelude::*;

/// The argument is `yes` or `no`, and the question's number.
pub fn run(cx: &mut Ctx, contact: &mut Contact, argument: &str) -> Result<Answer> {
    let (word, number) = argument.split_once(' ').unwrap_or_default();
    let proposal = questions::proposal(contact).filter(|it| number.parse() == Ok(it.number));
    let act = match (proposal, word) {
        (Some(proposal), "yes") => Act::UseTool(Box::new(proposal.clone())),
        (Some(_), "no") => Act::NeverMind(ActName::UseTool),
        _ => return Ok(Answer::open(cx.say(contact, Phrase::ToolLapsed))),
    };
    questions::close(cx, contact)?;
    Answer::after(cx, contact, act)
}
