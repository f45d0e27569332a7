//! Controls that both analyses have.

use crate::lab::lab;
use crate::views::fields::{Number, Reader, check, choice, each, group, live, memo};
use customer_equity::assumptions::PerBrand;
use customer_equity::session::{CURRENCIES, Settings};
use leptos::prelude::*;

/// Where a setting is.
pub type Slot<T> = fn(&mut Settings) -> &mut T;

pub fn read<T: Clone>(settings: RwSignal<Settings>, slot: Slot<T>) -> T {
    slot(&mut settings.get()).clone()
}

pub fn number(field: Number, slot: Slot<Option<f64>>) -> AnyView {
    let lab = lab();
    field.view(move || read(lab.settings, slot), move |value| lab.edit(|settings| *slot(settings) = value))
}

pub fn whole_number(field: Number, slot: Slot<Option<u32>>) -> AnyView {
    let lab = lab();
    field.view(
        move || read(lab.settings, slot).map(f64::from),
        move |value| lab.edit(|settings| *slot(settings) = value.map(|value| value.round() as u32)),
    )
}

pub fn currency() -> AnyView {
    let lab = lab();
    // A file may bring a currency that is not in the list.
    let signs = move || {
        let mut signs: Vec<String> = CURRENCIES.iter().map(|(sign, _)| sign.to_string()).collect();
        signs.extend(Some(lab.settings.read().currency.clone()).filter(|own| !signs.contains(own)));
        signs.into_iter().map(|sign| (sign.clone(), sign)).collect()
    };
    choice(
        "Currency",
        signs,
        move || lab.settings.read().currency.clone(),
        move |sign| lab.edit(|settings| settings.currency = sign),
    )
}

/// One field for all the brands, or one for each. `in_force` gives each brand's figure as things stand.
pub fn per_brand(
    label: &'static str,
    field: Number,
    slot: Slot<Option<PerBrand>>,
    in_force: impl Reader<Vec<(String, f64)>>,
) -> AnyView {
    let (lab, in_force) = (lab(), memo(in_force));
    let (setting, change) =
        (memo(move || read(lab.settings, slot)), move |value| lab.edit(|settings| *slot(settings) = value));
    let differs = memo(move || matches!(*setting.read(), Some(PerBrand::Each(_))));
    let field = field.relabelled(label.into());
    let fields = live(move || {
        let field = field.clone();
        if !differs.get() {
            return untrack(|| {
                field.view(
                    move || if let Some(PerBrand::All(value)) = setting.get() { Some(value) } else { None },
                    move |value| change(value.map(PerBrand::All)),
                )
            });
        }
        let figures = move || if let Some(PerBrand::Each(each)) = setting.get() { each } else { Default::default() };
        let own = move |brand: String| {
            let (name, field) = (brand.clone(), field.relabelled(format!("{label}: {brand}")));
            field.view(
                move || figures().get(&name).copied(),
                move |value| {
                    let mut each = untrack(figures);
                    each.remove(&brand);
                    each.extend(value.map(|value| (brand.clone(), value)));
                    change(Some(PerBrand::Each(each)));
                },
            )
        };
        untrack(|| each(move || in_force.get().into_iter().map(|(brand, _)| brand).collect(), own))
    });
    let toggle = move |is_on: bool| {
        // A figure that was never set stays a placeholder, whichever way it is shown.
        let (figures, is_set) = (
            in_force.get_untracked(),
            setting.read_untracked().as_ref().is_some_and(|setting| *setting != PerBrand::Each(Default::default())),
        );
        change(if is_on {
            Some(PerBrand::Each(figures.into_iter().filter(|_| is_set).collect()))
        } else {
            figures.first().filter(|_| is_set).map(|(_, value)| PerBrand::All(*value))
        });
    };
    let switch = crate::views::fields::when(
        move || in_force.read().len() > 1,
        move || check(format!("{label} differs by brand"), move || differs.get(), toggle),
    );
    group("per-brand", [fields, switch])
}
