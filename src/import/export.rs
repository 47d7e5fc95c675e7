//! A file that has been surveyed and found whole, and can then be read for its episodes.

use std::path::Path;

use super::{
    Fault, Hints, Kind, Route, Take, chatgpt, discord,
    files::Source,
    openclaw, plain, sillytavern,
    survey::Survey,
    telegram,
    whatsapp::{self, Layout},
};
use crate::{chat::Zone, memory::NewEpisode};

pub struct Export {
    /// Its path, and its name within a zip.
    pub name: String,
    pub survey: Survey,
    reader: Reader,
}

impl Export {
    /// All that the file holds, or nothing. `progress` hears of each stretch of bytes that is read.
    pub fn check(
        path: &Path,
        hints: Hints,
        route: &Route,
        progress: &dyn Fn(u64),
    ) -> Result<Vec<Self>, Fault> {
        let check = |(kind, source): (Kind, Source)| {
            let member = source.member().map(str::to_owned);
            let surveyed = Reader::new(kind, source, hints, route).and_then(|reader| {
                Ok((Survey::of(kind, |take| reader.read(progress, take))?, reader))
            });
            let path = path.display().to_string().replace(char::is_control, " ");
            match (surveyed, member) {
                (Ok((survey, reader)), None) => Ok(Self { name: path, survey, reader }),
                (Ok((survey, reader)), Some(member)) => {
                    Ok(Self { name: format!("{path}: {member}"), survey, reader })
                }
                (Err(fault), member) => Err(member.iter().fold(fault, |it, name| it.within(name))),
            }
        };
        Source::all_in(path)?.into_iter().map(check).collect()
    }

    pub fn bytes(&self) -> u64 {
        self.reader.source.bytes()
    }

    /// The second pass. See [`Survey::episodes`].
    pub fn read(
        &self,
        route: &Route,
        progress: &dyn Fn(u64),
        take: impl FnMut(&str, NewEpisode) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        self.survey.episodes(|take| self.reader.read(progress, take), route, take)
    }
}

/// Finds the same items each time.
struct Reader {
    source: Source,
    format: Format,
    zone: Option<Zone>,
}

/// A kind, with what it takes to read it.
enum Format {
    Telegram,
    Discord,
    WhatsApp(Layout),
    SillyTavern,
    ChatGpt,
    OpenClaw,
    Episodes,
}

impl Reader {
    fn new(kind: Kind, source: Source, hints: Hints, route: &Route) -> Result<Self, Fault> {
        // To list the authors, any zone and any order will do.
        let only_lists = !route.is_enough_for(kind);
        let format = match (kind, &source) {
            (Kind::OpenClaw, _) | (_, Source::Store(_)) => Format::OpenClaw,
            (Kind::Telegram, _) => Format::Telegram,
            (Kind::Discord, _) => Format::Discord,
            (Kind::SillyTavern, _) => Format::SillyTavern,
            (Kind::ChatGpt, _) => Format::ChatGpt,
            (Kind::Episodes, _) => Format::Episodes,
            (Kind::WhatsApp, Source::Text(file)) => {
                let with =
                    |order| file.open(&|_| {}, |input| Layout::of(input, order, &route.authors));
                Format::WhatsApp(match with(hints.date_order) {
                    Err(Fault::DateOrder { readings, .. }) if only_lists => {
                        with(readings.first().map(|&(order, _)| order))
                    }
                    layout => layout,
                }?)
            }
        };
        Ok(Self { source, format, zone: hints.zone.or(only_lists.then_some(Zone::UTC)) })
    }

    fn read(&self, progress: &dyn Fn(u64), take: Take) -> Result<(), Fault> {
        let file = match &self.source {
            Source::Store(store) => return store.read(take),
            Source::Text(file) => file,
        };
        file.open(progress, |input| match &self.format {
            Format::Telegram => telegram::read(input, self.zone, take),
            Format::Discord => discord::read(input, take),
            Format::WhatsApp(layout) => whatsapp::read(input, layout, self.zone, take),
            Format::SillyTavern => sillytavern::read(input, self.zone, take),
            Format::ChatGpt => chatgpt::read(input, take),
            Format::OpenClaw => openclaw::read(input, take),
            Format::Episodes => plain::read(input, take),
        })
    }
}
