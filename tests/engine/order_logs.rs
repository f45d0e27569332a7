//! Each kind of fault in an order log gives the figures of its clean twin, at once or after one answer.

use crate::shop::*;
use crate::support::*;
use chrono::Datelike;

fn clean(orders: &[Order]) -> customer_equity::panel::PanelResult {
    twin(orders, Order::total)
}

fn number(cell: &str) -> f64 {
    cell.parse().unwrap()
}

#[test]
fn a_customer_is_worth_the_money_that_they_pay_and_keep() {
    let mut sheet = Sheet::of(&orders(1));
    for day in (3..DAYS - 14).step_by(14) {
        let lines = [
            ("STICKERS", day, 10, 1.5),
            ("JACKETS", day, 1, 180.0),
            ("RETURNER", day, 4, 60.0),
            ("RETURNER", day + 9, -4, 60.0),
        ];
        for (customer, day, quantity, price) in lines {
            sheet.rows.push(
                [
                    format!("{customer}{day}"),
                    customer.into(),
                    date(day).to_string(),
                    quantity.to_string(),
                    price.to_string(),
                ]
                .into(),
            );
        }
    }
    let result = panel(sheet.csv(), json!({ "customers": true }));
    let (brand, find) =
        (&result.brands[0], |name: &str| result.brands[0].customers.iter().find(|own| own.household == name));
    assert_eq!(brand.customers[0].household, "JACKETS");
    assert_eq!((find("JACKETS").unwrap().mean_spend, find("STICKERS").unwrap().mean_spend), (180.0, 15.0));
    assert!(find("RETURNER").is_none());
    assert_close(
        brand.customers.iter().map(|own| own.det * own.expected_spend * 0.6).sum(),
        brand.customer_equity,
        1e-9,
    );
    assert_close(brand.dpq * brand.price, brand.discounted_spend, 1e-12);
    // The paper's basis is there by name.
    for settings in [
        json!({ "customers": true, "quantityModel": "Normal/Normal" }),
        json!({ "customers": true, "paperSettings": true }),
    ] {
        assert_eq!(panel(sheet.csv(), settings).brands[0].customers[0].household, "STICKERS");
    }
    assert_refused(
        try_panel(sheet.csv(), json!({ "spendModel": "Gamma-Gamma", "quantityModel": "Gamma-Gamma" })),
        &["choose one"],
    );
}

#[test]
fn promotions_are_measured_in_units_whatever_customers_are_valued_by() {
    let respond = |settings| panel(grocery(500, 60), settings).brands.remove(0).promotion.unwrap().equity_change;
    assert_eq!(
        respond(json!({ "promotion": true })),
        respond(json!({ "promotion": true, "quantityModel": "Normal/Normal" }))
    );
}

#[test]
fn a_refund_finds_its_purchase_however_late_it_comes() {
    let orders = orders(2);
    let share = |order: &Order| {
        if (1..DAYS - 1).contains(&order.day) { [1.0, 0.5, 0.0, 0.0, 0.0, 0.0][order.number % 6] } else { 0.0 }
    };
    let expected = twin(&orders, |order| order.total() * (1.0 - share(order)));
    let log = |header: &str, sign: f64, kinds: [&str; 2]| {
        export(header, &orders, |order| {
            let row = |day, amount: f64, kind| {
                format!("{},{},{},{amount:.4},{kind}", order.number, order.customer, date(day))
            };
            let refund =
                (share(order) > 0.0).then(|| row(order.day + 70, sign * share(order) * order.total(), kinds[1]));
            [row(order.day, order.total(), kinds[0])].into_iter().chain(refund).collect()
        })
    };
    assert_gives(log("Order,Customer,Date,Amount,Note", -1.0, ["", ""]), json!({}), &expected);
    assert_gives(log("Order,Customer,Date,Amount,Type", 1.0, ["Sale", "Refund"]), json!({}), &expected);
    // With no order number, a whole refund goes to the purchase of its size, and not to the latest.
    let csv =
        grocery(200, 20) + "x,2,Tuppence,1,1,30,30,0,0\nx,5,Tuppence,1,1,50,50,0,0\nx,9,Tuppence,1,1,-30,30,0,0\n";
    let customers = panel(csv, json!({ "customers": true, "brands": ["Tuppence"] })).brands.remove(0).customers;
    let own = customers.iter().find(|own| own.household == "x").unwrap();
    assert_eq!((own.purchases, own.mean_spend, own.silence), (1, 50.0, 15.0));
}

#[test]
fn an_orders_total_counts_once_and_other_totals_never() {
    let orders = orders(3);
    let spent =
        |order: &Order| orders.iter().filter(|other| other.customer == order.customer).map(Order::total).sum::<f64>();
    let each = |header: &str, rest: &dyn Fn(&Order, usize) -> String| {
        export(header, &orders, |order| {
            (0..order.lines.len())
                .map(|at| format!("{},{},{}", order.customer, date(order.day), rest(order, at)))
                .collect()
        })
    };
    let line = |order: &Order, at: usize| cents(order.lines[at].0 * order.lines[at].1);
    let priced = |order: &Order, at: usize| format!("{},{}", order.lines[at].0, order.lines[at].1);
    for csv in [
        each("Customer,Date,Invoice,Total", &|order, _| format!("{},{}", order.number, order.total())),
        each("Customer,Date,Order Total", &|order, _| order.total().to_string()),
        each("Customer,Date,Qty,Price,Total", &|order, at| format!("{},{}", priced(order, at), order.total())),
        each("Customer,Date,Qty,Price,Total Spent", &|order, at| format!("{},{:.2}", priced(order, at), spent(order))),
        each("Customer,Date,Qty,Price,Total Spent", &|order, at| format!("{},{}", priced(order, at), line(order, at))),
        each("Customer,Date,Qty,Price,Parcel total", &|order, at| {
            format!("{},{}", priced(order, at), order.lines[at].0 * 0.35)
        }),
        each("Customer,Date,Total Spent,Gift Card Amount,Total Weight,Item value", &|order, at| {
            format!("{:.2},{},1.2,{}", spent(order), at * 10, line(order, at))
        }),
    ] {
        assert_gives(csv, json!({}), &clean(&orders));
    }
    let mut sheet = Sheet::of(&orders);
    for row in
        (1..sheet.rows.len()).rev().filter(|&row| sheet.rows[row][0] == sheet.rows[row - 1][0]).collect::<Vec<_>>()
    {
        sheet.rows[row][..3].fill(String::new());
    }
    assert_gives(sheet.csv(), json!({}), &clean(&orders));
    assert_gives(edited(&sheet.csv(), |_, cells| drop(cells.remove(0))), json!({}), &clean(&orders));
    let first_only = |order: &Order, at: usize| if at == 0 { order.total().to_string() } else { String::new() };
    assert_gives(
        each("Customer,Date,Qty,Price,Total", &|order, at| format!("{},{}", priced(order, at), first_only(order, at))),
        json!({}),
        &clean(&orders),
    );
    let posted = export("Order,Customer,Date,Description,Amount", &orders, |order| {
        [("Mug", order.total()), ("POSTAGE", 4.95)]
            .map(|(item, amount)| format!("{},{},{},{item},{amount}", order.number, order.customer, date(order.day)))
            .into()
    });
    assert_gives(posted, json!({}), &clean(&orders));
    // Tickets of one kind are alike too.
    let tickets = each("Customer,Date,Invoice,Amount", &|order, _| format!("{},{}", order.number, order.lines[0].1));
    let mapping = answer(&tickets, &["\"Invoice\"", "\"Amount\""], "Each line");
    assert_gives(tickets, mapping, &twin(&orders, |order| order.lines[0].1 * order.lines.len() as f64));
}

#[test]
fn only_an_orders_own_status_leaves_it_out() {
    let (orders, is_off) = (orders(4), |number: usize| number % 9 == 4 && number < 1_900);
    let expected = twin(&orders, |order| if is_off(order.number) { 0.0 } else { order.total() });
    let with = |name: &str, [on, off]: [&str; 2]| {
        let mut sheet = Sheet::of(&orders);
        sheet.add(name, |row| if is_off(number(&row[0]) as usize) { off } else { on }.into());
        sheet.csv()
    };
    for (name, words) in [
        ("State", ["complete", "canceled"]),
        ("Cancelled at", ["", "2024-01-05"]),
        ("is_voided", ["0", "1"]),
        ("post_status", ["wc-completed", "wc-failed"]),
    ] {
        assert_gives(with(name, words), json!({}), &expected);
    }
    for (name, words) in [
        ("Fulfilment type", ["Pickup", "Shipping"]),
        ("Visitor type", ["New", "Return"]),
        ("Test group", ["0", "1"]),
        ("Free cancellation", ["no", "yes"]),
    ] {
        assert_gives(with(name, words), json!({}), &clean(&orders));
    }
    let coded = with("Status", ["5", "7"]);
    assert_gives(&coded, answer(&coded, &["\"Status\"", "\"7\"", "mapping.statuses"], "Only \"5\""), &expected);
    assert_gives(
        with("Status", ["paid", "failed"]),
        json!({ "statuses": { "Status": { "failed": true } } }),
        &clean(&orders),
    );
    assert_gives(
        with("Status", ["paid", "failed"]),
        json!({ "columns": [
        { "column": "Customer ID", "role": "household" }, { "column": "Order Date", "role": "date" },
        { "column": "Quantity", "role": "quantity" }, { "column": "Unit Price", "role": "unitPrice" },
    ] }),
        &expected,
    );
    let mut members = Sheet::of(&orders);
    members.add("Status", |row| if number(&row[1]) % 3.0 == 0.0 { "cancelled" } else { "active" }.into());
    assert_gives(members.csv(), json!({}), &clean(&orders));
}

#[test]
fn overlapping_exports_count_once_and_equal_lines_twice() {
    let orders = orders(5);
    let cut = orders.len() / 2;
    let overlap = Sheet::of(&[&orders[..cut + 150], &orders[cut..]].concat());
    let mut sorted = overlap.clone();
    sorted.rows.sort_by_key(|row| (row[1].clone(), row[0].clone()));
    let again: Vec<Order> = orders.iter().chain(orders.iter().step_by(40)).cloned().collect();
    for csv in
        [overlap.csv(), sorted.csv(), edited(&overlap.csv(), |_, cells| drop(cells.remove(0))), Sheet::of(&again).csv()]
    {
        assert_gives(csv, json!({}), &clean(&orders));
    }
    let twice = edited(&Sheet::of(&[&orders[..], &orders].concat()).csv(), |_, cells| drop(cells.remove(0)));
    assert_gives(&twice, answer(&twice, &["duplicate"], "Leave out"), &clean(&orders));
}

#[test]
fn currencies_are_added_only_at_a_rate() {
    let orders = orders(6);
    let (mut named, mut signed) = (Sheet::of(&orders), Sheet::of(&orders));
    let is_abroad = |row: &[String]| number(&row[1]) % 4.0 == 0.0;
    named.add("Currency", |row| if is_abroad(row) { "mxn" } else { "eur" }.into());
    for (named, signed) in named.rows.iter_mut().zip(&mut signed.rows) {
        named[4] = (number(&named[4]) * if is_abroad(named) { 20.0 } else { 1.0 }).to_string();
        signed[4] = if is_abroad(named) { format!("MXN {}", named[4]) } else { format!("{} €", named[4]) };
    }
    for sheet in [named, signed] {
        assert_refused(try_panel(sheet.csv(), json!({})), &["several currencies", "MXN", "mapping.rates"]);
        assert_gives(sheet.csv(), json!({ "rates": { "mxn": 0.05 } }), &clean(&orders));
        assert_gives(
            sheet.csv(),
            json!({ "rates": { "MXN": 1, "EUR": 20 } }),
            &twin(&orders, |order| 20.0 * order.total()),
        );
    }
}

#[test]
fn one_id_is_one_customer() {
    let orders = orders(7);
    let with_walk_ins = |id: &str| {
        let mut sheet = Sheet::of(&orders);
        let strangers: Vec<Vec<String>> = Sheet::of(&crate::shop::orders(8)).rows.into_iter().step_by(3).collect();
        sheet.rows.extend(strangers.into_iter().map(|row| [&[format!("9{}", row[0]), id.into()], &row[2..]].concat()));
        sheet.csv()
    };
    for id in ["0", "-1", "99999", "Walk-in Customer", "CASH SALE", "guest@example.com"] {
        assert_gives(with_walk_ins(id), json!({}), &clean(&orders));
    }
    let till = with_walk_ins("4711");
    assert_gives(&till, answer(&till, &["\"Customer ID\"", "\"4711\"", "catch-all"], "It is many"), &clean(&orders));

    let mut spelled = Sheet::of(&orders);
    spelled.add("Cashier ID", |row| (number(&row[0]) % 12.0).to_string());
    for row in &mut spelled.rows {
        row[1] =
            [format!("{:0>6}", row[1]), format!("{}.0", row[1]), row[1].clone()][number(&row[0]) as usize % 3].clone();
    }
    assert_gives(spelled.csv(), json!({}), &clean(&orders));
    let staff = spelled.csv().replacen("Customer ID", "Card", 1).replacen("Cashier ID", "User", 1);
    assert_gives(&staff, answer(&staff, &["\"User\"", "cashier"], "\"Card\""), &clean(&orders));

    let long = |digit: &dyn Fn(&str) -> char| {
        edited(&Sheet::of(&orders).csv(), |row, cells| {
            cells[1] =
                if row == 0 { cells[1].clone() } else { format!("601100000000{:0>3}{}", cells[1], digit(&cells[1])) }
        })
    };
    assert_gives(long(&|id| id.chars().last().unwrap()), json!({}), &clean(&orders));
    assert_refused(try_panel(long(&|_| '0'), json!({})), &["15 digits", "formatted as text"]);
}

#[test]
fn dates_that_leave_empty_weeks_are_asked_about() {
    let orders = orders(9);
    let with = |day: i32, count: usize| {
        let strays =
            orders.iter().take(count).map(|order| Order { number: order.number + 9_000, day, ..order.clone() });
        Sheet::of(&orders.iter().cloned().chain(strays).collect::<Vec<_>>()).csv()
    };
    for csv in [with(DAYS + 20, 1), with(DAYS + 300, 2), with(-19_359, 200), with(-3_650, 1)] {
        assert_gives(&csv, answer(&csv, &["\"Order Date\"", "far in time"], "Leave out"), &clean(&orders));
    }
    let swapped = edited(&Sheet::of(&orders).csv(), |_, cells| {
        if let Some(date) = cells[2].parse::<chrono::NaiveDate>().ok().filter(|date| date.day() <= 12) {
            cells[2] = date.format("%Y-%d-%m").to_string();
        }
    });
    assert_gives(&swapped, answer(&swapped, &["\"Order Date\"", "swapped"], "Swap"), &clean(&orders));

    // Five weeks that are skipped are as if they had never been.
    let stretched: Vec<Order> = orders
        .iter()
        .map(|order| Order { day: order.day + if order.day < 420 { 0 } else { 35 }, ..order.clone() })
        .collect();
    let csv = Sheet::of(&stretched).csv();
    let mapping = answer(&csv, &["\"Order Date\"", "no sales between"], "The data is missing");
    // The default forecast keeps each order in its own season.
    for model in ["BG/BB", "BG/NBD"] {
        let under = |csv: &str, mapping: Value| panel(csv, json!({ "mapping": mapping, "timingModel": model }));
        assert!(is_same(&under(&csv, mapping.clone()), &under(&Sheet::of(&orders).csv(), json!({}))));
    }
    let equity = panel(&csv, json!({ "mapping": mapping })).brands[0].customer_equity;
    assert_close(equity, clean(&orders).brands[0].customer_equity, 0.02);
}

#[test]
fn holidays_seasons_and_huge_orders_are_not_asked_about() {
    let orders = orders(10);
    let open = |is_open: &dyn Fn(i32) -> bool| {
        Sheet::of(&orders.iter().filter(|order| is_open(order.day)).cloned().collect::<Vec<_>>()).csv()
    };
    let mut wholesale = orders.clone();
    for (order, quantity) in wholesale.iter_mut().step_by(97).zip([900.0, 400.0, 150.0, 60.0, 20.0]) {
        order.lines = vec![(quantity, 24.0)];
    }
    for csv in [
        open(&|day| !(355..372).contains(&day)),
        open(&|day| !(60..130).contains(&(day % 365))),
        Sheet::of(&wholesale).csv(),
    ] {
        assert!(try_panel(csv, json!({})).is_ok());
    }
}

#[test]
fn short_years_are_read_from_the_file() {
    let orders = orders(11);
    let spelled = |format: &str| {
        export("Customer,Date,Amount", &orders, |order| {
            vec![format!("{},{},{}", order.customer, date(order.day).format(format), order.total())]
        })
    };
    for format in ["%y-%m-%d", "%y/%m/%d 10:00", "%y-%b-%d", "%d-%b-%y", "%d.%m.%y", "%m/%d/%y"] {
        assert_gives(spelled(format), json!({}), &clean(&orders));
    }
    assert_gives(spelled("%b-%y"), json!({}), &panel(spelled("%Y-%m-01"), json!({})));
    assert_refused(try_panel(spelled("%b-%d"), json!({})), &["no year"]);
}

#[test]
fn a_wild_price_or_a_missing_amount_is_asked_for() {
    let orders = orders(12);
    let slip = Sheet::of(&orders).csv() + "1,7,2024-03-01,1,2400\n";
    assert_gives(&slip, answer(&slip, &["\"Unit Price\"", "\"2400\""], "Leave out"), &clean(&orders));
    let kept = try_panel(&slip, json!({ "mapping": { "keepWildAmounts": true } })).unwrap();
    assert!(kept.cautions.iter().any(|caution| caution.contains("far above")));
    let bare = export("cust,date", &orders, |order| vec![format!("{},{}", order.customer, date(order.day))]);
    assert_refused(try_panel(&bare, json!({})), &["mapping.spendPerPurchase"]);
    assert_gives(bare, json!({ "spendPerPurchase": 40 }), &twin(&orders, |_| 40.0));
}

#[test]
fn the_real_logs_ask_nothing() {
    for name in ["beer", "cdnow", "fuel", "gifts", "giftware", "grocery", "supermarket"] {
        let Some(log) = reference(&format!("../backtests/{name}.csv.gz")) else { return };
        let (reading, panel) = customer_equity::internal::input::panel::read(&table(log), None, &Default::default());
        assert!(panel.is_ok() && reading.cautions.is_empty(), "{name}");
    }
}
