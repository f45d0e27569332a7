//! What the lab makes of its workers' replies and deaths, and of the device's storage.

use super::desk::Outcome;
use super::keeper::Keeper;
use super::{Desk, Effect, Fault, Lab, Screen, WorkerId};
use crate::problem::{Problem, Refusal};
use crate::project::FileId;
use crate::report::Topic;
use crate::session::{Export, Reply, Request, Selection};

/// How often the section takes in the outcomes of jobs that are still running.
const REDRAW_MILLISECONDS: f64 = 600.0;
const STOPPED: &str = "the calculation stopped unexpectedly, perhaps for want of memory";

impl Lab {
    /// A reply from a worker that was stopped belongs to nobody, and is dropped.
    pub(super) fn heed(&mut self, worker: WorkerId, reply: Reply, files: &[FileId], now: f64) {
        let is_its = |desk: &Option<Desk>| desk.as_ref().is_some_and(|desk| desk.line.has(worker));
        if let Reply::Taught(section) = reply {
            self.lesson = Some(*section);
        } else if self.arrival.as_ref().is_some_and(|arrival| arrival.line.has(worker)) {
            self.heed_arrival(reply, files);
        } else if is_its(&self.draft) {
            self.heed_draft(reply, files);
        } else if is_its(&self.open) {
            self.heed_open(reply, files, now);
        } else if self.pool.has(worker) {
            self.heed_pool(worker, reply, now);
        } else if self.dismiss_writer(worker) {
            match (reply, files.first()) {
                (Reply::Written(name), Some(&file)) => self.outbox.push(Effect::Download { name, file }),
                (Reply::Refused(refusal), _) => self.alert(refusal),
                _ => {}
            }
        } else {
            self.outbox.retire(worker);
        }
    }

    pub(super) fn lose(&mut self, worker: WorkerId) {
        if let Some(mut arrival) = self.arrival.take_if(|arrival| arrival.line.has(worker)) {
            arrival.line.close(&mut self.outbox);
            self.complain(STOPPED, "try again, or use a smaller file");
        } else if let Some(draft) = self.draft.as_mut().filter(|desk| desk.line.has(worker)) {
            if draft.survive(&mut self.outbox) {
                self.complain(STOPPED, "your last change is taken back; try another, or use a smaller file");
            }
        } else if let Some(desk) = self.open.as_mut().filter(|desk| desk.line.has(worker)) {
            if desk.survive(&mut self.outbox) {
                self.keeper.iter_mut().for_each(Keeper::give_up);
                self.halt();
                self.complain(STOPPED, "what you last asked for is taken back, and the rest of your work is here");
            } else {
                self.pool.clear(&mut self.outbox);
                self.keeper.iter_mut().for_each(Keeper::lose_worker);
                self.complain(STOPPED, "it has been started again, and your work is as it was");
            }
        } else if self.pool.has(worker) {
            self.fail_jobs();
        } else if self.dismiss_writer(worker) {
            self.complain("writing the file stopped unexpectedly", "try again; your analysis is as it was");
        } else {
            self.outbox.retire(worker);
        }
    }

    pub(super) fn claimed(&mut self, slot: &str, is_granted: bool) {
        if let Some(keeper) = self.keeper.as_mut().filter(|keeper| keeper.slot == slot) {
            keeper.claimed(is_granted);
        }
    }

    pub(super) fn stored(&mut self, slot: &str, is_done: bool) {
        let Some(keeper) = self.keeper.as_mut().filter(|keeper| keeper.slot == slot) else { return };
        keeper.finish(is_done);
        if !is_done {
            self.complain(
                "your work could not be kept on this device; its storage may be full or blocked",
                "choose Save project, to keep it as a file",
            );
        }
    }

    pub(super) fn removed(&mut self, slot: Option<&str>) {
        let is_gone = |own: &str| slot.is_none_or(|slot| slot == own);
        if let Some(keeper) = self.keeper.take_if(|keeper| is_gone(&keeper.slot)) {
            // A save that was under way may have put it back.
            keeper.delete(&mut self.outbox);
        }
        for own in
            self.arrival.iter_mut().map(|own| &mut own.slot).chain(self.draft.iter_mut().map(|own| &mut own.slot))
        {
            own.take_if(|own| is_gone(own));
        }
    }

    fn heed_arrival(&mut self, reply: Reply, files: &[FileId]) {
        let Some(reply) = self.arrival.as_mut().and_then(|arrival| arrival.line.heed(reply, files, &mut self.outbox))
        else {
            return;
        };
        let Some(mut arrival) = self.arrival.take() else { return };
        let Reply::Opened(mut opened) = reply else {
            arrival.line.close(&mut self.outbox);
            if let Reply::Refused(refusal) = reply {
                self.alert(refusal);
            }
            return;
        };
        self.discard_draft();
        let notice = opened.notice.take();
        let desk = Desk::new(arrival.line, *opened, arrival.slot);
        if !desk.gives_results() || !self.may_replace_open() {
            self.draft = Some(desk);
            return self.go(Screen::Analysis(Topic::Data));
        }
        // What was guessed is shown before the results are.
        let is_guessed = !desk.data.is_plain() && !desk.project().dataset().file.origin.is_stored();
        self.adopt(desk);
        self.go(if is_guessed { Screen::Analysis(Topic::Data) } else { self.first_result() });
        if let Some(keeper) = self.keeper.as_mut().filter(|_| notice.is_some()) {
            keeper.outdate();
        }
        self.notice = notice;
    }

    fn heed_draft(&mut self, reply: Reply, files: &[FileId]) {
        match self.draft.as_mut().and_then(|draft| draft.heed(reply, files, &mut self.outbox)) {
            Some(Outcome::Refused(fault)) => self.fault = Some(fault),
            Some(_) if self.may_replace_open() => self.use_draft(),
            _ => {}
        }
    }

    pub(super) fn use_draft(&mut self) {
        if let Some(draft) = self.draft.take_if(|draft| draft.gives_results()) {
            self.adopt(draft);
            self.go(Screen::Analysis(Topic::Data));
        }
    }

    /// Only now does the project that was open go, and with it its slot on the device.
    fn adopt(&mut self, mut desk: Desk) {
        if let Some(mut earlier) = self.open.take() {
            earlier.line.close(&mut self.outbox);
        }
        self.pool.clear(&mut self.outbox);
        if self.keeper.take().is_some() {
            self.outbox.push(Effect::Release);
        }
        // What came from the device is in no file, so it is safe only while it is kept.
        if let Some(slot) = desk.slot.take()
            && let Some(stored) = desk.saved.take()
        {
            self.keeper = Some(Keeper::resume(slot, &stored, &mut self.outbox));
        }
        desk.is_stale = true;
        self.open = Some(desk);
        self.selection = Selection::default();
        self.notice = None;
    }

    fn heed_open(&mut self, reply: Reply, files: &[FileId], now: f64) {
        let size = self.pool_size();
        let Some(desk) = &mut self.open else { return };
        match desk.heed(reply, files, &mut self.outbox) {
            Some(Outcome::Shown(tickets)) => {
                desk.is_stale |= self.pool.accept(tickets, files, size, &mut self.outbox);
                self.shown_at = now;
            }
            Some(Outcome::Written { export: Export::KeptCopy { .. }, name }) => {
                if let Some(keeper) = &mut self.keeper {
                    keeper.written(name, files, &mut self.outbox);
                }
            }
            Some(Outcome::Written { name, .. }) => {
                if let Some(&file) = files.first() {
                    self.outbox.push(Effect::Download { name, file });
                }
            }
            Some(Outcome::NotWritten(export, refusal)) => {
                if let (Export::KeptCopy { .. }, Some(keeper)) = (export, &mut self.keeper) {
                    keeper.give_up();
                }
                self.alert(refusal);
            }
            Some(Outcome::Refused(fault)) => self.fault = Some(fault),
            None => {}
        }
    }

    fn heed_pool(&mut self, worker: WorkerId, reply: Reply, now: f64) {
        let (Some(desk), Some(key)) = (&mut self.open, self.pool.key_of(worker)) else { return };
        match (reply, desk.line.worker()) {
            (Reply::Outcomes(outcomes), Some(own)) => {
                self.pool.count(key, outcomes.len());
                self.outbox.send(own, Request::Absorb(key, outcomes), None);
                desk.is_stale |= desk.is_idle() && now - self.shown_at > REDRAW_MILLISECONDS;
            }
            (Reply::Done, _) => desk.is_stale |= self.pool.release(worker),
            _ => self.fail_jobs(),
        }
    }

    fn fail_jobs(&mut self) {
        self.pool.pause(&mut self.outbox);
        self.complain("a background calculation stopped unexpectedly", "choose Resume to try it again");
    }

    /// Says whether it was one.
    fn dismiss_writer(&mut self, worker: WorkerId) -> bool {
        let Some(place) = self.writers.iter().position(|&own| own == worker) else { return false };
        self.outbox.stop(self.writers.remove(place));
        true
    }

    fn complain(&mut self, fault: &str, hint: &str) {
        self.alert(Problem::new(fault, hint).into());
    }

    fn alert(&mut self, refusal: Refusal) {
        self.fault = Some(Fault { control: None, refusal });
    }
}
