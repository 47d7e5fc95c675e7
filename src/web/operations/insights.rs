//! What the monitors find in a scope, and marking a low spell for them.

use serde::Deserialize;
use serde_json::{Value, json};

use super::{Caller, episodes::public_id, groups::WhichGroup};
use crate::{
    chat::Time,
    import::plain,
    memory::Scope,
    mind::{Survey, admin, awareness::Overview, views::Listed},
    web::fault::Fault,
};

/// The monitors look first, so the answer covers everything that has been acknowledged.
pub async fn find(caller: Caller, which: WhichGroup) -> Result<Value, Fault> {
    let (scope, bot) = (caller.scope(which.group_id).await?, &caller.bot);
    let report = bot.survey(Survey::whole(&bot.config(), scope, bot.now())).await?;
    let Overview { insights, low_spells, failures } =
        bot.request(move |cx| admin::take_report(cx, report)).await?;
    let low_spells = low_spells.iter().map(|spell| json!({"from": spell.start, "to": spell.end}));
    Ok(json!({
        "insights": Vec::from_iter(insights.iter().map(|listed| describe(scope, listed))),
        "low_spells": Vec::from_iter(low_spells),
        "failures": failures,
    }))
}

fn describe(scope: Scope, Listed { insight, standing, summary, quote }: &Listed) -> Value {
    let finding = &insight.finding;
    json!({
        "id": format!("{:016x}", insight.id.0),
        "monitor": insight.monitor,
        "pattern": finding.pattern,
        "summary": summary,
        "subject": finding.subject,
        "strength": finding.strength,
        "standing": standing,
        "found_at": insight.found,
        "evidence": Vec::from_iter(finding.evidence.iter().map(|&id| public_id(scope, id))),
        "quote": quote,
    })
}

#[derive(Deserialize)]
pub struct LowSpell {
    group_id: String,
    #[serde(default, deserialize_with = "plain::time")]
    from: Option<Time>,
    #[serde(default, deserialize_with = "plain::time")]
    to: Option<Time>,
}

pub async fn mark_low_spell(caller: Caller, spell: LowSpell) -> Result<Value, Fault> {
    caller.may_write()?;
    let from = spell.from.ok_or_else(|| Fault::bad_request("from: it needs a time"))?;
    let (scope, to) = (caller.scope(spell.group_id).await?, spell.to.unwrap_or(from));
    match caller.bot.request(move |cx| admin::mark_low_spell(cx, scope, from, to)).await? {
        true => Ok(json!({"from": from, "to": to})),
        false => Err(Fault::bad_request(
            "`from` must be past and not after `to`, in a scope that has episodes and is no group",
        )),
    }
}
