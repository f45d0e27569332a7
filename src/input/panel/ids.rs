//! One id for all the ways in which a spreadsheet writes it.

use super::roles::headers::says;
use crate::input::file::Column;
use crate::input::reading::share_of_answers;
use std::borrow::Cow;

/// What the spellings of one id share. Codes keep their case, since some systems tell `a1` from `A1`.
pub fn id_key(text: &str) -> Cow<'_, str> {
    if let Some(number) = number(text) {
        number
    } else if text.contains(['@', ' ']) {
        text.to_lowercase().split_whitespace().collect::<Vec<_>>().join(" ").into()
    } else {
        text.into()
    }
}

/// In a column of telephone numbers, how many of the last digits are left without a country code or a leading 0.
pub fn phone_digits(column: &Column) -> Option<usize> {
    let is_short = |text: &str| digits(text).trim_start_matches('0').len() == 9;
    says(column, "phone|telephone|tel|mobile").then(|| if share_of_answers(column, is_short) > 0.1 { 9 } else { 10 })
}

pub fn phone_key(text: &str, length: usize) -> Cow<'_, str> {
    let digits = digits(text.strip_suffix(".0").unwrap_or(text));
    if digits.len() < length || text.contains(char::is_alphabetic) {
        return id_key(text);
    }
    digits[digits.len() - length..].to_string().into()
}

fn digits(text: &str) -> String {
    text.chars().filter(char::is_ascii_digit).collect()
}

/// `codes` of `column`, with one code for all the spellings of a number.
pub fn merged<'a>(column: &Column, codes: Cow<'a, [u32]>) -> Cow<'a, [u32]> {
    // Most columns have one style throughout, and need no table of all their ids.
    let mut styles = column.answers().map(|(text, _)| {
        let is_padded = text.trim_start_matches('#').starts_with('0');
        (text.starts_with('#'), is_padded, text.bytes().find(|byte| b"., ".contains(byte)))
    });
    let first = styles.next();
    if styles.all(|style| Some(style) == first) {
        return codes;
    }
    let mut firsts: hashbrown::HashMap<Cow<str>, u32, foldhash::fast::FixedState> = Default::default();
    let mut by_code = Vec::new();
    for (text, code) in column.cells.texts().zip(0..) {
        by_code.push(number(text).map_or(code, |number| *firsts.entry(number).or_insert(code)));
    }
    codes.iter().map(|&code| by_code[code as usize]).collect()
}

/// The digits of `#1500`, `0001500`, `1,500` or `1500.0`.
fn number(text: &str) -> Option<Cow<'_, str>> {
    let text = text.strip_prefix('#').unwrap_or(text);
    let whole = match text.rsplit_once(['.', ',']) {
        Some((whole, "0" | "00")) => whole,
        _ => text,
    };
    let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    if is_digits(whole) {
        let stripped = whole.trim_start_matches('0');
        return Some(if stripped.is_empty() { "0" } else { stripped }.into());
    }
    let groups = || whole.split([',', '.', ' ']);
    let is_grouped = !whole.starts_with('0')
        && groups().all(|group| is_digits(group) && group.len() <= 3)
        && groups().skip(1).all(|group| group.len() == 3);
    is_grouped.then(|| groups().collect::<String>().into())
}
