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
