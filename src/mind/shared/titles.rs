//! What the admitted groups are called, for the operator to know them by.

use crate::mind::kernel::prelude::*;

#[derive(Clone, Serialize, Deserialize)]
struct Title {
    group: GroupId,
    text: String,
}

record!(Title as "title", key: GroupId = |it| it.group, about: |_| None);

pub fn note(cx: &mut Ctx, message: &Message) -> Result<()> {
    for group in [message.place.chat.group(), message.widest_group()].into_iter().flatten() {
        if let Some(text) = message.title_of(group)
            && of(&cx.store, group)?.as_ref() != Some(&text)
        {
            cx.store.shared().put(&Title { group, text })?;
        }
    }
    Ok(())
}

pub fn of(store: &Store, group: GroupId) -> Result<Option<String>> {
    Ok(store.get::<Title>(group)?.map(|it| it.text))
}
