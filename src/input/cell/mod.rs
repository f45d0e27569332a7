//! What the text in a cell means.

pub mod band;
pub mod date;
pub mod number;
pub mod scale;

use super::words::{is_any, plain};

/// Whether a cell says that there is no answer.
pub fn is_missing(text: &str) -> bool {
    const WORDS: &str = "na|n a|nan|null|nil|missing|unknown|undefined|no answer|not answered|not applicable|k a|dk|dk na|\
        dont know|do not know|i dont know|not sure|unsure|no opinion|cant say|refused|prefer not to say|\
        prefer not to answer|skipped|does not apply|never used|not used|unfamiliar|not familiar|weiss nicht|weiß nicht|\
        keine angabe|ne sais pas|nsp|no se|ns nc";
    if text.chars().all(|c| "-–—.?".contains(c)) {
        return true;
    }
    if text.len() > 60 || !text.contains(char::is_alphabetic) {
        return false;
    }
    let words = plain(text);
    is_any(&words, WORDS)
        || words.ends_with(" n a")
        || words.starts_with("dont know ")
        || words.starts_with("not applicable ")
}
