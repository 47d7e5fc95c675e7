//! What each server inherits, and what is refused.

use super::{Config, ModelServer, ModelSettings, Secret, Source};
use crate::chat::Duty;

const MAIN: &str = "[model]
    base_url = 'http://first.example/v1'
    api_key = 'one'
    name = 'big'
    helper = 'small'
";

fn load(text: &str) -> Result<Vec<Config>, String> {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("config.toml");
    std::fs::write(&file, text).unwrap();
    std::fs::write(folder.path().join("secret"), "filed\n").unwrap();
    Source { file: Some(file) }.load_all().map_err(|error| error.to_string())
}

/// Each as its label and its key.
fn servers(config: &Config, duty: Duty) -> Vec<String> {
    let shown = |it: ModelServer| {
        let key = it.settings.api_key.as_ref().map_or("-", Secret::expose);
        format!("{} {key}", it.label(it.model_for(duty)))
    };
    config.settings.model.servers(duty).into_iter().map(shown).collect()
}

#[test]
fn a_fallback_inherits_nothing_that_belongs_to_a_provider() {
    let all = load(&format!(
        "{MAIN}vision = true
        extra_body = {{ top_k = 3 }}
        proxy = 'socks5://proxy.example:1080'
        timeout_ms = 7
        transcription = 'ears'
        fallbacks = [
            {{ base_url = 'http://ana:pass@second.example:81/v1', name = 'other' }},
            {{ base_url = 'https://api.deepseek.com', api_key_file = 'secret', helper = 'tiny' }},
            {{ base_url = 'http://first.example/v1/', name = 'older', timeout_ms = 9 }},
            {{ base_url = 'http://[::1]:1/v1', name = 'near' }},
        ]"
    ))
    .unwrap();
    assert_eq!(
        servers(&all[0], Duty::Helping),
        [
            "small (first.example) one",
            "other (second.example:81) -",
            "tiny (api.deepseek.com) filed",
            "older (first.example) one",
            "near ([::1]:1) -"
        ]
    );
    let writers = all[0].settings.model.servers(Duty::Writing);
    let each = || writers[1..].iter().map(|it| &it.settings);
    assert!(each().all(|it| !it.vision && it.extra_body.is_empty() && it.transcription.is_none()));
    assert_eq!(
        Vec::from_iter(each().map(|it| (it.name(), it.timeout.as_millis(), it.proxy.is_some()))),
        [("other", 7, true), ("deepseek-flash", 7, true), ("older", 9, true), ("near", 7, false)]
    );
}

#[test]
fn a_character_takes_each_key_and_name_only_with_its_server() {
    let all = load(&format!(
        "{MAIN}helper_url = 'http://helper.example'
        helper_key_file = 'secret'
        fallbacks = [
            {{ base_url = 'http://first.example/v1', name = 'older' }},
            {{ base_url = 'http://second.example', api_key = 'two', name = 'other' }},
        ]
        [personas]
        a.model = {{ base_url = 'http://second.example', api_key = 'two', name = 'other' }}
        b.model = {{ helper_url = 'http://own.example', fallbacks = [] }}
        c.model.fallbacks = [{{ base_url = 'http://own.example', api_key_file = 'secret', name = 'x' }}]"
    ))
    .unwrap();
    let [helper, big, older, other] = [
        "small (helper.example) filed",
        "big (first.example) one",
        "older (first.example) one",
        "other (second.example) two",
    ];
    let helpers = |index: usize| servers(&all[index], Duty::Helping);
    assert_eq!(helpers(0), [helper, big, older, other]);
    assert_eq!(helpers(1), [other, older]);
    assert_eq!(helpers(2), ["big (own.example) -", big]);
    assert_eq!(helpers(3), [helper, big, "x (own.example) filed"]);
}

#[test]
fn a_fault_is_named_with_its_line_and_key() {
    let second = "[[model.fallbacks]]\nbase_url = 'http://second.example'\n";
    for (more, complaint) in [
        ("[[model.fallbacks]]\nname = 'x'".to_owned(), "fallbacks[0]: missing field `base_url`"),
        (second.to_owned(), "line 6: model.fallbacks[0].name: name the model"),
        (format!("{second}name = ' '"), "line 8: model.fallbacks[0].name: it must not be empty"),
        (format!("{second}naem = 'x'"), "line 8: model.fallbacks[0].naem: unknown field"),
        (
            format!("{second}name = 'x'\n{second}name = 'y'\ntimeout_ms = 0"),
            "line 12: model.fallbacks[1].timeout_ms: it must be above 0",
        ),
        (format!("{second}name = 'x'\nextra_body.stream = true"), "[0].extra_body: `stream`"),
        (format!("{second}name = 'x'\napi_key = \"a\\nb\""), "[0].api_key: a key is one line"),
        (format!("{second}api_key_file = 'absent'"), "line 8: model.fallbacks[0].api_key_file: "),
        (format!("{second}name = 'x'\n").repeat(9), "model.fallbacks: there may be 8 at most"),
        ("helper_key = 'k'".to_owned(), "line 6: model.helper_key: it is only for helper_url"),
        ("helper_url = 'socks5://x.example'".to_owned(), "model.helper_url: a server's address"),
    ] {
        let error = load(&format!("{MAIN}{more}")).err().unwrap();
        assert!(error.contains(complaint), "{error}");
    }
    let alone: ModelSettings = toml::from_str("helper_url = 'http://x.example'").unwrap();
    assert_eq!(alone.validate().unwrap_err().key, "helper_url");
}
