//! Who each row of a file is about. A column of names or addresses tells people apart, but its text goes no further.

use super::cell::is_missing;
use super::file::{Cells, Column, Table};
use super::words::{is_any, key};

pub struct People {
    /// The code that stands for each code's person, or 0 for nobody.
    pub person_of: Vec<u32>,
    /// By code. Where the column is personal, the row on which the person first appears.
    pub names: Cells,
}

impl People {
    pub fn new(table: &Table, column: &Column) -> Self {
        // Only e-mail addresses ignore letter case.
        let mut addresses: hashbrown::HashMap<String, u32, foldhash::fast::FixedState> = hashbrown::HashMap::default();
        let person = |(text, code): (&str, u32)| match () {
            () if text.contains('@') => *addresses.entry(text.to_lowercase()).or_insert(code),
            () if !text.contains(|c: char| c.is_ascii_digit())
                && (is_missing(text) || is_any(&key(text), "guest|anonymous|walkin|none|cash")) =>
            {
                0
            }
            () => code,
        };
        let person_of: Vec<u32> = column.cells.texts().zip(0..).map(person).collect();
        if !is_personal(column) {
            return Self { person_of, names: column.cells.dictionary() };
        }
        let mut first_rows = vec![0; person_of.len()];
        for (&code, &row) in column.cells.codes.iter().zip(&table.row_numbers).rev() {
            first_rows[person_of[code as usize] as usize] = row;
        }
        let names = person_of
            .iter()
            .map(|&person| if person == 0 { String::new() } else { format!("Row {}", first_rows[person as usize]) });
        Self { names: Cells::new(names, Vec::new()), person_of }
    }

    pub fn name(&self, code: u32) -> &str {
        self.names.text(self.person_of[code as usize])
    }
}

/// Whether it holds names, e-mail or IP addresses, or telephone numbers.
fn is_personal(column: &Column) -> bool {
    let header = key(&column.name);
    let looks_personal = |text: &str| {
        text.contains('@')
            || text.parse::<std::net::IpAddr>().is_ok()
            || text.contains([' ', ',']) && !text.contains(|c: char| c.is_ascii_digit())
    };
    ["name", "mail", "phone", "mobile", "address"].iter().any(|word| header.contains(word))
        || column.answers().any(|(text, _)| looks_personal(text) && !is_missing(text))
}
