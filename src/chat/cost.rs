//! What model calls cost: tokens, their prices, and money.

use std::{
    fmt,
    iter::Sum,
    ops::{Add, Sub},
};

use serde::{Deserialize, Serialize};

const BILLION: f64 = 1e9;
/// No currency needs more, and sums of such amounts stay exact.
const MOST_WRITTEN: f64 = 1e9;

/// In billionths of whichever currency the prices are in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Money(u64);

impl Money {
    pub fn is_zero(&self) -> bool {
        self.0 == 0
    }

    pub fn as_f64(self) -> f64 {
        self.0 as f64 / BILLION
    }

    pub fn fifths(self, count: u64) -> Self {
        Self(self.0 / 5 * count)
    }
}

/// With four decimals below 10, since a day may cost less than a cent.
impl fmt::Display for Money {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.as_f64() {
            10.0.. => write!(f, "{:.2}", self.as_f64()),
            ..0.00005 if !self.is_zero() => f.write_str("<0.0001"),
            small => write!(f, "{small:.4}"),
        }
    }
}

/// Money as the operator writes it, such as `0.15`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(try_from = "f64")]
pub struct Amount(pub Money);

impl TryFrom<f64> for Amount {
    type Error = &'static str;

    fn try_from(amount: f64) -> Result<Self, Self::Error> {
        match (0.0..=MOST_WRITTEN).contains(&amount) {
            true => Ok(Self(Money((amount * BILLION).round() as u64))),
            false => Err("write an amount from 0 to a billion, such as 0.15"),
        }
    }
}

/// For a million tokens.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table such as { input = 0.1, output = 0.4 }")]
pub struct Price {
    pub input: Amount,
    /// Default: `input`.
    pub cached: Option<Amount>,
    pub output: Amount,
}

/// The tokens of one call or of many, and what they came to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Bill {
    /// All of them. The next three are parts of this.
    pub tokens: u64,
    /// Of the prompts, and read from the provider's cache.
    pub cached: u64,
    /// With the reasoning.
    pub output: u64,
    /// No provider has counted these, so they go by the length of the text.
    pub estimated: u64,
    pub cost: Money,
}

impl Bill {
    /// `prompt` includes what was cached.
    pub fn counted(prompt: u64, cached: u64, output: u64) -> Self {
        Self { tokens: prompt + output, cached: cached.min(prompt), output, ..Self::default() }
    }

    pub fn estimated(prompt: usize, output: usize) -> Self {
        let bill = Self::counted(prompt as u64, 0, output as u64);
        Self { estimated: bill.tokens, ..bill }
    }

    /// Of the prompts, and not cached.
    pub fn input(self) -> u64 {
        self.tokens.saturating_sub(self.cached).saturating_sub(self.output)
    }

    pub fn at(self, price: Option<Price>) -> Self {
        let Price { input, cached, output } = price.unwrap_or_default();
        let parts =
            [(self.input(), input), (self.cached, cached.unwrap_or(input)), (self.output, output)];
        let each = parts.map(|(tokens, Amount(price))| u128::from(tokens) * u128::from(price.0));
        let cost = each.iter().sum::<u128>().div_ceil(1_000_000);
        Self { cost: Money(cost.try_into().unwrap_or(u64::MAX)), ..self }
    }

    fn join(self, other: Self, how: fn(u64, u64) -> u64) -> Self {
        Self {
            tokens: how(self.tokens, other.tokens),
            cached: how(self.cached, other.cached),
            output: how(self.output, other.output),
            estimated: how(self.estimated, other.estimated),
            cost: Money(how(self.cost.0, other.cost.0)),
        }
    }
}

impl Add for Bill {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        self.join(other, u64::saturating_add)
    }
}

impl Sub for Bill {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self.join(other, u64::saturating_sub)
    }
}

impl Sum for Bill {
    fn sum<I: Iterator<Item = Self>>(bills: I) -> Self {
        bills.fold(Self::default(), Add::add)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cost(price: &str, bill: Bill) -> String {
        bill.at(Some(toml::from_str(price).unwrap())).cost.to_string()
    }

    #[test]
    fn each_kind_of_token_has_its_price_and_cached_ones_cost_as_input_unless_they_have_one() {
        let bill = Bill::counted(3_000_000, 2_000_000, 500_000);
        assert_eq!(cost("input = 1\ncached = 0.1\noutput = 4", bill), "3.2000");
        assert_eq!(cost("input = 10\noutput = 4", bill), "32.00");
        assert_eq!(cost("input = 0.01\noutput = 0", Bill::counted(1, 9, 0)), "<0.0001");
        assert_eq!(cost("input = 0\noutput = 0", bill), "0.0000");
    }

    #[test]
    fn a_price_that_is_no_amount_is_refused() {
        for wrong in ["-1", "nan", "inf", "1e10", "'free'"] {
            assert!(toml::from_str::<Price>(&format!("input = {wrong}\noutput = 1")).is_err());
        }
    }
}
