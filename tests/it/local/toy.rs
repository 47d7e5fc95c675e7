//! A real Llama of a few kilobytes, whose weights make it say one thing.

use std::{collections::BTreeMap, fs, path::Path};

use serde_json::{Map, Value, json};

pub const ANSWER: &str = "Hello there. Nice to see you.";
/// Each of its tokens is a byte, so the reading's prompt is long.
pub const WINDOW: &str = "[model]\ncontext_tokens = 16384\n";
const WIDTH: usize = 32;
/// What it says, and then the control tokens. Each leads to the next.
const WORDS: [&str; 5] = ["HelloĠthere.", "ĠNice", "ĠtoĠseeĠyou.", "<|end|>", "<|start|>"];

pub type Files = BTreeMap<String, Vec<u8>>;

pub fn files() -> Files {
    // Of tokens that are equally likely it takes the first, and these bring JSON to an end.
    let letters =
        ('!'..='~').chain('¡'..='¬').chain('®'..='\u{143}').filter(|it| !"\"]}".contains(*it));
    let letters = "\"]}".chars().chain(letters).map(String::from);
    let tokens = Vec::from_iter(letters.chain(WORDS.map(String::from)));
    let control = |id: usize| json!({"id": id, "content": tokens[id], "special": true, "single_word": false, "lstrip": false, "rstrip": false, "normalized": false});
    let vocabulary = Map::from_iter(tokens.iter().cloned().zip((0..).map(Value::from)));
    let tokenizer = json!({
        "added_tokens": [control(259), control(260)],
        "pre_tokenizer": {"type": "ByteLevel", "add_prefix_space": false, "trim_offsets": false, "use_regex": false},
        "model": {"type": "BPE", "vocab": vocabulary, "merges": []},
    });
    let template = "{% for it in messages %}<|start|>{{ it.role }}\n{{ it.content }}<|end|>{% endfor %}\
        {% if add_generation_prompt %}<|start|>assistant\n{% endif %}";
    let config = json!({
        "model_type": "llama", "num_hidden_layers": 1, "hidden_size": WIDTH, "intermediate_size": WIDTH,
        "num_attention_heads": 2, "num_key_value_heads": 1, "max_position_embeddings": 16384, "rms_norm_eps": 1e-5,
    });
    let about_tokens = json!({"eos_token": "<|end|>", "chat_template": template});
    let texts = [
        ("config.json", config),
        ("tokenizer.json", tokenizer),
        ("tokenizer_config.json", about_tokens),
    ];
    let texts = texts.map(|(name, json)| (name.to_owned(), json.to_string().into_bytes()));
    Files::from_iter(
        texts.into_iter().chain([("model.safetensors".to_owned(), weights(tokens.len()))]),
    )
}

pub fn write_to(folder: &Path) {
    fs::create_dir_all(folder).unwrap();
    files().iter().for_each(|(name, bytes)| fs::write(folder.join(name), bytes).unwrap());
}

/// Its one layer adds nothing, so each token depends on the one before alone.
fn weights(tokens: usize) -> Vec<u8> {
    let (mut header, mut data) = (Map::new(), Vec::new());
    let mut add = |name: &str, shape: &[usize], weight: &dyn Fn(usize, usize) -> bool| {
        let start = data.len();
        let all =
            (0..shape.iter().product()).map(|at: usize| f32::from(weight(at / WIDTH, at % WIDTH)));
        data.extend(all.flat_map(f32::to_le_bytes));
        header.insert(
            format!("{name}.weight"),
            json!({"dtype": "F32", "shape": shape, "data_offsets": [start, data.len()]}),
        );
    };
    add("model.embed_tokens", &[tokens, WIDTH], &|token, at| at == token.saturating_sub(255));
    add("lm_head", &[tokens, WIDTH], &|token, at| token == 256 + at);
    for norm in ["norm", "layers.0.input_layernorm", "layers.0.post_attention_layernorm"] {
        add(&format!("model.{norm}"), &[WIDTH], &|_, _| true);
    }
    for name in [
        "self_attn.q",
        "self_attn.k",
        "self_attn.v",
        "self_attn.o",
        "mlp.gate",
        "mlp.up",
        "mlp.down",
    ] {
        let rows = if name.ends_with(['k', 'v']) { WIDTH / 2 } else { WIDTH };
        add(&format!("model.layers.0.{name}_proj"), &[rows, WIDTH], &|_, _| false);
    }
    let header = Value::from(header).to_string();
    [&(header.len() as u64).to_le_bytes(), header.as_bytes(), &data].concat()
}
