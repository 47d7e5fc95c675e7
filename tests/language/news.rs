//! What the rules of `news.toml` read.

use betimes::language::Analysis;

use crate::CONFIG;

fn news(text: &str) -> String {
    let analysis = Analysis::of(&*CONFIG, text);
    let each = analysis.news().iter().map(|it| {
        Vec::from_iter(
            [Some(it.kind.to_string()), it.noun.clone(), it.name.clone()].into_iter().flatten(),
        )
        .join(" ")
    });
    Vec::from_iter(each).join("; ")
}

#[test]
fn it_reads_who_and_what() {
    let cases = [
        ("we had to put rex down", "death rex"),
        ("had to have the cat put to sleep :(", "death cat"),
        ("my grandma passed away last night", "death grandma"),
        ("our old dog bruno died", "death dog bruno"),
        ("rex died this morning", "named_death rex"),
        ("tom and i split up", "break_up tom"),
        ("so me and my girlfriend have broken up", "break_up girlfriend"),
        ("Priya dumped me", "break_up Priya"),
        ("i got laid off today", "job_loss"),
        ("btw im allergic to peanuts and shellfish", "allergy peanuts and shellfish"),
        ("I have a severe tree nut allergy", "allergy tree nut"),
        ("allergic to peanuts, so annoying", "allergy peanuts"),
        ("I'm vegetarian and I have asthma", "condition asthma; trait vegetarian"),
        ("I live in Berlin with my cat Miso.", "pet cat Miso"),
        ("we adopted a little dog called biscuit", "pet dog biscuit"),
        ("my sister Lena is visiting", "relative sister Lena"),
        (
            "i'm allergic to peanuts, shellfish and penicillin",
            "allergy peanuts, shellfish and penicillin",
        ),
        ("I'm not allergic to peanuts", "retraction peanuts"),
        ("tomorrow is my birthday", "birthday tomorrow"),
        ("we lost rex today", "named_death rex"),
        ("my birthday is 12 march", "birthday 12 march"),
        ("it's my birthday on friday!", "birthday on friday"),
        ("我奶奶昨晚去世了", "death 奶奶"),
        ("我和阿杰分手了", "break_up 阿杰"),
        ("我对花生过敏", "allergy 花生"),
        ("我家猫叫团子", "pet 猫 团子"),
        ("我的生日是3月12日", "birthday 3月12日"),
    ];
    let wrong = Vec::from_iter(
        cases.iter().map(|(text, want)| (text, want, news(text))).filter(|it| *it.1 != it.2),
    );
    assert!(wrong.is_empty(), "{wrong:?}");
}

#[test]
fn look_alikes_are_no_news() {
    let cases = [
        "couldn't put the book down",
        "I had to put it down",
        "had to put the baby to sleep",
        "my mum died laughing",
        "in the movie my dog died",
        "my grandma died ten years ago",
        "what if tom and i split up",
        "tom and lisa split up",
        "my son passed!",
        "we put the cat down on the sofa",
        "had to put emma down for bed",
        "i lost my mum today in ikea lol",
        "my dog never died",
        "the bus left me",
        "sam and i split up to cover more shops",
        "we broke up for half term",
        "i got laid off in 2020",
        "my boyfriend called earlier",
        "my dog LOVES cheese",
        "Tom is vegan and allergic to nuts",
        "i turned 30 on monday",
        "we split up into two teams",
        "I'm so fired up",
        "I almost got fired",
        "my sister is allergic to cats",
        "I'm allergic to mondays",
        "am i allergic to this?",
        "my cat is asleep",
        "my sister's birthday is 3 may",
        "write a poem: my dog died",
        "我妈气死了",
        "我对花生不过敏",
        "我妈妈的生日是周五",
    ];
    let wrong = Vec::from_iter(
        cases
            .iter()
            .map(|text| (text, news(text)))
            .filter(|it| !it.1.is_empty() && !it.1.starts_with("named_death")),
    );
    assert!(wrong.is_empty(), "{wrong:?}");
}

#[test]
fn the_longest_message_of_nothing_but_news_gives_a_bounded_list() {
    assert_eq!(Analysis::of(&*CONFIG, "my cat Miso died, ".repeat(900)).news().len(), 8);
}
