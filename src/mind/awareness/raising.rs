//! Between the insights and the person: offering them, raising one, and hearing how it is taken.

use crate::brief::{Noticed, Remark};
use crate::language::Terms;
use chrono::Duration;

use super::{
    arbiter::{Judged, Standing, is_alike, judge},
    scene::Said,
    survey::{Survey, posts},
    watch::{Insight, InsightId, Watch},
};
use crate::{
    chat::{Language, SentAs},
    config::{MonitorMode, Pattern, Sign, Usage},
    memory::{Episode, EpisodeId, Scope, Speaker},
    mind::{
        Ctx,
        contact::Contact,
        journal::{self, Happening},
        loops,
        outreach::may_be_quoted,
    },
    store::Result,
};

/// The talk that an opener began is not turned to something else.
const AFTER_AN_OPENER: Duration = Duration::hours(1);
/// A remark is waved off within this many episodes, if at all.
const WAVED_OFF_WITHIN: usize = 6;

/// An insight that may be raised with this person now.
pub struct Offer {
    pub insight: Insight,
    pub quoted: Episode,
    caring: bool,
}

/// A playbook that is all business has no use for the personal ones.
fn judged(cx: &Ctx, contact: &Contact) -> Result<Vec<Judged>> {
    let watch = Watch::load(cx.store, contact.id.chat.into())?;
    let mut judged = judge(cx.store, cx.config, &watch, cx.now)?;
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
    let is_hard_time = contact.tie.is_after_heavy(cx.now);
    let mut offers = Vec::new();
    for Judged { insight, standing, charter } in judged {
        if standing == Standing::Offered
            && (charter.caring || !is_hard_time)
            && let Some(quoted) = insight.quoted(cx.store, contact.id.chat.into())?
            && may_be_quoted(cx, &quoted)
        {
            offers.push(Offer { insight, quoted, caring: charter.caring });
        }
    }
    Ok(offers)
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
    let (Some(id), scope) = (id, Scope::from(contact.id.chat)) else { return Ok(None) };
    let watch = Watch::load(cx.store, scope)?;
    let Some(insight) = watch.insights.iter().find(|it| it.id == id) else { return Ok(None) };
    let (quoted, language) = (insight.quoted(cx.store, scope)?, cx.voice(contact).language);
    Ok(quoted.and_then(|quoted| insight.words(cx.config, language, usage, &quoted.text)))
}

/// It has reached them, and with it all that says much the same.
pub fn raised(cx: &mut Ctx, contact: &Contact, id: Option<InsightId>) -> Result<()> {
    let Some(id) = id else { return Ok(()) };
    let Some(mut watch) = cx.store.get::<Watch>(contact.id.chat.into())? else { return Ok(()) };
    watch.raised.insert(id);
    // If it has gone while the message was on its way, it still uses up the day.
    let insight = watch.insights.iter().find(|it| it.id == id);
    let monitor = insight.map(|it| it.monitor.clone()).unwrap_or_default();
    watch.last_raised.insert(monitor.clone(), cx.now);
    if let Some(insight) = insight {
        let alike = watch.insights.iter().filter(|it| is_alike(cx.config, insight, it));
        watch.raised.extend(alike.map(|it| it.id));
        loops::close_where(cx, contact.id, |open| Some(open.id) == insight.finding.closes)?;
        let raised = Happening::InsightRaised { monitor, evidence: insight.evidence() };
        journal::write(cx, Some(contact.id), raised)?;
    }
    cx.store.put(&watch)
}

/// Takes in a message of theirs, before it is answered.
pub fn heard(cx: &mut Ctx, episode: &Episode) -> Result<()> {
    let (config, scope, now) = (cx.config, episode.scope, cx.now);
    if scope.is_group() || !cx.settings.awareness.enabled {
        return Ok(());
    }
    let stored = Watch::load(cx.store, scope)?;
    let (mut watch, said) = (stored.clone(), Said::new(config, episode.clone()));
    if said.has(Sign::WaveOff) {
        watch.waved_off.extend(just_raised(cx, &stored)?);
    }
    if said.has(Sign::LowSpell) {
        watch.mark_low_spell(episode.id.time()..episode.id.time());
    }
    watch.insights.retain(|Insight { finding, .. }| {
        !finding.is_absence
            || !said.terms().overlaps(&Terms::of(&config.search_words, &finding.subject))
    });

    let mut posts = posts(config, scope);
    posts.retain(|post| {
        let last = watch.runs.get(post.name).map(|run| run.last).unwrap_or_default();
        post.charter.immediate && (now - last).abs() >= post.charter.period
    });
    let monitors = posts.iter().map(|post| post.name.to_owned()).collect();
    let report = Survey { scope, now, monitors }.run(cx.store, config);
    for (post, look) in posts.iter().zip(report.looks) {
        if !post.charter.period.is_zero() {
            watch.runs.entry(look.monitor.clone()).or_default().last = now;
        }
        watch.take_in(cx, post, look)?;
    }
    if watch == stored { Ok(()) } else { cx.store.put(&watch) }
}

/// The monitor whose insight was raised in the last few turns, if any.
fn just_raised(cx: &Ctx, watch: &Watch) -> Result<Option<String>> {
    let Some((monitor, &at)) = watch.last_raised.iter().max_by_key(|(_, at)| **at) else {
        return Ok(None);
    };
    let later = cx.store.scan_from::<Episode>(watch.scope, EpisodeId::first_at(at));
    let later = later.take(WAVED_OFF_WITHIN + 1).collect::<Result<Vec<_>>>()?;
    // After another opener, it is that one which they mean.
    let is_opener = |it: &Episode| it.speaker == Speaker::Companion(SentAs::Opener) && it.at > at;
    Ok((later.len() <= WAVED_OFF_WITHIN && !later.iter().any(is_opener)).then(|| monitor.clone()))
}
