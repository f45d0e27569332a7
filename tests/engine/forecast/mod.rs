//! The default forecast, on simulated firms whose future is known.

mod firm;
mod habits;
mod page;
mod record;
mod renewals;
mod seasons;
