//! Which token comes next, and a guess at those after it.

use rand::seq::IndexedRandom;

use super::Token;

const MOST_CANDIDATES: usize = 40;
/// A token with less than this share of the best one's odds is never taken.
const LEAST_SHARE: f32 = 0.1;
/// The longest run of tokens by which a guess is looked up.
const LONGEST_CUE: usize = 4;

/// The likeliest of the allowed tokens, or with a temperature one of the likeliest.
pub fn pick(
    logits: &[f32],
    temperature: Option<f32>,
    is_allowed: impl Fn(Token) -> bool,
) -> Option<Token> {
    let wanted = if temperature.is_some() { MOST_CANDIDATES } else { 1 };
    // The best first. Few tokens ever get onto the list, so few are asked about.
    let (mut best, mut floor): (Vec<(f32, Token)>, _) = (Vec::new(), f32::MIN);
    for (&logit, token) in logits.iter().zip(0..) {
        if logit > floor && is_allowed(token) {
            best.insert(best.partition_point(|it| it.0 >= logit), (logit, token));
            best.truncate(wanted);
            floor = best.get(wanted - 1).map_or(floor, |it| it.0);
        }
    }
    let &(most, likeliest) = best.first()?;
    let Some(temperature) = temperature else { return Some(likeliest) };
    best.retain(|(logit, _)| (logit - most).exp() >= LEAST_SHARE);
    let drawn =
        best.choose_weighted(&mut rand::rng(), |(logit, _)| ((logit - most) / temperature).exp());
    Some(drawn.map_or(likeliest, |it| it.1))
}

/// What followed these last tokens the time before. A reading mostly copies its examples' form and
/// the message's words, and checking seven tokens costs little more than writing one.
pub fn guess(tokens: &[Token]) -> &[Token] {
    let alike = |end: usize| {
        let pairs = tokens[..end].iter().rev().zip(tokens.iter().rev());
        pairs.take(LONGEST_CUE).take_while(|(earlier, last)| earlier == last).count()
    };
    let (cue, end) = (0..tokens.len()).map(|end| (alike(end), end)).max().unwrap_or_default();
    &tokens[end..tokens.len().min(end + [0, 3, 5, 7, 7][cue])]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_unlikely_or_forbidden_token_is_never_taken() {
        let logits = [1.0, 9.0, f32::NAN, 8.0, 20.0, 5.0];
        assert_eq!(pick(&logits, None, |it| it != 4), Some(1));
        assert_eq!(pick(&logits, None, |_| false), None);
        let drawn = (0..300).filter_map(|_| pick(&logits, Some(1.0), |it| it != 4));
        assert_eq!(std::collections::BTreeSet::from_iter(drawn), [1, 3].into());
    }

    #[test]
    fn a_guess_follows_the_longest_and_then_the_latest_likeness() {
        assert_eq!(guess(&[1, 2, 3, 4, 9, 2, 5, 1, 2]), [3, 4, 9, 2, 5]);
        assert_eq!(guess(&[2, 3, 2, 5, 6, 7, 2]), [5, 6, 7]);
        assert!(guess(&[1, 2, 3]).is_empty() && guess(&[]).is_empty());
    }
}
