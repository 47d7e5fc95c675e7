//! Takes a model's reasoning, control tokens and tool markup out of its answer.
//!
//! Each family spells its markers in its own way, so they are known by their shape and their words.

use std::sync::LazyLock;

use regex::Regex;

/// Eight Discord messages. More is a model that has run away.
const MAX_CHARACTERS: usize = 16_000;

const REASONING: [&str; 11] = [
    "reason",
    "思考",
    "think",
    "thinking",
    "thought",
    "thoughts",
    "reasoning",
    "reflection",
    "analysis",
    "scratchpad",
    "inner",
];
const MACHINERY: [&str; 8] =
    ["tool", "toolcall", "function", "functioncall", "invoke", "python", "action", "channel"];
const WRAPPERS: [&str; 6] = ["answer", "response", "solution", "final", "box", "output"];
const TURN_ENDS: [&str; 10] =
    ["utterance", "extra", "pad", "unk", "s", "eos", "bos", "eot", "turn", "inst"];

/// As tags these are markers even in mid-sentence.
const NEVER_TEXT: [&str; 7] = ["think", "thinking", "thought", "reasoning", "eos", "pad", "unk"];

/// Its classes are ASCII, since Unicode's would take megabytes.
static MARKER: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r#"(?x)
        # A turn's header, with its role.
        (?: <\|im_start\|> | <\|start\|> | <start_of_turn> | <\|turn> | <\|start_(?:header_id|of_role)\|> )
            (?: assistant | model )? (?: <\|end_(?:header_id|of_role)\|> )?
        | </? [|｜] /? [[:word:]] [^<>\n]* >
        | <[[:word:]:▁]+ [|｜]>
        | </? (?: [A-Za-z][[:word:]:-]* | 思考 ) (?: =[[:word:].-]+ | (?: \x20[[:word:]]+="[^"<>]*" )+ )? \x20?/?>
        | ◁/?[[:word:]]+▷
        | \[\|[[:word:]]+\|\] | \[e~\[
        | \[/?(?: (?i:think(?:ing)?) | INST | TOOL_[A-Z]+ | END_TOOL_[A-Z]+ | END\x20FINAL\x20RESPONSE )\]"#;
    Regex::new(pattern).expect("the pattern is fixed")
});
/// What precedes the last of these is reasoning, whether or not a server has stripped its tokens.
static FINAL: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r#"(?xs)
        <\|channel\|>final (\s*<\|constrain\|>[[:word:]]+)? <\|message\|> | assistantfinal
        | <\|im_start\|>answer | \[BEGIN\x20FINAL\x20RESPONSE\] | <unused95>
        | ^\s*Here\x20is\x20my\x20thought\x20process: .*? Here\x20is\x20my\x20response:
        | ^\s*\#+\x20Thinking .*? \#+\x20Final\x20(Response|Answer)
        | ^\s*Thinking\.\.\. .*? \.\.\.done\x20thinking\.
        | ^\s*<details\x20type="reasoning" .*? </details>"#;
    Regex::new(pattern).expect("the pattern is fixed")
});
/// The starts of those that never got to their end, and tool calls that have no marker.
static UNSPOKEN: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r#"(?xs)
        ^\s*( analysis[A-Z] | <unused94> | <\|im_start\|>think | <details\x20type="reasoning"
            | Here\x20is\x20my\x20thought\x20process: | Here\x20are\x20my\x20reasoning\x20steps:
            | \#+\x20Thinking\n | Thinking\.\.\.\n
            | \[?\{\s*"name":\s*"[[:word:]]+",\s*"(arguments|parameters)": ).*
        | ( functools\[\{ | (<\|start\|>assistant)?\x20?(?-u:\b)to=functions\. ).*
        | ```tool_[[:word:]]+.*?(```|$)"#;
    Regex::new(pattern).expect("the pattern is fixed")
});

#[derive(Default)]
pub struct Cleaned {
    /// `None` if nothing is left to say.
    pub spoken: Option<String>,
    /// Some chat templates open the tag themselves, so only its end shows.
    pub began_in_reasoning: bool,
    pub ended_reasoning: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Block {
    Reasoning,
    Machinery,
}

enum Marker {
    Opens(Block),
    Closes(Block),
    /// It stands around the answer itself.
    Wrapper,
    TurnBoundary,
}

pub fn answer(raw: &str) -> Cleaned {
    let last = FINAL.find_iter(raw).last();
    let mut cleaned = Cleaned { ended_reasoning: last.is_some(), ..Cleaned::default() };
    let raw = UNSPOKEN.replace_all(&raw[last.map_or(0, |it| it.end())..], "");
    let spoken = outside_blocks(&raw, &mut cleaned);
    let readable = |c: &char| !c.is_control() || matches!(c, '\n' | '\t');
    let text: String = spoken.chars().filter(readable).take(MAX_CHARACTERS).collect();
    Cleaned { spoken: Some(text.trim().to_owned()).filter(|text| !text.is_empty()), ..cleaned }
}

fn outside_blocks(raw: &str, cleaned: &mut Cleaned) -> String {
    let (mut spoken, mut read) = (String::new(), 0);
    // Tool markup nests, and reasoning may speak of its own tags.
    let mut open: Option<(Block, usize)> = None;
    for found in MARKER.find_iter(raw) {
        let Some(marker) = classify(found.as_str()) else { continue };
        let before = &raw[std::mem::replace(&mut read, found.end())..found.start()];
        if open.is_none() {
            spoken.push_str(before);
            if spoken.chars().nth(MAX_CHARACTERS).is_some() {
                return spoken;
            }
            if is_meant_as_text(&spoken, found.as_str(), &raw[read..]) {
                spoken.push_str(found.as_str());
                continue;
            }
        }
        match (marker, &mut open) {
            (Marker::Opens(block), None) => open = Some((block, 1)),
            (Marker::Opens(Block::Machinery), Some((Block::Machinery, depth))) => *depth += 1,
            (Marker::Closes(closed), Some((block, depth))) if closed == *block => {
                *depth -= 1;
                cleaned.ended_reasoning = true;
                open.take_if(|(_, depth)| *depth == 0);
            }
            (Marker::Closes(block), None)
                if block == Block::Reasoning || found.as_str() == "<channel|>" =>
            {
                cleaned.began_in_reasoning |= !cleaned.ended_reasoning && !spoken.trim().is_empty();
                cleaned.ended_reasoning = true;
                spoken.clear();
            }
            (Marker::TurnBoundary, None) if !spoken.trim().is_empty() => return spoken,
            _ => {}
        }
    }
    if open.is_none() {
        spoken.push_str(&raw[read..]);
    }
    spoken
}

/// In code, or as an everyday word in angle brackets within a sentence: `vector<Tool>`.
fn is_meant_as_text(before: &str, tag: &str, after: &str) -> bool {
    let line = before.rsplit('\n').next().unwrap_or_default();
    let in_code = before.matches("```").count() % 2 == 1 && after.contains("```")
        || line.matches('`').count() % 2 == 1
            && after.lines().next().is_some_and(|it| it.contains('`'));
    let word = tag.trim_matches(['<', '/', '>']).to_lowercase();
    let is_everyday =
        word.chars().all(|c| c.is_ascii_alphabetic()) && !NEVER_TEXT.contains(&&*word);
    let is_in_a_sentence = match tag.starts_with("</") {
        true => before.to_lowercase().contains(&format!("<{word}>")),
        false => !line.trim().is_empty(),
    };
    in_code || is_everyday && is_in_a_sentence
}

/// `None` for what is ordinary text, such as `<b>`.
fn classify(marker: &str) -> Option<Marker> {
    let name = marker.split(['=', '"']).next().unwrap_or_default().to_lowercase();
    let words: Vec<_> =
        name.split(|c: char| !c.is_alphabetic()).filter(|it| !it.is_empty()).collect();
    let has = |list: &[&str]| words.iter().any(|word| list.contains(word));
    let is_piped = marker.contains(['|', '｜', '~']);
    let closes = name.contains('/')
        || has(&["end", "suffix"])
        || is_piped && !name.starts_with("<|") && !name.starts_with("<｜");
    let block = |block| Some(if closes { Marker::Closes(block) } else { Marker::Opens(block) });
    // In angle brackets alone, these are placeholders. The alarm is for the mind to read.
    let is_text = !is_piped && matches!(words[..], ["python" | "action" | "channel"])
        || has(&["sos"])
        || marker == "<s>";
    let opens_nothing = marker.ends_with("/>") || is_piped && has(&["sep", "argument"]);
    if is_text {
        None
    } else if opens_nothing {
        has(&MACHINERY).then_some(Marker::Wrapper)
    } else if has(&REASONING) {
        block(Block::Reasoning)
    } else if has(&MACHINERY) {
        block(Block::Machinery)
    } else if has(&WRAPPERS) {
        Some(Marker::Wrapper)
    } else {
        (is_piped || has(&TURN_ENDS)).then_some(Marker::TurnBoundary)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_family_says_only_what_is_meant_for_the_person() {
        for raw in [
            "<think>plan</think>hi",
            "plan</think>hi",
            "<Thought>plan</Thought>\n\nhi",
            "<seed:think>plan <think> more</seed:think>hi",
            "[THINK]plan[/THINK]hi",
            "◁think▷plan◁/think▷hi",
            "<|channel>thought\nplan<channel|>hi<turn|>",
            "thought\nplan<channel|>hi",
            "<|channel|>analysis<|message|>plan<|end|><|start|>assistant<|channel|>final<|message|>hi<|return|>",
            "analysisWe plan.assistantfinalhi",
            "<|begin_of_thought|>plan<|end_of_thought|><|begin_of_solution|>hi<|end_of_solution|>",
            "<|START_THINKING|>plan<|END_THINKING|><|START_RESPONSE|>hi<|END_RESPONSE|>",
            "<|inner_prefix|>plan<|inner_suffix|>hi",
            "<think>plan</think><answer>hi</answer>",
            "Here is my thought process: plan\nHere is my response: hi",
            "hi<|im_end|><|im_start|>user\nmore",
            "<|im_start|>assistant\nhi<|im_end|>",
            "<|start_header_id|>assistant<|end_header_id|>\n\nhi<|eot_id|>",
            "<start_of_turn>model\nhi<end_of_turn>",
            "hi<｜end▁of▁sentence｜><｜User｜>more",
            "hi</s>[INST] more",
            "hi<|user|>more",
            "[think]plan[/think]hi[|endofturn|]",
            "<思考>plan</思考>hi<end_of_utterance>",
            "<|think|>plan<|/think|>hi<extra_id_1>User",
            "<reason>plan</reason>hi<pad><unk>",
            "<details type=\"reasoning\" done=\"true\">plan</details>hi[e~[",
            "## Thinking\nplan\n## Final Response\nhi",
            "<|im_start|>think\nplan\n<|im_start|>answer\nhi",
            "hi<|start|>assistant to=functions.look<|channel|>commentary",
            "<tool_call>{\"name\": \"look\"}</tool_call>hi",
            "<tool_call><function=look><parameter=q>x</parameter></function></tool_call>hi",
            "<function_calls><invoke name=\"look\"></invoke></function_calls>hi",
            "<|tool_call>call:look{}<tool_call|>hi",
            "<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>look<｜tool▁sep｜>{}<｜tool▁call▁end｜><｜tool▁calls▁end｜>hi",
            "<|tool_calls_section_begin|><|tool_call_begin|>look<|tool_call_argument_begin|>{}<|tool_call_end|><|tool_calls_section_end|>hi",
            "<｜DSML｜function_calls><｜DSML｜invoke name=\"look\"></｜DSML｜invoke></｜DSML｜function_calls>hi",
            "hi[TOOL_CALLS]look[ARGS]{}",
            "hi<|python_tag|>look()",
            "```tool_code\nlook()\n```\nhi",
        ] {
            assert_eq!(answer(raw).spoken.as_deref(), Some("hi"), "{raw}");
        }
    }

    #[test]
    fn an_answer_that_never_gets_to_the_person_says_nothing() {
        for raw in [
            "<think>a plan that never closes",
            "<|channel|>analysis<|message|>plan",
            "analysisThe plan is",
            "{\"name\": \"look\", \"parameters\": {}}",
            " \n\0",
        ] {
            assert_eq!(answer(raw).spoken, None, "{raw}");
        }
    }

    #[test]
    fn ordinary_text_stays_as_it_is() {
        for text in [
            "1 < 2 and <b>聊</b> <聊聊 <3",
            "Models wrap it in `<think>` and `</think>`.",
            "Type /join <channel> or use Vec<String>; a <|> b",
            "<SOS> I'm here [really].",
            "analysis paralysis, eh?",
            "Use vector<Tool> or Promise<Response>, and git help <function> for the <reason>.",
            "<s>old</s> is struck out",
            "So:\n```html\n<output>\n<function name=\"a\">\n```\nDone.",
        ] {
            assert_eq!(answer(text).spoken.as_deref(), Some(text));
        }
    }

    #[test]
    fn a_runaway_answer_is_cut_between_characters() {
        let text = answer(&format!("a{}", "聊".repeat(30_000))).spoken.unwrap();
        assert_eq!(text.chars().count(), MAX_CHARACTERS);
    }
}
