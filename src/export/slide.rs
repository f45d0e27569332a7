//! The shapes on one slide, as PresentationML. Positions are in points on a 960 × 540 slide.

use super::escaped;
use crate::report::{Format, Table};
use std::ops::Range;

/// Left, top, width and height.
pub type Frame = [f64; 4];

#[derive(Default)]
pub struct Slide {
    shapes: Vec<String>,
    /// Each picture's number in the deck.
    pub pictures: Vec<usize>,
}

/// A paragraph's text, size and colour in the theme.
pub type Paragraph<'a> = (&'a str, f64, &'static str);

pub const TITLE: Frame = [48.0, 24.0, 770.0, 66.0];

fn emu(points: f64) -> i64 {
    (points * 12_700.0) as i64
}

fn placed(tag: &str, [left, top, width, height]: Frame) -> String {
    format!(
        r#"<{tag}><a:off x="{}" y="{}"/><a:ext cx="{}" cy="{}"/></{tag}>"#,
        emu(left),
        emu(top),
        emu(width),
        emu(height)
    )
}

fn paragraph((text, size, colour): Paragraph, align: &str, is_bold: bool) -> String {
    let style = format!(
        r#"<a:rPr lang="en-GB" sz="{}" b="{}"><a:solidFill><a:schemeClr val="{colour}"/></a:solidFill></a:rPr>"#,
        (size * 100.0) as u32,
        u8::from(is_bold)
    );
    format!(r#"<a:p><a:pPr algn="{align}"/><a:r>{style}<a:t>{}</a:t></a:r></a:p>"#, escaped(text))
}

impl Slide {
    pub fn titled(title: &str, frame: Frame, size: f64) -> Self {
        let mut slide = Self::default();
        // A long finding gets smaller type, so that it stays in its frame.
        let fitting = (1.25 * frame[2] * frame[3] / title.chars().count().max(1) as f64).sqrt();
        slide.shape(
            r#"<p:nvPr><p:ph type="title"/></p:nvPr>"#,
            frame,
            "b",
            &paragraph((title, size.min(fitting).floor(), "tx1"), "l", true),
        );
        slide
    }

    pub fn text(&mut self, frame: Frame, paragraphs: &[Paragraph]) {
        let body: String =
            paragraphs.iter().filter(|own| !own.0.is_empty()).map(|&own| paragraph(own, "l", own.1 > 24.0)).collect();
        if !body.is_empty() {
            self.shape("<p:nvPr/>", frame, "t", &body);
        }
    }

    /// A field, which follows the slide when it is moved.
    pub fn number(&mut self, number: u32) {
        let field = r#"<a:fld id="{B6F15528-21DE-4FAA-801E-634DDDAF4B2B}" type="slidenum">"#;
        let body = paragraph((&number.to_string(), 9.0, "tx2"), "r", false);
        self.shape(
            "<p:nvPr/>",
            [862.0, 512.0, 50.0, 16.0],
            "t",
            &body.replace("<a:r>", field).replace("</a:r>", "</a:fld>"),
        );
    }

    /// As large as fits in `frame`. `slack` of the spare width goes to its left.
    pub fn picture(
        &mut self,
        number: usize,
        aspect: f64,
        [left, top, width, height]: Frame,
        slack: f64,
        description: &str,
    ) {
        let fitted = width.min(height * aspect);
        let (id, frame) = (
            self.identity(description),
            placed("a:xfrm", [left + slack * (width - fitted), top, fitted, fitted / aspect]),
        );
        self.pictures.push(number);
        self.shapes.push(format!(
            r#"<p:pic><p:nvPicPr>{id}<p:cNvPicPr/><p:nvPr/></p:nvPicPr><p:blipFill><a:blip r:embed="rId{}"/><a:stretch><a:fillRect/></a:stretch></p:blipFill><p:spPr>{frame}<a:prstGeom prst="rect"><a:avLst/></a:prstGeom></p:spPr></p:pic>"#,
            self.pictures.len()
        ));
    }

    pub fn table(&mut self, table: &Table, rows: Range<usize>, currency: &str, [left, top, width, _]: Frame) {
        let longest_word = |title: &str| title.split(' ').map(|word| word.chars().count()).max().unwrap_or(0);
        let needs = table.columns.iter().map(|column| {
            rows.clone()
                .map(|row| column.show(row, currency).chars().count())
                .chain([longest_word(&column.title), column.title.len() / 2])
                .max()
                .unwrap_or(0)
                .min(56) as f64
                + 3.0
        });
        let needs: Vec<f64> = needs.collect();
        let total: f64 = needs.iter().sum();
        let (size, width) = ((1.85 * width / total).clamp(7.0, 13.0).floor(), width.min(total * 13.0));
        let grid: String =
            needs.iter().map(|need| format!(r#"<a:gridCol w="{}"/>"#, emu(width * need / total))).collect();
        let line = |row: Option<usize>| {
            let cell = |column: &crate::report::Column| {
                let text = row.map_or(column.title.clone(), |row| column.show(row, currency));
                let body = paragraph(
                    (&text, size, "tx1"),
                    if column.format == Format::Text { "l" } else { "r" },
                    row.is_none(),
                );
                let fill = if row.is_none() {
                    r#"<a:solidFill><a:schemeClr val="bg2"/></a:solidFill>"#
                } else {
                    "<a:noFill/>"
                };
                let bare =
                    ["L", "R", "T"].map(|side| format!(r#"<a:ln{side} w="0"><a:noFill/></a:ln{side}>"#)).concat();
                format!(
                    r#"<a:tc><a:txBody><a:bodyPr/>{body}</a:txBody><a:tcPr marL="54000" marR="54000" anchor="ctr">{bare}<a:lnB w="6350"><a:solidFill><a:srgbClr val="D5DAE1"/></a:solidFill></a:lnB>{fill}</a:tcPr></a:tc>"#
                )
            };
            format!(r#"<a:tr h="{}">{}</a:tr>"#, emu(25.0), table.columns.iter().map(cell).collect::<String>())
        };
        let (id, frame) =
            (self.identity("Table"), placed("p:xfrm", [left, top, width, 25.0 * (rows.len() + 1) as f64]));
        let lines: String = [None].into_iter().chain(rows.clone().map(Some)).map(line).collect();
        self.shapes.push(format!(
            r#"<p:graphicFrame><p:nvGraphicFramePr>{id}<p:cNvGraphicFramePr/><p:nvPr/></p:nvGraphicFramePr>{frame}<a:graphic><a:graphicData uri="http://schemas.openxmlformats.org/drawingml/2006/table"><a:tbl><a:tblPr firstRow="1"/><a:tblGrid>{grid}</a:tblGrid>{lines}</a:tbl></a:graphicData></a:graphic></p:graphicFrame>"#
        ));
    }

    pub fn content(&self) -> String {
        format!(
            r#"<p:cSld><p:spTree><p:nvGrpSpPr><p:cNvPr id="1" name=""/><p:cNvGrpSpPr/><p:nvPr/></p:nvGrpSpPr><p:grpSpPr/>{}</p:spTree></p:cSld>"#,
            self.shapes.concat()
        )
    }

    fn identity(&self, description: &str) -> String {
        format!(r#"<p:cNvPr id="{0}" name="Shape {0}" descr="{1}"/>"#, self.shapes.len() + 2, escaped(description))
    }

    fn shape(&mut self, role: &str, frame: Frame, anchor: &str, body: &str) {
        let (id, frame) = (self.identity(""), placed("a:xfrm", frame));
        self.shapes.push(format!(
            r#"<p:sp><p:nvSpPr>{id}<p:cNvSpPr/>{role}</p:nvSpPr><p:spPr>{frame}<a:prstGeom prst="rect"><a:avLst/></a:prstGeom></p:spPr><p:txBody><a:bodyPr wrap="square" lIns="0" rIns="0" tIns="0" bIns="0" anchor="{anchor}"/><a:lstStyle/>{body}</p:txBody></p:sp>"#
        ));
    }
}
