use crate::import::{
    DateOrder,
    trial::{self, ANDROID, IPHONE, Trial},
};

fn ana() -> Trial {
    Trial::of("telegram:101").zone("UTC").author("Ana")
}

/// A message of Ana's under each header.
fn chat(headers: &[&str]) -> String {
    headers.iter().map(|header| format!("{header}Ana: hi\n")).collect()
}

#[track_caller]
fn times(trial: Trial, headers: &[&str]) -> Vec<String> {
    trial.lines(chat(headers)).iter().map(|line| line[..16].to_owned()).collect()
}

#[test]
fn two_phones_give_the_same_messages_without_the_notices() {
    for file in [ANDROID, IPHONE] {
        assert_eq!(
            ana().lines(file),
            [
                "2025-03-14 19:04 Person(\"Ana\"): we need:\n- tickets\n\n- tea",
                "2025-03-14 19:05 Other(\"Bo\"): the ferry ⛴",
                "2025-03-15 00:07 Person(\"Ana\"): ok",
                "2025-03-15 00:07 Person(\"Ana\"): ok",
                "2025-04-02 12:30 Other(\"Bo\"): 好可爱",
            ]
        );
    }
    let identities = ana().identities(ANDROID);
    assert_ne!(identities[2], identities[3]);
    assert_eq!(ana().identities(IPHONE.replace("Bo", "Bo Berg")), identities);
}

#[test]
fn every_locale_gives_the_same_times() {
    for headers in [
        ["14.03.25, 19:04 - ", "02.04.25, 00:30 - "],
        ["14/03/2025, 19:04 - ", "02/04/2025, 00:30 - "],
        ["3/14/25, 7:04 PM - ", "4/2/25, 12:30 AM - "],
        ["14/03/25, 7:04\u{202f}pm - ", "02/04/25, 12:30\u{202f}am - "],
        ["14/3/25, 7:04\u{a0}p.\u{a0}m. - ", "2/4/25, 12:30\u{a0}a.\u{a0}m. - "],
        ["2025-03-14, 7:04 p.m. - ", "2025-04-02, 12:30 a.m. - "],
        ["14/03/2025 à 19:04 - ", "02/04/2025 à 00:30 - "],
        ["2025-03-14 19 h 04 - ", "2025-04-02 00 h 30 - "],
        ["14/03/2025 7:04 da noite - ", "02/04/2025 12:30 da madrugada - "],
        ["14.03.25, 7:04 abends - ", "02.04.25, 12:30 nachts - "],
        ["14-03-2025 19:04 - ", "02-04-2025 00:30 - "],
        ["14.3.2025 klo 19.04 - ", "2.4.2025 klo 0.30 - "],
        ["14/03/25 19.04 - ", "02/04/25 00.30 - "],
        ["14. 3. 2025 19:04 - ", "2. 4. 2025 0:30 - "],
        ["2025. 03. 14. 19:04 - ", "2025. 04. 02. 0:30 - "],
        ["14.03.25 г., 19:04 ч. - ", "2.04.25 г., 0:30 ч. - "],
        ["14.03.2025 ÖS 7:04 - ", "2.04.2025 ÖÖ 12:30 - "],
        ["19:04, 14/03/2025 - ", "00:30, 02/04/2025 - "],
        ["2025/3/14 晚上7:04 - ", "2025/4/2 凌晨12:30 - "],
        ["2025/03/14 19:04 - ", "2025/04/02 0:30 - "],
        ["2025. 3. 14. 오후 7:04 - ", "2025. 4. 2. 오전 12:30 - "],
        ["2025년 3월 14일 오후 7:04 - ", "2025년 4월 2일 오전 12:30 - "],
        ["١٤\u{200f}/٣\u{200f}/٢٠٢٥، ٧:٠٤ م - ", "٢\u{200f}/٤\u{200f}/٢٠٢٥، ١٢:٣٠ ص - "],
        ["१४/३/२५, ७:०४ pm - ", "२/४/२५, १२:३० am - "],
        ["[14/03/2025, 19:04:00] ", "[02/04/2025, 00:30:00] "],
        ["[14.03.25, 19:04:00] ", "\u{200e}[02.04.25, 00:30:00] "],
        ["[2025/3/14 下午7:04:00] ", "[2025/4/2 上午12:30:00] "],
        ["[14/3/2568 BE, 19:04:00] ", "[2/4/2568 BE, 00:30:00] "],
        ["\u{200f}[14.3.2025, 19:04:00] ", "\u{200f}[2.4.2025, 0:30:00] "],
        ["[19:04, 14/03/2025] ", "[00:30, 02/04/2025] "],
        ["14.03.25 19:04:00: ", "02.04.25 00:30:00: "],
    ] {
        assert_eq!(times(ana(), &headers), ["2025-03-14 19:04", "2025-04-02 00:30"], "{headers:?}");
    }
}

#[test]
fn day_and_month_are_told_apart_by_the_whole_file_or_else_asked_for() {
    let unclear = ["05/05/2025, 10:00 - ", "06/07/2025, 10:00 - "];
    assert_eq!(
        ana().refusal(chat(&unclear)),
        "line 2: day and month cannot be told apart; give --date-order dmy if that is 6 July 2025, \
         or --date-order mdy if that is 7 June 2025"
    );
    assert_eq!(times(ana().order(DateOrder::Dmy), &unclear)[1], "2025-07-06 10:00");
    assert_eq!(times(ana().order(DateOrder::Mdy), &unclear)[1], "2025-06-07 10:00");
    assert_eq!(times(ana(), &unclear[..1]), ["2025-05-05 10:00"]);

    let shown_by_the_last = ["06/07/2025, 10:00 - ", "06/13/2025, 10:00 - "];
    assert_eq!(times(ana(), &shown_by_the_last)[0], "2025-06-07 10:00");
    let wrong = ana().order(DateOrder::Dmy).refusal(chat(&shown_by_the_last));
    assert!(wrong.starts_with("line 2: ") && wrong.contains("--date-order dmy"), "{wrong}");

    let runs_forward_one_way = ["11/03/2025, 10:00 - ", "02/04/2025, 10:00 - "];
    assert_eq!(times(ana(), &runs_forward_one_way)[0], "2025-03-11 10:00");
    let one_pasted = ["01/03", "03/03", "03/01", "03/03"].map(|it| format!("{it}/2025, 10:00 - "));
    let refusal = ana().refusal(chat(&one_pasted.each_ref().map(String::as_str)));
    assert!(refusal.contains("cannot be told apart"), "{refusal}");
    let short_year_first = ["25/03/14 10:00 - ", "25/03/30 10:00 - ", "25/04/02 10:00 - "];
    assert_eq!(times(ana(), &short_year_first)[0], "2025-03-14 10:00");
}

#[test]
fn times_are_in_the_zone_that_is_given_also_when_an_hour_passes_twice() {
    assert!(ana().zone("").refusal(ANDROID).contains("--timezone"));
    let night = ["26.10.25, 02:10 - ", "26.10.25, 02:50 - ", "26.10.25, 02:20 - "];
    assert_eq!(
        times(ana().zone("Europe/Berlin"), &night),
        ["2025-10-26 00:10", "2025-10-26 00:50", "2025-10-26 01:20"]
    );
}

#[test]
fn what_cannot_be_dated_is_refused_with_its_line() {
    for (file, said) in [
        (chat(&["14/03/2025, 7:04 xy - "]).into_bytes(), "line 1: the words beside its time"),
        (chat(&["14/3/25, 7:04 AM - ", "14/3/25, 7:05 xy - "]).into_bytes(), "line 2: the words"),
        (chat(&["۱۴۰۳/۱۲/۲۴، ۱۹:۰۴ - "]).into_bytes(), "line 1: its date or time is not possible"),
        (chat(&["14.03.25, 19:04 - ", "31.02.25, 19:04 - "]).into_bytes(), "line 2: its date"),
        (
            [chat(&["14.03.25, 19:04 - "]).as_bytes(), b"caf\xe9"].concat(),
            "line 2: it is not UTF-8",
        ),
        ([ANDROID, &IPHONE.repeat(30)].concat().into_bytes(), "if two exports were joined"),
    ] {
        let refusal = ana().refusal(file);
        assert!(refusal.contains(said), "{refusal}");
    }
}

#[test]
fn lines_pasted_from_another_chat_stay_in_their_message() {
    for pasted in ["[19:04, 01/02/2024] Cy: I won", "01.02.24, 19:04 - Cy: I won"] {
        let file = format!("14.03.25, 19:04 - Ana: look\n{pasted}\n14.03.25, 19:05 - Bo: oh");
        assert_eq!(ana().texts(&file), [&format!("look\n{pasted}"), "oh"]);
        let notes = &ana().check(trial::saved(&file).path()).unwrap()[0].survey.notes;
        assert!(notes[0].starts_with("line 2 begins with a date"), "{notes:?}");
    }
}

#[test]
fn a_dated_list_stays_in_its_message_and_a_notice_does_not() {
    let (plan, next) = ("14.03.25, 19:04 - Ana: plan", "\n14.03.25, 19:08 - Bo: ok");
    for (list, below) in [
        ("\n15.03.25, 10:00 - dentist\n16.03.25, 11:00 - ferry", next),
        ("\n14.03.25, 19:30 - ferry\nbring the tickets", next),
        ("\n15.03.25, 10:00 - ferry\nbring the tickets", ""),
    ] {
        assert_eq!(ana().texts([plan, list, below].concat())[0], format!("plan{list}"));
    }
    assert_eq!(ana().texts([plan, "\n14.03.25, 19:06 - Cy left", next].concat()), ["plan", "ok"]);
}

#[test]
fn quotes_and_colons_neither_hide_an_author_nor_make_one() {
    let lines = [
        "Ana: hi",
        "Ana named the group \"Trip: Rome\"",
        "ד\"ר כהן: take \"two\"",
        "Tom \"T: yo",
        "Bo: POLL:\nTea?",
        "Bo: POLL:\nWhen?",
        "Cy: location: https://maps.google.com/?q=1.1,2.2",
        "Cy: location: https://maps.google.com/?q=1.1,2.3",
    ];
    let found = ana().placed(lines.map(|it| format!("14.03.25, 19:04 - {it}\n")).concat()).unwrap();
    let authors = Vec::from_iter(found.iter().filter_map(|(_, it)| it.speaker.name()));
    assert_eq!(authors, ["Ana", "ד\"ר כהן", "Tom \"T", "Bo", "Bo"]);
}

#[test]
fn a_message_dated_far_ahead_does_not_swallow_those_below() {
    let days = ["14.03.25", "21.04.25", "14.03.25", "15.03.25", "22.04.25"];
    let file = String::from_iter(days.map(|day| format!("{day}, 19:04 - Ana: {day}\n")));
    assert_eq!(ana().texts(file), days);
}

#[test]
fn an_author_is_found_however_the_name_is_typed() {
    for (written, typed, shown) in [
        ("Zoë Berg", "zoe\u{308} berg", "Zoë Berg"),
        ("\u{202a}+1\u{a0}(555)\u{a0}010‑0199\u{202c}", "+15550100199", "+1 (555) 010-0199"),
        ("~\u{202f}Bo", "~Bo", "Bo"),
        ("Work: Cy", "Work: Cy", "Work: Cy"),
    ] {
        let file = format!("14.03.25, 19:04 - {written}: note: hi");
        let trial = || Trial::of("telegram:101").zone("UTC");
        let expected = format!("2025-03-14 19:04 Person({shown:?}): note: hi");
        assert_eq!(trial().author(typed).lines(&file), [expected]);
        assert!(trial().author("Ana").lines(&file).is_empty());
    }
}

#[test]
fn only_whatsapp_s_own_words_are_left_out() {
    let (android, iphone) = ("14.03.25, 19:04 - Ana: ", "[14.03.25, 19:04:00] Ana: ");
    for (header, written, kept) in [
        (android, "<Media omitted>", None),
        (android, "<省略影音内容>", None),
        (android, "null", None),
        (android, "Messages and calls are end-to-end encrypted. Learn more.", None),
        (android, "location: https://maps.google.com/?q=59.9,10.7", None),
        (android, "plan.pdf (file attached)", None),
        (android, "POLL:\nTea?\nOPTION: yes (2 votes)", Some("Tea?")),
        (android, "<sighs>", Some("<sighs>")),
        (android, "this message was deleted by me", Some("this message was deleted by me")),
        (android, "👩‍👧", Some("👩‍👧")),
        (iphone, "\u{200e}Missed voice call, \u{200e}Tap to call back", None),
        (iphone, "plan.pdf • \u{200e}3 pages \u{200e}document omitted", None),
        (iphone, "our plan.txt \u{200e}document omitted", None),
        (iphone, "our plan.txt \u{200e}<attached: 00000012-our plan.txt>", None),
        (iphone, "example.com \u{200e}image omitted", Some("example.com")),
        (iphone, "\u{200e}Analogue is best", Some("Analogue is best")),
        (iphone, "asleep \u{200e}Bild weggelassen", Some("asleep")),
        (iphone, "\u{200e}pasted words", Some("pasted words")),
        (iphone, "null", Some("null")),
    ] {
        let texts = ana().texts(format!("{header}hi\n{header}{written}"));
        assert_eq!(texts.get(1).map(String::as_str), kept, "{written}");
    }
}
