//! Sound files, damaged in the ways that reach each of our parsers.

use super::*;
use customer_equity::internal::report::Format;

#[test]
fn mangled_tables() {
    const JUNK: [&str; 30] = [
        "",
        "\"",
        ",",
        ";",
        "\n",
        "\r",
        "\t",
        "\0",
        "é",
        "[",
        "]",
        " - ",
        "1e99",
        "-0",
        "1,200",
        "NaN",
        "Total",
        "9999-99-99",
        "2024-02-30",
        "202453",
        "$",
        "%",
        "N/A",
        "Agree",
        "3–4 times a year",
        "{\"ImportId\":\"QID1\"}",
        "Response",
        "last brand",
        "\u{feff}",
        "99999999999999999999",
    ];
    let mut files = vec![
        airline(45),
        grocery(90, 14),
        edited(&grocery(90, 14), |row, cells| {
            cells[1] = cells[1].parse::<usize>().map_or("date".into(), |week| format!("{}/{week}/2024", 1 + row % 3))
        }),
    ];
    let exports = ["qualtrics.csv", "surveymonkey.csv", "long.csv", "yogurt-raw.csv"].into_iter().filter_map(reference);
    files.extend(exports.map(|bytes| String::from_utf8_lossy(&bytes).split_inclusive('\n').take(120).collect()));
    each_case(2_000, |seed, dice| {
        let mut csv = files[seed as usize % files.len()].clone();
        let columns = csv.lines().next().unwrap().split(',').count();
        for _ in 0..1 + dice.below(4) {
            let (junk, column, row, at) = (
                one_of(dice, &JUNK),
                dice.below(columns),
                dice.below(4),
                csv.floor_char_boundary(dice.below(csv.len() + 1)),
            );
            let put = |hits: &dyn Fn(usize) -> bool| {
                edited(&csv, |row, cells| {
                    cells.get_mut(column).filter(|_| hits(row)).into_iter().for_each(|cell| *cell = junk.into())
                })
            };
            csv = match dice.below(7) {
                0 => put(&|other| other == row),
                1 => put(&|other| other > 0),
                2 => put(&|other| other % 2 == 1),
                3 => format!("{}{junk}{}", &csv[..at], &csv[at..]),
                4 => csv[..at].into(),
                5 => csv[at..].into(),
                _ => edited(&csv, |_, cells| cells.extend(cells.get(column).cloned())),
            };
        }
        sound(try_survey(&csv, json!({})).map(|analysed| analysed.result));
        sound(try_panel(&csv, json!({})).map(|analysed| analysed.result));
    });
}

#[test]
fn mangled_cells() {
    use customer_equity::internal::input::cell::{band, date, is_missing, number, scale};
    const PIECES: [&str; 24] = [
        "1", "0", "12", "2024", ",", ".", "-", "/", ":", " ", "é", "€", "k", "e", "T", "(", ")", "'", "Mar", " every ",
        "once", " year", "İ", "\u{a0}",
    ];
    each_case(20_000, |_, dice| {
        let text: String = (0..dice.below(9)).map(|_| one_of(dice, &PIECES)).collect();
        let _ = (date::parse_in_date_column(&text), is_missing(&text));
        let values = [
            band::amounts(&[&text])[0],
            band::frequencies(&[&text], band::Period::Week)[0],
            scale::points(&[&text])[0],
            Format::Money.read(&text),
            number::parse(&text).map(|number| number.under(number::DecimalMark::Comma)),
        ];
        assert!(values.into_iter().flatten().all(f64::is_finite), "{text}");
    });
}

#[test]
fn mangled_binary_files() {
    let files: Vec<Vec<u8>> = ["workbook.xlsx", "spss.sav", "exports/spss_sample.zsav"]
        .into_iter()
        .filter_map(reference)
        .chain([Tab::file(Kind::Survey, "a.csv", airline(45)).save()])
        .collect();
    each_case(6_000, |seed, dice| {
        let mut bytes = files[seed as usize % files.len()].clone();
        for _ in 0..1 + dice.below(5) {
            let at = dice.below(bytes.len());
            bytes[at] = dice.below(256) as u8;
        }
        bytes.truncate(if dice.uniform() < 0.2 { dice.below(bytes.len()) } else { bytes.len() });
        assert!(Tab::try_file(Kind::Survey, "a", bytes).err().is_none_or(|message| message.contains("hint: ")));
    });
}

/// A project whose archive is whole, and one of whose values is not what the page would have saved.
#[test]
fn mangled_projects() {
    fn leaves(value: &mut Value) -> Vec<&mut Value> {
        match value {
            Value::Array(items) => items.iter_mut().take(6).flat_map(leaves).collect(),
            Value::Object(fields) => fields.values_mut().flat_map(leaves).collect(),
            leaf => vec![leaf],
        }
    }
    let projects = [(Kind::Survey, airline(60)), (Kind::Panel, grocery(150, 24))]
        .map(|(kind, csv)| crate::tab::parts(&Tab::file(kind, "a.csv", csv).with_example_initiatives().save()));
    let values = json!([null, true, 0, -1, 0.5, 7, 4_000_000_000_u32, 1e300, 1e-300, "", "Kestrel", [], {}, [0, 0]]);
    each_case(600, |seed, dice| {
        let mut parts = projects[seed as usize % 2].clone();
        let (_, bytes) = &mut parts[one_of(dice, &[0, 0, 0, 1, 2])];
        let mut content: Value = serde_json::from_slice(bytes).unwrap();
        let mut leaves = leaves(&mut content);
        *leaves.swap_remove(dice.below(leaves.len())) = one_of(dice, values.as_array().unwrap());
        *bytes = content.to_string().into();
        match Tab::try_file(Kind::Survey, "a.celab", crate::tab::zipped(parts)) {
            Ok(mut tab) => assert_report_is_sound(&mut tab, false),
            Err(message) => assert!(message.contains("hint: ")),
        }
    });
}
