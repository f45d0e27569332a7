//! Ledgers, marketplaces' reports and files that went through a spreadsheet give their clean twin's figures.

use crate::shop::*;
use crate::support::*;
use chrono::Datelike;

fn is_undone(order: &Order) -> bool {
    order.number.is_multiple_of(17) && (7..DAYS - 7).contains(&order.day)
}

fn standing(orders: &[Order]) -> customer_equity::panel::PanelResult {
    twin(orders, |order| if is_undone(order) { 0.0 } else { order.total() })
}

fn start(order: &Order) -> String {
    format!("{},{},{}", order.number, order.customer, date(order.day))
}

#[test]
fn single_units_show_whether_a_price_is_the_lines() {
    let orders = orders(1);
    let lines = |header: &str, amount: fn(f64, f64) -> f64| {
        export(&format!("Order,Customer,Date,Quantity,{header}"), &orders, |order| {
            order.lines.iter().map(|&(n, price)| format!("{},{n},{:.2}", start(order), amount(n, price))).collect()
        })
    };
    let clean = twin(&orders, Order::total);
    for header in ["item-price", "Price"] {
        assert_gives(lines(header, |n, price| n * price), json!({}), &clean);
        assert_gives(lines(header, |_, price| price), json!({}), &clean);
    }
    let flat = lines("Amount", |_, price| price);
    assert_gives(&flat, answer(&flat, &["whatever the quantity"], "\"Amount\" is the price"), &clean);
}

#[test]
fn a_ledgers_payments_and_estimates_are_no_sales() {
    let orders = orders(2);
    for (sign, delay) in [(1.0, 14), (-1.0, 14), (1.0, 0)] {
        let csv = export("Date,Transaction Type,Customer,Amount", &orders, |order| {
            let row = |days, kind, amount| format!("{},{kind},{},{amount}", date(order.day + days), order.customer);
            let mut rows = vec![row(0, "Invoice", order.total()), row(delay, "Payment", sign * order.total())];
            rows.extend(is_undone(order).then(|| row(3, "Estimate", 500.0)));
            rows
        });
        assert_gives(csv, json!({}), &twin(&orders, Order::total));
    }
}

#[test]
fn an_overlap_is_found_when_one_export_was_saved_again() {
    let orders = orders(3);
    let (header, cut) = ("Order ID,Customer ID,Order Date,Amount", orders.len() / 2);
    let first = export(header, &orders[..cut + 150], |order| {
        vec![format!("#{:06},{:07},{},{:.2}", order.number, 12_000 + order.customer, date(order.day), order.total())]
    });
    let second = export("", &orders[cut..], |order| {
        let day = date(order.day).format("%-m/%-d/%Y");
        vec![format!("{},\"12,{:03}\",{day},{}", order.number, order.customer, order.total())]
    });
    assert_gives(first + &second[1..], json!({}), &twin(&orders, Order::total));
}

#[test]
fn dates_that_a_spreadsheet_half_converted_are_swapped_back() {
    let orders = orders(4);
    let csv = export("Customer,Date,Amount", &orders, |order| {
        let day = date(order.day);
        let day = day.format(if day.day() <= 12 { "%Y-%d-%m" } else { "%d/%m/%Y" });
        vec![format!("{},{day},{}", order.customer, order.total())]
    });
    assert_gives(csv, json!({}), &twin(&orders, Order::total));
}

#[test]
fn a_phone_number_is_one_customer_however_it_is_written() {
    let orders = orders(5);
    for [one, other] in [["(415) 555-0", "+14155550"], ["06 12 34 5", "+33 612345"]] {
        let csv = export("Customer Phone,Date,Total", &orders, |order| {
            let prefix = if order.number % 2 == 0 { one } else { other };
            vec![format!("{prefix}{:03},{},{}", order.customer, date(order.day), order.total())]
        });
        assert_gives(csv, json!({}), &twin(&orders, Order::total));
    }
}

#[test]
fn whole_cents_are_asked_about() {
    let orders = orders(6);
    let csv = export("id,created,amount,currency,customer", &orders, |order| {
        let seconds = (19_359 + order.day) * 86_400 + 36_000;
        vec![format!("ch_{},{seconds},{:.0},usd,cus_{}", order.number, 100.0 * order.total(), order.customer)]
    });
    assert_gives(&csv, answer(&csv, &["isInCents"], "They are in cents"), &twin(&orders, Order::total));
}

#[test]
fn any_mark_of_an_undone_order_leaves_it_out() {
    let orders = orders(7);
    let marked = |header: &str, [undone, sold]: [&str; 2]| {
        export(&format!("Order ID,Customer ID,Order Date,Amount,{header}"), &orders, |order| {
            vec![format!("{},{},{}", start(order), order.total(), if is_undone(order) { undone } else { sold })]
        })
    };
    for (header, marks) in [
        ("Refunded At", ["2024-07-01", ""]),
        ("deleted_at", ["2024-07-01", ""]),
        ("Cancel Reason", ["customer", ""]),
        ("Test", ["true", "false"]),
        ("Statut", ["Annulée", "Payée"]),
        ("Estado", ["Reembolsado", "Pagado"]),
    ] {
        assert_gives(marked(header, marks), json!({}), &standing(&orders));
    }
    let closed = marked("Status", ["Closed", "Complete"]);
    assert_gives(&closed, answer(&closed, &["Closed"], "Leave out"), &standing(&orders));
}

#[test]
fn returns_in_units_or_within_the_amount_come_off() {
    let orders = orders(8);
    let back = |order: &Order, whole: f64| if is_undone(order) { whole } else { 0.0 };
    let units = export("Order,Customer,Date,Qty Ordered,Qty Refunded,Unit Price", &orders, |order| {
        order.lines.iter().map(|&(n, price)| format!("{},{n},{},{price}", start(order), back(order, 1.0))).collect()
    });
    let one_of_each = |order: &Order| back(order, order.lines.iter().map(|(_, price)| price).sum());
    assert_gives(units, json!({}), &twin(&orders, |order| cents(order.total() - one_of_each(order))));
    let net = export("Order,Customer,Date,Gross sales,Returns,Net sales", &orders, |order| {
        let (gross, back) = (order.total(), back(order, order.total()));
        vec![format!("{},{gross},{},{}", start(order), -back, gross - back)]
    });
    assert_gives(net, json!({}), &standing(&orders));
}

#[test]
fn the_day_that_an_account_was_made_dates_no_sale() {
    let orders = orders(9);
    let csv = export("Order,Customer,Placed,Created Date,Total", &orders, |order| {
        vec![format!("{},{},{}", start(order), date(-(order.customer as i32)), order.total())]
    });
    assert_gives(csv, json!({}), &twin(&orders, Order::total));
}

#[test]
fn a_report_grouped_by_customer_is_told_what_is_wrong() {
    let mut sheet = Sheet::of(&orders(1));
    sheet.rows.sort_by_key(|row| row[1].clone());
    for row in (1..sheet.rows.len()).rev() {
        if sheet.rows[row][1] == sheet.rows[row - 1][1] {
            sheet.rows[row][1].clear();
        }
    }
    assert_refused(try_panel(sheet.csv(), json!({})), &["Customer ID", "grouped by customer"]);
}

#[test]
fn an_overlap_keeps_the_newer_status_whichever_export_is_on_top() {
    let orders = orders(3);
    let (cut, end) = (orders.len() / 2, orders.len() / 2 + 150);
    let rows = |orders: &[Order], status: &dyn Fn(&Order) -> &'static str| {
        let lines = export("", orders, |order| {
            let statuses = [status(order)].into_iter().chain(std::iter::repeat(""));
            let line = |(&(n, price), status): (&(f64, f64), &str)| format!("{},{status},{n},{price}", start(order));
            order.lines.iter().zip(statuses).map(line).collect()
        });
        lines[1..].to_string()
    };
    let now = |order: &Order| if is_undone(order) { "refunded" } else { "paid" };
    let old = rows(&orders[..cut], &now) + &rows(&orders[cut..end], &|order| ["paid", "pending"][order.number % 2]);
    let new = rows(&orders[cut..], &now);
    for [top, bottom] in [[&old, &new], [&new, &old]] {
        let csv = format!("Order,Customer,Date,Status,Quantity,Unit Price\n{top}{bottom}");
        assert_gives(csv, json!({}), &standing(&orders));
    }
}

#[test]
fn a_payment_that_worked_at_the_second_attempt_counts_whole() {
    let orders = orders(4);
    for nth in [3, 17] {
        let csv = export("Order ID,Customer,Date,Amount,Status", &orders, |order| {
            let attempts = if order.number.is_multiple_of(nth) { &["Failed", "Paid"][..] } else { &["Paid"] };
            attempts.iter().map(|status| format!("{},{},{status}", start(order), order.total())).collect()
        });
        assert_gives(csv, json!({}), &twin(&orders, Order::total));
    }
}
