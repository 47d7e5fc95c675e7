//! The words in an export's text, rich message, poll or checklist, without their formatting.
//!
//! It goes by the names of fields and not by types, so that a new type keeps its words.

use std::fmt;

use serde::{
    Deserialize, Deserializer,
    de::{IgnoredAny, MapAccess, SeqAccess, Visitor},
};

use crate::import::json::Visit;

#[derive(Default)]
pub struct Words(pub String);

impl<'de> Deserialize<'de> for Words {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let mut text = String::new();
        input.deserialize_any(Node { text: &mut text, is_list_of_blocks: false })?;
        Ok(Self(text))
    }
}

/// Appends what it meets, so that no tree is held.
struct Node<'a> {
    text: &'a mut String,
    is_list_of_blocks: bool,
}

impl Node<'_> {
    fn inner(&mut self, is_list_of_blocks: bool) -> Visit<Node<'_>> {
        Visit(Node { text: self.text, is_list_of_blocks })
    }

    fn new_line(&mut self) {
        if !self.text.is_empty() && !self.text.ends_with('\n') {
            self.text.push('\n');
        }
    }
}

impl<'de> Visitor<'de> for Node<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("text, or a list of its pieces")
    }

    fn visit_unit<E>(self) -> Result<(), E> {
        Ok(())
    }

    fn visit_str<E>(self, text: &str) -> Result<(), E> {
        self.text.push_str(text);
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut list: A) -> Result<(), A::Error> {
        let are_blocks = self.is_list_of_blocks;
        while list.next_element_seed(self.inner(are_blocks))?.is_some() {
            if are_blocks {
                self.new_line();
            }
        }
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<(), A::Error> {
        let (start, mut address) = (self.text.len(), None::<String>);
        while let Some(key) = map.next_key::<String>()? {
            match key.as_str() {
                "text" | "alternative_text" | "source" | "formula" | "expression" => {
                    map.next_value_seed(self.inner(false))?;
                }
                "title" | "summary" | "question" | "caption" | "credit" | "block" => {
                    self.new_line();
                    map.next_value_seed(self.inner(false))?;
                    self.new_line();
                }
                "blocks" | "items" | "rows" | "cells" | "answers" => {
                    self.new_line();
                    map.next_value_seed(self.inner(true))?;
                }
                "href" => address = map.next_value()?,
                _ => drop(map.next_value::<IgnoredAny>()?),
            }
        }
        if let Some(address) = address.filter(|address| self.text[start..] != *address) {
            self.text.push_str(&format!(" ({address})"));
        }
        Ok(())
    }
}
