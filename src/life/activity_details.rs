//! Gives a planned activity its title, place and company, from the persona's interests.

use chrono::Timelike;
use rand::{Rng, seq::IndexedRandom};

use super::{Activity, Context, Life, Span, activity::Name, dice::Dice};
use crate::{
    chat::Language,
    config::{Category, Pastime, Persona, Sociability},
};

const HOME: &str = "home";
const WORKPLACE: &str = "workplace";
/// The kind of a persona's place that no cue explains.
const SOMEWHERE: &str = "town";
const MAX_INTERESTS: usize = 24;
/// How much more likely an interest is than everything everyday in its category together.
const FONDNESS: f32 = 2.5;
/// It trains only a few times a week, and a swimmer spends those in the pool.
const FONDNESS_FOR_A_SPORT: f32 = 20.0;
const COMPANY_CHANCE: f64 = 0.25;

pub struct DetailChooser<'a> {
    context: Context<'a>,
    interests: Vec<Candidate<'a>>,
}

#[derive(Clone)]
struct Candidate<'a> {
    name: Name,
    category: Category,
    /// `None` for an interest that the word files do not know.
    listed: Option<&'a Pastime>,
}

/// What a planned activity has to fit.
#[derive(Clone, Copy)]
pub struct Scene<'a> {
    pub life: &'a Life,
    pub span: Span,
    pub tired: bool,
}

impl<'a> DetailChooser<'a> {
    pub fn new(context: Context<'a>) -> Self {
        let given = context.interests.iter().map(|interest| interest.trim());
        let mut interests = Vec::new();
        for interest in given.filter(|interest| !interest.is_empty()).take(MAX_INTERESTS) {
            if let Some(pastime) = context.words.pastime_for(interest) {
                interests.push(Candidate::listed(pastime));
                continue;
            }
            let own: String = interest.chars().take(Persona::MAX_NAME_CHARS).collect();
            interests.extend([Category::Leisure, Category::Project].map(|category| Candidate {
                name: Name::Own { own: own.clone() },
                category,
                listed: None,
            }));
        }
        Self { context, interests }
    }

    pub fn is_fond_of(&self, category: Category) -> bool {
        self.interests.iter().any(|interest| interest.category == category)
    }

    /// `None` if nothing of this kind can be done then.
    pub fn any(&self, category: Category, scene: Scene, dice: &mut Dice) -> Option<Activity> {
        let possible = |candidate: &Candidate| {
            candidate.category == category
                && candidate
                    .listed
                    .is_none_or(|p| p.places.is_empty() || !scene.places(p).is_empty())
        };
        let everyday = self.context.words.pastimes().iter();
        let everyday = everyday.filter(|(_, p)| p.category == category && p.cues.is_empty());
        let fondness = if category == Category::Training { FONDNESS_FOR_A_SPORT } else { FONDNESS };
        let pools: [(Vec<_>, f32); 2] = [
            (everyday.map(Candidate::listed).filter(possible).collect(), 1.0),
            (
                self.interests.iter().filter(|&interest| possible(interest)).cloned().collect(),
                fondness,
            ),
        ];
        let weighted: Vec<_> = pools
            .iter()
            .flat_map(|(pool, weight)| {
                pool.iter().map(move |one| (one, weight / pool.len() as f32))
            })
            .map(|(one, weight)| {
                (one, weight * 0.4_f32.powi(scene.recent(&one.name).count() as i32))
            })
            .collect();
        let (candidate, _) = weighted.choose_weighted(dice, |(_, weight)| *weight).ok()?;
        self.fill_in(candidate, scene, dice)
    }

    pub fn meal(&self, key: &str, scene: Scene, dice: &mut Dice) -> Option<Activity> {
        let meal = Candidate::listed(self.context.words.pastimes().get_key_value(key)?);
        self.fill_in(&Candidate { category: Category::Meal, ..meal }, scene, dice)
    }

    /// Where a commute leads.
    pub fn workplace(&self, dice: &mut Dice) -> Name {
        self.place(WORKPLACE, dice)
    }

    fn fill_in(&self, candidate: &Candidate, scene: Scene, dice: &mut Dice) -> Option<Activity> {
        let Candidate { name, category, listed } = candidate.clone();
        let titles = name.titles(category, self.context.words.wording(Language::ENGLISH));
        let uses = |title| scene.recent(&name).filter(|recent| recent.title == title).count();
        let title = (0..titles.len()).min_by_key(|&title| (uses(title), dice.random::<u8>()))?;
        let kind = listed.and_then(|pastime| scene.places(pastime).choose(dice).copied());
        let in_company = match listed.map(|pastime| pastime.company).unwrap_or_default() {
            Sociability::Never => false,
            Sociability::Sometimes => scene.may_go_out() && dice.random_bool(COMPANY_CHANCE),
            Sociability::Always => true,
        };
        let company = in_company.then(|| self.company(dice)).flatten();
        let place = kind.map(|kind| self.place(kind, dice));
        Some(Activity { category, pastime: name, title, place, company })
    }

    fn place(&self, kind: &str, dice: &mut Dice) -> Name {
        let Context { persona, words, .. } = self.context;
        let is_of_kind = |name: &&String| words.kind_of_place(name).unwrap_or(SOMEWHERE) == kind;
        match persona.places.iter().filter(is_of_kind).collect::<Vec<_>>().choose(dice) {
            Some(name) => Name::Own { own: name.trim().to_owned() },
            None => Name::Listed(kind.to_owned()),
        }
    }

    fn company(&self, dice: &mut Dice) -> Option<Name> {
        if let Some(name) = self.context.persona.company.choose(dice) {
            return Some(Name::Own { own: name.trim().to_owned() });
        }
        let listed: Vec<_> = self.context.words.wording(Language::ENGLISH).company.keys().collect();
        listed.choose(dice).map(|&key| Name::Listed(key.clone()))
    }
}

impl<'a> Candidate<'a> {
    fn listed((key, pastime): (&String, &'a Pastime)) -> Self {
        Self { name: Name::Listed(key.clone()), category: pastime.category, listed: Some(pastime) }
    }
}

impl<'a> Scene<'a> {
    /// Places are shut at night, also for someone who is up then.
    fn may_go_out(self) -> bool {
        let hours = [self.span.start, self.span.end].map(|at| self.life.day.time_of_day(at).hour());
        !self.tired && hours.iter().all(|hour| (7..22).contains(hour))
    }

    fn places(self, pastime: &Pastime) -> Vec<&str> {
        // These have been planned within hours of their own, and cannot be done at home.
        let is_outing = matches!(pastime.category, Category::Walk | Category::Errands);
        let may_go_out = is_outing || self.may_go_out();
        let kinds = pastime.places.iter().map(String::as_str);
        kinds.filter(|&kind| may_go_out || kind == HOME).collect()
    }

    /// What it has lately done or planned of a pastime.
    fn recent(self, pastime: &Name) -> impl Iterator<Item = &'a Activity> {
        self.life.agenda().map(|(_, activity)| activity).filter(move |a| a.pastime == *pastime)
    }
}
