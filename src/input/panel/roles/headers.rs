//! What a header suggests. It only makes a column a candidate; its values have to bear that out.

use crate::input::file::Column;
use crate::input::words::{key, mentions, plain};

/// The headers of one kind of column. Each list is split by `|`.
pub struct Headers {
    /// Whole names without spaces, likeliest first.
    names: &'static str,
    /// Words that a longer name may hold.
    words: &'static str,
    /// Words that rule a name out.
    never: &'static str,
}

#[derive(Clone, Copy)]
pub struct Candidate<'a> {
    pub column: &'a Column,
    /// Whether the header is one of the whole names, and does not merely hold one of the words.
    pub is_named: bool,
}

pub const DATE: Headers = Headers {
    names: "date|orderdate|purchasedate|transactiondate|invoicedate|saledate|transactiontimestamp|timestamp|datetime|\
        createdat|createddate|datecreated|created|orderedat|placedat|processedat|paidat|datepaid|paiddate|paymentdate|\
        datum|fecha|data",
    words: "date|timestamp|datum",
    never: "birth*|dob|ship*|deliver*|signup|sign up|join*|regist*|cancel*|refund*|dispute*|deposit*|fulfil*|due|\
        modified|updated|first|last|expir*|export*",
};
pub const PERIOD: Headers = Headers {
    names: "week|period|weekno|weeknumber|weeknum|weekid|wk|yearweek|month|yearmonth|quarter|day|woche|semaine",
    words: "week",
    never: "of",
};
pub const YEAR: Headers = Headers { names: "year|jahr", words: "", never: "" };

const NOT_A_CUSTOMER: &str = "size|income|type|segment|group|tier|count|country|city|since|note*|status|age|rating|\
    cashier|clerk|staff|employee|operator|server|rep|agent|seller|service|manager|vendor|supplier|gift|total";
pub const CUSTOMER: Headers = Headers {
    names: "household|householdid|householdkey|hh|hhid|panelist|panelistid|panid|customerid|custid|customernumber|\
        customerno|customerref|customeruserid|clientid|memberid|donorid|shopperid|buyerid|buyeruserid|kundennummer|\
        kundennr|customeremail|email|emailaddress|billingemail|buyeremail|customer|cust|client|member|donor|buyer|\
        customername|kunde|cliente",
    words: "household|customer id|customer no|customer number|customer key|customer code|client id|client no|client number|client code|member id|member no|member number|\
        membership n*|\
        loyalty|card number|card no|panelist|shopper|patient|subscriber|email|e mail",
    never: NOT_A_CUSTOMER,
};
/// These are as often a cashier's, or a row's own number.
pub const PERHAPS_CUSTOMER: Headers = Headers {
    names: "userid|user|username|accountid|account|customerphone|phone|id|fullname|name",
    words: "",
    never: "",
};
pub const EMAIL: Headers = Headers {
    names: "customeremail|email|emailaddress|billingemail|buyeremail",
    words: "email|e mail|mail",
    never: NOT_A_CUSTOMER,
};
pub const ORDER: Headers = Headers {
    names: "orderid|ordernumber|orderno|ordernum|ordername|orderref|order|invoiceno|invoicenumber|invoice|basketid|\
        basket|receiptid|receiptno|receiptnumber|receipt|ticket|transactionid|transactionno|transactionnumber|\
        transaction|txnid|bestellnummer|rechnungsnummer|name|id|invoiceid",
    words: "order id|order number|order no|order ref*",
    never: "line|item",
};

pub const BRAND: Headers = Headers {
    names: "brand|brandname|brandid|marke|marque|marca|manufacturer|manufacturername|manufacturerid",
    words: "brand",
    never: "card|cc|credit|payment|tender",
};
pub const CHANNEL: Headers = Headers {
    names: "acquisitionchannel|acquisitionsource|acqchannel|firsttouchchannel|firsttouchsource|marketingchannel|\
        signupchannel|signupsource|customersource|leadsource|trafficsource|referralsource|utmsource|utmmedium|channel",
    words: "acquisition|acquired",
    never: "date|at|on|cost*|spend|id|week|month|year",
};
pub const QUANTITY: Headers = Headers {
    names: "quantity|qty|volume|lineitemquantity|menge|anzahl|quantite|cantidad",
    words: "quantity|qty",
    never: "refunded|returned|cancel*|stock",
};
pub const UNITS: Headers = Headers { names: "units|packs|items|unitssold", words: "", never: "" };
pub const REGULAR_SPEND: Headers = Headers { names: "regularspend", words: "", never: "" };
pub const FEATURE: Headers = Headers { names: "feature|featured|feat", words: "", never: "" };
pub const DISPLAY: Headers = Headers { names: "display|disp", words: "", never: "" };

pub const UNIT_PRICE: Headers = Headers {
    names: "unitprice|priceperunit|priceeach|itemprice|lineitemprice|saleprice|sellingprice|productprice|price|\
        einzelpreis|preis|prixunitaire|prix|precio|itemcost",
    words: "unit price|price per",
    never: "compare|regular|list|retail",
};
/// Amounts that are nearer to sales net of discounts and before tax come first.
pub const SPEND: Headers = Headers {
    names: "spend|salesvalue|netsales|netrevenue|nrevenue|linetotal|lineamount|itemtotal|subtotal|ordersubtotal|\
        ordersubtotalamount|sales|revenue|netamount|ordervalue|totalprice|totalamount|amount|total|ordertotal|\
        ordertotalamount|grandtotal|amountpaid|paid|totalcollected|grosssales|value|dollars|umsatz|betrag|montant|importe",
    words: "spend|spent|revenue|sales|amount|total|subtotal|paid|value",
    never: "id|rep|region|channel|quantity|qty|units|items|orders|count|number|weight|grams|volume|points|gift card*|\
        giftcard|voucher|store credit|lifetime|ltv|clv|to date|balance|outstanding|fee*|cost*|cogs|profit|margin|\
        commission|payout|dispute*|adjusted|tender*|change|duties|rate|score|date|at",
};
const NOT_AN_AMOUNT: &str = "code|name|id|method|type|status|reason|date|at|zip|street|address*|city|phone|country|\
    province|state|company|fee*|weight|days|requires|quantity|qty|excl*|ex|incl*|inc|before|after|without|less";
pub const TAX: Headers = Headers {
    names: "taxes|tax|taxtotal|totaltax|ordertotaltaxamount|ordertax|taxamount|salestax|ordersalestax|vat|vatamount|gst|mwst",
    words: "tax|taxes|vat|gst",
    never: NOT_AN_AMOUNT,
};
pub const SHIPPING: Headers = Headers {
    names: "shipping|shippingtotal|totalshipping|ordershipping|ordershippingamount|shippingamount|shippingcost|\
        shippingfee|deliveryfee|postage|freight|versand",
    words: "shipping|postage|freight|delivery",
    never: NOT_AN_AMOUNT,
};
pub const TIP: Headers = Headers { names: "tip|tips|tipamount|gratuity", words: "", never: "" };
pub const DISCOUNT: Headers = Headers {
    names: "discounttotal|totaldiscount|cartdiscountamount|discountamount|discounts|discount|cartdiscount|rabatt",
    words: "discount*",
    never: NOT_AN_AMOUNT,
};
pub const REFUND: Headers = Headers {
    names: "refundedamount|amountrefunded|orderrefundamount|refundamount|refundtotal|totalrefunded|refunded|refund|\
        refunds|partialrefunds|returns",
    words: "refund*",
    never: NOT_AN_AMOUNT,
};
pub const RETURNED_QUANTITY: Headers = Headers {
    names: "qtyrefunded|quantityrefunded|refundedquantity|refundedqty|qtyreturned|quantityreturned|returnedquantity|\
        returnedqty|returnqty|returnquantity|unitsreturned|unitsrefunded",
    words: "",
    never: "",
};
pub const CURRENCY: Headers = Headers {
    names: "currency|ordercurrency|currencycode|ccy|wahrung|devise|moneda",
    words: "currency",
    never: "rate|fee",
};

impl Headers {
    /// Those of `columns` whose label or name fits, likeliest first.
    pub fn among<'a>(&self, columns: &[&'a Column]) -> Vec<Candidate<'a>> {
        let mut found: Vec<(usize, &Column)> = Vec::new();
        for &column in columns {
            // An SPSS file has both a label and a name.
            let ranks = [&column.wording, &column.name].map(|header| self.rank(header));
            if let Some(rank) = ranks.into_iter().flatten().min()
                && !self.rules_out(column)
            {
                found.push((rank, column));
            }
        }
        found.sort_by_cached_key(|&(rank, _)| rank);
        found.into_iter().map(|(rank, column)| Candidate { column, is_named: rank < usize::MAX }).collect()
    }

    pub fn fits(&self, column: &Column) -> bool {
        !self.among(&[column]).is_empty()
    }

    pub fn rules_out(&self, column: &Column) -> bool {
        mentions(&spaced(&column.wording), self.never)
    }

    fn rank(&self, header: &str) -> Option<usize> {
        // `Amount (EUR)` is `Amount`.
        let name = key(header.split(['(', '[']).next().unwrap_or(header));
        let is_worded = || mentions(&spaced(header), self.words);
        self.names.split('|').position(|other| other == name).or_else(|| is_worded().then_some(usize::MAX))
    }
}

/// The likeliest candidate. Two that only hold a word are a tie, which is left to the user.
pub fn best<'a>(candidates: &[Candidate<'a>]) -> Option<&'a Column> {
    candidates.first().filter(|first| first.is_named || candidates.len() == 1).map(|first| first.column)
}

/// Whether a column's label or name holds any of the phrases.
pub fn says(column: &Column, phrases: &str) -> bool {
    mentions(&spaced(&column.wording), phrases) || mentions(&spaced(&column.name), phrases)
}

/// `OrderDate` as `order date`.
pub fn spaced(header: &str) -> String {
    let (mut spaced, mut follows_lower) = (String::new(), false);
    for letter in header.chars() {
        if follows_lower && letter.is_uppercase() {
            spaced.push(' ');
        }
        spaced.push(letter);
        follows_lower = letter.is_lowercase();
    }
    plain(&spaced)
}
