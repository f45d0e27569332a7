//! Screens, and the exhibits on them.

mod chart;
mod exhibit;
pub mod fields;
pub mod home;
mod lesson;
mod report;
pub mod section;
pub mod shell;
pub mod status;
mod table;
mod tools;
