//! One call from R: its arguments, the wait for its work, and its reply.

use std::cell::RefCell;
use std::path::PathBuf;

use savvy::{FunctionArgs, FunctionSexp, Sexp};
use serde::Serialize;
use serde_json::Map;
use tieflow::commands::{
    Background, Ending, Finished, News, Outcome, Remark, Session, Settings, Status,
};
use tieflow::{Culprit, Error};

use crate::errors::{Condition, as_argument};
use crate::value::Value;
use crate::{json, own, sexp};

/// What a native function gives.
pub type Answer = Result<Reply, Condition>;

/// A value, and what R is to signal beside it.
#[derive(Default)]
pub(crate) struct Reply {
    pub value: Value,
    /// Why the value has not converged.
    pub failure: Option<String>,
    pub error: Option<Condition>,
}

impl From<Value> for Reply {
    fn from(value: Value) -> Self {
        Self { value, ..Self::default() }
    }
}

impl From<Condition> for Reply {
    fn from(error: Condition) -> Self {
        Self { error: Some(error), ..Self::default() }
    }
}

impl From<Reply> for Value {
    fn from(Reply { value, failure, error }: Reply) -> Self {
        Self::list([("value", value), ("failure", failure.into()), ("error", error.into())])
    }
}

/// R has asked for the work to stop.
struct Stop;

pub struct Call {
    /// A list with names. Its `settings` are a list too.
    arguments: Value,
    /// Takes the news, and says whether to go on.
    attend: FunctionSexp,
    /// An error or other jump out of `attend`, which goes on once the work is cancelled.
    jump: RefCell<Option<savvy::Error>>,
}

impl Call {
    pub fn new(arguments: Value, attend: FunctionSexp) -> Self {
        Self { arguments, attend, jump: RefCell::default() }
    }

    /// An argument, unless it is `NULL`.
    pub fn optional(&self, name: &str) -> Option<&Value> {
        self.arguments.get(name)
    }

    pub fn required(&self, name: &str) -> Result<&Value, Condition> {
        self.optional(name)
            .ok_or_else(|| Condition::new(Culprit::Argument, format!("give `{name}`")))
    }

    pub fn path(&self, name: &str) -> Option<PathBuf> {
        self.optional(name)?.text().map(Into::into)
    }

    pub fn required_path(&self, name: &str) -> Result<PathBuf, Condition> {
        Ok(self.required(name)?.text().unwrap_or_default().into())
    }

    /// Those of the settings that `S` has a field for.
    pub fn settings<S: Settings>(&self) -> Result<S, Condition> {
        let values = match self.optional("settings").map(json::of_value) {
            Some(serde_json::Value::Object(values)) => values,
            _ => Map::new(),
        };
        Ok(S::from_values(&values)?)
    }

    /// Runs a command in the background, and saves its result.
    pub fn run<S: Settings + Send + 'static, T: Serialize + Send + 'static>(
        &self,
        command: impl FnOnce(&S, &Session) -> Result<Outcome<T>, Error> + Send + 'static,
    ) -> Answer {
        self.run_with(command, |_| Vec::new())
    }

    /// The same for a result that has `more` fields than its JSON.
    pub fn run_with<S: Settings + Send + 'static, T: Serialize + Send + 'static>(
        &self,
        command: impl FnOnce(&S, &Session) -> Result<Outcome<T>, Error> + Send + 'static,
        more: impl FnOnce(T) -> Vec<(&'static str, Value)>,
    ) -> Answer {
        let settings: S = self.settings()?;
        let work = move |session: &Session| command(&settings, session);
        let ending = self.background()?.run(work, |news| self.attend(news));
        reply(ending, |Finished { result, status, rendered }| {
            let failure = match status {
                Status::Done => None,
                Status::NotConverged(why) => why.or(Some("the result has not converged".into())),
            };
            let tables =
                rendered.tables.into_iter().map(|(form, all)| (form, Value::from_iter(all)));
            let value = Value::list([
                ("fields", json::fields(&rendered.json)?),
                ("more", Value::list(more(result))),
                ("json", rendered.json.into()),
                ("text", rendered.text.into()),
                ("html", rendered.html.into()),
                ("tables", Value::list(tables)),
            ]);
            Ok(Reply { value, failure, error: None })
        })
    }

    /// Runs any work in the background, with the settings `seed` and `threads`. After an interrupt,
    /// its reply is kept only if it has told its listener that an estimation starts.
    pub fn compute(
        &self,
        work: impl FnOnce(&Session) -> Result<Reply, Error> + Send + 'static,
    ) -> Answer {
        reply(self.background()?.compute(work, |news| self.attend(news)), Ok)
    }

    fn background(&self) -> Result<Background, Condition> {
        let (seed, threads) = (self.settings()?, self.settings()?);
        Ok(Background { seed, threads, out: self.path("out"), spelling: as_argument })
    }

    fn attend(&self, news: News) -> Result<(), Stop> {
        // After a jump R must not run, as nothing protects the jump's token from its collector.
        if self.jump.borrow().is_some() {
            return Err(Stop);
        }
        let goes_on = self.tell(news).map_err(|jump| self.jump.replace(Some(jump)));
        if goes_on.is_ok_and(|goes_on| goes_on) { Ok(()) } else { Err(Stop) }
    }

    fn tell(&self, news: News) -> savvy::Result<bool> {
        let mut answer = None;
        let news = match news {
            News::Asked(question) => own::news(answer.insert(question)),
            News::Told(Remark::Check, text) => Value::list([("check", text.into())]),
            News::Told(_, text) => Value::list([("note", text.into())]),
            News::Waiting(None) => Value::default(),
            News::Waiting(Some(progress)) => Value::list([
                ("activity", progress.activity.into()),
                ("done", progress.done.into()),
                ("runs", progress.runs.into()),
            ]),
        };
        let mut arguments = FunctionArgs::new();
        arguments.add("", sexp::write(&news)?)?;
        let reply = self.attend.call(arguments)?;
        let Some(question) = answer else { return bool::try_from(Sexp(reply.inner())) };
        let values = own::values(&sexp::read(Sexp(reply.inner()))?);
        Ok(values.map(|values| question.answer.send(values)).is_some())
    }

    /// Fails if R is to go on with a jump.
    pub fn resume_jump(self) -> savvy::Result<()> {
        self.jump.into_inner().map_or(Ok(()), Err)
    }
}

fn reply<T>(ending: Ending<T, Stop>, convert: impl FnOnce(T) -> Answer) -> Answer {
    let Ending { finished, error, interruption, is_estimation } = ending;
    let finished = finished.filter(|_| interruption.is_none() || is_estimation);
    let reply = finished.map(convert).transpose()?.unwrap_or_default();
    Ok(Reply { error: error.map(Into::into).or(reply.error), ..reply })
}
