//! The default forecast: several models of when customers order, weighted by how they did on the file's own past.

pub mod amounts;
pub mod blend;
pub mod book;
mod candidates;
pub mod cycles;
mod explanation;
mod fit;
pub mod habits;
pub mod member;
pub mod renewals;
mod season;
mod series;
pub mod steps;
mod tasks;
mod terms;
pub mod window;

pub use explanation::{BlendPart, Effect, Effects, Explanation};
pub use fit::{BlendFit, Log, Recipe};
pub use season::of_sales as season_of_sales;
pub use tasks::{Reblend, Redraw, RevalueDraw};

/// The p-value below which a trait is taken to matter.
const CLEAR: f64 = 0.001;
