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
        prefer not to answer|cant remember|cannot remember|dont remember|dont recall|cant recall|\
        skipped|does not apply|never used|not used|unfamiliar|not familiar|weiss nicht|weiß nicht|\
        keine angabe|ne sais pas|nsp|no se|ns nc";
    const OPENINGS: &str = "dont know |not applicable |not sure |not familiar |no experience|never tried|havent tried|\
        havent used|unable to rate|cannot rate|cant rate";
    if text.chars().all(|c| "-–—.?#".contains(c)) || is_error(text) {
        return true;
    }
    if text.len() > 60 || !text.contains(char::is_alphabetic) {
        return false;
    }
    let words = plain(text);
    is_any(&words, WORDS) || words.ends_with(" n a") || OPENINGS.split('|').any(|opening| words.starts_with(opening))
}

/// Whether a cell shows a formula that failed: `#DIV/0!`, `#NAME?`, `#NV`, `Err:502`.
pub fn is_error(text: &str) -> bool {
    let is_shouted = |name: &str| name.len() < 16 && name.ends_with(['!', '?']) && !name.contains(char::is_lowercase);
    match text.strip_prefix('#') {
        Some(name) => is_shouted(name) || is_any(name, "N/A|NV|N/D|N/B|N/V|GETTING_DATA"),
        None => text.strip_prefix("Err:").is_some_and(|code| code.parse::<u16>().is_ok()),
    }
}
