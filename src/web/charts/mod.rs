//! Inline SVG. Most charts are laid out in percentages, so that they fill any width while their
//! text keeps its size.

mod graph;
mod spans;

use maud::{Markup, html};

pub use graph::{Neighbour, neighbourhood};
pub use spans::{fact_span, rhythm, tone};

use crate::mind::views::people::Hour;

fn percent(share: f64) -> String {
    format!("{:.2}%", 100.0 * share.clamp(0.0, 1.0))
}

/// Ticks under a chart that is one day wide.
fn hour_labels(y: u32) -> Markup {
    html! {
        @for hour in [0, 6, 12, 18, 24] {
            text.tick x=(percent(f64::from(hour) / 24.0)) y=(y)
                text-anchor=(match hour { 0 => "start", 24 => "end", _ => "middle" }) { (format!("{hour:02}:00")) }
        }
    }
}

/// How likely someone is to be around in each hour, with their night shaded.
pub fn hours(label: &str, hours: &[Hour; 24]) -> Markup {
    const HEIGHT: f64 = 56.0;
    html! {
        svg.chart role="img" aria-label=(label) height="76" {
            @for (number, hour) in (0..).zip(hours) {
                @let (left, height) = (f64::from(number) / 24.0, (HEIGHT * hour.likelihood).max(1.5));
                @if hour.is_night && (number == 0 || !hours[number as usize - 1].is_night) {
                    @let length = hours[number as usize..].iter().take_while(|it| it.is_night).count();
                    rect.night x=(percent(left)) width=(percent(length as f64 / 24.0)) height=(HEIGHT) {}
                }
                rect.bar x=(percent(left + 0.004)) width=(percent(1.0 / 24.0 - 0.008))
                    y=(format!("{:.1}", HEIGHT - height)) height=(format!("{height:.1}")) rx="2" {
                    title { (format!("{number:02}:00 · {:.0}%", 100.0 * hour.likelihood)) }
                }
            }
            (hour_labels(72))
        }
    }
}

/// A bar from `from` to `to`, both shares of its width, with its label and its reading.
pub fn meter(label: &str, reading: &str, from: f64, to: f64) -> Markup {
    html! {
        .meter {
            span { (label) } b { (reading) }
            svg aria-hidden="true" height="8" {
                rect.track width="100%" height="8" rx="4" {}
                rect.bar x=(percent(from.min(to))) width=(percent((to - from).abs())) height="8" rx="4" {}
            }
        }
    }
}

pub fn share_meter(label: &str, share: f64) -> Markup {
    meter(label, &format!("{:.0}%", 100.0 * share), 0.0, share)
}

/// A bar on a scale from 0 to 1, with a mark at the limit.
pub fn scale(value: f64, limit: f64, beyond: &str) -> Markup {
    html! {
        svg.chart.scale role="img" aria-label=(format!("{value:.2} / {limit:.2}")) height="32" {
            rect.track y="3" width="100%" height="8" rx="4" {}
            rect.bar y="3" width=(percent(value)) height="8" rx="4" {}
            line.now x1=(percent(limit)) x2=(percent(limit)) y1="1" y2="13" {}
            text.tick y="28" { "0" }
            text.tick x=(percent(limit)) y="28" text-anchor="middle" { (format!("{limit:.2} {beyond}")) }
            text.tick x="100%" y="28" text-anchor="end" { "1" }
        }
    }
}
