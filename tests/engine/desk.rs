//! A stand-in for the page, which talks to a session as the page talks to its workers.

use customer_equity::jobs::{Packed, Workers};
use customer_equity::report::Topic;
use customer_equity::session::{
    Data, EXAMPLE_SEED, Export, Kind, Mapping, NamedBytes, Page, Reply, Request, Session, Settings,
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

    /// The finished page, with its jobs started `room` at a time. Their batches run last first, each in a session of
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
            for (ticket, inputs) in tickets.into_iter().filter(|ticket| !ticket.batches.is_empty()).zip(inputs) {
                for batch in ticket.batches.into_iter().rev() {
                    let mut outcomes = Vec::new();
                    Session::default().handle(Request::Work(batch), vec![inputs.clone()], &mut |reply| {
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

pub fn parts(archive: &[u8]) -> Vec<NamedBytes> {
    let mut zip = zip::ZipArchive::new(std::io::Cursor::new(archive)).unwrap();
    let count = zip.len();
    let part = |index| {
        let (mut part, mut bytes) = (zip.by_index(index).unwrap(), Vec::new());
        std::io::Read::read_to_end(&mut part, &mut bytes).unwrap();
        (String::from_utf8_lossy(part.name_raw()).into_owned(), bytes)
    };
    (0..count).map(part).collect()
}

pub fn unzipped(archive: &[u8]) -> Vec<(String, String)> {
    parts(archive).into_iter().map(|(name, bytes)| (name, String::from_utf8_lossy(&bytes).into_owned())).collect()
}
