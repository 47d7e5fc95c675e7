//! Where the stores lie.

use crate::{config::Settings, store::Folder};

/// Each has a store of its own.
#[derive(Clone, Copy, PartialEq)]
pub enum Whose {
    Bot,
    Chat,
}

impl Whose {
    pub fn folder(self, settings: &Settings) -> Folder {
        let data_dir = match self {
            Self::Bot => settings.data_dir.clone(),
            Self::Chat => settings.data_dir.join("chat"),
        };
        Folder { data_dir, key_file: settings.key_file.clone() }
    }
}
