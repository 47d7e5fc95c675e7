//! The dashboard's pages, rendered on the server. `maud` escapes every value that goes into one.

mod changes;
mod chat;
mod collected;
mod cost;
mod decisions;
mod deliberation;
mod frame;
mod health;
mod insights;
mod life;
mod memory;
mod names;
mod people;
mod person;
mod scope;
mod troubles;

use axum::{
    Router,
    response::{Html, Redirect},
    routing::{get, post},
};

pub use frame::fault;
pub use health::queues;

use super::fault::Fault;
use crate::runtime::Handles;

type Page = Result<Html<String>, Fault>;

pub fn routes() -> Router<Handles> {
    Router::new()
        .route("/", get(life::show))
        .route("/people", get(people::show))
        .route("/people/collected", get(collected::show))
        .route("/people/collected.csv", get(collected::download))
        .route("/decisions", get(decisions::show))
        .route("/opinion", get(deliberation::show))
        .route("/memory", get(memory::show))
        .route("/memory/change", post(changes::make).get(async || Redirect::to("/memory")))
        .route("/chat", get(chat::show).post(chat::play))
        .route("/cost", get(cost::show))
        .route("/health", get(health::show))
}

#[cfg(test)]
mod tests {
    use strum::VariantNames;

    use super::changes::Done;
    use crate::{
        chat::Language,
        config::DashboardWords,
        memory::{MatterKind, Relation},
        mind::{
            journal::*,
            views::{self, troubles::*},
        },
    };

    /// Another test holds the Chinese labels to the English ones.
    #[test]
    fn every_value_that_a_page_may_show_has_a_label() {
        let (words, mut missing) = (DashboardWords::load(None).unwrap(), Vec::new());
        for (table, keys) in [
            ("act", ActName::VARIANTS),
            ("act_by", By::VARIANTS),
            ("act_outcome", Outcome::VARIANTS),
            ("ailment", Ailment::VARIANTS),
            ("cap", Cap::VARIANTS),
            ("cure", Ailment::VARIANTS),
            ("done", Done::VARIANTS),
            ("hold", Hold::VARIANTS),
            ("lookup", Lookup::VARIANTS),
            ("loop", MatterKind::VARIANTS),
            ("occasion", Reason::VARIANTS),
            ("outcome", views::Outcome::VARIANTS),
            ("purpose", CallPurpose::VARIANTS),
            ("reason", Reason::VARIANTS),
            ("relation", Relation::VARIANTS),
            ("service", Service::VARIANTS),
            ("setback", Setback::VARIANTS),
            ("source", Source::VARIANTS),
            ("trigger", Trigger::VARIANTS),
            ("verdict", NoVerdict::VARIANTS),
        ] {
            let lacking =
                keys.iter().filter(|key| words.get(Language::ENGLISH, table, key).is_none());
            missing.extend(lacking.map(|key| format!("{table}.{key}")));
        }
        assert_eq!(missing, [""; 0]);
    }
}
