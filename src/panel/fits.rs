//! The fits in use, each kept until no assumption calls for it.

use super::brand::Specification;
use super::fit::Fit;
use super::forecast::{BlendFit, Recipe};
use super::paper_fit::PaperFit;
use super::timing::Unfit;
use super::valuation::Valuation;
use super::{Assumptions, PanelBrand};
use crate::input::Panel;
use crate::problem::{Result, quoted, refuse};

#[derive(Default)]
pub struct Fits {
    papers: Vec<(Specification, Result<PaperFit, Unfit>)>,
    blends: Vec<(Recipe, Result<BlendFit, Unfit>)>,
}

impl Fits {
    /// A fit holds a brand's whole ledger, so those that are no longer wanted go.
    pub fn keep_only(&mut self, panel: &Panel, assumptions: &Assumptions, ranks: &[usize]) {
        let for_promotions = assumptions.by_quantity(panel);
        self.papers.retain(|(own, _)| {
            let wanted = [assumptions.specification(own.rank), for_promotions.specification(own.rank)];
            ranks.contains(&own.rank) && wanted.contains(own)
        });
        self.blends.retain(|(own, _)| ranks.contains(&own.rank) && *own == assumptions.recipe(own.rank));
    }

    pub fn get(&mut self, panel: &Panel, assumptions: &Assumptions, rank: usize) -> Result<&mut dyn Fit, Unfit> {
        if assumptions.timing_model.is_some() {
            Ok(kept(&mut self.papers, assumptions.specification(rank), |own| PaperFit::new(panel, own))?)
        } else {
            Ok(kept(&mut self.blends, assumptions.recipe(rank), |own| BlendFit::new(panel, own))?)
        }
    }

    /// That of one of a result's brands.
    pub fn valuation<'a>(
        &'a mut self,
        panel: &Panel,
        assumptions: &'a Assumptions,
        brand: &PanelBrand,
    ) -> Result<Valuation<'a>> {
        let fit = self.get(panel, assumptions, brand.rank).or_else(|unfit| unvalued(brand, unfit))?;
        Ok(Valuation { fit, assumptions, index: assumptions.place_of(brand) })
    }

    /// For the analyses that are the paper's, whatever values the brand.
    pub fn paper(&mut self, panel: &Panel, assumptions: &Assumptions, brand: &PanelBrand) -> Result<&mut PaperFit> {
        kept(&mut self.papers, assumptions.specification(brand.rank), |own| PaperFit::new(panel, own))
            .or_else(|unfit| unvalued(brand, unfit))
    }
}

fn kept<K: Copy + PartialEq, F>(
    fits: &mut Vec<(K, Result<F, Unfit>)>,
    key: K,
    fit: impl FnOnce(K) -> Result<F, Unfit>,
) -> Result<&mut F, Unfit> {
    let place = fits.iter().position(|(own, _)| *own == key).unwrap_or(fits.len());
    if place == fits.len() {
        fits.push((key, fit(key)));
    }
    fits[place].1.as_mut().map_err(|unfit| *unfit)
}

fn unvalued<T>(brand: &PanelBrand, unfit: Unfit) -> Result<T> {
    refuse(format!("{} cannot be valued: {unfit}", quoted(&brand.name)), "choose other brands or models")
}
