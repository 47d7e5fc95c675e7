//! Trying a model, and printing what was found: for `check`, and for each answer to `init`.

use std::{
    io::{self, Write},
    time::Instant,
};

use crate::{
    chat::{ModelResult, Prompt, Task},
    config::ModelSettings,
    model::Models,
    platform::Finding,
};

/// Returns the number of problems.
pub fn report(findings: &[Finding]) -> io::Result<usize> {
    for finding in findings {
        let (mark, text) = match finding {
            Finding::Fine(text) => ("ok", text),
            Finding::Warning(text) => ("note", text),
            Finding::Problem(text) => ("FIX", text),
        };
        writeln!(io::stdout(), "{mark:<5}{text}")?;
    }
    Ok(findings.iter().filter(|finding| matches!(finding, Finding::Problem(_))).count())
}

pub fn hello_prompt() -> Prompt {
    Prompt::single(Task::Message, "Answer in one word.".into(), "Hello".into())
}

pub async fn try_provider(models: &Models, settings: &ModelSettings) -> Option<Finding> {
    let (chat, name) = (models.provider.as_ref()?, format!("{} ", settings.name()));
    Some(timed("Model", &name, chat.ask(&hello_prompt(), Vec::new(), &|_| ())).await)
}

pub async fn timed<T>(
    what: &str,
    who: &str,
    call: impl Future<Output = ModelResult<T>>,
) -> Finding {
    let began = Instant::now();
    match call.await {
        Ok(_) => Finding::Fine(format!("{what}: {who}answered in {:.1?}", began.elapsed())),
        Err(failure) => Finding::Problem(format!("{what}: {failure}")),
    }
}
