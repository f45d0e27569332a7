//! Bytes into a table, and a table with a column mapping into a checked survey or panel. Nothing here estimates.

pub mod cell;
pub mod file;
pub mod limits;
pub mod panel;
pub mod reading;
pub mod survey;
pub mod words;

pub use file::{Source, Table};
pub use panel::Panel;
pub use survey::Survey;
