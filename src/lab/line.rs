//! One request at a time to one engine worker, which is started when it is needed and sent the files that it lacks.

use super::outbox::Outbox;
use super::{Program, WorkerId};
use crate::project::FileId;
use crate::session::{Reply, Request, TableKey};

#[derive(Default)]
pub struct Line {
    worker: Option<WorkerId>,
    /// The request that is out.
    request: Option<Request>,
    /// The table that it is waiting for.
    loading: Option<TableKey>,
    converter: Option<WorkerId>,
    /// What the worker says that it is doing.
    pub stage: Option<String>,
}

impl Line {
    pub fn worker(&self) -> Option<WorkerId> {
        self.worker
    }

    pub fn has(&self, worker: WorkerId) -> bool {
        self.worker == Some(worker) || self.converter == Some(worker)
    }

    pub fn ask(&mut self, request: Request, outbox: &mut Outbox) {
        let worker = *self.worker.get_or_insert_with(|| outbox.engine());
        outbox.send(worker, request.clone(), None);
        self.request = Some(request);
    }

    /// The answer to the request, if this reply is that.
    pub fn heed(&mut self, reply: Reply, files: &[FileId], outbox: &mut Outbox) -> Option<Reply> {
        let worker = self.worker?;
        if let Some(converter) = self.converter.take() {
            outbox.stop(converter);
        }
        match (reply, self.loading.clone()) {
            (Reply::Stage(stage), _) => self.stage = Some(stage),
            (Reply::Missing(table), _) => {
                self.stage = Some("Reading the file".into());
                let file = table.file.origin.file();
                outbox.send(worker, Request::Load { table: table.clone(), is_converted: false }, file);
                self.loading = Some(table);
            }
            (Reply::Foreign, Some(table)) => {
                let (converter, file) = (outbox.start(Program::Formats), table.file.origin.file());
                outbox.send(converter, Request::Convert(table), file);
                self.converter = Some(converter);
            }
            (Reply::Written(_), Some(table)) => {
                outbox.send(worker, Request::Load { table, is_converted: true }, files.first().copied())
            }
            (Reply::Done, Some(_)) => {
                self.loading = None;
                outbox.send(worker, self.request.clone()?, None);
            }
            (answer, _) => {
                *self = Self { worker: self.worker, ..Self::default() };
                return Some(answer);
            }
        }
        None
    }

    /// Ends its workers. The next request starts another.
    pub fn close(&mut self, outbox: &mut Outbox) {
        for worker in self.worker.into_iter().chain(self.converter) {
            outbox.stop(worker);
        }
        *self = Self::default();
    }
}
