//! The second look at a plan, ten minutes before it begins.

use chrono::Duration;

use super::{
    Change, Context, Happening, Life, Plan, Reason, Span,
    dice::{Purpose, between, dice},
    inner::{ALMOST_NO_ENERGY, VERY_BAD_MOOD},
    rhythm::gap_between,
    span::{minutes, scaled},
};
use crate::{chat::Time, config::Category};

pub const LOOK_BEFORE: Duration = minutes(10);
const MOVED_BY: Duration = Duration::hours(1);
const SHORTENED_TO: f32 = 0.7;

const DEEPLY_ABSORBED: f32 = 0.8;
const ABSORBED: f32 = 0.6;
const SOMEWHAT_ABSORBED: f32 = 0.35;
/// Bounds on an activity's importance.
const UNIMPORTANT_BELOW: f32 = 0.5;
const MATTERS_FROM: f32 = 0.7;

impl Life {
    pub(super) fn look(&mut self, context: Context, happened: &mut Vec<Happening>) {
        let Some(index) = self.plans.iter().position(|plan| !plan.settled) else { return };
        self.plans[index].settled = true;
        let importance = context.settings.traits(self.plans[index].activity.category).importance;
        let state = self.inner_state(self.clock);
        if state.energy < ALMOST_NO_ENERGY
            && state.mood <= VERY_BAD_MOOD
            && importance < MATTERS_FROM
        {
            let dropped = self.plans.remove(index).activity;
            return happened.push(dropped.changed(Change::Dropped, Reason::NoEnergy));
        }
        if let Some(change) = self.give_way(index, importance) {
            self.talk.count_plan_change();
            happened.push(self.plans[index].activity.changed(change, Reason::Conversation));
        }
        self.straighten(index, context, happened);
    }

    /// Changes a plan for the sake of the conversation that it is in.
    fn give_way(&mut self, index: usize, importance: f32) -> Option<Change> {
        if !self.talk.may_change_plans() {
            return None;
        }
        let absorption = self.talk.absorption(self.clock);
        let (plan, later) = self.plans[index..].split_first_mut()?;
        let Span { start, end } = plan.span;
        if absorption >= DEEPLY_ABSORBED && importance < UNIMPORTANT_BELOW {
            if later.iter().any(|next| next.span.start < plan.clear_for(next) + MOVED_BY) {
                return None;
            }
            plan.span = Span::new(start + MOVED_BY, end + MOVED_BY);
            return Some(Change::Moved);
        }
        if absorption >= ABSORBED {
            let delay =
                between(&mut dice(self.seed, Purpose::Look, start), minutes(10), minutes(30));
            plan.span = Span::new(start + delay, end + delay);
            return Some(Change::PutOff);
        }
        if absorption >= SOMEWHAT_ABSORBED && importance >= MATTERS_FROM {
            plan.span = Span::lasting(start, scaled(end - start, SHORTENED_TO));
            return Some(Change::Shortened);
        }
        None
    }

    /// From `index` on, puts off what the plans before it now run into, and cancels what no
    /// longer fits the day.
    fn straighten(&mut self, index: usize, context: Context, happened: &mut Vec<Happening>) {
        for (nth, mut plan) in self.plans.split_off(index).into_iter().enumerate() {
            let clear = self.plans.iter().map(|earlier| earlier.clear_for(&plan)).max();
            let pushed_to = clear.filter(|&clear| clear > plan.span.start);
            if let Some(start) = pushed_to {
                plan.span = Span::lasting(start, plan.span.length());
                happened.push(plan.activity.changed(Change::PutOff, Reason::RunningLate));
            }
            let in_doubt = nth == 0 || pushed_to.is_some();
            match in_doubt.then(|| self.objection(&plan, context)).flatten() {
                Some(reason) => happened.push(plan.activity.changed(Change::Cancelled, reason)),
                None => self.plans.push(plan),
            }
        }
    }

    fn objection(&self, plan: &Plan, context: Context) -> Option<Reason> {
        let (span, category) = (plan.span, plan.activity.category);
        if span.end + category.before_sleep() > self.day.bedtime() {
            return Some(Reason::NearBedtime);
        }
        // Anything but a walk may run over, once it has begun in time.
        let allows = |opening: &Span| {
            opening.contains(span.start) && (category != Category::Walk || span.end <= opening.end)
        };
        (!self.day.openings(category, context).iter().any(allows))
            .then_some(Reason::UnreasonableHour)
    }
}

impl Plan {
    /// When `next` could begin after this one.
    fn clear_for(&self, next: &Self) -> Time {
        self.span.end + gap_between(self.activity.category, next.activity.category)
    }
}
