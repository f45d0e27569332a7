//! Screens, and the exhibits on them.

mod chart;
mod exhibit;
pub mod fields;
pub mod home;
pub mod layout;
mod lesson;
pub mod number;
mod report;
pub mod section;
pub mod shell;
pub mod status;
mod table;
mod tools;
mod wire;
