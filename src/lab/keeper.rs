//! The copy that the user may choose to keep on this device. It belongs to the open project, and goes with it.

use super::Effect;
use super::outbox::Outbox;
use crate::project::{Dataset, FileId, Project};
use crate::session::Export;
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Keeping {
    Off,
    Saving,
    Saved,
    /// The save failed, or the file awaits an answer.
    NotSaved,
}

pub struct Keeper {
    pub slot: String,
    claim: Claim,
    /// What the slot holds.
    stored: Option<Arc<Project>>,
    stored_data: Vec<Dataset>,
    save: Option<Save>,
    /// It is not tried again until it changes.
    failed: Option<Arc<Project>>,
}

#[derive(PartialEq)]
enum Claim {
    Asked,
    Own,
    /// The first change goes into a slot of this tab's own.
    AnotherTab,
}

/// One at a time, so that an earlier save never lands on a later one.
struct Save {
    project: Arc<Project>,
    is_written: bool,
}

impl Keeper {
    pub fn new(slot: String) -> Self {
        Self { slot, claim: Claim::Own, stored: None, stored_data: Vec::new(), save: None, failed: None }
    }

    /// For a project that was opened from `slot`. Its first save writes the data anew, in today's format.
    pub fn resume(slot: String, stored: &Arc<Project>, outbox: &mut Outbox) -> Self {
        outbox.push(Effect::Claim(slot.clone()));
        Self { claim: Claim::Asked, stored: Some(stored.clone()), ..Self::new(slot) }
    }

    pub fn holds(&self, project: &Arc<Project>) -> bool {
        self.stored.as_ref() == Some(project)
    }

    pub fn state(&self, project: &Arc<Project>, can_be_written: bool) -> Keeping {
        if self.holds(project) {
            Keeping::Saved
        } else if can_be_written && self.failed.as_ref() != Some(project) {
            Keeping::Saving
        } else {
            Keeping::NotSaved
        }
    }

    /// The work is to be stored again, although it has not changed.
    pub fn outdate(&mut self) {
        self.stored = None;
    }

    /// What the worker is to write for the next save, if one is due.
    pub fn next_save(&mut self, project: &Arc<Project>, new_slot: impl FnOnce() -> String) -> Option<Export> {
        if self.claim == Claim::Asked || self.save.is_some() || self.state(project, true) != Keeping::Saving {
            return None;
        }
        if self.claim == Claim::AnotherTab {
            *self = Self::new(new_slot());
        }
        self.save = Some(Save { project: project.clone(), is_written: false });
        Some(Export::KeptCopy { with_data: self.stored_data != project.datasets })
    }

    pub fn written(&mut self, name: String, files: &[FileId], outbox: &mut Outbox) {
        if let (Some(save), Some(&work)) = (self.save.as_mut().filter(|save| !save.is_written), files.first()) {
            save.is_written = true;
            outbox.push(Effect::Store { slot: self.slot.clone(), name, work, data: files.get(1).copied() });
        }
    }

    /// For a worker that has gone, with any save that it had in hand.
    pub fn lose_worker(&mut self) {
        self.save.take_if(|save| !save.is_written);
    }

    /// For a save that cannot be written.
    pub fn give_up(&mut self) {
        if self.save.as_ref().is_some_and(|save| !save.is_written) {
            self.finish(false);
        }
    }

    pub fn finish(&mut self, is_done: bool) {
        let Some(Save { project, .. }) = self.save.take() else { return };
        if is_done {
            self.stored_data.clone_from(&project.datasets);
            self.stored = Some(project);
        } else {
            self.stored_data.clear();
            self.failed = Some(project);
        }
    }

    pub fn claimed(&mut self, is_granted: bool) {
        self.claim = if is_granted { Claim::Own } else { Claim::AnotherTab };
    }

    /// When the user unticks it. A copy that another tab is keeping stays.
    pub fn delete(self, outbox: &mut Outbox) {
        outbox.push(if self.claim == Claim::AnotherTab { Effect::Release } else { Effect::Delete(self.slot) });
    }
}
