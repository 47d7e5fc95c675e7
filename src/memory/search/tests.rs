use super::*;
use crate::{
    language::NamedDate,
    memory::{Speaker, Vector},
};
use chrono::Duration;

fn config(toml: &str) -> Arc<Config> {
    Arc::new(Config::new(toml::from_str(toml).unwrap()).unwrap())
}

/// Day 0 is Monday 1 March 2027.
fn day(number: i64, clock: &str) -> Time {
    format!("2027-03-01T{clock}:00Z").parse::<Time>().unwrap() + Duration::days(number)
}

const SCOPE: Scope = Scope::Named(1);
const EMBEDDINGS: &str = "model = { embeddings = 'small', embeddings_url = 'http://127.0.0.1:1' }";

/// A store, and indexes that are told of each change.
struct Memory {
    store: Store,
    indexes: Indexes,
    serial: u64,
}

impl Memory {
    /// One sitting, on day 0.
    fn of(texts: &[&str]) -> Self {
        let indexes = Indexes::new(config(EMBEDDINGS));
        let mut memory = Self { store: Store::in_memory(), indexes, serial: 0 };
        texts.iter().for_each(|text| drop(memory.add(0, "", text)));
        memory
    }

    fn add(&mut self, on_day: i64, speaker: &str, text: &str) -> Episode {
        self.serial += 1;
        let at = day(on_day, "12:00");
        let episode = Episode {
            id: EpisodeId::new(at, self.serial),
            scope: SCOPE,
            origin: None,
            person: None,
            speaker: Speaker::Person(speaker.to_owned()),
            at,
            text: text.to_owned(),
            place: None,
            overheard: false,
            weight: None,
            has_attachment: false,
            enclosures: Vec::new(),
            withheld: false,
            settled: false,
            heavy: false,
            brought: None,
        };
        self.put(&episode);
        episode
    }

    fn put(&mut self, episode: &Episode) {
        self.store.put(episode).unwrap();
        self.indexes.tell(episode.scope, News::Episode(episode.id));
    }

    fn embed(&mut self, episode: &Episode, model: &str, values: &[f32]) {
        let (episode, embedding) = (episode.id, Embedding::quantise(values));
        let vector = Vector { scope: SCOPE, episode, person: None, model: model.into(), embedding };
        self.store.put(&vector).unwrap();
        self.indexes.tell(SCOPE, News::Vector(episode));
    }

    fn answer(&self, query: Query) -> Vec<String> {
        let found = self.indexes.search(&self.store, &query).unwrap();
        found.episodes.into_iter().map(|(episode, _)| episode.text).collect()
    }

    fn find(&self, text: &str) -> Vec<String> {
        self.answer(query(text))
    }
}

fn query(text: &str) -> Query {
    Query::new(SCOPE, text.to_owned(), 10)
}

#[test]
fn terms_are_stems_and_chinese_bigrams_without_stop_words() {
    for (text, terms) in [
        ("I’m RUNNING to Ana's parties", "run ana parti"),
        ("the children bought it", "child buy"),
        ("我的猫", "猫 的猫"),
        ("用Rust写2年", "用 写 年 rust 2"),
        ("Café, cafe\u{301} or ＣＡＦＥ", "cafe cafe cafe"),
        ("?! … 🙂", ""),
    ] {
        assert_eq!(Terms::of(&config("").search_words, text).0.join(" "), terms);
    }
}

#[test]
fn dates_are_read_as_far_as_they_are_written() {
    let show = |NamedDate { year, month, day }| {
        [year, month, day].map(|part| part.map_or("_".to_owned(), |it| it.to_string())).join("-")
    };
    for (text, dates) in [
        ("on 7 May, 2023", "2023-5-7"),
        ("May 7th 2023?", "2023-5-7"),
        ("at 2023-05-07T10:00", "2023-5-7"),
        ("the 21st of Sept", "_-9-21"),
        ("in May 2023", "2023-5-_"),
        ("in May, or the July trip", "_-5-_ _-7-_"),
        ("in 2022", "2022-_-_"),
        ("may I march with Jan for 2000 steps", ""),
        ("我2023年5月7日说了什么", "2023-5-7"),
        ("十一月二十三号", "_-11-23"),
        ("12月和2021年", "_-12-_ 2021-_-_"),
        ("三个月", ""),
    ] {
        let read = config("").search_words.dates_in(text).into_iter().map(show);
        assert_eq!(read.collect::<Vec<_>>().join(" "), dates, "{text}");
    }
}

#[test]
fn a_match_outranks_its_neighbours_and_the_answer_leads_among_them() {
    let asked = "Do you like sushi?";
    let memory = Memory::of(&["far", "one", "two", asked, "Love it", "three", "further"]);
    assert_eq!(memory.find("sushi"), [asked, "Love it", "three", "two", "one"]);
    assert!(memory.find("zebra").is_empty());
}

#[test]
fn a_turn_between_two_matches_is_not_the_best() {
    let found = Memory::of(&["Sushi?", "Hmm", "Ramen?"]).find("sushi or ramen");
    assert_ne!(found[0], "Hmm");
}

#[test]
fn a_passage_with_all_the_words_outranks_one_that_repeats_one() {
    let mut memory = Memory::of(&["Lisbon", "trams"]);
    for (on_day, text) in [(1, "Lisbon!"), (1, "Lisbon!"), (2, "trams!"), (2, "trams!")] {
        memory.add(on_day, "", text);
    }
    assert_eq!(memory.find("Lisbon trams")[..2], ["trams", "Lisbon"]);
}

#[test]
fn a_break_parts_neighbours() {
    let mut memory = Memory::of(&["I like sushi"]);
    memory.add(1, "", "Good morning");
    assert_eq!(memory.find("sushi"), ["I like sushi"]);
}

#[test]
fn chinese_is_found_by_chinese() {
    let texts = ["今天天气不错", "我养了一只猫，叫豆豆", "下周要去上海出差", "海上风很大"];
    let memory = Memory::of(&texts);
    assert_eq!(memory.find("我的猫叫什么名字？")[0], texts[1]);
    assert_eq!(memory.find("上海")[0], texts[2]);
}

#[test]
fn a_named_speaker_is_favoured_also_in_a_transcripts_lines() {
    let mut memory = Memory::of(&[]);
    memory.add(0, "Ana Lopez", "I paint horses");
    memory.add(1, "", "Bo: I paint, mostly boats");
    memory.add(2, "", "Bo and paint");
    memory.add(3, "小明", "I paint");
    assert_eq!(memory.find("what does Ana paint?")[0], "I paint horses");
    assert_eq!(memory.find("what does Bo paint?")[0], "Bo: I paint, mostly boats");
    assert_eq!(memory.find("小明说了什么"), ["I paint"]);
}

#[test]
fn a_named_date_favours_its_day_and_then_the_week_after() {
    let mut memory = Memory::of(&[]);
    for (on_day, text) in [(-365, "ran 1km"), (0, "ran 2km"), (3, "ran 3km"), (40, "ran 4km")] {
        memory.add(on_day, "", text);
    }
    assert_eq!(memory.find("my run on 1 March 2027"), ["ran 2km", "ran 3km", "ran 4km", "ran 1km"]);
    assert_eq!(memory.find("my run in 2026")[0], "ran 1km");
    assert_eq!(memory.find("三月一日"), ["ran 2km", "ran 1km", "ran 3km"]);
    assert!(memory.find("31 February, 0000-00-00, 9999-12-31, 99月").is_empty());
}

#[test]
fn asking_when_favours_a_turn_that_tells_when() {
    let mut memory = Memory::of(&["I moved last week"]);
    memory.add(1, "", "I moved");
    assert_eq!(memory.find("did I move?")[0], "I moved");
    assert_eq!(memory.find("When did I move?")[0], "I moved last week");
}

#[test]
fn what_is_left_out_lends_nothing_to_its_neighbours() {
    let mut memory = Memory::of(&["Hello"]);
    let mut later = memory.add(0, "", "sushi");
    assert!(memory.answer(Query { except: vec![later.id], ..query("sushi") }).is_empty());
    let as_of = Some(later.at);
    later.at += Duration::minutes(1);
    memory.put(&later);
    assert!(memory.answer(Query { as_of, ..query("sushi") }).is_empty());
}

#[test]
fn meaning_finds_what_shares_no_word_but_only_by_the_current_model() {
    let mut memory = Memory::of(&[]);
    let by_meaning = Query { embedding: Some(Embedding::quantise(&[1.0, 0.1])), ..query("pet") };
    let cat = memory.add(0, "", "my cat");
    memory.embed(&cat, "small", &[0.9, 0.2]);
    assert_eq!(memory.answer(by_meaning.clone()), ["my cat"]);
    let [tax, dog, _] = [(1, "my taxes"), (2, "my dog"), (3, "my pet")]
        .map(|(on_day, text)| memory.add(on_day, "", text));
    memory.embed(&tax, "small", &[0.0, 1.0]);
    memory.embed(&dog, "former", &[1.0, 0.1]);
    assert_eq!(memory.answer(by_meaning), ["my pet", "my cat"]);
}

#[test]
fn an_answer_shares_the_meaning_of_its_question_unless_that_is_left_out() {
    let mut memory = Memory::of(&[]);
    let [asked, _] = ["Any cats?", "Two"].map(|text| memory.add(0, "", text));
    memory.embed(&asked, "small", &[1.0, 0.0]);
    let by_meaning = Query { embedding: Some(Embedding::quantise(&[1.0, 0.1])), ..query("pet") };
    assert!(memory.answer(by_meaning.clone()).contains(&"Two".to_owned()));
    assert!(memory.answer(Query { except: vec![asked.id], ..by_meaning }).is_empty());
}

#[test]
fn a_warm_index_follows_additions_edits_and_erasures() {
    let mut memory = Memory::of(&["sushi"]);
    assert_eq!(memory.find("sushi"), ["sushi"]);
    let earlier = memory.add(-5, "", "ramen");
    assert_eq!([memory.find("sushi"), memory.find("ramen")], [["sushi"], ["ramen"]]);

    memory.put(&Episode { text: "udon".to_owned(), ..earlier.clone() });
    assert!(memory.find("ramen").is_empty());
    memory.add(-5, "", "tasty");
    assert_eq!(memory.find("udon"), ["udon", "tasty"]);

    memory.store.remove(&earlier);
    memory.indexes.tell(SCOPE, News::Erased);
    assert!(memory.find("udon").is_empty());
}

#[test]
fn indexes_keep_within_their_total_and_a_closed_one_is_built_again() {
    let mut memory = Memory::of(&[]);
    memory.indexes.most_bytes = 10_000;
    let episode = memory.add(0, "", "sushi");
    let scopes = (2..50).map(Scope::Named);
    scopes.clone().for_each(|scope| memory.put(&Episode { scope, ..episode.clone() }));
    for scope in scopes.cycle().take(100) {
        assert_eq!(memory.answer(Query { scope, ..query("sushi") }), ["sushi"]);
        let open = memory.indexes.open.lock();
        let held: usize = open.scopes.iter().map(|(_, slot)| slot.bytes.load(Relaxed)).sum();
        assert!(held == open.bytes && held <= 10_000 && open.scopes.contains(&scope));
    }
    assert!((2..20).contains(&memory.indexes.open.lock().scopes.len()));
}
