//! A stand-in for the browser: it carries out the lab's effects, and its workers run only when they are told to.

use crate::support::*;
use customer_equity::internal::export::archive;
use customer_equity::internal::jobs::{Packed, Workers};
use customer_equity::internal::lab::{Desk, Device, Effect, Event, Lab, Program, Screen, WorkerId};
use customer_equity::internal::project::{Command, DataFile, FileId, Kind, Origin, Project};
use customer_equity::internal::report::{Section, Topic};
use customer_equity::internal::session::examples::{self, EXAMPLE_SEED};
use customer_equity::internal::session::{Export, Page, Parcel, Reply, Request, Session, Show, formats};
use std::collections::{BTreeMap, VecDeque};

pub struct Tab {
    pub lab: Lab,
    pub workers: BTreeMap<WorkerId, Worker>,
    pub downloads: Vec<(String, Vec<u8>)>,
    /// The device's storage, by slot.
    pub kept: BTreeMap<String, Kept>,
    /// What the storage has yet to say.
    pub answers: VecDeque<Event>,
    /// The task of each batch that a worker was sent.
    pub tasks: Vec<String>,
    files: BTreeMap<FileId, Vec<u8>>,
    last_file: u32,
    milliseconds: f64,
}

pub struct Worker {
    pub program: Program,
    session: Session,
    requests: VecDeque<(Request, Option<Vec<u8>>)>,
    replies: VecDeque<Parcel>,
    is_on_job: bool,
}

#[derive(Clone, Default, PartialEq)]
pub struct Kept {
    pub work: Vec<u8>,
    pub data: Vec<u8>,
}

impl Worker {
    pub fn is_busy(&self) -> bool {
        !self.requests.is_empty() || !self.replies.is_empty()
    }

    pub fn is_writing(&self) -> bool {
        matches!(self.requests.front(), Some((Request::Export(..), _)))
    }

    fn answer(&mut self) {
        let Some((request, attachment)) = self.requests.pop_front() else { return };
        let last = match self.program {
            Program::Formats => Some(formats::handle(request, attachment)),
            Program::Engine => self.session.handle(request, attachment, &mut |own| self.replies.push_back(own.into())),
        };
        self.replies.extend(last);
    }
}

impl Tab {
    pub fn new(cores: usize) -> Self {
        Self {
            lab: Lab::new(Device::new(cores, "tab".into())),
            workers: BTreeMap::new(),
            downloads: Vec::new(),
            kept: BTreeMap::new(),
            answers: VecDeque::new(),
            tasks: Vec::new(),
            files: BTreeMap::new(),
            last_file: 0,
            milliseconds: 0.0,
        }
    }

    /// The error is what the page says of a file that it does not open.
    pub fn try_file(kind: Kind, name: &str, bytes: impl AsRef<[u8]>) -> Result<Self, String> {
        let mut tab = Self::new(4);
        tab.open(kind, name, bytes);
        tab.fault().map_or(Ok(tab), Err)
    }

    #[track_caller]
    pub fn file(kind: Kind, name: &str, bytes: impl AsRef<[u8]>) -> Self {
        Self::try_file(kind, name, bytes).unwrap()
    }

    pub fn example(kind: Kind) -> Self {
        let (mut tab, seed) = (Self::new(4), EXAMPLE_SEED);
        let file = DataFile { name: examples::name(kind, seed, ".csv"), origin: Origin::Example { kind, seed } };
        tab.act(Event::Open { file, kind });
        tab
    }

    /// The same data under settings that go by names, as format 1 stored them.
    pub fn with(mut self, settings: Value) -> Self {
        let mut parts = parts(&self.save());
        parts[0].1 = json!({ "version": 1, "content": settings }).to_string().into();
        Self::file(Kind::Survey, "a.celab", zipped(parts))
    }

    pub fn with_example_initiatives(self) -> Self {
        self.with(json!({ "survey": { "initiatives": examples::settings(Kind::Survey).survey.initiatives } }))
    }

    pub fn upload(&mut self, name: &str, bytes: impl AsRef<[u8]>) -> DataFile {
        DataFile { name: name.into(), origin: Origin::Upload(self.hold(bytes.as_ref().to_vec())) }
    }

    pub fn open(&mut self, kind: Kind, name: &str, bytes: impl AsRef<[u8]>) {
        let file = self.upload(name, bytes);
        self.act(Event::Open { file, kind });
    }

    pub fn open_kept(&mut self, slot: &str) -> Event {
        let Kept { work, data } = self.kept[slot].clone();
        Event::OpenKept { slot: slot.into(), file: self.upload("kept.celab", data), work }
    }

    /// One event, a second after the last. No worker runs.
    pub fn send(&mut self, event: Event) {
        self.send_after(1000.0, event);
    }

    pub fn send_after(&mut self, milliseconds: f64, event: Event) {
        self.milliseconds += milliseconds;
        for effect in self.lab.update(event, self.milliseconds) {
            self.carry_out(effect);
        }
        let needed = self.lab.files();
        self.files.retain(|file, _| needed.contains(file));
    }

    /// Sends an event, and waits for all but the background jobs.
    pub fn act(&mut self, event: Event) {
        self.send(event);
        self.run(|worker| !worker.is_on_job);
    }

    pub fn edit(&mut self, command: Command) {
        self.act(Event::Edit(command, None));
    }

    /// The newest worker goes first, so that batches end in another order than they began.
    pub fn run(&mut self, may_run: impl Fn(&Worker) -> bool) {
        for _ in 0..20_000 {
            if let Some(answer) = self.answers.pop_front() {
                self.send_after(1.0, answer);
            } else if let Some((&id, _)) = self.workers.iter().rfind(|(_, own)| own.is_busy() && may_run(own)) {
                self.step(id);
            } else {
                return;
            }
        }
        panic!("the work never ends");
    }

    /// Lets a worker make its next reply.
    pub fn step(&mut self, id: WorkerId) {
        let worker = self.workers.get_mut(&id).unwrap();
        if worker.replies.is_empty() {
            worker.answer();
        }
        if let Some(Parcel { reply, files }) = worker.replies.pop_front() {
            let files = files.into_iter().map(|bytes| self.hold(bytes)).collect();
            self.send_after(1.0, Event::Replied { worker: id, reply: Packed::new(&reply).open().unwrap(), files });
        }
    }

    pub fn kill(&mut self, id: WorkerId) {
        self.workers.remove(&id);
        self.send(Event::Died(id));
    }

    /// The page before any of its background jobs has run.
    pub fn glance(&mut self, topic: Topic) -> Page {
        self.act(Event::Go(Screen::Analysis(topic)));
        self.page().clone()
    }

    /// The finished page.
    pub fn show(&mut self, topic: Topic) -> Page {
        self.send(Event::Go(Screen::Analysis(topic)));
        self.send(Event::ResumeJobs);
        self.run(|_| true);
        assert!(!self.page().is_pending() && self.page().topic == topic, "{:?}", self.fault());
        self.page().clone()
    }

    /// What one new session gives for the project, with every job run in one go.
    pub fn fresh_page(&self, topic: Topic) -> Page {
        let (project, selection) = (self.desk().project().clone(), self.lab.selection.clone());
        let workers = Workers { room: 99, taken: Vec::new() };
        let (mut session, show) = (Session::default(), Show { project, topic, selection, workers, has_data: false });
        loop {
            let Parcel { reply, files } = session.handle(Request::Show(show.clone()), None, &mut drop).unwrap();
            match reply {
                Reply::Missing(table) => {
                    let bytes = table.file.origin.file().map(|file| self.files[&file].clone());
                    session.handle(Request::Load { table, is_converted: false }, bytes, &mut drop);
                }
                Reply::Shown(shown) if shown.tickets.is_empty() => return shown.page,
                Reply::Shown(shown) => {
                    for (ticket, inputs) in shown.tickets.into_iter().zip(files) {
                        for batch in ticket.batches {
                            Session::default().handle(Request::Work(batch), Some(inputs.clone()), &mut |reply| {
                                let Reply::Outcomes(outcomes) = reply else { panic!("{reply:?}") };
                                session.handle(Request::Absorb(ticket.key, outcomes), None, &mut drop);
                            });
                        }
                    }
                }
                other => panic!("{other:?}"),
            }
        }
    }

    pub fn section(&mut self, topic: Topic) -> Section {
        self.show(topic).sections.remove(0)
    }

    pub fn download(&mut self, event: Event) -> Vec<u8> {
        self.act(event);
        self.downloads.pop().unwrap_or_else(|| panic!("{:?}", self.fault())).1
    }

    pub fn save(&mut self) -> Vec<u8> {
        self.download(Event::Export(Export::Project))
    }

    pub fn reopened(&mut self) -> Self {
        Self::file(Kind::Survey, "saved.celab", self.save())
    }

    pub fn people(&mut self) -> String {
        String::from_utf8(self.download(Event::Export(Export::People(Default::default())))).unwrap()
    }

    pub fn desk(&self) -> &Desk {
        self.lab.data_desk().unwrap()
    }

    pub fn project(&self) -> &Project {
        self.desk().project()
    }

    pub fn page(&self) -> &Page {
        self.desk().page.as_ref().unwrap()
    }

    pub fn fault(&self) -> Option<String> {
        self.lab.fault.as_ref().map(|fault| fault.refusal.to_string())
    }

    fn hold(&mut self, bytes: Vec<u8>) -> FileId {
        self.last_file += 1;
        self.files.insert(FileId(self.last_file), bytes);
        FileId(self.last_file)
    }

    fn carry_out(&mut self, effect: Effect) {
        match effect {
            Effect::Start(id, program) => {
                let (session, requests, replies) = Default::default();
                self.workers.insert(id, Worker { program, session, requests, replies, is_on_job: false });
            }
            Effect::Send { worker, request, file } => {
                let worker = self.workers.get_mut(&worker).expect("a worker that is running");
                worker.is_on_job = matches!(*request, Request::Work(_));
                if let Request::Work(batch) = &*request {
                    self.tasks.push(batch.task().into());
                }
                let attachment = file.map(|file| self.files[&file].clone());
                worker.requests.push_back((Packed::new(&request).open().unwrap(), attachment));
            }
            Effect::Stop(worker) => {
                self.workers.remove(&worker);
            }
            Effect::Download { name, file } => self.downloads.push((name, self.files[&file].clone())),
            Effect::Claim(slot) => self.answers.push_back(Event::Claimed { slot, is_granted: true }),
            Effect::Store { slot, work, data, .. } => {
                let kept = self.kept.entry(slot.clone()).or_default();
                kept.work = self.files[&work].clone();
                if let Some(data) = data {
                    kept.data = self.files[&data].clone();
                }
                self.answers.push_back(Event::Stored { slot, is_done: true });
            }
            Effect::Release => {}
            Effect::Delete(slot) => {
                self.kept.remove(&slot);
            }
        }
    }
}

pub fn parts(archive: &[u8]) -> Vec<(String, Vec<u8>)> {
    let mut zip = zip::ZipArchive::new(std::io::Cursor::new(archive)).unwrap();
    let count = zip.len();
    let part = |index| {
        let (mut part, mut bytes) = (zip.by_index(index).unwrap(), Vec::new());
        std::io::Read::read_to_end(&mut part, &mut bytes).unwrap();
        (String::from_utf8_lossy(part.name_raw()).into_owned(), bytes)
    };
    (0..count).map(part).collect()
}

pub fn zipped(parts: Vec<(String, Vec<u8>)>) -> Vec<u8> {
    archive(parts.into_iter().map(|(name, bytes)| (name, bytes.into()))).unwrap()
}

pub fn unzipped(archive: &[u8]) -> Vec<(String, String)> {
    parts(archive).into_iter().map(|(name, bytes)| (name, String::from_utf8_lossy(&bytes).into_owned())).collect()
}
