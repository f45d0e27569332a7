//! A project with what came before it, and what was undone.

use super::{Command, Project};
use std::sync::Arc;

#[derive(Clone)]
pub struct History {
    past: Vec<Arc<Project>>,
    present: Arc<Project>,
    future: Vec<Arc<Project>>,
    gesture: Option<Gesture>,
}

/// A step in a drag, or in typing a number. Steps that follow quickly in one control are undone together.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Gesture {
    pub control: u32,
    pub milliseconds: f64,
}

const LONGEST_PAUSE_MILLISECONDS: f64 = 900.0;
const MOST_STEPS: usize = 200;

impl Gesture {
    pub fn continues(self, earlier: Self) -> bool {
        self.control == earlier.control && self.milliseconds - earlier.milliseconds < LONGEST_PAUSE_MILLISECONDS
    }
}

impl History {
    pub fn new(project: Project) -> Self {
        Self { past: Vec::new(), present: Arc::new(project), future: Vec::new(), gesture: None }
    }

    pub fn present(&self) -> &Arc<Project> {
        &self.present
    }

    pub fn can_undo(&self) -> bool {
        !self.past.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.future.is_empty()
    }

    /// Every state that can be returned to.
    pub fn all(&self) -> impl Iterator<Item = &Arc<Project>> {
        self.past.iter().chain([&self.present]).chain(&self.future)
    }

    pub fn apply(&mut self, command: Command, gesture: Option<Gesture>) {
        let mut project = Project::clone(&self.present);
        project.apply(command);
        if project == *self.present {
            return;
        }
        let before = std::mem::replace(&mut self.present, Arc::new(project));
        if !gesture.zip(self.gesture).is_some_and(|(now, earlier)| now.continues(earlier)) {
            self.past.drain(..self.past.len().saturating_sub(MOST_STEPS));
            self.past.push(before);
        }
        self.gesture = gesture;
        self.future.clear();
    }

    /// Takes in what reading the data added to the last step, such as detected columns and new brands.
    pub fn complete(&mut self, project: Project) {
        self.present = Arc::new(project);
    }

    pub fn undo(&mut self) {
        if let Some(project) = self.past.pop() {
            self.future.push(std::mem::replace(&mut self.present, project));
            self.gesture = None;
        }
    }

    pub fn redo(&mut self) {
        if let Some(project) = self.future.pop() {
            self.past.push(std::mem::replace(&mut self.present, project));
            self.gesture = None;
        }
    }
}
