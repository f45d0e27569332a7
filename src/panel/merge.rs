//! Several brands as one.

use super::brand::Sales;
use crate::input::panel::{Brand, Purchase, Purchases};
use std::collections::BTreeMap;

/// A household's purchases in one period become one, and marketing is weighted by quantity.
pub fn merged<'a>(name: &str, brands: impl Iterator<Item = &'a Brand> + Clone, periods: usize) -> Brand {
    let (purchases, units) = together(brands.clone().map(|brand| (&brand.purchases[..], &brand.units[..])));
    let (days, _) = together(brands.clone().map(|brand| (&brand.days[..], &[][..])));
    let revenue = brands.clone().flat_map(|brand| &brand.revenue).copied().collect();
    let mut sums: BTreeMap<&str, Vec<[f64; 2]>> = BTreeMap::new();
    for brand in brands.filter(|brand| !brand.marketing.is_empty()) {
        let sold = Sales::new(brand, periods).quantity;
        for (name, series) in &brand.marketing {
            let sums = sums.entry(name).or_insert_with(|| vec![[0.0; 2]; periods]);
            for &(period, value) in series {
                let ([weight, sum], own) = (&mut sums[period as usize], sold[period as usize]);
                (*weight, *sum) = (*weight + own, *sum + own * value);
            }
        }
    }
    let means = |sums: Vec<[f64; 2]>| {
        sums.into_iter()
            .zip(0..)
            .filter(|([weight, _], _)| *weight > 0.0)
            .map(|([weight, sum], period)| (period, sum / weight))
            .collect()
    };
    Brand {
        name: name.into(),
        purchases,
        units,
        days,
        late: Purchases::default(),
        revenue,
        marketing: sums.into_iter().map(|(name, sums)| (name.into(), means(sums))).collect(),
    }
}

/// Lists of purchases as one, with their units where they have any.
fn together<'a>(lists: impl Iterator<Item = (&'a [Purchase], &'a [f32])>) -> (Purchases, Vec<f32>) {
    let mut lists: Vec<_> = lists.collect();
    let mut all = Vec::<Purchase>::with_capacity(lists.iter().map(|(own, _)| own.len()).sum());
    let mut all_units = Vec::with_capacity(lists.iter().map(|(_, units)| units.len()).sum());
    // Where each household's latest purchase stands.
    let mut places = Vec::<usize>::new();
    while let Some(tick) = lists.iter().filter_map(|(own, _)| Some(own.first()?.tick)).min() {
        for (own, units) in &mut lists {
            while let Some(purchase) = own.first().filter(|purchase| purchase.tick == tick) {
                let (household, packs) = (purchase.household as usize, units.split_off_first().copied());
                places.resize(places.len().max(household + 1), usize::MAX);
                if all.get(places[household]).is_none_or(|latest| latest.tick != tick) {
                    places[household] = all.len();
                    all.push(Purchase { quantity: 0.0, spend: 0.0, ..*purchase });
                    all_units.extend(packs.map(|_| 0.0));
                }
                all[places[household]].quantity += purchase.quantity;
                all[places[household]].spend += purchase.spend;
                packs.into_iter().for_each(|packs| all_units[places[household]] += packs);
                *own = &own[1..];
            }
        }
    }
    (all.into(), all_units)
}
