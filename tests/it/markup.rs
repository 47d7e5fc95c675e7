//! What only looks like markup in a model's answer.

use crate::{
    scene::{ANA, Scene, on_both_platforms},
    stand_ins::{Answer, Platform},
};

on_both_platforms!(sums_faces_and_chinese_bold_come_out_as_meant);

fn sums_faces_and_chinese_bold_come_out_as_meant<P: Platform>() {
    let scene = Scene::<P>::start();
    let literal = r">_< 2*3*4 ^_^ ok ^_^ ¯\_(ツ)_/¯ C:\_a";
    scene.model.on("sum", [Answer::text(&format!("{literal} **你好！**吗"))]);
    scene.platform.dm(ANA, "a sum");
    let sent = scene.ledger().wait_for_text(ANA, "你好");
    let expected = match P::NAME {
        "discord" => r"\>\_\< 2\*3\*4 ^\_^ ok ^\_^ ¯\\\_(ツ)\_/¯ C:\\\_a **你好！**吗".to_owned(),
        _ => format!("{literal} 你好！吗"),
    };
    assert_eq!(sent.text.lines().next(), Some(expected.as_str()));
    assert_eq!(sent.bold, ["你好！"]);
}
