//! Seasons that are learned or given, and trends that allow for them.

use super::firm::*;
use crate::support::*;
use customer_equity::internal::input::words::MONTHS;
use customer_equity::panel::Direction;
use customer_equity::read_season;

#[test]
fn a_log_is_valued_alike_before_and_after_its_peak() {
    let orders = Firm { season: CHRISTMAS, ..SHOP }.orders(1_820);
    // One year tells the season, but not yet how slowly the last customers leave.
    let first_year =
        |model: Value| forecast(&csv(&orders, 364), 104.0, json!({ "timingModel": model })).customer_equity;
    let [ours, paper] = [json!(null), json!("BG/BB")].map(|model| first_year(model) / paid(&orders, 364, 728) - 1.0);
    assert!(ours.abs() < paper / 3.0, "{ours} {paper}");
    for days in [640, 728, 1_000] {
        assert_close(forecast(&csv(&orders, days), 104.0, json!({})).customer_equity, paid(&orders, days, 728), 0.15);
    }
}

#[test]
fn a_season_that_is_given_foresees_a_peak_that_the_log_has_not_seen() {
    let orders = Firm { won: 10.0, season: CHRISTMAS, ..SHOP }.orders(364);
    let (log, truth) = (csv(&orders, 273), paid(&orders, 273, 91));
    let blind = try_panel(&log, json!({})).unwrap();
    assert!(blind.cautions.iter().any(|caution| caution.contains("less than a year")));
    assert!(forecast(&log, 13.0, json!({})).customer_equity < 0.6 * truth);
    // The unit does not matter.
    let given = forecast(&log, 13.0, json!({ "season": CHRISTMAS.map(|month| 5e4 * month) }));
    assert_close(given.customer_equity, truth, 0.08);

    assert_refused(try_panel(&log, json!({ "season": vec![0; 12] })), &["no sales"]);
    assert_refused(try_panel(&log, json!({ "season": CHRISTMAS, "timingModel": "BG/BB" })), &["no season"]);
    assert_refused(try_panel(grocery(200, 30), json!({ "season": CHRISTMAS })), &["no dates"]);
}

#[test]
fn monthly_sales_give_their_season_however_the_months_are_written() {
    type Spelling = fn(usize, usize) -> String;
    let spellings: [(&str, Spelling); 7] = [
        ("Month", |year, month| format!("{year}-{month:02}")),
        ("Date", |year, month| format!("01/{month:02}/{year}")),
        ("Date", |year, month| format!("{month}/1/{year}")),
        ("Period", |year, month| format!("{} {year}", MONTHS[month - 1])),
        ("Month", |year, month| format!("{}-{}", &MONTHS[month - 1][..3], year % 100)),
        ("Year,Month", |year, month| format!("{year},{month}")),
        ("Year,Month", |year, month| format!("{year},{}", MONTHS[month - 1])),
    ];
    for (header, spell) in spellings {
        let mut file = format!("{header},Orders,Net sales\n");
        for month in 3..33 {
            let sales = 1e4 * CHRISTMAS[month % 12] * 1.4_f64.powf(month as f64 / 12.0);
            file += &format!("{},{month},\"${sales:.2}\"\n", spell(2021 + month / 12, month % 12 + 1));
        }
        let season = read_season(source(&file)).unwrap_or_else(|refusal| panic!("{refusal}\n{file}"));
        season.into_iter().zip(CHRISTMAS).for_each(|(ours, truth)| assert_close(ours, truth, 1e-5));
    }
    let no_years: String =
        (0..18).map(|month| format!("{},{}\n", MONTHS[month % 12], 1e3 * CHRISTMAS[month % 12])).collect();
    assert_close(read_season(source(&format!("Month,Sales\n{no_years}"))).unwrap()[0], CHRISTMAS[0], 1e-9);
    assert_refused(read_season(source("Month,Sales\nJan,5\nFeb,6\nMar,7\n")), &["no sales for April", "twelve"]);
    assert_refused(read_season(source("Shop,Sales\nA,50\nB,60\n")), &["no column holds months"]);
}

fn direction(firm: Firm, days: i32) -> Option<Direction> {
    panel(csv(&firm.orders(days), days), json!({ "intervals": true })).brands.remove(0).trend?.direction
}

#[test]
fn a_peak_is_no_trend() {
    let still = Firm { old: 500, won: 0.0, leaving: 0.0, season: CHRISTMAS, ..SHOP };
    for days in [364, 500, 728] {
        assert_eq!(direction(still, days), Some(Direction::Unclear), "{days}");
    }
}

#[test]
fn a_firms_new_customers_are_growth_and_its_losses_decline() {
    let firm = Firm { won: 1.5, season: CHRISTMAS, ..SHOP };
    assert_eq!(direction(firm, 900), Some(Direction::Rising));
    // Far above its start, but a year past its best.
    let mut orders = Firm { leaving: 1.5, ..SHOP }.orders(1_200);
    orders.retain(|own| {
        own.customer < 3_200 && (own.customer > 1_600 || own.customer % 8 == 0) || own.customer % 50 == 0
    });
    let trend = panel(csv(&orders, 1_200), json!({ "intervals": true })).brands.remove(0).trend.unwrap();
    assert!(trend.total_change < 0.0 && trend.direction != Some(Direction::Rising));
    assert_eq!(direction(Firm { old: 1_500, won: 0.1, ..firm }, 728), Some(Direction::Falling));
}
