//! Between the insights and the person: offering them, and raising one.

use super::{
    arbiter::{Charters, Judged, Standing, is_alike, judge},
    watch::{Insight, Watch},
};
use crate::{
    brief::{Noticed, Remark},
    config::Usage,
    mind::{
        kernel::prelude::*,
        shared::{dropped::Dropped, follow_ups, history, identity::Contact, journal},
    },
};

/// The talk that an opener began is not turned to something else.
const AFTER_AN_OPENER: Duration = Duration::hours(1);

/// An insight that may be raised with this person now.
pub struct Offer {
    pub insight: Insight,
    pub quoted: Episode,
    caring: bool,
}

/// A playbook that is all business has no use for the personal ones.
fn judged(cx: &Ctx, contact: &Contact) -> Result<Vec<Judged>> {
    let watch = Watch::load(&cx.store, contact.id.scope())?;
    let Some(charters) = cx.transient::<Charters>() else { return Ok(Vec::new()) };
    let mut judged = judge(&cx.store, cx.config, charters, &watch, cx.now)?;
    judged.retain(|it| {
        cx.config.playbook.is_casual()
            || matches!(it.insight.finding.pattern, Pattern::Drift | Pattern::Rule)
    });
    Ok(judged)
}

/// The best first.
pub fn offers(cx: &Ctx, contact: &Contact) -> Result<Vec<Offer>> {
    offers_among(cx, contact, judged(cx, contact)?)
}

fn offers_among(cx: &Ctx, contact: &Contact, judged: Vec<Judged>) -> Result<Vec<Offer>> {
    // After something heavy, only what is caring is raised.
    let is_hard_time = contact.member.is_after_heavy(cx.now);
    let mut offers = Vec::new();
    for Judged { insight, standing, charter } in judged {
        if standing == Standing::Offered
            && (charter.caring || !is_hard_time)
            && let Some(quoted) = insight.quoted(&cx.store, contact.id.scope())?
            && history::may_be_quoted(cx, &quoted)
            && !is_dropped(cx, contact, &insight, &quoted)?
        {
            offers.push(Offer { insight, quoted, caring: charter.caring });
        }
    }
    Ok(offers)
}

fn is_dropped(cx: &Ctx, contact: &Contact, insight: &Insight, quoted: &Episode) -> Result<bool> {
    let words = insight.words(cx.config, cx.voice(contact).language, Usage::Say, "");
    let dropped = Dropped::by(cx, contact.id)?;
    Ok(dropped.is_touched_by(&quoted.text) || words.is_some_and(|it| dropped.is_touched_by(&it)))
}

pub fn for_brief(cx: &Ctx, contact: &Contact, language: Language) -> Result<Vec<Noticed>> {
    let note = |insight: &Insight, usage, quote, remark| {
        let text = insight.words(cx.config, language, usage, quote)?;
        Some(Noticed { pattern: insight.finding.pattern, text, remark })
    };
    let judged = judged(cx, contact)?;
    let shaping = judged
        .iter()
        .filter(|it| it.charter.mode == MonitorMode::On && it.standing != Standing::WavedOff);
    let mut noticed: Vec<_> =
        shaping.filter_map(|it| note(&it.insight, Usage::Manner, "", None)).collect();
    let just_opened =
        contact.person.openers.latest(cx.now).is_some_and(|at| cx.now - at < AFTER_AN_OPENER);
    let offers = if just_opened { Vec::new() } else { offers_among(cx, contact, judged)? };
    for Offer { insight, quoted, caring } in &offers {
        let remark = Remark { id: insight.id, caring: *caring };
        noticed.extend(note(insight, Usage::Ask, &quoted.text, Some(remark)));
    }
    Ok(noticed)
}

/// `None` if the insight has gone since it was offered.
pub fn words_for(
    cx: &Ctx,
    contact: &Contact,
    id: Option<InsightId>,
    usage: Usage,
) -> Result<Option<String>> {
    let (Some(id), scope) = (id, contact.id.scope()) else { return Ok(None) };
    let watch = Watch::load(&cx.store, scope)?;
    let Some(insight) = watch.insights.iter().find(|it| it.id == id) else { return Ok(None) };
    let (quoted, language) = (insight.quoted(&cx.store, scope)?, cx.voice(contact).language);
    Ok(quoted.and_then(|quoted| insight.words(cx.config, language, usage, &quoted.text)))
}

/// It has reached them, and with it all that says much the same.
pub fn raised(cx: &mut Ctx, contact: &Contact, id: Option<InsightId>) -> Result<()> {
    let Some(id) = id else { return Ok(()) };
    let Some(mut watch) = cx.store.get::<Watch>(contact.id.scope())? else { return Ok(()) };
    watch.raised.insert(id);
    // If it has gone while the message was on its way, it still uses up the day.
    let insight = watch.insights.iter().find(|it| it.id == id);
    let monitor = insight.map(|it| it.monitor.clone()).unwrap_or_default();
    watch.last_raised.insert(monitor.clone(), cx.now);
    if let Some(insight) = insight {
        let alike = watch.insights.iter().filter(|it| is_alike(cx.config, insight, it));
        watch.raised.extend(alike.map(|it| it.id));
        follow_ups::close_where(cx, contact.id, |open| Some(open.id) == insight.finding.closes)?;
        let raised = Happening::InsightRaised { monitor, evidence: insight.evidence() };
        journal::write(cx, contact.id, raised)?;
    }
    cx.store.shared().put(&watch)
}

/// It is not to be offered again, although it has not reached them.
pub fn pass_over(cx: &mut Ctx, contact: &Contact, id: Option<InsightId>) -> Result<()> {
    let (Some(id), Some(mut watch)) = (id, cx.store.get::<Watch>(contact.id.scope())?) else {
        return Ok(());
    };
    watch.raised.insert(id);
    cx.store.shared().put(&watch)
}
