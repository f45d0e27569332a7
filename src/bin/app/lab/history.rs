//! Changing the settings, and undoing it.

use super::Lab;
use customer_equity::session::Settings;
use leptos::prelude::*;

#[derive(Default)]
pub struct History {
    pub past: Vec<Settings>,
    pub future: Vec<Settings>,
    changed_at: f64,
}

/// Changes that follow one another this quickly, as in one drag, are undone together.
const ONE_GESTURE_MILLISECONDS: f64 = 450.0;
const MOST_STEPS: usize = 200;

impl Lab {
    pub fn edit(self, change: impl FnOnce(&mut Settings)) {
        let mut settings = self.settings.get_untracked();
        change(&mut settings);
        if self.replace_settings(settings) {
            self.alert.set(None);
            self.refresh();
        }
    }

    pub(super) fn replace_settings(self, settings: Settings) -> bool {
        let before = self.settings.get_untracked();
        if before == settings {
            return false;
        }
        self.history.update(|history| {
            let now = js_sys::Date::now();
            if now - std::mem::replace(&mut history.changed_at, now) > ONE_GESTURE_MILLISECONDS {
                history.past.drain(..history.past.len().saturating_sub(MOST_STEPS));
                history.past.push(before);
            }
            history.future.clear();
        });
        self.settings.set(settings);
        self.is_unsaved.set(true);
        true
    }

    pub fn step(self, is_back: bool) {
        let restored = self.history.try_update(|History { past, future, changed_at }| {
            let (from, to) = if is_back { (past, future) } else { (future, past) };
            *changed_at = 0.0;
            from.pop().inspect(|_| to.push(self.settings.get_untracked()))
        });
        if let Some(settings) = restored.flatten() {
            self.settings.set(settings);
            self.is_unsaved.set(true);
            self.refresh();
        }
    }
}
