//! Edits, deletions and quotes, as the next prompt shows them.

use serde_json::json;

use crate::{
    harness::wait_until,
    scene::{ANA, BO, Scene, on_both_platforms},
    stand_ins::{Answer, Discord, Platform, Sent},
};

on_both_platforms!(an_edit_changes_the_next_prompt_and_is_not_answered, a_quote_is_in_the_prompt);

/// The answer does not echo it, so that the words are in the history once.
fn tell<P: Platform>(scene: &Scene<P>, text: &str) {
    scene.model.on(text, [Answer::text("Noted.")]);
    scene.platform.dm(ANA, text);
    scene.ledger().wait_for_text(ANA, "Noted.");
}

fn an_edit_changes_the_next_prompt_and_is_not_answered<P: Platform>() {
    let scene = Scene::<P>::start();
    tell(&scene, "my cat is Miso");
    scene.platform.edit("my cat is Miso", "my cat is Mochi");
    let prompt = scene.prompt_for(ANA, "her name?");
    assert!(prompt.contains("my cat is Mochi") && !prompt.contains("Miso"), "{prompt}");
    assert_eq!(scene.model.requests().len(), 2);
}

fn a_quote_is_in_the_prompt<P: Platform>() {
    let scene = Scene::<P>::start();
    for chat in [ANA, P::GROUP] {
        // Older than anything in the history.
        let old = Sent { id: 7, chat, text: "Try the oolong".to_owned(), ..Sent::default() };
        let question = format!("why that one, in {chat}?");
        scene.platform.reply(ANA, &old, &question);
        scene.ledger().wait_for_text(chat, "why that one");
        let prompt = scene.model.requests_about(&question)[0].to_string();
        assert!(prompt.contains("Try the oolong"), "{prompt}");
    }
}

#[test]
fn a_link_that_unfurls_leaves_the_words_alone() {
    let scene = Scene::<Discord>::start();
    tell(&scene, "my cat is Miso");
    scene.platform.update("Miso", json!({"content": "", "embeds": [{"title": "Cats"}]}));
    assert!(scene.prompt_for(ANA, "her name?").contains("my cat is Miso"));
}

#[test]
fn a_deleted_dm_leaves_the_prompt_and_the_store() {
    let mut scene = Scene::<Discord>::start();
    tell(&scene, "my cat is Miso");
    // A deletion names only the channel, which it has not yet seen in this run.
    assert_eq!(scene.bot.terminate(), Some(0));
    scene.start_bot();
    scene.platform.delete(&["Miso"]);
    wait_until("the deletion", || !scene.bot.export().contains("Miso"));
    let prompt = scene.prompt_for(ANA, "her name?");
    assert!(!prompt.contains("Noted.") && !prompt.contains("Miso"), "{prompt}");
}

#[test]
fn a_bulk_deletion_takes_each_message_out_of_the_prompt() {
    let scene = Scene::<Discord>::start();
    for (person, words, answer) in
        [(ANA, "apples", "One."), (BO, "pears", "Two."), (ANA, "plums", "Three.")]
    {
        scene.model.on(words, [Answer::text(answer)]);
        scene.platform.mention(person, words);
        scene.ledger().wait_for_text(Discord::GROUP, answer);
    }
    scene.platform.delete(&["apples", "pears"]);
    scene.settle(Discord::GROUP);
    let prompt = scene.model.requests_about("marker")[0].to_string();
    assert_eq!(
        ["apples", "pears", "plums"].map(|it| prompt.contains(it)),
        [false, false, true],
        "{prompt}"
    );
}
