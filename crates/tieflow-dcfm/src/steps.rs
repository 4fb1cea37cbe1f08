//! Counting a log's events in steps, of which the first and last must be whole.

use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tieflow_graph::{Event, EventLog, EventRow, Extent, TimeUnit};

use crate::error::{Error, require};
use crate::history::{Design, History, step_of};
use crate::limits;

/// A step is not whole if the part that the record lacks has this share of the others' events.
const MISSING_SHARE: f64 = 0.05;
/// Unless its end is given, that part must also lack this many events, as it may be empty by chance.
const MISSING_EVENTS: f64 = 5.0;

/// Times that differ by this share of a step are equal.
const ROUNDING: f64 = 1e-9;

/// The length of a step. It is written as a number, or as text such as `week` or `12h`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "WrittenLength", into = "WrittenLength")]
#[schemars(inline)]
pub enum StepLength {
    /// In the unit of the times.
    Number(f64),
    /// In seconds, whatever their unit.
    Seconds(f64),
}

impl FromStr for StepLength {
    type Err = &'static str;

    /// A number, a unit of time, or both.
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let text = text.trim().to_lowercase();
        let (count, unit) = text.split_at(text.trim_end_matches(char::is_alphabetic).len());
        let count = if count.is_empty() { Some(1.0) } else { count.trim().parse().ok() };
        let length =
            count.filter(|count: &f64| *count > 0.0 && count.is_finite()).and_then(|count| {
                match unit {
                    "" => Some(Self::Number(count)),
                    _ => Some(Self::Seconds(count * unit.parse::<TimeUnit>().ok()?.seconds())),
                }
            });
        length.ok_or("expected a positive number, or seconds, minutes, hours, days or weeks, as in `week` or `30d`")
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected a number, or text such as `week` or `30d`")]
#[schemars(inline)]
enum WrittenLength {
    Number(f64),
    Text(String),
}

impl TryFrom<WrittenLength> for StepLength {
    type Error = &'static str;

    fn try_from(written: WrittenLength) -> Result<Self, Self::Error> {
        match written {
            WrittenLength::Number(length) => length.to_string().parse(),
            WrittenLength::Text(text) => text.parse(),
        }
    }
}

impl From<StepLength> for WrittenLength {
    fn from(length: StepLength) -> Self {
        match length {
            StepLength::Number(length) => Self::Number(length),
            StepLength::Seconds(seconds) => Self::Text(format!("{seconds} seconds")),
        }
    }
}

impl History {
    /// The history of part of a log: its weights by step or, given a `length`, its events counted in
    /// steps. That and the extent take the place of the design's `step_length` and `from`.
    pub fn of_log(
        log: &EventLog,
        length: Option<StepLength>,
        extent: &Extent,
        design: &Design,
    ) -> Result<Self, Error> {
        let [from, to] = log.bounds(extent)?;
        let mut notes = log.notes.clone();
        let mut design = Design { step_length: None, from, ..*design };
        let rows = log.rows().take_while(|row| to.is_none_or(|to| row.event.time < to));
        if !rows.clone().any(|row| row.reaches(from.unwrap_or(f64::MIN))) {
            log.select(extent)?;
        }
        let rows = match length {
            None if !log.has_weights() => return Err(Error::NoStepLength),
            None if rows.clone().any(|row| row.end > row.event.time + 1.0) => {
                return Err(Error::WeightedSpell);
            }
            None => rows.map(|row| (row.event, row.weight as u64)).collect(),
            Some(length) => {
                // Spells may last into a window in which none starts, and through any silence.
                if !log.has_ends() {
                    notes.extend(log.select(extent)?.check_silence(extent)?);
                } else if from.is_none() {
                    log.select(extent)?;
                }
                let length = match length {
                    StepLength::Number(length) => length,
                    StepLength::Seconds(seconds) => {
                        notes.extend(log.time_unit_note());
                        seconds / log.time_unit()?.seconds()
                    }
                };
                require(length > 0.0 && length.is_finite(), "the step length", length, "positive")?;
                let first = rows.clone().next().map_or(0.0, |row| row.event.time);
                let steps = Steps { origin: from.unwrap_or(first), length };
                (design.step_length, design.from) = (Some(length), Some(steps.origin));
                let mut rows = steps.spread(rows, to)?;
                notes.extend(
                    log.has_ends()
                        .then(|| "a spell counts once in each step that it overlaps".into()),
                );
                let goes_on = |to: &f64| log.rows().any(|row| row.event.time >= *to);
                if design.steps.is_none() {
                    notes.extend(steps.drop_partial_last(
                        &mut rows,
                        to,
                        to.as_ref().is_some_and(goes_on),
                        log,
                    ));
                }
                notes.extend(steps.drop_partial_first(&mut rows, log));
                rows
            }
        };
        let history = Self::of_rows(log.ids(), &rows, &design)?;
        let step = |time: f64| match design.step_length.zip(design.from) {
            Some((length, origin)) => step_of(time - origin, length),
            None => time as usize,
        };
        let times = rows.iter().map(|row| row.0.time);
        let within = times.filter(|&time| design.from.is_none_or(|from| time >= from));
        let mut observed: Vec<_> = within.map(|time| step(time) - history.start).collect();
        observed.dedup();
        // Events pause for a night or a weekend, and weights do not.
        let doubt = (history.stride(&observed, design.step_length.unwrap_or(1.0)))
            .or_else(|| length.is_none().then(|| history.hole(&observed))?);
        match doubt {
            Some(refusal) if !extent.keep_silence => return Err(refusal),
            Some(_) => notes.push("the steps without a row are taken as observed".into()),
            None => {}
        }
        let times = design.step_length.zip(design.from).into_iter().flat_map(|(length, origin)| {
            let steps = history.start..=history.start + history.steps();
            steps.map(move |step| Steps { origin, length }.start(step))
        });
        Ok(Self { notes, times: times.map(|time| (time, log.date_of(time))).collect(), ..history })
    }
}

/// Step 1 begins at `origin`.
#[derive(Clone, Copy)]
struct Steps {
    origin: f64,
    length: f64,
}

type Rows = Vec<(Event, u64)>;

impl Steps {
    fn of(self, time: f64) -> usize {
        step_of(time - self.origin, self.length)
    }

    fn start(self, step: usize) -> f64 {
        self.origin + (step as f64 - 1.0) * self.length
    }

    /// The time since the start of its step.
    fn phase(self, time: f64) -> f64 {
        time - self.start(self.of(time))
    }

    /// The rows, and for each spell another at the start of each later step that it overlaps. One that
    /// goes on lasts as long as any other.
    fn spread(
        self,
        rows: impl Iterator<Item = EventRow> + Clone,
        to: Option<f64>,
    ) -> Result<Rows, Error> {
        // An end is not part of its spell.
        let before = |end: f64| {
            self.of(end).saturating_sub(usize::from(self.phase(end) <= ROUNDING * self.length))
        };
        let known = |row: EventRow| {
            self.of(row.event.time).max(if row.end.is_finite() { before(row.end) } else { 0 })
        };
        let last = rows.clone().map(known).max().unwrap_or(0).min(to.map_or(usize::MAX, before));
        let later = |row: &EventRow| self.of(row.event.time) + 1..before(row.end).min(last) + 1;
        let added = rows.clone().fold(0_usize, |sum, row| sum.saturating_add(later(&row).len()));
        if added > limits::SPELL_STEPS {
            return Err(Error::TooManySpellSteps(added));
        }
        let mut spread = Vec::new();
        for row in rows {
            if row.weight > 1.0 && !later(&row).is_empty() {
                return Err(Error::WeightedSpell);
            }
            let times =
                std::iter::once(row.event.time).chain(later(&row).map(|step| self.start(step)));
            spread.extend(times.map(|time| (Event { time, ..row.event }, row.weight as u64)));
        }
        spread.sort_by(|a, b| a.0.time.total_cmp(&b.0.time));
        Ok(spread)
    }

    /// How many events a step lacks for each that it has, if it lacks the phases that `is_lacking`
    /// and the whole steps `others` are like it. None if that is little.
    fn lack(self, others: &[(Event, u64)], is_lacking: impl Fn(f64) -> bool) -> Option<f64> {
        let lacking = others.iter().filter(|row| is_lacking(self.phase(row.0.time))).count() as f64;
        (lacking > MISSING_SHARE * others.len() as f64)
            .then(|| lacking / (others.len() as f64 - lacking))
    }

    /// Part of a step has fewer events than the whole, which would look like decay. The record reaches
    /// `to` if it `goes_on` after that, or if that is within the last step or at its end.
    fn drop_partial_last(
        self,
        rows: &mut Rows,
        to: Option<f64>,
        goes_on: bool,
        log: &EventLog,
    ) -> Option<String> {
        let last = rows.last()?.0.time;
        let start = rows.partition_point(|row| row.0.time < self.origin);
        let (step, cut) =
            (self.of(last), rows.partition_point(|row| self.of(row.0.time) < self.of(last)));
        let (others, own) = (rows.get(start..cut)?, &rows[cut..]);
        let end =
            match to.filter(|&to| goes_on || to <= self.start(step + 1) + ROUNDING * self.length) {
                Some(to) if self.of(to) > step => return None,
                Some(to) => self.lack(others, |phase| phase >= self.phase(to)).map(|_| to)?,
                None => {
                    let lack = self
                        .lack(others, |phase| phase > self.phase(last) + ROUNDING * self.length)?;
                    (lack * own.len() as f64 >= MISSING_EVENTS).then_some(last)?
                }
            };
        let note = format!(
            "the last step is left out, as the record ends at {}, after {:.0}% of it (rows: {})",
            log.show_time(end),
            100.0 * self.phase(end) / self.length,
            own.len()
        );
        rows.truncate(cut);
        Some(note)
    }

    /// The first step is taken as given, and the weights after part of one would look like growth.
    /// Its rows then say only who is present.
    fn drop_partial_first(self, rows: &mut Rows, log: &EventLog) -> Option<String> {
        let first = rows.first().map(|row| row.0.time).filter(|&first| first > self.origin)?;
        let cut = rows.partition_point(|row| self.of(row.0.time) == self.of(first));
        let lack =
            self.lack(&rows[cut..], |phase| phase < self.phase(first) - ROUNDING * self.length)?;
        (lack * cut as f64 >= MISSING_EVENTS).then(|| {
            rows[..cut].iter_mut().for_each(|row| row.0.time = f64::MIN);
            format!(
                "the first step is left out, as the record starts at {}, after {:.0}% of it (rows: {cut})",
                log.show_time(first),
                100.0 * self.phase(first) / self.length
            )
        })
    }
}
