//! Today as far as it is done or planned, and what the daily limits leave for the rest of it.

use chrono::Duration;

use super::{
    Life, Span,
    meals::Meal,
    rhythm::{BREATHER, Rhythm},
    span::scaled,
};
use crate::{chat::Time, config::Category};

pub const PER_DAY: usize = 6;
/// The share of its waking time that it sets out to fill.
const TAKEN: f32 = 0.6;
/// After a late start it does not cram the rest of the day.
const MOST_OF_THE_REST: f32 = 0.8;
/// An evening shorter than this gets no place kept for it.
const EVENING: Duration = Duration::minutes(100);

#[derive(Clone)]
pub struct Outline<'a> {
    pub life: &'a Life,
    /// When the next plan could begin.
    pub free_from: Time,
    /// Those still to be planned.
    pub meals: Vec<Meal>,
    booked: Vec<(Span, Category)>,
}

impl<'a> Outline<'a> {
    pub fn of(life: &'a Life, earliest: Time, meals: &[Meal]) -> Self {
        let today = life.agenda().filter(|(span, _)| span.end >= life.day.woke);
        let booked: Vec<_> = today.map(|(span, activity)| (span, activity.category)).collect();
        let free_from =
            booked.last().map_or(earliest, |(span, _)| earliest.max(span.end + BREATHER));
        let mut outline = Self { life, free_from, meals: Vec::new(), booked };
        outline.meals = meals.iter().filter_map(|meal| outline.still_to_come(meal)).collect();
        outline
    }

    /// As it would be with one more plan.
    pub fn with(&self, span: Span, category: Category) -> Self {
        let mut outline = Self { free_from: span.end + BREATHER, ..self.clone() };
        outline.booked.push((span, category));
        outline
    }

    fn still_to_come(&self, meal: &Meal) -> Option<Meal> {
        let is_had = self.all(Category::Meal).any(|span| span.start >= meal.opening.start);
        let start = self.earliest(Category::Meal)?.max(meal.span.start);
        let span = Span::lasting(start, meal.span.length());
        (!is_had && span.end <= meal.opening.end).then_some(Meal { span, ..*meal })
    }

    fn all(&self, category: Category) -> impl Iterator<Item = Span> {
        self.booked.iter().filter(move |(_, other)| *other == category).map(|(span, _)| *span)
    }

    pub fn count(&self, category: Category) -> usize {
        self.all(category).count()
    }

    pub fn has_just_eaten(&self) -> bool {
        self.booked.last().is_some_and(|(_, category)| *category == Category::Meal)
    }

    /// `None` once the category's daily cap is reached.
    pub fn earliest(&self, category: Category) -> Option<Time> {
        let Rhythm { daily_cap, least_gap, .. } = Rhythm::of(category);
        let rested = self.all(category).map(|span| span.end + least_gap);
        (self.count(category) < daily_cap).then(|| rested.fold(self.free_from, Ord::max))
    }

    /// How long it may last without filling its hands for over a third of the day.
    pub fn longest(&self, category: Category, shortest: Duration) -> Duration {
        if !category.hands_full() {
            return Duration::MAX;
        }
        let allowed = self.life.day.waking_hours().length() / 3;
        let full = self.booked.iter().filter(|(_, category)| category.hands_full());
        let used: Duration = full.map(|(span, _)| span.length()).sum();
        let left = allowed - used - self.meal_time();
        // Whoever configures a long shift wants it worked, once a day.
        let is_long_shift = shortest > allowed / 2 && self.count(category) == 0;
        if is_long_shift { left.max(shortest) } else { left }
    }

    pub fn places_left(&self) -> usize {
        PER_DAY.saturating_sub(self.booked.len())
    }

    pub fn places_besides_meals(&self) -> usize {
        self.places_left().saturating_sub(self.meals.len())
    }

    /// One place is kept for the time after each meal.
    pub fn places_before_next_meal(&self) -> usize {
        let is_followed = |meal: &&Meal| self.life.day.bedtime() - meal.span.end >= EVENING;
        self.places_besides_meals().saturating_sub(self.meals.iter().filter(is_followed).count())
    }

    /// What is still to be taken by something other than a meal.
    pub fn time_to_fill(&self) -> Duration {
        let day = self.life.day.waking_hours();
        let taken: Duration = self.booked.iter().map(|(span, _)| span.length()).sum();
        let most = scaled(day.end - self.free_from, MOST_OF_THE_REST);
        (scaled(day.length(), TAKEN) - taken).min(most) - self.meal_time()
    }

    fn meal_time(&self) -> Duration {
        self.meals.iter().map(|meal| meal.span.length()).sum()
    }
}
