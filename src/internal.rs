//! What the page, its workers, the tests and the benchmarks use. Any release may change it.

/// Shows each of a parent's private modules here, under its own name.
macro_rules! expose {
    ($parent:path: $($name:ident),*) => {
        use $parent as parent;
        $(pub mod $name {
            pub use super::parent::$name::*;
        })*
    };
}

expose!(crate: analysis, bounds, export, input, jobs, lab, project, report, session, simulate, stats);

#[cfg(feature = "charts")]
pub mod chart {
    pub use crate::chart::*;
}

#[cfg(feature = "js")]
pub mod js {
    pub use crate::js::*;
}

pub mod panel {
    expose!(crate::panel: analysis, brand, customers, forecast, household_model, ledger, promotion, quantity, settings, timing);
}

pub mod survey {
    expose!(crate::survey: allocation, analysis, checks, fitted, george, initiative, settings, switching, valuation);
}
