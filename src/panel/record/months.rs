//! Revenue month by month: what came in, and what today's customers should pay.

use crate::input::panel::{Brand, Calendar, Purchase, month_of};
use crate::panel::fit::Forecaster;
use crate::panel::forecast::steps::{DAYS_A_YEAR, periods_in_a_step, periods_in_a_year};
use crate::panel::timing::Window;
use chrono::NaiveDate;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct Month {
    /// As `2026-01`, or the last period of a block.
    pub month: String,
    /// What came in, and the part of it after customers' first orders. The month in which the file ends has only
    /// some of its days.
    pub revenue: Option<f64>,
    pub repeat_revenue: Option<f64>,
    /// For the days after the file's end.
    pub forecast: Option<f64>,
    pub interval: Option<[f64; 2]>,
    /// From the file's end to the middle of those days.
    pub years_ahead: Option<f64>,
}

/// Where a model's periods end, counted back from the last.
#[derive(Clone, Serialize, Deserialize)]
pub struct Timeline {
    pub periods: usize,
    /// Those from the brand's first sale on.
    pub seen: usize,
    pub periods_per_year: f64,
    /// The periods in one of the model's steps.
    pub periods_each: usize,
    /// The days of an unfinished week that it uses.
    late_days: u32,
}

const YEARS_AHEAD: usize = 2;

impl Timeline {
    pub fn new(calendar: &Calendar, brand: &Brand, periods_per_year: f64, is_blend: bool) -> Self {
        Self {
            periods: calendar.periods(),
            seen: calendar.periods() - brand.purchases[0].tick as usize,
            periods_per_year,
            periods_each: periods_in_a_step(periods_per_year),
            late_days: if is_blend { calendar.late_days.into() } else { 0 },
        }
    }

    pub fn year(&self) -> usize {
        periods_in_a_year(self.periods_per_year)
    }

    /// The last day of the period that many before the last, or the period itself in a file without dates.
    pub fn end(&self, calendar: &Calendar, back: usize) -> u32 {
        let period = self.periods - 1 - back;
        if calendar.is_dated() { u32::from(calendar.last_days[period]) + self.late_days } else { period as u32 }
    }

    pub fn date(&self, calendar: &Calendar, back: usize) -> String {
        if !calendar.is_dated() {
            return calendar.labels[self.periods - 1 - back].clone();
        }
        NaiveDate::from_epoch_days(calendar.date_of(self.end(calendar, back))).unwrap_or_default().to_string()
    }

    /// The periods that stand in for a month, where the file has no months.
    pub fn block(&self, calendar: &Calendar) -> Option<usize> {
        let has_months = calendar.is_dated() && self.periods_per_year >= 12.0;
        (!has_months).then_some(((self.periods_per_year / 13.0).round() as usize).max(1))
    }

    /// Their forecasts are demand, and have yet to be valued.
    pub fn months(
        &self,
        calendar: &Calendar,
        purchases: &mut dyn Iterator<Item = &Purchase>,
        forecaster: &dyn Forecaster,
    ) -> Vec<Month> {
        let buckets = Buckets { timeline: self, calendar, block: self.block(calendar) };
        let (first, last) = (buckets.of(0), buckets.of(self.end(calendar, 0)));
        let ahead = (YEARS_AHEAD as f64 * self.periods_per_year / buckets.even_length()).round().max(1.0) as i32;
        let mut months: Vec<Month> = (first..=last + ahead)
            .map(|bucket| {
                let past = (bucket <= last).then_some(0.0);
                Month { month: buckets.label(bucket), revenue: past, repeat_revenue: past, ..Month::default() }
            })
            .collect();
        let (mut has_bought, mut latest) = (Vec::new(), (u32::MAX, 0));
        for purchase in purchases {
            if purchase.tick != latest.0 {
                latest = (purchase.tick, (buckets.of(purchase.tick) - first) as usize);
            }
            has_bought.resize(has_bought.len().max(purchase.household as usize + 1), false);
            let month = &mut months[latest.1];
            *month.revenue.get_or_insert(0.0) += purchase.spend;
            if std::mem::replace(&mut has_bought[purchase.household as usize], true) {
                *month.repeat_revenue.get_or_insert(0.0) += purchase.spend;
            }
        }
        let (mut from, mut so_far) = (0.0, 0.0);
        for (bucket, month) in (last..).zip(&mut months[(last - first) as usize..]) {
            // Bills come at even intervals, so in months of uneven length some would have two and some none.
            let even = buckets.end(last) + f64::from(bucket - last) * buckets.even_length();
            let to = if forecaster.has_set_days() { even } else { buckets.end(bucket) };
            if to > from {
                let total = self.demand_within(to, forecaster);
                month.forecast = Some((total - so_far).max(0.0));
                month.years_ahead = Some(to.midpoint(from) / self.periods_per_year);
                (from, so_far) = (to, total);
            }
        }
        months
    }

    /// A model may count whole steps only.
    fn demand_within(&self, periods: f64, forecaster: &dyn Forecaster) -> f64 {
        if forecaster.has_set_days() {
            return forecaster.demand(Window { force: 0.0, periods: Some(periods) });
        }
        let steps = periods / self.periods_each as f64;
        let within = |steps: f64| forecaster.demand(Window::undiscounted(steps as usize * self.periods_each));
        let whole = within(steps.floor());
        if steps.fract() == 0.0 { whole } else { whole + steps.fract() * (within(steps.ceil()) - whole) }
    }
}

impl Month {
    /// `money` is that of a unit of demand, and `factors` gives the ends of the interval so many years ahead.
    pub(super) fn value(&mut self, money: f64, price_trend: f64, factors: impl Fn(f64) -> [f64; 2]) {
        if let (Some(forecast), Some(years)) = (&mut self.forecast, self.years_ahead) {
            *forecast *= money * (1.0 + price_trend).powf(years);
            self.interval = Some(factors(years).map(|factor| factor * *forecast));
        }
    }
}

/// Calendar months, counted from the year 0, or else blocks of periods, with the file's last as number 0.
struct Buckets<'a> {
    timeline: &'a Timeline,
    calendar: &'a Calendar,
    block: Option<usize>,
}

impl Buckets<'_> {
    /// In periods.
    fn even_length(&self) -> f64 {
        self.block.map_or(DAYS_A_YEAR / 12.0 / self.calendar.days_per_period(), |block| block as f64)
    }

    fn of(&self, tick: u32) -> i32 {
        let Some(block) = self.block else { return month_of(self.calendar.date_of(tick)) };
        let days = &self.calendar.last_days;
        let period = if days.is_empty() { tick as usize } else { days.partition_point(|&last| u32::from(last) < tick) };
        -(((self.timeline.periods - 1 - period) / block) as i32)
    }

    /// The periods from the file's end to a bucket's.
    fn end(&self, bucket: i32) -> f64 {
        if let Some(block) = self.block {
            return f64::from(bucket) * block as f64;
        }
        let next = NaiveDate::from_ymd_opt((bucket + 1) / 12, (bucket + 1) as u32 % 12 + 1, 1).unwrap_or_default();
        let days = next.to_epoch_days() - 1 - self.calendar.date_of(self.timeline.end(self.calendar, 0));
        let periods = f64::from(days) / self.calendar.days_per_period();
        if self.timeline.periods_per_year == 12.0 { periods.round() } else { periods }
    }

    fn label(&self, bucket: i32) -> String {
        let Some(block) = self.block else { return format!("{}-{:02}", bucket / 12, bucket % 12 + 1) };
        let (labels, ahead) = (&self.calendar.labels, bucket * block as i32);
        match labels[labels.len() - 1].parse::<i32>() {
            _ if bucket <= 0 => labels[labels.len() - 1 - ahead.unsigned_abs() as usize].clone(),
            Ok(last) => (last + ahead).to_string(),
            Err(_) => format!("+{ahead}"),
        }
    }
}
