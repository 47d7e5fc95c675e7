//! Asked what their cat is called, a small model says "Whiskers" sooner than that it does not know.

use crate::mind::{
    kernel::prelude::*,
    shared::{identity::Contact, prompt},
};

/// The terms of all that a prompt holds of them, each as a short keyed hash.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Told(Vec<u32>);

fn terms(cx: &Ctx, text: &str) -> Vec<u32> {
    Terms::of(&cx.config.search_words, text)
        .0
        .iter()
        .map(|term| cx.global.hash(term) as u32)
        .collect()
}

impl Told {
    /// In a crisis, no question is one of fact.
    pub fn is_asked_for(cx: &Ctx, contact: &Contact, said: &str) -> bool {
        contact.member.distress_at(cx.now).is_none()
            && Analysis::of(cx.config, said).shows(Cue::AboutThemselves)
    }

    /// `None` unless they ask for a fact of their own life, and the prompt has no word on its subject.
    pub fn if_answer_is_in_doubt(
        cx: &Ctx,
        contact: &Contact,
        said: &str,
        prompt: &Prompt,
    ) -> Option<Self> {
        if !Self::is_asked_for(cx, contact, said) {
            return None;
        }
        let theirs = prompt.turns.iter().filter(|turn| turn.role == Role::User);
        let mut told = Vec::from_iter(theirs.flat_map(|turn| terms(cx, &turn.text)));
        // The question is in the prompt too, once.
        for term in terms(cx, said) {
            told.iter().position(|it| *it == term).map(|at| told.swap_remove(at));
        }
        let own_note = prompt::voice(cx, contact).instruct(Instruction::TheirLife);
        let scaffolding = terms(cx, &format!("{own_note} {}", contact.name()));
        told.retain(|term| !scaffolding.contains(term));
        told.sort_unstable();
        told.dedup();
        let told = Self(told);
        (!told.bears_out(cx, said)).then_some(told)
    }

    pub fn bears_out(&self, cx: &Ctx, answer: &str) -> bool {
        terms(cx, answer).iter().any(|term| self.0.contains(term))
    }
}
