//! The store as a whole: erasing from it, its format, and its size over a year.

mod erasure;
mod format;
mod random;
mod year;

use serde_json::json;

use super::story::*;
use crate::folders::noise;
use betimes::{
    memory::{NewEpisode, Provenance, Speaker},
    mind::{admin, admin::Bring},
    store::Store,
};

/// On Discord, which leaves a kind of record that Telegram does not.
const CY: AccountId = AccountId::new(Platform::Discord, 424_242);
const GUILD: ChatId = ChatId::Group(GroupId::new(Platform::Discord, 77));
const DEE: AccountId = AccountId::new(Platform::Discord, 535_353);

const EVERYTHING_ON: &str = "
memory.extract = true
model.embeddings = 'small'
semantic_deliberation.enabled = true
";

fn settings(more: &str) -> String {
    format!("{MODEL}{EVERYTHING_ON}{more}")
}

/// A model that notes where people live, what they leave open, and their strain.
fn note_taker(request: &Request) -> Option<Result<String, ModelFailure>> {
    let Task::Extraction { .. } = request.prompt.task else { return Some(Ok("I see.".to_owned())) };
    let (mut facts, mut loops, mut signals) = (Vec::new(), Vec::new(), Vec::new());
    for (line, text) in request.prompt.turns[0].text.lines().filter_map(|it| it.split_once(". [")) {
        let after = |words| text.split_once(words).map(|(_, rest): (_, &str)| rest);
        facts.extend(after("I live in ").map(|town| {
            let sentence = format!("Lives in {town}");
            json!({"line": line, "subject": "I", "relation": "lives_in", "object": town, "sentence": sentence})
        }));
        loops.extend(
            after("I decided to ").map(|it| json!({"line": line, "kind": "decision", "text": it})),
        );
        signals.extend(
            after("stressed about ")
                .map(|it| json!({"line": line, "kind": "stressed", "about": it})),
        );
    }
    Some(Ok(json!({"facts": facts, "loops": loops, "signals": signals}).to_string()))
}

impl Story {
    fn with_a_note_taker(mut self) -> Self {
        self.model = Box::new(note_taker);
        self.embedder = |text| Some(vec![1.0, (text.len() % 7) as f32]);
        self
    }

    fn say_in(&mut self, chat: ChatId, from: AccountId, text: &str) -> String {
        let message = self.message(from, chat, text);
        self.receive(message)
    }
}

/// Leaves a record of every kind. All that Cy says holds "marmalade" or "Quincy".
fn full_story(store: Store) -> Story {
    let enquiry = settings("persona.playbook = 'enquiry'");
    let mut story = Story::over(store, &enquiry, 1, day(0, "09:00")).with_a_note_taker();
    story.say(CY, "I'm looking for a marmalade pan");
    story.reconfigure(&settings(super::gates::FREE));
    story.say(BO, "/forget confirm");
    let (from, to) = (GroupId::new(Platform::Telegram, -3), CLUB);
    story.handle(Event::Incoming(Incoming::GroupMoved { from, to }));

    let episodes = vec![NewEpisode {
        identity: "1".to_owned(),
        speaker: Speaker::Person("Cy".to_owned()),
        at: Some(day(-3, "19:00")),
        text: "marmalade of old".to_owned(),
        provenance: Provenance::default(),
    }];
    story.request(move |cx| {
        admin::backfill(cx, vec![Bring { group_id: CY.to_string(), episodes, extract: true }])
    });

    story.say(CY, "/timezone Africa/Abidjan");
    for chat in [ChatId::Dm(CY), GUILD] {
        for text in [
            "/reachout on",
            "/remember marmalade on Sundays",
            "/remind in 40d stir the marmalade",
            "I live in Quincy",
            "I decided to sell the marmalade",
        ] {
            story.pass("1m").say_in(chat, CY, text);
        }
    }
    story.pass("1m").say_in(GUILD, DEE, "I live in Bergen");
    story.say(DEE, &format!("A long letter, which the disk keeps in pieces. 聊 {}", noise(9000)));
    story.say(CY, "marmalade exam today at 11am");
    story.say(CY, "my grandmother died last night and I feel awful, she made marmalade");
    for number in 2..19 {
        story.at(day(number, "12:00")).say(CY, "the marmalade is mild here");
        if number > 15 {
            story.pass("1m").say(CY, "I'm so stressed about the marmalade");
        }
    }
    story.pass("1h").say(DEE, "the rain has not stopped all week");
    story.answers(Err(ModelFailure::TimedOut));
    story.pass("11m").answers(Ok("I see."));

    // The story ends with that extraction failing, and a message and a call under way.
    story.platform = Box::new(|_| None);
    story.say_in(GUILD, CY, "marmalade, anyone?");
    story.model = Box::new(|_| None);
    story.say(CY, "one more thing about marmalade");
    story.platform = Box::new(|_| Some(Delivery::Sent));
    story.with_a_note_taker()
}
