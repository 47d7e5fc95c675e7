//! A topic must still be true.

use super::*;

#[test]
fn a_plan_that_seems_to_be_off_is_not_raised_before_or_after() {
    for (plan, news) in [
        ("gig on saturday!!", "gave priya my ticket"),
        ("gig on saturday!!", "ugh can't make it on saturday"),
        ("gig on saturday!!", "the gig got postponed, who knows till when"),
        ("party on friday", "I'm staying home instead"),
        ("karaoke on friday night", "got a late shift on friday. they'll have to sing without me"),
        ("concert on saturday", "got a full refund, oh well"),
        ("周六去看演唱会", "票给了室友"),
    ] {
        let mut story = Story::new("").with_ana();
        story.say(ANA, plan);
        story.at(day(2, "19:00")).say(ANA, news);
        story.each_evening(3..9, "hey");
        assert_eq!(
            [story.raised_as(Source::PlanAhead), story.raised_as(Source::Plan)],
            [[], []],
            "{news}"
        );
    }
}

#[test]
fn a_doubt_touches_only_the_plan_that_is_meant_and_lifts_when_it_is_told_again() {
    let mut story = Story::new("").with_ana();
    story.say(ANA, "gig on saturday");
    story.say(ANA, "dentist on thursday at 2pm");
    story.pass("1h").say(ANA, "sold my ticket");
    story.each_evening(0..5, "hey").say(ANA, "I'm going to the gig on saturday");
    let asked = story.each_evening(5..9, "hey").raised_as(Source::Plan);
    assert!(
        asked.len() == 2 && asked[0].1.contains("dentist") && asked[1].1.contains("gig"),
        "{asked:?}"
    );
}

#[test]
fn an_ending_brings_care_twice_and_nothing_light_for_a_week() {
    for (earlier, ending) in [
        ("dinner with Tom on friday", "tom and i split up"),
        ("taking Rex to the beach on friday", "we had to put rex down"),
        ("team presentation on friday", "I got laid off today"),
    ] {
        let mut story = Story::new(RULES).with_ana();
        story.say(ANA, earlier);
        story.pass("1h").say(ANA, ending);
        let told = story.now();
        let raised = story.each_evening(1..14, "hey").topics();
        let (week, later): (Vec<_>, Vec<_>) =
            raised.iter().partition(|it| it.0 < told + Duration::days(7));
        assert!(!week.is_empty() && week.iter().all(|it| it.1 == Source::Care), "{raised:?}");
        assert_eq!(story.raised_as(Source::Care).len(), 2, "{raised:?}");
        assert!(later.iter().any(|it| it.1 == Source::CheckIn), "{raised:?}");
    }
}

#[test]
fn a_name_that_dies_is_mourned_only_if_it_is_someones() {
    for (said, cares) in [("miso died this morning", true), ("phone died this morning", false)] {
        let mut story = Story::new(RULES).with_ana();
        story.say(ANA, "my cat Miso says hi");
        story.pass("1h").say(ANA, said);
        assert_eq!(!story.pass("3d").raised_as(Source::Care).is_empty(), cares, "{said}");
    }
}

#[test]
fn without_a_model_it_quotes_nothing_that_it_has_not_understood() {
    let mut story = Story::new(RULES).with_ana();
    for (number, said) in (0..).zip([
        "I finally started building my own canoe in the garage",
        "do you think a canoe needs varnish?",
        "write me an email to my landlord about the canoe",
        "my cat is sick after licking the canoe",
    ]) {
        story.at(day(number * 3, "19:00")).say(ANA, said);
    }
    assert_eq!(story.pass("9d").openers_on("canoe"), []);
    assert_eq!(story.raised_as(Source::Noticed).len(), 1);
}

#[test]
fn a_task_a_question_a_trifle_and_a_remark_that_was_overtaken_are_no_topics() {
    for (said, later, topics) in [
        ("finally started building a canoe in the garage", "hey", 1),
        ("finally started building a canoe in the garage", "sold the canoe", 0),
        ("write me an email to my landlord about the broken boiler", "hey", 0),
        ("coffee number three", "hey", 0),
        ("which wood is best for building a canoe?", "hey", 0),
    ] {
        let mut story = Story::new(MODEL).with_ana();
        story.say(ANA, said);
        story.pass("1h").say(ANA, later);
        assert_eq!(story.pass("6d").raised_as(Source::Recent).len(), topics, "{said}, {later}");
    }
}

#[test]
fn something_else_that_is_off_leaves_a_plan_alone() {
    for said in [
        "finally got my refund from the shop",
        "ugh my train got cancelled",
        "i'm skipping the gym",
    ] {
        let mut story = Story::new("").with_ana();
        story.say(ANA, "job interview on friday at 3pm");
        story.pass("1h").say(ANA, said);
        assert_eq!(story.pass("8d").raised_as(Source::Plan).len(), 1, "{said}");
    }
}

#[test]
fn regret_does_not_revive_a_plan_and_a_death_ends_one_although_the_name_is_not_known() {
    for said in [
        &["gig on saturday!!", "gave priya my ticket", "so sad about the gig on saturday"][..],
        &["taking Rex to the beach on sunday", "rex died this morning"],
    ] {
        let mut story = Story::new(RULES).with_ana();
        said.iter().for_each(|text| drop(story.pass("1h").say(ANA, text)));
        assert_eq!(story.pass("9d").raised_as(Source::Plan), [], "{said:?}");
    }
}

#[test]
fn a_name_in_small_letters_is_known_from_how_it_was_first_told() {
    for (first, later, words_of_care) in [
        ("my dog pepper and i play frisbee a lot", "pepper died this morning", 2),
        ("我家猫汤圆每天都要玩逗猫棒", "汤圆今天早上去世了", 2),
        ("dominoes with grandad again", "we lost grandad last night", 2),
        ("my hamster nib runs all night", "nib had to be put to sleep today", 2),
        ("we picked a venue", "we called off the wedding", 1),
        ("bought my cat fountain filters", "the fountain died", 0),
        ("my sister's phone is ancient", "phone died", 0),
    ] {
        let mut story = Story::new(RULES).with_ana();
        story.say(ANA, first);
        story.pass("2h").say(ANA, later);
        let care = story.each_evening(2..12, "hey").raised_as(Source::Care);
        assert_eq!(care.len(), words_of_care, "{later}");
    }
}

#[test]
fn after_heavy_news_its_own_day_waits_five_days() {
    let mut story = Story::new(RULES).with_ana();
    story.say(ANA, "my dad is in hospital");
    story.each_evening(1..5, "hey");
    assert_eq!((story.openers().len(), story.raised_as(Source::Care).len()), (1, 1));
    assert!(story.each_evening(5..12, "hey").openers().len() > 1);
}

#[test]
fn it_asks_no_idle_question_while_a_plan_of_theirs_is_near() {
    let mut story = Story::new("").with_ana();
    story.say(ANA, "dentist on friday at 2pm");
    assert_eq!(story.each_evening(0..4, "hey").raised_as(Source::CheckIn), []);
    assert_ne!(story.each_evening(4..12, "hey").raised_as(Source::CheckIn), []);
}

#[test]
fn a_plan_that_is_told_again_for_another_day_keeps_its_hour() {
    let mut story = Story::new("").with_ana();
    story.say(ANA, "job interview on thursday at 8pm");
    assert_has(&story.pass("1d").say(ANA, "I have a job interview on saturday"), "20:00");
}

#[test]
fn it_does_not_ask_how_it_went_once_they_have_told() {
    for (news, is_asked) in [
        ("They offered me the job!", false),
        ("went really well I think", false),
        ("我过了！", false),
        ("it's raining again", true),
    ] {
        let mut story = Story::new("").with_ana();
        story.say(ANA, "interview on wednesday at 10am");
        story.at(day(2, "11:00")).say(ANA, news);
        assert_eq!(!story.pass("4d").raised_as(Source::Plan).is_empty(), is_asked, "{news}");
    }
}

#[test]
fn it_does_not_ask_after_a_trouble_that_has_passed() {
    for (later, asks) in
        [("slept ten hours and feel human again", 0), ("I just want to feel human again", 1)]
    {
        let mut story = Story::new("").with_ana();
        story.say(ANA, "overwhelmed and worn out, honestly");
        story.pass("2h").say(ANA, later);
        assert_eq!(
            story.each_evening(1..4, "hey").raised_as(Source::Noticed).len(),
            asks,
            "{later}"
        );
    }
}

#[test]
fn strain_is_asked_after_every_few_days_and_meets_no_idle_question() {
    for said in ["so stressed about work", "I'm exhausted", "压力好大"] {
        let mut story = Story::new("").with_ana();
        story.say(ANA, said);
        for n in 0..8 {
            story.each_evening(n..n + 1, &format!("{said} ({n})"));
        }
        let raised = story.topics();
        assert_eq!(story.raised_as(Source::Noticed).len(), 2, "{said}: {raised:?}");
        assert_eq!(story.raised_as(Source::CheckIn), []);
    }
    let mut story = Story::new("").with_ana();
    story.say(ANA, "I'm afraid of spiders");
    assert_eq!(story.each_evening(0..3, "hey").raised_as(Source::Noticed), []);
}
