//! What the journal says of an act.

use crate::chat::Label;

#[apply(Label!)]
pub enum ActName {
    Remind,
    ChangeReminder,
    SnoozeReminder,
    FinishReminder,
    CancelReminder,
    ListReminders,
    Plan,
    MovePlan,
    CancelPlan,
    Away,
    Back,
    Reachout,
    Snooze,
    Quiet,
    Timezone,
    Language,
    CallMe,
    Forget,
    DropSubject,
    Correct,
    UseTool,
    Undo,
    Distress,
    AiQuestion,
    Farewell,
}

/// What found it.
#[apply(Label!)]
pub enum By {
    /// Or a button.
    Command,
    Rules,
    Model,
}

#[apply(Label!)]
pub enum Outcome {
    Done,
    Asked,
    Refused,
}

#[apply(Label!)]
pub enum Level {
    Heavy,
    Crisis,
}

impl ActName {
    /// It follows from what they tell of their life, and was not asked for.
    pub fn is_news(self) -> bool {
        use ActName::*;
        matches!(self, Plan | MovePlan | CancelPlan | Away | Back | Timezone | Correct)
    }
}
