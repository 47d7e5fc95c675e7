//! Asking which provider is to write: its key, one of the models that it lists, and its price.

use std::io::{self, Write};

use anyhow::Result;

use super::{
    findings::{report, try_provider},
    interview::{Draft, Interview},
};
use crate::{
    chat::{Amount, ModelFailure},
    config::{Address, Provider},
    model::{self, Models},
    platform::{Finding, terminal::printable},
};

/// A gateway lists hundreds.
const MOST_SHOWN: usize = 25;

pub fn names() -> String {
    Provider::ALL.map(|it| it.name).join(", ")
}

pub struct Server {
    url: String,
    /// Empty if it has none.
    usual_model: &'static str,
}

impl Server {
    pub fn named(answer: &str) -> Result<Self, String> {
        let known = Provider::ALL.into_iter().find(|it| it.name.eq_ignore_ascii_case(answer));
        let url = match known {
            Some(provider) => provider.url.to_owned(),
            None => Address::try_from(answer.to_owned())?.as_str().to_owned(),
        };
        Ok(Self { usual_model: Provider::at(&url).map_or("", |it| it.model), url })
    }

    /// Returns false, and changes nothing, if it has failed and they want to try again.
    pub fn set_up(&self, interview: &mut Interview, draft: &mut Draft) -> Result<bool> {
        let mut tried = draft.clone();
        tried.set("model", "base_url", &*self.url);
        if let Some(key) = interview.ask_secret("API key, or Enter if it needs none")? {
            tried.set_secret("model", "api_key", "model", key);
        }
        let findings = self.choose_and_try(interview, &mut tried)?;
        if report(&findings)? > 0 && !interview.keeps_it()? {
            return Ok(false);
        }
        *draft = tried;
        ask_for_price(interview, draft).map(|()| true)
    }

    fn choose_and_try(&self, interview: &mut Interview, draft: &mut Draft) -> Result<Vec<Finding>> {
        let listed = match interview.threads.block_on(model::on_offer(&draft.settings()?.model)) {
            Err(failure @ ModelFailure::KeyRejected(_)) => {
                return Ok(vec![Finding::Problem(failure.to_string())]);
            }
            // Some servers answer without listing anything.
            listed => listed.unwrap_or_default(),
        };
        draft.set("model", "name", self.choose(interview, listed)?);
        let settings = draft.settings()?;
        let models = Models::new(&settings)?;
        Ok(Vec::from_iter(interview.threads.block_on(try_provider(&models, &settings.model))))
    }

    fn choose(&self, interview: &mut Interview, mut listed: Vec<String>) -> Result<String> {
        listed.sort_by_key(|it| (it != self.usual_model, it.clone()));
        let mut shown = listed.clone();
        loop {
            for (number, name) in (1..).zip(shown.iter().take(MOST_SHOWN)) {
                writeln!(io::stdout(), "{number:>4}  {}", printable(name))?;
            }
            if shown.len() > MOST_SHOWN {
                writeln!(
                    io::stdout(),
                    "      and {} more; type part of a name to see them",
                    shown.len() - MOST_SHOWN
                )?;
            }
            let named = |it: &str| {
                if it.is_empty() { Err("a name is needed".to_owned()) } else { Ok(it.to_owned()) }
            };
            // The first of several may be a model for embeddings or pictures.
            let usual = match &shown[..] {
                [] => self.usual_model,
                [first, others @ ..] if others.is_empty() || first == self.usual_model => first,
                _ => "",
            };
            let answer = interview.ask("Which model", &printable(usual), named)?;
            let place = answer.parse::<usize>().ok().filter(|it| (1..=MOST_SHOWN).contains(it));
            if let Some(name) = place.and_then(|it| shown.get(it - 1)) {
                return Ok(name.clone());
            }
            let holds_it = |it: &&String| it.to_lowercase().contains(&answer.to_lowercase());
            shown = listed.iter().filter(holds_it).cloned().collect();
            // One that is not listed may still be served, which the try shows.
            if shown.is_empty() || listed.contains(&answer) {
                return Ok(answer);
            }
        }
    }
}

fn ask_for_price(interview: &mut Interview, draft: &mut Draft) -> Result<()> {
    writeln!(
        io::stdout(),
        "With the provider's price for a million tokens, it shows and caps what it spends."
    )?;
    let read = |answer: &str| match &amounts(answer)?[..] {
        [] => Ok(None),
        &[input, output] => Ok(Some(toml::toml! { input = input output = output })),
        &[input, cached, output] => {
            Ok(Some(toml::toml! { input = input cached = cached output = output }))
        }
        _ => Err("give three amounts, as in 0.10 0.01 0.40".to_owned()),
    };
    let Some(price) = interview.ask("Price of input, cached input and output", "none", read)?
    else {
        return Ok(());
    };
    draft.set("model", "price", price);
    let read = |answer: &str| match &amounts(answer)?[..] {
        [_, _, ..] => Err("give one amount, or none".to_owned()),
        [0.0] => Err("0 would stop every call; for no cap, answer none".to_owned()),
        one => Ok(one.first().copied()),
    };
    if let Some(cap) = interview.ask("The most to spend in a day", "1.00", read)? {
        draft.set("model", "daily_spend", cap);
    }
    Ok(())
}

/// As they are copied from a price list: "$0.10, $0.01, $0.40", or with decimal commas.
fn amounts(answer: &str) -> Result<Vec<f64>, String> {
    let words = answer.split(|it: char| it.is_whitespace() || it == '/');
    let numbers = words.map(|it| it.trim_matches(['$', '€', '£', '¥', ',']));
    let read = |it: &str| {
        if it.split_once(',').is_some_and(|(whole, rest)| whole != "0" && rest.len() == 3) {
            return Err(format!(
                "the comma in `{it}` could mean two things; leave it out, or write a point"
            ));
        }
        let number =
            it.replace(',', ".").parse().map_err(|_| format!("`{it}` is not an amount"))?;
        Amount::try_from(number).map(|_| number).map_err(str::to_owned)
    };
    numbers.filter(|it| !it.is_empty() && !it.eq_ignore_ascii_case("none")).map(read).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn prices_are_read_as_people_type_them() {
        for typed in ["0.1 0.4", "$0.10, $0.40", "0,10 € / 0,40 €"] {
            assert_eq!(amounts(typed), Ok(vec![0.1, 0.4]), "{typed}");
        }
        assert!(["0.1,0.4", "¥1,000", "-1", "cheap"].iter().all(|it| amounts(it).is_err()));
    }
}
