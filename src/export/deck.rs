//! The analysis as a PowerPoint deck: a finding as each slide's title, with charts as pictures and tables as tables.

use super::slide::{Frame, Slide, TITLE};
use super::{Document, Picture, archive};
use crate::problem::Result;
use crate::report::{Exhibit, Section};
use std::borrow::Cow;

const BODY: Frame = [48.0, 140.0, 864.0, 360.0];
const CAUTIONS_ON_A_SLIDE: usize = 8;
/// So many fit at the foot of a slide.
const CAUTIONS_AT_FOOT: usize = 3;
const ROWS_ON_A_SLIDE: usize = 12;
/// A chart's longer tables stay in the workbook.
const MOST_CHART_ROWS: usize = ROWS_ON_A_SLIDE;
const NAMESPACES: &str = r#"xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main" xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships" xmlns:p="http://schemas.openxmlformats.org/presentationml/2006/main""#;

/// `pictures` has one for each chart, in order.
pub fn write(document: &Document, pictures: &[Picture]) -> Result<Vec<u8>> {
    document.check_finished()?;
    let mut cover = Slide::titled("Customer equity", [48.0, 170.0, 864.0, 90.0], 44.0);
    cover.text([48.0, 275.0, 864.0, 60.0], &[(&document.title, 20.0, "tx2")]);
    let (mut slides, mut appendix) = (
        vec![cover, summary(&document.sections)],
        vec![Slide::titled("Appendix: tables and statistics", [48.0, 170.0, 864.0, 90.0], 32.0)],
    );
    let cautions = distinct_cautions(&document.sections);
    for some in cautions.chunks(CAUTIONS_ON_A_SLIDE) {
        let mut slide = Slide::titled("What could change these figures", TITLE, 22.0);
        let pitch = (390.0 / some.len() as f64).min(60.0);
        for (&caution, index) in some.iter().zip(0..) {
            slide.text([48.0, 110.0 + pitch * f64::from(index), 864.0, pitch], &[(caution, 15.0, "tx1")]);
        }
        slides.push(slide);
    }
    let mut numbered = pictures.iter().enumerate();
    for section in &document.sections {
        let is_story = !section.figures.is_empty() || !section.basis.is_empty();
        slides.extend(is_story.then(|| opening(section)));
        for exhibit in &section.exhibits {
            let picture = exhibit.chart.as_ref().and_then(|_| numbered.next());
            if let Some((number, picture)) = picture {
                let mut slide = framed(exhibit, "");
                slide.picture(number, picture.aspect, BODY, 0.0, &exhibit.finding);
                (if exhibit.is_detail { &mut appendix } else { &mut slides }).push(slide);
            }
            let rows =
                if picture.is_some() && exhibit.table.rows() > MOST_CHART_ROWS { 0 } else { exhibit.table.rows() };
            let pages = rows.div_ceil(ROWS_ON_A_SLIDE);
            for page in 0..pages {
                let mut slide =
                    framed(exhibit, &if pages > 1 { format!(" ({} of {pages})", page + 1) } else { String::new() });
                slide.table(&exhibit.table, page * rows / pages..(page + 1) * rows / pages, &document.currency, BODY);
                (if exhibit.is_detail || picture.is_some() { &mut appendix } else { &mut slides }).push(slide);
            }
        }
    }
    slides.append(&mut appendix);
    slides.iter_mut().zip(1..).skip(1).for_each(|(slide, number)| slide.number(number));
    if let Some(logo) = &document.logo {
        slides
            .iter_mut()
            .for_each(|slide| slide.picture(pictures.len(), logo.aspect, [832.0, 20.0, 96.0, 40.0], 1.0, "Logo"));
    }
    package(&slides, pictures.iter().chain(&document.logo))
}

fn summary(sections: &[Section]) -> Slide {
    let mut slide = Slide::titled("In brief", TITLE, 22.0);
    // The last section lists the assumptions, and finds nothing.
    let told = sections.iter().rev().skip(1).rev().filter(|section| !section.lead.is_empty());
    let pitch = (340.0 / told.clone().count() as f64).min(78.0);
    for (section, index) in told.zip(0..) {
        let paragraphs = [(&section.title[..], 12.0, "accent1"), (&section.lead[..], 15.0, "tx1")];
        slide.text([48.0, 104.0 + pitch * f64::from(index), 864.0, pitch], &paragraphs);
    }
    foot(&mut slide, [48.0, 445.0, 800.0, 75.0], "", &distinct_cautions(sections), 11.0);
    slide
}

fn distinct_cautions(sections: &[Section]) -> Vec<&str> {
    let mut cautions: Vec<&str> = Vec::new();
    for caution in sections.iter().flat_map(|section| &section.cautions) {
        if !cautions.contains(&caution.as_str()) {
            cautions.push(caution);
        }
    }
    cautions
}

fn foot(slide: &mut Slide, frame: Frame, basis: &str, cautions: &[&str], size: f64) {
    let more = format!("{} more cautions start on slide 3.", cautions.len().saturating_sub(CAUTIONS_AT_FOOT - 1));
    let mut notes = cautions.to_vec();
    if notes.len() > CAUTIONS_AT_FOOT {
        notes.truncate(CAUTIONS_AT_FOOT - 1);
        notes.push(&more);
    }
    let notes: Vec<_> = [basis].into_iter().chain(notes).map(|note| (note, size, "tx2")).collect();
    slide.text(frame, &notes);
}

fn opening(section: &Section) -> Slide {
    let mut slide = Slide::titled(&section.lead, [48.0, 90.0, 864.0, 130.0], 30.0);
    slide.text([48.0, 60.0, 700.0, 24.0], &[(&section.title, 16.0, "accent1")]);
    let width = 864.0 / section.figures.len().max(3) as f64;
    for (figure, index) in section.figures.iter().zip(0..) {
        slide.text(
            [48.0 + width * f64::from(index), 260.0, width - 16.0, 100.0],
            &[(&figure.label, 14.0, "tx2"), (&figure.value, 34.0, "accent1"), (&figure.detail, 13.0, "tx2")],
        );
    }
    let cautions: Vec<&str> = section.cautions.iter().map(String::as_str).collect();
    foot(&mut slide, [48.0, 380.0, 864.0, 130.0], &section.basis, &cautions, 13.0);
    slide
}

/// The finding's first sentence is the title, and the rest follows the exhibit's name.
fn framed(exhibit: &Exhibit, part: &str) -> Slide {
    let end = exhibit
        .finding
        .match_indices(". ")
        .map(|(at, _)| at + 1)
        .find(|&end| end > 24)
        .unwrap_or(exhibit.finding.len());
    let (title, rest) = exhibit.finding.split_at(end);
    let mut slide = Slide::titled(title.trim_end_matches('.'), TITLE, 22.0);
    let stop = if rest.is_empty() || exhibit.title.ends_with('?') { "" } else { "." };
    slide.text([48.0, 98.0, 864.0, 36.0], &[(&format!("{}{part}{stop}{rest}", exhibit.title), 13.0, "tx2")]);
    slide.text(
        [48.0, 512.0, 800.0, 16.0],
        &[(
            &if exhibit.method.source.is_empty() {
                String::new()
            } else {
                format!("Method: {}", exhibit.method.source)
            },
            9.0,
            "tx2",
        )],
    );
    slide
}

fn package<'a>(slides: &[Slide], pictures: impl Iterator<Item = &'a Picture>) -> Result<Vec<u8>> {
    let part = |tag: &str, extra: &str, body: &str| format!("<p:{tag} {NAMESPACES}{extra}>{body}</p:{tag}>");
    let blank = Slide::titled("Title", TITLE, 22.0).content();
    let ids: String = (1..=slides.len())
        .map(|number| format!(r#"<p:sldId id="{}" r:id="rId{}"/>"#, 255 + number, number + 1))
        .collect();
    let outline = format!(
        r#"<p:sldMasterIdLst><p:sldMasterId id="2147483648" r:id="rId0"/></p:sldMasterIdLst><p:sldIdLst>{ids}</p:sldIdLst><p:sldSz cx="12192000" cy="6858000"/><p:notesSz cx="6858000" cy="9144000"/>"#
    );
    let link = |kind: &'static str, path: &str| (kind, format!("/ppt/{path}"));
    let (master, layout, theme) = (
        link("slideMaster", "slideMasters/slideMaster1.xml"),
        link("slideLayout", "slideLayouts/slideLayout1.xml"),
        link("theme", "theme/theme1.xml"),
    );
    let slide_link = |number: usize| link("slide", &format!("slides/slide{number}.xml"));
    let main = link("presentation.main", "presentation.xml");
    // Each part's kind and path, its XML, and what it refers to.
    let mut parts = vec![
        (
            main.clone(),
            part("presentation", "", &outline),
            [master.clone(), theme.clone()].into_iter().chain((1..=slides.len()).map(slide_link)).collect(),
        ),
        (
            master.clone(),
            part("sldMaster", "", &(blank.clone() + include_str!("deck_parts/master.xml"))),
            vec![layout.clone(), theme.clone()],
        ),
        (layout.clone(), part("sldLayout", r#" type="titleOnly""#, &blank), vec![master]),
        (theme, include_str!("deck_parts/theme.xml").into(), Vec::new()),
    ];
    for (slide, number) in slides.iter().zip(1..) {
        let images = slide.pictures.iter().map(|number| link("image", &format!("media/image{number}.png")));
        parts.push((
            slide_link(number),
            part("sld", "", &slide.content()),
            [layout.clone()].into_iter().chain(images).collect(),
        ));
    }
    let kinds = parts.iter().map(|((kind, path), ..)| {
        format!(
            r#"<Override PartName="{path}" ContentType="application/vnd.openxmlformats-officedocument.{}{kind}+xml"/>"#,
            if *kind == "theme" { "" } else { "presentationml." }
        )
    });
    let defaults = r#"<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/><Default Extension="png" ContentType="image/png"/>"#;
    let types = format!(
        r#"<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">{defaults}{}</Types>"#,
        kinds.collect::<String>()
    );
    let mut files = vec![
        ("[Content_Types].xml".into(), types),
        ("_rels/.rels".into(), relationships(&[("officeDocument", main.1)])),
    ];
    for ((_, path), xml, links) in parts {
        let (folder, name) = path[1..].rsplit_once('/').unwrap_or_default();
        files.extend((!links.is_empty()).then(|| (format!("{folder}/_rels/{name}.rels"), relationships(&links))));
        files.push((path[1..].to_string(), xml));
    }
    let files = files.into_iter().map(|(name, xml)| {
        (name, Cow::from(format!("<?xml version=\"1.0\" encoding=\"UTF-8\" standalone=\"yes\"?>\n{xml}").into_bytes()))
    });
    archive(files.chain(
        pictures.enumerate().map(|(number, picture)| (format!("ppt/media/image{number}.png"), Cow::from(&picture.png))),
    ))
}

fn relationships(links: &[(&str, String)]) -> String {
    let each = links.iter().enumerate().map(|(index, (kind, path))| format!(r#"<Relationship Id="rId{index}" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/{kind}" Target="{path}"/>"#));
    format!(
        r#"<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">{}</Relationships>"#,
        each.collect::<String>()
    )
}
