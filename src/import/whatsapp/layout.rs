//! A first reading of a chat, for what no single line tells: its style, its order of day and
//! month, and its names.

use std::io::Read;

use super::{
    header::{Line, Style},
    lines,
    names::Names,
    order::Evidence,
};
use crate::import::{AuthorName, DateOrder, Fault};

pub struct Layout {
    pub(super) style: Style,
    pub(super) order: DateOrder,
    pub(super) names: Names,
}

impl Layout {
    pub fn of(
        input: &mut dyn Read,
        order: Option<DateOrder>,
        authors: &[AuthorName],
    ) -> Result<Self, Fault> {
        let (mut style, mut evidence, mut names) = (None, Evidence::new(), Names::new(authors));
        lines(input, |number, line| {
            match Line::of(line) {
                Line::Header(header) if *style.get_or_insert(header.style) == header.style => {
                    evidence.add(number, &header, names.add(header.rest)?);
                }
                Line::Unclear if style.is_none_or(|it| it.twelve_hours) => {
                    return Err("the words beside its time are not known; export the chat again with the phone set to a 24-hour clock, or to English. If the line is part of a message, put a space before it".to_owned());
                }
                _ => {}
            }
            Ok(())
        })?;
        let style = style.ok_or(Fault::Unknown("no line begins with a date and a time"))?;
        Ok(Self { style, order: evidence.verdict(style.year, order)?, names })
    }
}
