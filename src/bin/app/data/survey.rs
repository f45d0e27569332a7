//! A survey's mapping: each question's role, the value of each label, the brands, and who is left out.

use super::card;
use crate::app::{App, app};
use crate::views::fields::{button, check, choice, named, text, worded};
use crate::views::layout::{disclosure, each, each_index, group, hint, live, memo, when};
use crate::views::number::Number;
use customer_equity::internal::input::cell::band::Period;
use customer_equity::internal::input::survey::outline::Question;
use customer_equity::internal::input::survey::{
    MixedScales, Outliers, SurveyMapping, SurveyReading, SurveyRole as Role,
};
use customer_equity::internal::project::{Command, Mapping};
use customer_equity::internal::report::Format;
use customer_equity::internal::session::Reading;
use customer_equity::problem::Result;
use leptos::prelude::*;

const ROLES: [(Option<Role>, &str); 12] = [
    (None, "Not used"),
    (Some(Role::Rating), "Rating of each brand"),
    (Some(Role::Relationship), "Rating of the last brand"),
    (Some(Role::LastBrand), "Last or previous brand"),
    (Some(Role::NextBrand), "Next or current brand"),
    (Some(Role::Intention), "Chance of buying next"),
    (Some(Role::Frequency), "How often they buy"),
    (Some(Role::Spend), "What they spend"),
    (Some(Role::Weight), "Weight"),
    (Some(Role::Segment), "Segment or wave"),
    (Some(Role::Respondent), "Respondent's id"),
    (Some(Role::RatedBrand), "The brand this row rates"),
];
/// Unused questions shown at a time; the rest are found by searching.
const MOST_UNUSED: usize = 15;

fn with<T: Default>(app: App, read: impl FnOnce(&SurveyReading) -> T) -> T {
    if let Some(Reading::Survey(reading)) = app.data.get().as_deref().map(|data| &data.reading) {
        read(reading)
    } else {
        T::default()
    }
}

fn rename(app: App, renamed: impl FnOnce(&SurveyReading) -> Result<SurveyMapping>) {
    // The project's mapping has the edits that the reading has yet to take in.
    let Some(Mapping::Survey(mapping)) = app.data_project.get().map(|own| own.dataset().mapping.clone()) else {
        return;
    };
    match with(app, |reading| Some(renamed(&SurveyReading { mapping, ..reading.clone() }))) {
        Some(Ok(mapping)) => app.edit(Command::Map(Box::new(Mapping::Survey(mapping)))),
        Some(Err(refusal)) => app.refuse(refusal),
        None => {}
    }
}

fn edit(app: App, change: impl FnOnce(&mut SurveyMapping)) {
    if let Some(Mapping::Survey(mut mapping)) =
        app.data_project.get_untracked().map(|own| own.dataset().mapping.clone())
    {
        change(&mut mapping);
        app.edit(Command::Map(Box::new(Mapping::Survey(mapping))));
    }
}

pub fn editors() -> AnyView {
    let (app, search) = (app(), RwSignal::new(String::new()));
    let outline = memo(move || {
        let project = app.data_project.get_untracked();
        with(app, |reading| {
            reading.outline(&project.as_ref().map(|own| own.dataset().shelf.entries()).unwrap_or_default())
        })
    });
    // A question is known by its first column.
    let keys = move |keep: &dyn Fn(&Question) -> bool| {
        outline
            .read()
            .iter()
            .filter(|question| keep(question))
            .map(|question| question.columns[0].to_string())
            .collect::<Vec<_>>()
    };
    let row = move |key: String| {
        question(memo(move || outline.read().iter().find(|question| question.columns[0].to_string() == key).cloned()))
    };
    let unused = memo(move || {
        keys(&|question| {
            question.role.is_none() && question.title.to_lowercase().contains(&search.read().to_lowercase())
        })
    });
    let others = move || {
        let more = live(move || {
            unused
                .read()
                .len()
                .checked_sub(MOST_UNUSED)
                .filter(|&more| more > 0)
                .map(|more| hint(format!("And {more} more; search to find them.")))
                .into_any()
        });
        group(
            "stack",
            [
                group("row", [text("Search", move || search.get(), move |text| search.set(text))]),
                group("roles", [each(move || unused.get().into_iter().take(MOST_UNUSED).collect(), row)]),
                more,
            ],
        )
    };
    let switch = move |label: &str, slot: fn(&mut SurveyMapping) -> &mut bool| {
        check(
            label,
            move || with(app, |reading| *slot(&mut reading.mapping.clone())),
            move |is_on| edit(app, |mapping| *slot(mapping) = is_on),
        )
    };
    vec![
        when(
            move || with(app, |reading| !reading.mapping.has(Role::Frequency) || !reading.mapping.has(Role::Spend)),
            assumed,
        ),
        card(
            "The questions",
            "What each is used for. Name a driver like \"Quality > Leg room\" to make it a sub-driver of Quality.",
            [
                group("roles", [each(move || keys(&|question| question.role.is_some()), row)]),
                when(
                    move || outline.read().iter().any(|question| question.role.is_none()),
                    move || {
                        disclosure(
                            "reveal",
                            "Columns that are not used",
                            outline.read().iter().all(|question| question.role != Some(Role::Rating)),
                            others,
                        )
                    },
                ),
            ],
        ),
        brands(),
        card(
            "Who is left out",
            "Respondents with no last brand or no next choice are always left out.",
            [
                switch("Keep previews, tests and unfinished answers", |mapping| &mut mapping.keep_unfinished),
                switch("Leave out straight-liners, who give every rating the same", |mapping| {
                    &mut mapping.leave_out_straight_liners
                }),
                switch("Leave out extreme spenders", |mapping| &mut mapping.leave_out_extreme_spenders),
            ],
        ),
        when(move || with(app, |reading| has_answers(&reading.mapping)), answers),
    ]
    .into_any()
}

fn has_answers(mapping: &SurveyMapping) -> bool {
    mapping.mixed_scales.is_some() || mapping.outlying_weights.is_some() || mapping.outlying_spenders.is_some()
}

/// The answers that were given to questions about the values, so that they can be changed.
fn answers() -> AnyView {
    const SCALES: [(Option<MixedScales>, &str); 2] =
        [(Some(MixedScales::Rescale), "Put them on the shorter"), (Some(MixedScales::Keep), "Use them as written")];
    const OUTLIERS: [(Option<Outliers>, &str); 3] = [
        (Some(Outliers::Typical), "Give them a typical one"),
        (Some(Outliers::LeaveOut), "Leave them out"),
        (Some(Outliers::Keep), "Keep them"),
    ];
    let app = app();
    let scales = move || with(app, |reading| reading.mapping.mixed_scales);
    let set_scales = move |chosen| edit(app, |mapping| mapping.mixed_scales = chosen);
    let outliers = move |label: &'static str, slot: fn(&mut SurveyMapping) -> &mut Option<Outliers>| {
        let value = move || with(app, |reading| *slot(&mut reading.mapping.clone()));
        let set = move |chosen| edit(app, |mapping| *slot(mapping) = chosen);
        when(move || value().is_some(), move || choice(label, || worded(&OUTLIERS), value, set))
    };
    card(
        "Your answers",
        "They also hold for the next wave.",
        [group(
            "row",
            [
                when(
                    move || scales().is_some(),
                    move || choice("Ratings on two scales", || worded(&SCALES), scales, set_scales),
                ),
                outliers("Weights that outweigh the rest", |mapping| &mut mapping.outlying_weights),
                outliers("Spends that outweigh the rest", |mapping| &mut mapping.outlying_spenders),
            ],
        )],
    )
}

fn assumed() -> AnyView {
    let app = app();
    let field = move |role: Role, field: Number, slot: fn(&mut SurveyMapping) -> &mut Option<f64>| {
        let value = move || with(app, |reading| *slot(&mut reading.mapping.clone()));
        when(
            move || with(app, |reading| !reading.mapping.has(role)),
            move || {
                field.clone().on_change_only().view(value, move |value| edit(app, |mapping| *slot(mapping) = value))
            },
        )
    };
    card(
        "One figure for everyone",
        "Where no column gives it, assume it. A purchase is an occasion on which a customer can switch brands: for a two-year contract, that is 0.5 a year.",
        [group(
            "row",
            [
                field(Role::Frequency, Number::new("Purchases a year", Format::Number, 0.001..=3650.0), |mapping| {
                    &mut mapping.purchases_per_year
                }),
                field(Role::Spend, Number::money("Spend per purchase"), |mapping| &mut mapping.spend_per_purchase),
            ],
        )],
    )
}

fn question(question: Memo<Option<Question>>) -> AnyView {
    let app = app();
    let (title, role) = (
        memo(move || question.read().as_ref().map(|own| own.title.clone()).unwrap_or_default()),
        memo(move || question.read().as_ref().and_then(|own| own.role)),
    );
    let entry = move || question.read().as_ref().and_then(|own| own.entries.first().cloned());
    let change = move |change: &dyn Fn(&mut customer_equity::internal::input::survey::SurveyColumn)| {
        question.get_untracked().into_iter().for_each(|own| edit(app, |mapping| mapping.change(&own, change)))
    };
    let about = move || {
        let columns = question.read().as_ref().map(|own| own.columns.clone()).unwrap_or_default();
        with(app, |reading| {
            let first = reading.preview.columns.get(*columns.first()?)?;
            let answers = if first.answers.is_empty() { &first.first_cells } else { &first.answers };
            let count = if columns.len() > 1 { format!("{} columns", columns.len()) } else { first.name.clone() };
            let count = if count == *title.read() { String::new() } else { count + " · " };
            Some(
                count
                    + &answers
                        .iter()
                        .filter(|answer| !answer.is_empty())
                        .take(4)
                        .cloned()
                        .collect::<Vec<_>>()
                        .join(", "),
            )
        })
    };
    let label = |what: &str| format!("~{what} {}", title.get_untracked());
    let (name_label, per_label) = (label("Driver name of"), label("Period of"));
    let set_role = move |role: Option<Role>| {
        let command = with(app, |reading| {
            let own = question.get()?;
            let columns = own.columns.iter().map(|&index| reading.preview.columns[index].name.clone()).collect();
            Some(Command::SurveyRole {
                columns,
                entries: role.map(|role| reading.entries_as(&own, role)).unwrap_or_default(),
            })
        });
        if let Some(command) = command {
            app.edit(command);
        }
    };
    let name = move || {
        text(
            name_label.clone(),
            move || entry().map(|entry| entry.driver_name().into()).unwrap_or_default(),
            move |name| {
                if let Some(own) = question.get() {
                    rename(app, |reading| reading.with_driver_renamed(&own, &name));
                }
            },
        )
    };
    let periods = move || {
        let usual = if role.get() == Some(Role::Spend) { "on one purchase" } else { "a year" };
        let others =
            Period::ALL.into_iter().filter(|&period| role.get() == Some(Role::Spend) || period != Period::Year);
        [(None, usual.into())]
            .into_iter()
            .chain(others.map(|period| {
                match entry().filter(|entry| entry.per == Some(period)).and_then(|entry| entry.periods) {
                    Some(count) => (Some(period), format!("in {count} {}s", period.name())),
                    None => (Some(period), format!("a {}", period.name())),
                }
            }))
            .collect()
    };
    let per = move || {
        choice(
            per_label.clone(),
            periods,
            move || entry()?.per.filter(|&per| role.get() == Some(Role::Spend) || per != Period::Year),
            move |per| {
                change(&|entry| {
                    entry.per = per;
                    entry.periods = None;
                    entry.values.clear();
                })
            },
        )
    };
    let has_details = move || {
        role.get().is_some_and(Role::is_numeric)
            && question.read().as_ref().is_some_and(|own| {
                own.columns.len() > 1
                    || role.get().is_some_and(Role::has_brand)
                    || with(app, |reading| !reading.labels(own).is_empty())
            })
    };
    let is_asked = untrack(|| {
        with(app, |reading| {
            reading.questions.iter().any(|asked| asked.problem.column == entry().map(|entry| entry.column))
        })
    });
    view! {
        <div class="role">
            <div class="about"><b>{move || title.get()}</b><span class="hint">{about}</span></div>
            {choice(label("Role of"), || worded(&ROLES), move || role.get(), set_role)}
            <div>{when(move || role.get().is_some_and(Role::has_driver) && !has_several_drivers(question), name)}{when(move || matches!(role.get(), Some(Role::Frequency | Role::Spend)), per)}</div>
            {when(has_details, move || disclosure("reveal", "Values and columns", is_asked, move || details(question)))}
        </div>
    }
    .into_any()
}

/// A grid whose statements were each made a rating of the last brand.
fn has_several_drivers(question: Memo<Option<Question>>) -> bool {
    question.read().as_ref().is_some_and(|own| own.role == Some(Role::Relationship) && own.entries.len() > 1)
}

fn details(question: Memo<Option<Question>>) -> AnyView {
    let app = app();
    let labels =
        memo(move || question.read().as_ref().map(|own| with(app, |reading| reading.labels(own))).unwrap_or_default());
    let change = move |values: Vec<(String, Option<f64>)>| {
        question
            .get_untracked()
            .into_iter()
            .for_each(|own| edit(app, |mapping| mapping.change(&own, |entry| entry.values.extend(values.clone()))))
    };
    let value = move |label: String| {
        let (shown, name) = (if label.is_empty() { "(empty)".into() } else { label.clone() }, label.clone());
        let value = move || labels.read().iter().find(|(other, _)| *other == name)?.1;
        let is_rating = question.read_untracked().as_ref().and_then(|own| own.role).is_some_and(Role::has_driver);
        Number::new(shown, Format::Number, if is_rating { -1e15 } else { 0.0 }..=1e15)
            .or_say("no answer")
            .on_change_only()
            .view(value, move |value| change(vec![(label.clone(), value)]))
    };
    // The fields keep their places while their values change.
    let order = StoredValue::new(labels.get_untracked().into_iter().map(|(label, _)| label).collect::<Vec<_>>());
    let keys = move || {
        let mut keys: Vec<String> = labels.get().into_iter().map(|(label, _)| label).collect();
        keys.sort_by_cached_key(|key| order.read_value().iter().position(|other| other == key));
        keys
    };
    let entry = move |index: usize| question.read().as_ref().and_then(|own| own.entries.get(index).cloned());
    let brand = move |index: usize| {
        let column = untrack(|| entry(index)).map(|entry| entry.column).unwrap_or_default();
        text(
            format!("Brand of {column}"),
            move || entry(index).and_then(|entry| entry.brand).unwrap_or_default(),
            move |brand| {
                // A column with no brand is left out.
                edit(app, |mapping| {
                    mapping.columns.retain(|entry| entry.column != column || !brand.is_empty());
                    mapping
                        .columns
                        .iter_mut()
                        .filter(|entry| entry.column == column)
                        .for_each(|entry| entry.brand = Some(brand.clone()));
                });
            },
        )
    };
    let driver = move |index: usize| {
        let column = untrack(|| entry(index)).map(|entry| entry.column).unwrap_or_default();
        let (label, name) =
            (format!("Driver name of {column}"), move || entry(index).map(|own| own.driver_name().into()));
        let rename = move |name: String| {
            edit(app, |mapping| {
                if let Some(entry) = mapping.columns.iter_mut().find(|entry| entry.column == column) {
                    entry.driver = Some(name).filter(|name| !name.is_empty());
                }
            })
        };
        text(label, move || name().unwrap_or_default(), rename)
    };
    let drivers =
        move || question.read().as_ref().filter(|_| has_several_drivers(question)).map_or(0, |own| own.entries.len());
    let is_rating = move || entry(0).is_some_and(|entry| entry.role.has_driver()) && labels.read().len() > 1;
    let reverse = move || {
        group(
            "row",
            [button("quiet", "Reverse the scale", move || {
                change(customer_equity::internal::input::survey::outline::reversed(labels.get_untracked()))
            })],
        )
    };
    let branded = move || {
        question.read().as_ref().map_or(0, |own| own.entries.iter().filter(|entry| entry.brand.is_some()).count())
    };
    group(
        "stack",
        [
            group("columns", [each(keys, value)]),
            when(is_rating, reverse),
            group("columns", [each_index(branded, brand), each_index(drivers, driver)]),
        ],
    )
}

fn brands() -> AnyView {
    let app = app();
    let brands = memo(move || with(app, SurveyReading::brands));
    let name = move |index: usize| {
        let old = move || brands.read().get(index).cloned().unwrap_or_default();
        text(format!("Brand {}", index + 1), old, move |new| rename(app, |own| own.with_brand_renamed(&old(), &new)))
    };
    let answer = move |text: String| {
        let (name, own) = (text.clone(), text.clone());
        let options = move || {
            let mut brands: Vec<String> = brands.get().into_iter().filter(|brand| brand != "Other").collect();
            // Its own name takes it out of a merger.
            if brands.iter().chain([&"Other".into()]).all(|brand| brand.to_lowercase() != own.to_lowercase()) {
                brands.push(own.clone());
            }
            named("No answer", brands.into_iter().chain(["Other".into()]))
        };
        let chosen =
            move || with(app, |reading| reading.brand_answers.iter().find(|answer| answer.text == name)?.brand.clone());
        choice(format!("\"{text}\" counts as"), options, chosen, move |brand| {
            rename(app, |reading| Ok(reading.with_answer_counted_as(&text, brand)))
        })
    };
    let answers = move || {
        group(
            "columns",
            [each(
                move || {
                    with(app, |reading| {
                        reading.brand_answers.iter().take(80).map(|answer| answer.text.clone()).collect()
                    })
                },
                answer,
            )],
        )
    };
    card(
        "The brands",
        "Rename a brand by typing over it. Give it another brand's name to merge them, or call it Other to drop its ratings.",
        [
            group("columns", [each_index(move || brands.read().len(), name)]),
            disclosure("reveal", "How each answer is counted", false, answers),
        ],
    )
}
