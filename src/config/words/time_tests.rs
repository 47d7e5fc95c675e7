//! The operator's replacements for the built-in words.

use super::*;
use crate::{
    config::{Config, Settings},
    language::{Analysis, Reader, Statement},
};

fn load_with(statements: &str) -> Result<Config, ConfigError> {
    let dir = tempfile::tempdir().unwrap();
    std::fs::create_dir(dir.path().join("en")).unwrap();
    std::fs::write(dir.path().join("en/statements.toml"), statements).unwrap();
    Config::new(Settings { words_dir: Some(dir.path().into()), ..Settings::default() })
}

#[test]
fn an_entry_is_replaced_and_its_choices_are_expanded() {
    let config = load_with("cues.stop = 'shoo {off|away|} now'").unwrap();
    let reader = Reader::new(&config, <_>::default(), None);
    let stops =
        |text| reader.message(&Analysis::of(&config, text)).statements == [Statement::StopWriting];
    assert!(stops("Shoo off now") && stops("shoo now") && stops("别再找我"));
    assert!(!stops("stop messaging me"));
}

#[test]
fn a_faulty_pattern_is_named_with_its_file() {
    let fault = |pattern: &str| load_with(&format!("cues.stop = '{pattern}'")).err().unwrap();
    assert_eq!(
        fault("go {away").to_string(),
        "en/statements.toml: `go {away`: a brace has no partner"
    );
    assert!(fault(&"{a|b}".repeat(40)).to_string().ends_with("over 1000 phrases"));
}
