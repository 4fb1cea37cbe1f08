//! R's values as the arguments of [`tieflow::commands`], and their results as R's values.
//!
//! R has one way in, [`native`]. It copies its arguments to [`Value`]s, which any thread may use.

#![cfg(feature = "r")]

mod call;
mod commands;
mod errors;
mod inputs;
mod json;
mod own;
mod sexp;
mod siena;

use std::panic::{AssertUnwindSafe, catch_unwind};

use savvy::{FunctionSexp, Sexp, savvy};
use tieflow::r as value;

use crate::call::{Call, Reply};
use crate::value::Value;

/// Runs the function that has this name, and gives a [`Reply`]. `attend` is called while it waits.
#[savvy]
fn native(name: &str, arguments: Sexp, attend: FunctionSexp) -> savvy::Result<Sexp> {
    errors::record_panics();
    let call = Call::new(sexp::read(arguments)?, attend);
    let reply = catch_unwind(AssertUnwindSafe(|| commands::dispatch(name, &call)));
    call.resume_jump()?;
    let reply = reply.unwrap_or_else(|_| Err(tieflow::Error::Panic.into()));
    sexp::write(&Value::from(reply.unwrap_or_else(Reply::from)))
}
