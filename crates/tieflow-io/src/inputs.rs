//! An output never replaces an input.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::marker::PhantomData;
use std::path::{Path, PathBuf};

thread_local! {
    /// The canonical paths of what this thread has read under a [`Protection`].
    static INPUTS: RefCell<Option<BTreeSet<PathBuf>>> = const { RefCell::new(None) };
}

/// While this lives, its thread replaces no file that it has read.
#[must_use = "the protection ends when this is dropped"]
pub struct Protection {
    is_outermost: bool,
    _of_one_thread: PhantomData<*const ()>,
}

/// Protects the files that this thread reads from now on. Calls on other threads have their own.
pub fn protect_inputs() -> Protection {
    INPUTS.with_borrow_mut(|inputs| {
        let is_outermost = inputs.is_none();
        inputs.get_or_insert_default();
        Protection { is_outermost, _of_one_thread: PhantomData }
    })
}

impl Protection {
    /// The files that it protects so far.
    pub fn inputs(&self) -> Inputs {
        Inputs(INPUTS.with_borrow(Clone::clone).unwrap_or_default())
    }
}

/// Files that have been read.
#[derive(Clone, Debug)]
pub struct Inputs(BTreeSet<PathBuf>);

impl Inputs {
    /// Protects them again, on this thread.
    pub fn protect(&self) -> Protection {
        let protection = protect_inputs();
        INPUTS.with_borrow_mut(|inputs| inputs.get_or_insert_default().extend(self.0.clone()));
        protection
    }
}

impl Drop for Protection {
    fn drop(&mut self) {
        if self.is_outermost {
            INPUTS.set(None);
        }
    }
}

/// Ends the protection of a file that its own successor may replace, such as the fit that a fit
/// starts from.
pub fn release_input(path: &Path) {
    if let Ok(file) = path.canonicalize() {
        INPUTS.with_borrow_mut(|inputs| inputs.as_mut().map(|inputs| inputs.remove(&file)));
    }
}

pub(crate) fn record(path: &Path) {
    INPUTS.with_borrow_mut(|inputs| {
        inputs.iter_mut().for_each(|all| all.extend(path.canonicalize()))
    });
}

pub(crate) fn is_input(path: &Path) -> bool {
    let is_among =
        |inputs: &BTreeSet<_>| path.canonicalize().is_ok_and(|file| inputs.contains(&file));
    INPUTS.with_borrow(|inputs| inputs.as_ref().is_some_and(is_among))
}
