//! Ignored openers, refused suggestions and corrections. The threshold is their number in a week.

use chrono::Duration;

use super::{super::marks::Marks, *};
use crate::{chat::SentAs, memory::Speaker};

const WEEK: i64 = 7;
const ANSWERED_WITHIN: Duration = Duration::days(1);
const UNUSUAL: f64 = 2.0;

pub struct Partnership;

impl Monitor for Partnership {
    fn charter(&self) -> Charter {
        Charter { threshold: 4.0, lasts: Duration::days(3), ..Charter::HOURLY }
    }

    fn look(&self, scene: &Scene) -> Result<Vec<Finding>> {
        let lately = friction(scene, WEEK)?;
        if (lately.count() as f64) < scene.threshold {
            return Ok(Vec::new());
        }
        let rise = friction(scene, WINDOW_DAYS)?.rise(WEEK, &scene.when(WINDOW_DAYS, |_| true)?);
        let finding =
            Finding::new(Pattern::Friction, 0.8, lately.ids.clone()).counting(lately.count());
        Ok(Vec::from_iter(rise.is_some_and(|z| z >= UNUSUAL).then_some(finding)))
    }
}

fn friction(scene: &Scene, days: i64) -> Result<Marks> {
    let (window, wrote) = (scene.window(days)?, scene.when(days, |_| true)?);
    let openers =
        window.iter().filter(|it| it.episode.speaker == Speaker::Companion(SentAs::Opener));
    let ignored = openers.map(|opener| opener.id()).filter(|opener| {
        let answer = wrote.ids.iter().rfind(|&id| id > opener);
        answer.map_or(scene.now, |id| id.time()) - opener.time() > ANSWERED_WITHIN
    });
    let rebuffs =
        scene.when(days, |said| said.has(Sign::Refusal) || said.shows(Cue::Correction))?;
    Ok(scene.marks(ignored.chain(rebuffs.ids)))
}
