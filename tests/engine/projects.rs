//! Project files, and the session that the page's worker runs.

use crate::support::*;
use customer_equity::jobs::{Packed, Workers};
use customer_equity::report::Topic;
use customer_equity::session::{
    Data, EXAMPLE_SEED, Export, Kind, Mapping, NamedBytes, Page, Reply, Request, Session, Settings, project,
};

pub struct Desk {
    session: Session,
    pub settings: Settings,
}

impl Desk {
    pub fn open(request: Request, files: &[(&str, &[u8])]) -> Result<(Self, Data), String> {
        let mut session = Session::default();
        match session.handle(
            request,
            files.iter().map(|(name, bytes)| (name.to_string(), bytes.to_vec())).collect(),
            &mut drop,
        ) {
            Reply::Read(data, settings) => Ok((Self { session, settings: *settings }, *data)),
            Reply::Refused(refusal) => Err(refusal.to_string()),
            other => panic!("{other:?}"),
        }
    }

    pub fn file(kind: Kind, name: &str, bytes: impl AsRef<[u8]>) -> Result<(Self, Data), String> {
        Self::open(
            Request::Open { mapping: Mapping::detected(kind), settings: Box::default() },
            &[(name, bytes.as_ref())],
        )
    }

    pub fn example(kind: Kind) -> Self {
        Self::open(Request::OpenExample { mapping: Mapping::detected(kind), seed: EXAMPLE_SEED, settings: None }, &[])
            .unwrap()
            .0
    }

    /// The last reply, and the files before it.
    pub fn ask(&mut self, request: Request) -> (Reply, Vec<NamedBytes>) {
        let mut files = Vec::new();
        // Packed and opened, as between the page and its worker.
        let reply = self.session.handle(Packed::new(&request).open().unwrap(), Vec::new(), &mut |reply| {
            if let Reply::File(file) = reply {
                files.push(file)
            }
        });
        (Packed::new(&reply).open().unwrap(), files)
    }

    /// The finished page, with its jobs started `room` at a time. Their orders run last first, each in a session of
    /// its own that stops after `most` steps.
    pub fn try_show(&mut self, topic: Topic, room: usize, most: usize) -> Option<Page> {
        loop {
            let request = Request::Show {
                settings: Box::new(self.settings.clone()),
                topic,
                focus: Default::default(),
                workers: Workers { room, taken: Vec::new() },
            };
            let (Reply::Shown(page, tickets), inputs) = self.ask(request) else { return None };
            if tickets.is_empty() || room == 0 {
                return Some(*page);
            }
            for (ticket, inputs) in tickets.into_iter().filter(|ticket| !ticket.orders.is_empty()).zip(inputs) {
                for order in ticket.orders.into_iter().rev() {
                    let mut outcomes = Vec::new();
                    Session::default().handle(Request::Work(order), vec![inputs.clone()], &mut |reply| {
                        if let Reply::Outcomes(more) = reply {
                            outcomes.extend(more)
                        }
                    });
                    outcomes.truncate(most);
                    self.ask(Request::Absorb(ticket.key, outcomes));
                }
            }
        }
    }

    pub fn show(&mut self, topic: Topic) -> Page {
        self.try_show(topic, 4, usize::MAX).unwrap()
    }

    pub fn export(&mut self, export: Export) -> Vec<u8> {
        self.ask(Request::Export(export)).1.remove(0).1
    }

    pub fn save(&mut self) -> Vec<u8> {
        self.export(Export::Project(Box::new(self.settings.clone())))
    }
}

pub fn unzipped(bytes: &[u8]) -> Vec<(String, String)> {
    let mut zip = zip::ZipArchive::new(std::io::Cursor::new(bytes)).unwrap();
    let part = |index| {
        let (mut part, mut bytes) = (zip.by_index(index).unwrap(), Vec::new());
        std::io::Read::read_to_end(&mut part, &mut bytes).unwrap();
        (String::from_utf8_lossy(part.name_raw()).into_owned(), String::from_utf8_lossy(&bytes).into_owned())
    };
    (0..zip::ZipArchive::new(std::io::Cursor::new(bytes)).unwrap().len()).map(part).collect()
}

#[test]
fn a_project_reopens_to_the_same_report_and_holds_no_personal_column() {
    let private = |csv: &str| {
        edited(csv, |row, cells| {
            cells[0] = if row == 0 { cells[0].clone() } else { format!("p{}@example.com", cells[0]) };
            cells.extend(if row == 0 {
                ["IPAddress".into(), "RecipientLastName".into()]
            } else {
                [format!("192.0.2.{}", row % 250), "Surname".into()]
            });
        })
    };
    for (kind, csv) in [(Kind::Survey, airline(120)), (Kind::Panel, grocery(250, 30))] {
        let mut desk = Desk::file(kind, "raw.csv", format!("Secret client\n{}", private(&csv))).unwrap().0;
        desk.settings.survey.initiatives = Desk::example(Kind::Survey).settings.survey.initiatives;
        let saved = desk.save();
        let mut reopened = Desk::file(Kind::Survey, "raw.celab", &saved).unwrap().0;
        assert_eq!(reopened.settings, desk.settings);
        assert!(reopened.show(Topic::Report) == desk.show(Topic::Report));
        let people = String::from_utf8(desk.export(Export::People(Box::default(), Default::default()))).unwrap();
        let everything: String = unzipped(&saved).into_iter().map(|(_, text)| text).chain([people]).collect();
        ["example.com", "192.0.2", "Surname", "Secret"]
            .into_iter()
            .for_each(|private| assert!(!everything.contains(private), "{private}"));
    }
}

/// The files in `tests/projects` were saved by the version in their names, from the simulators and settings here.
#[test]
fn every_released_version_opens_whole() {
    for version in 1..=project::VERSION {
        let read = |name: &str| std::fs::read(format!("{}/tests/projects/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap();
        for (kind, name) in [(Kind::Survey, "survey"), (Kind::Panel, "panel")] {
            let mut stored = Desk::file(kind, "old.celab", read(&format!("{name}-{version}.celab"))).unwrap().0;
            let mut fresh = Desk::file(kind, "old.csv", read(&format!("{name}.csv"))).unwrap().0;
            fresh.settings = serde_json::from_slice(&read("settings.json")).unwrap();
            assert_eq!(stored.settings, fresh.settings);
            assert!(stored.try_show(Topic::Report, 0, 0) == fresh.try_show(Topic::Report, 0, 0));
        }
    }
}

#[test]
fn a_newer_or_damaged_project_gets_a_clear_message() {
    let newer = customer_equity::export::archive([(
        "settings.json".to_string(),
        br#"{"version": 99, "content": {"novel": 1}}"#.into(),
    )])
    .unwrap();
    assert!(Desk::file(Kind::Survey, "new.celab", newer).err().unwrap().contains("saved by a newer"));
    assert!(
        Desk::file(Kind::Survey, "cut.celab", &Desk::example(Kind::Survey).save()[..500])
            .err()
            .unwrap()
            .contains("not a whole file")
    );
}

#[test]
fn results_do_not_depend_on_the_number_of_workers_or_on_stopping_them() {
    let page = |idle, most| {
        Desk::file(Kind::Panel, "a.csv", grocery(300, 45)).unwrap().0.try_show(Topic::Report, idle, most).unwrap()
    };
    assert!(page(1, usize::MAX) == page(4, usize::MAX) && page(2, 120) == page(4, usize::MAX));
}

#[test]
fn a_file_dropped_on_the_wrong_question_opens_as_what_it_is() {
    assert_eq!(Desk::file(Kind::Survey, "a.csv", grocery(250, 30)).unwrap().1.kind(), Kind::Panel);
}

#[test]
fn the_examples_teach_what_they_are_meant_to() {
    let survey = survey(
        customer_equity::simulate::SurveyMarket::airline(EXAMPLE_SEED).csv(),
        serde_json::to_value(Desk::example(Kind::Survey).settings.survey).unwrap(),
    );
    assert!(survey.initiatives[0].conservative_roi > Some(0.0) && survey.initiatives[2].roi < Some(0.0));
    assert!(
        survey.brands[1].equity_share > survey.brands[1].market_share + 0.1
            && survey.brands[2].equity_share < survey.brands[2].market_share - 0.1
    );
    let panel = panel(customer_equity::simulate::PanelMarket::grocery(EXAMPLE_SEED).csv(), json!({}));
    assert!(panel.periods == 138 && panel.brands[0].equity_share < panel.brands[0].market_share - 0.1);
}
