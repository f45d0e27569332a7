//! Comparing names as people write them.

use icu_normalizer::DecomposingNormalizerBorrowed;

pub const MONTHS: [&str; 12] = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
];

/// Lower case without accents, with each run of other marks as one space: `"Last_Brand (é)"` is `"last brand e"`.
pub fn plain(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    let decomposed = DecomposingNormalizerBorrowed::new_nfd().normalize_iter(text.chars().map(narrow));
    let letters = decomposed.filter(|c| !matches!(c, '\u{300}'..='\u{36f}' | '\'' | '’'));
    for c in letters.flat_map(char::to_lowercase) {
        // "Disney+" is not "Disney".
        if c.is_alphanumeric() || c == '+' {
            out.push(c);
        } else if !out.is_empty() && !out.ends_with(' ') {
            out.push(' ');
        }
    }
    out.truncate(out.trim_end().len());
    out
}

/// East Asian keyboards type digits and Latin letters in a full-width form.
pub fn narrow(c: char) -> char {
    if matches!(c, '！'..='～') { char::from((u32::from(c) - 0xfee0) as u8) } else { c }
}

/// `text` with narrow digits, if it has wide ones.
pub fn with_narrow_digits(text: &str) -> Option<String> {
    (!text.is_ascii() && text.contains(|c| matches!(c, '０'..='９'))).then(|| text.chars().map(narrow).collect())
}

/// What two spellings of one name share. A name made only of symbols is its own key.
pub fn key(text: &str) -> String {
    let key = plain(text).replace(' ', "");
    if key.is_empty() { text.trim().into() } else { key }
}

/// Whether `plain` text holds any of the `|`-separated phrases, as whole words. A phrase that ends in `*` may go on.
pub fn mentions(plain: &str, phrases: &str) -> bool {
    phrases.split('|').any(|phrase| {
        let (stem, open) = phrase.strip_suffix('*').map_or((phrase, false), |stem| (stem, true));
        !stem.is_empty()
            && plain.match_indices(stem).any(|(at, _)| {
                let after = &plain[at + stem.len()..];
                (at == 0 || plain[..at].ends_with(' ')) && (open || after.is_empty() || after.starts_with(' '))
            })
    })
}

/// Whether `text` is one of the `|`-separated words.
pub fn is_any(text: &str, words: &str) -> bool {
    words.split('|').any(|word| word == text)
}

/// The position of `name` among `names`: spelled exactly so, else spelled alike.
pub fn position<S: AsRef<str>>(names: &[S], name: &str) -> Option<usize> {
    let wanted = key(name);
    let exact = names.iter().position(|other| other.as_ref() == name);
    exact.or_else(|| names.iter().position(|other| key(other.as_ref()) == wanted))
}

/// The one of `names` that `name` could be a slip for.
pub fn nearest<'a, S: AsRef<str>>(names: &'a [S], name: &str) -> Option<&'a str> {
    let wanted = key(name);
    let distances = names.iter().map(|other| (strsim::osa_distance(&key(other.as_ref()), &wanted), other.as_ref()));
    distances.min().filter(|(distance, _)| *distance <= (wanted.len() / 4).min(2)).map(|(_, other)| other)
}

/// Whether a brand's name stands for all the rest.
pub fn is_catch_all(name: &str) -> bool {
    let name = plain(name);
    name.starts_with("other ")
        || is_any(&name, "other|others|oth|all other|all others|another|autre|andere|sonstige|otro")
}

/// `1234567` as `1,234,567`.
pub fn grouped(count: impl ToString) -> String {
    let digits = count.to_string();
    let groups = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy);
    groups.collect::<Vec<_>>().join(",")
}

/// `1 row`, `1,200 rows`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { "s" })
}

/// A file's name without its ending.
pub fn stem(file: &str) -> &str {
    file.rsplit_once('.').map_or(file, |(stem, _)| stem)
}
