//! What people read in each example's report. A snapshot only detects change: `INSTA_UPDATE=always` accepts one.

use crate::tab::Tab;
use customer_equity::internal::project::Kind;
use customer_equity::internal::report::{Section, Topic};

fn as_text(sections: &[Section]) -> String {
    let mut lines = Vec::new();
    for section in sections {
        lines.extend([format!("\n# {}", section.title), section.lead.clone(), section.basis.clone()]);
        lines.extend(section.figures.iter().map(|own| format!("{}: {} ({})", own.label, own.value, own.detail)));
        lines.extend(section.cautions.iter().map(|caution| format!("! {caution}")));
        for exhibit in &section.exhibits {
            let (columns, rows) = (&exhibit.table.columns, exhibit.table.rows());
            lines.extend([format!("\n## {}", exhibit.title), exhibit.finding.clone()]);
            lines.push(columns.iter().map(|column| column.title.clone()).collect::<Vec<_>>().join(" | "));
            for row in (0..rows).filter(|row| rows <= 16 || row % 15 == 0 || row + 1 == rows) {
                lines.push(columns.iter().map(|column| column.show(row, "$")).collect::<Vec<_>>().join(" | "));
            }
        }
    }
    lines.join("\n")
}

#[test]
fn the_survey_example() {
    insta::assert_snapshot!(as_text(&Tab::example(Kind::Survey).show(Topic::Report).sections));
}

#[test]
fn the_panel_example() {
    insta::assert_snapshot!(as_text(&Tab::example(Kind::Panel).show(Topic::Report).sections));
}
