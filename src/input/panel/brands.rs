//! The brands of a purchase file, under all their spellings.

use super::PanelReading;
use crate::input::cell::is_missing;
use crate::input::file::Column;
use crate::input::limits;
use crate::input::reading::BrandAnswer;
use crate::input::words::key;
use crate::problem::Result;
use std::collections::BTreeMap;

/// What two spellings of one brand share; `759.0` is `759`.
pub fn brand_key(text: &str) -> String {
    text.parse::<f64>().map_or_else(|_| key(text), |number| number.to_string())
}

/// The brands' names, and the brand that each code counts as.
pub fn brands(
    column: Option<&Column>,
    rows: &[u32],
    reading: &mut PanelReading,
) -> Result<(Vec<String>, Vec<Option<usize>>)> {
    let Some(column) = column else { return Ok((vec![super::WHOLE_BUSINESS.into()], vec![Some(0)])) };
    let mut lines = vec![0; column.counts.len()];
    rows.iter().for_each(|&row| lines[column.cells.codes[row as usize] as usize] += 1);
    let mut codes: Vec<usize> = (0..lines.len()).filter(|&code| lines[code] > 0).collect();
    limits::PANEL_BRANDS.check(codes.len() / 4)?;
    // The commonest spelling names the brand.
    codes.sort_by_cached_key(|&code| (std::cmp::Reverse(lines[code]), column.cells.text(code as u32)));
    let renamed: BTreeMap<String, Option<String>> =
        reading.mapping.brands.iter().map(|(text, brand)| (brand_key(text), brand.clone())).collect();
    let (mut names, mut known, mut brand_of) = (Vec::<String>::new(), BTreeMap::new(), vec![None; lines.len()]);
    for code in codes {
        let text = column.cells.text(code as u32);
        let name =
            renamed.get(&brand_key(text)).map_or(Some(if is_missing(text) { "Other" } else { text }), Option::as_deref);
        brand_of[code] = name.map(|name| {
            *known.entry(brand_key(name)).or_insert_with(|| {
                names.push(name.into());
                names.len() - 1
            })
        });
        reading.brand_answers.push(BrandAnswer {
            text: text.into(),
            rows: lines[code],
            brand: brand_of[code].map(|index| names[index].clone()),
        });
    }
    limits::PANEL_BRANDS.check(names.len())?;
    Ok((names, brand_of))
}
