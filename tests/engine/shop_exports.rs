//! Each platform's export, in its own columns, gives the figures of a plain file of what was really paid.

use crate::shop::*;
use crate::support::*;

fn discount(order: &Order) -> f64 {
    if order.number.is_multiple_of(5) { cents(order.total() / 10.0) } else { 0.0 }
}

fn net(order: &Order) -> f64 {
    order.total() - discount(order)
}

fn tax(order: &Order) -> f64 {
    cents(net(order) * 0.0825)
}

fn shipping(order: &Order) -> f64 {
    if order.total() < 50.0 { 4.95 } else { 0.0 }
}

/// Never the first order or the last, which set the calendar.
fn every(order: &Order, nth: usize) -> bool {
    order.number.is_multiple_of(nth) && (1..DAYS - 1).contains(&order.day)
}

fn refund(order: &Order) -> f64 {
    if every(order, 17) { 5.0 } else { 0.0 }
}

/// What is left once some orders have failed, some are refunded in full and some in part.
fn kept(order: &Order) -> f64 {
    if every(order, 23) || every(order, 29) { 0.0 } else { net(order) - refund(order) }
}

fn status<'a>(order: &Order, [paid, failed, refunded, partly]: [&'a str; 4]) -> &'a str {
    [(23, failed), (29, refunded), (17, partly)].iter().find(|(nth, _)| every(order, *nth)).map_or(paid, |own| own.1)
}

fn paid_back(order: &Order, total: f64) -> f64 {
    if every(order, 29) { total } else { refund(order) }
}

#[test]
fn shopify() {
    let orders = orders(1);
    let header = "Name,Email,Financial Status,Paid at,Fulfillment Status,Currency,Subtotal,Shipping,Taxes,Total,\
        Discount Code,Discount Amount,Shipping Method,Created at,Lineitem quantity,Lineitem name,Lineitem price,\
        Lineitem compare at price,Lineitem fulfillment status,Billing Name,Cancelled at,Refunded Amount,Vendor,\
        Outstanding Balance,Employee,Id,Lineitem discount,Tax 1 Value";
    let csv = export(header, &orders, |order| {
        let (stamp, total) = (format!("{} 10:11:12 -0500", date(order.day)), net(order) + tax(order) + shipping(order));
        let line = |(at, (quantity, price)): (usize, &(f64, f64))| {
            let status = status(order, ["paid", "voided", "refunded", "partially_refunded"]);
            let (head, foot) = match at {
                0 => (
                    format!(
                        "{status},{stamp},fulfilled,USD,{:.2},{:.2},{:.2},{total:.2},,{:.2},Standard",
                        net(order),
                        shipping(order),
                        tax(order),
                        discount(order)
                    ),
                    format!("Name {},,{:.2}", order.customer, paid_back(order, total)),
                ),
                _ => (",,,,,,,,,,".into(), ",,".into()),
            };
            let vendor = ["Own label", "Print partner"][at % 2];
            format!(
                "#{},{},{head},{stamp},{quantity},Item {price},{price},49.00,pending,{foot},{vendor},0.00,,,0.00,",
                order.number,
                order.email()
            )
        };
        order.lines.iter().enumerate().map(line).collect()
    });
    assert_gives(&csv, json!({}), &twin(&orders, kept));
    // The mapping that comes back reads the file the same way.
    assert_gives(&csv, json!(try_panel(&csv, json!({})).unwrap().mapping), &twin(&orders, kept));
}

#[test]
fn woocommerce() {
    let orders = orders(2);
    let header = "Order Number,Order Status,Order Date,Customer Note,Customer User ID,First Name (Billing),Email (Billing),\
        Payment Method Title,Cart Discount Amount,Order Subtotal Amount,Shipping Method Title,Order Shipping Amount,\
        Order Refund Amount,Order Total Amount,Order Total Tax Amount,SKU,Item #,Item Name,Quantity (- Refund),Item Cost";
    let csv = export(header, &orders, |order| {
        let (total, id) =
            (net(order) + tax(order) + shipping(order), if order.customer % 3 == 0 { 0 } else { order.customer });
        let status =
            status(order, [["Completed", "Processing"][order.number % 2], "Pending payment", "Refunded", "Completed"]);
        let line = |(at, (quantity, price)): (usize, &(f64, f64))| {
            format!(
                "{},{status},{} 09:30,,{id},Ann,{},Card,{},{},Flat rate,{},{:.2},{total:.2},{},S{price},{},Thing,{quantity},{price}",
                order.number,
                date(order.day),
                order.email(),
                discount(order),
                order.total(),
                shipping(order),
                paid_back(order, total),
                tax(order),
                at + 1
            )
        };
        order.lines.iter().enumerate().map(line).collect()
    });
    assert_gives(csv, json!({}), &twin(&orders, kept));
}

#[test]
fn stripe() {
    let orders = orders(3);
    let header = "id,Created date (UTC),Amount,Amount Refunded,Currency,Captured,Converted Amount,Converted Amount Refunded,\
        Converted Currency,Description,Fee,Refunded date (UTC),Status,Taxes On Fee,Card Brand,Customer ID,Customer Email,Dispute Status";
    let csv = export(header, &orders, |order| {
        let (currency, rate) = [("usd", 1.0), ("eur", 0.9), ("mxn", 17.0)][order.customer % 3];
        let (amount, back, status) =
            (net(order), paid_back(order, net(order)), status(order, ["Paid", "Failed", "Refunded", "Paid"]));
        let when = if back > 0.0 { date(order.day + 9).to_string() } else { String::new() };
        let id = if order.customer % 7 == 0 { String::new() } else { format!("cus_{}", order.customer) };
        vec![format!(
            "ch_{},{} 11:25:25,{:.2},{:.2},{currency},{},{amount:.2},{back:.2},usd,Order,0.95,{when},{status},0.00,{},{id},{},",
            order.number,
            date(order.day),
            amount * rate,
            back * rate,
            status != "Failed",
            ["Visa", "MasterCard"][order.customer % 2],
            order.email()
        )]
    });
    assert_gives(csv, json!({}), &twin(&orders, kept));
}

#[test]
fn square() {
    let orders = orders(4);
    let header = "Date,Time,Time Zone,Gross Sales,Discounts,Service Charges,Net Sales,Gift Card Sales,Tax,Tip,Partial Refunds,\
        Total Collected,Source,Card,Cash,Fees,Net Total,Transaction ID,Card Brand,Staff Name,Staff ID,Event Type,Customer ID,Customer Name,Transaction Status";
    let csv = export(header, &orders, |order| {
        let row = |day: i32, event: &str, [gross, discount, tax, tip, partial]: [f64; 5]| {
            let total = gross - discount + tax + tip + partial;
            let money = [gross, -discount, 0.0, gross - discount, 0.0, tax, tip, partial, total]
                .map(|amount| format!("{}${:.2}", if amount < 0.0 { "-" } else { "" }, amount.abs()));
            format!(
                "{},12:00:00,Eastern Time,{},Point of Sale,${total:.2},$0.00,-$0.50,${:.2},T{},Visa,Sam,s1,{event},C{4},Name {4},Complete",
                date(day).format("%m/%d/%y"),
                money.join(","),
                total - 0.5,
                order.number,
                order.customer
            )
        };
        let mut rows = vec![row(
            order.day,
            "Payment",
            [order.total(), discount(order), tax(order), (order.number % 3) as f64, 0.0],
        )];
        if every(order, 29) {
            rows.push(row(order.day + 20, "Refund", [-order.total(), -discount(order), -tax(order), 0.0, 0.0]));
        } else if every(order, 17) {
            rows.push(row(order.day + 3, "Refund", [0.0, 0.0, 0.0, 0.0, -5.0]));
        }
        rows
    });
    assert_gives(
        csv,
        json!({}),
        &twin(&orders, |order| if every(order, 29) { 0.0 } else { net(order) - refund(order) }),
    );
}

#[test]
fn etsy() {
    let orders = orders(5);
    let day = |order: &Order| date(order.day).format("%m/%d/%y");
    let header = "Sale Date,Order ID,Buyer User ID,Full Name,Number of Items,Date Shipped,Currency,Order Value,Coupon Code,\
        Discount Amount,Shipping Discount,Shipping,Sales Tax,Order Total,Status,Card Processing Fees,Order Net,Adjusted Order Total,Buyer";
    let sold = export(header, &orders, |order| {
        let total = net(order) + shipping(order) + tax(order);
        vec![format!(
            "{},{},user{2},Name {2},{3},{0},GBP,{4},,{5},0,{6},{7},{total:.2},,1.10,{8:.2},0.00,Name {2}",
            day(order),
            order.number,
            order.customer,
            order.lines.len(),
            order.total(),
            discount(order),
            shipping(order),
            tax(order),
            total - 1.1
        )]
    });
    assert_gives(sold, json!({}), &twin(&orders, net));
    let header = "Sale Date,Item Name,Buyer,Quantity,Price,Discount Amount,Order Shipping,Order Sales Tax,Item Total,Currency,\
        Transaction ID,Listing ID,Date Paid,Order ID";
    let items = export(header, &orders, |order| {
        let line = |(at, (quantity, price)): (usize, &(f64, f64))| {
            let [off, post, tax] =
                [discount(order), shipping(order), tax(order)].map(|amount| if at == 0 { amount } else { 0.0 });
            format!(
                "{},Mug,Name {},{quantity},{price},{off},{post},{tax},{:.2},GBP,{3}{at},77,{0},{3}",
                day(order),
                order.customer,
                quantity * price,
                order.number
            )
        };
        order.lines.iter().enumerate().map(line).collect()
    });
    assert_gives(items, json!({}), &twin(&orders, net));
}

#[test]
fn tax_comes_off_only_an_amount_that_holds_it() {
    let orders = orders(6);
    let (clean, vat) = (twin(&orders, Order::total), |order: &Order| cents(order.total() * 0.19));
    let with = |header: &str, amount: &dyn Fn(&Order) -> f64, charge: &dyn Fn(&Order) -> f64| {
        export(header, &orders, |order| {
            vec![format!("{},{},{:.2},{}", order.customer, date(order.day), amount(order), charge(order))]
        })
    };
    // The rate is round on only one of the two bases.
    assert_gives(with("Customer,Date,Amount,VAT", &|order| order.total() + vat(order), &vat), json!({}), &clean);
    assert_gives(with("Customer,Date,Total,VAT", &Order::total, &vat), json!({}), &clean);
    let posted = |order: &Order| order.total() + shipping(order);
    assert_gives(with("Customer,Date,Order Total,Shipping", &posted, &shipping), json!({}), &clean);
    assert_gives(with("Customer,Date,Net Sales,Shipping", &Order::total, &shipping), json!({}), &clean);
    let unclear = with("Customer,Date,Amount,Shipping", &posted, &shipping);
    assert_gives(&unclear, answer(&unclear, &["\"Amount\" includes \"Shipping\""], "It does:"), &clean);
    assert_gives(&unclear, answer(&unclear, &[], "It does not"), &twin(&orders, posted));
}
