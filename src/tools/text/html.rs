//! Finds a page's title and main text.

use dom_smoothie::{Config, Readability, TextMode};

use super::limit::cut;
use crate::tools::Unread;

const UNSEEN: &str = "head, script, style, noscript, template, svg, [hidden]";
/// With less than this, the page is not an article, and what was left out may be all that it says.
const SHORTEST_ARTICLE: usize = 200;

pub fn text(html: &str) -> Result<String, Unread> {
    let config = Config { text_mode: TextMode::Formatted, ..Config::default() };
    let mut page = Readability::new(html, None, Some(config)).map_err(|_| Unread::BlankPage)?;
    let about = page.get_article_metadata(page.parse_json_ld());
    let whole = page.doc.clone();
    let article = page.parse().map(|it| it.text_content.to_string()).unwrap_or_default();
    let (summary, body) = if article.trim().len() >= SHORTEST_ARTICLE {
        (String::new(), article)
    } else {
        whole.select(UNSEEN).remove();
        // A page that a script draws often has only the summary that it gives for previews.
        (about.excerpt.unwrap_or_default(), whole.formatted_text().to_string())
    };
    if summary.trim().is_empty() && body.trim().is_empty() {
        return Err(Unread::BlankPage);
    }
    let parts = [&about.title, &summary, &body].map(|it| it.trim());
    Ok(cut(&Vec::from_iter(parts.into_iter().filter(|it| !it.is_empty())).join("\n\n")))
}
