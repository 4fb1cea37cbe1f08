//! The one check of the columns that are not read. Each adds nothing to those that are, or is only a
//! remark and gets a note, or may bear on the result and is refused.

use csv::StringRecord;
use foldhash::HashSet;
use tieflow_graph::DAY;

use super::Purpose;
use super::columns::{Columns, Role};
use super::sample::{Column, STAMP, Sample, restarts};
use crate::cell::{is_missing, number};
use crate::error::Ambiguity;
use crate::time::{clock_time, is_date, time_of_day};

/// A column of words with more values than this is text, and no list of kinds.
const MOST_KINDS: usize = 12;
const PART_OF_TIME: &str = "may be part of the time; if so, make one column of the whole time";
/// What is known of a file beside its rows.
pub(super) struct Context<'a> {
    pub columns: &'a Columns,
    pub names: Option<&'a StringRecord>,
    pub purpose: Purpose,
    /// The times are dates.
    pub has_dates: bool,
    /// KONECT says that the third column rates each event, so that no value undoes it.
    pub has_ratings: bool,
    /// The user has listed the columns, and so has chosen those to leave out.
    pub is_settled: bool,
}

enum Verdict {
    /// It follows from the columns that are read.
    Redundant,
    /// It describes the events, and changes neither which happened nor when.
    Remark,
    /// Why it may bear on the result, and the role that would read it with what that means.
    Open(String, Option<(Role, &'static str)>),
}

impl Context<'_> {
    /// A note on the columns that were left out, if they are not all redundant.
    pub fn check(&self, mut sample: Sample) -> Result<Option<String>, Ambiguity> {
        let width = sample.rows.iter().map(|(_, cells)| cells.len()).max().unwrap_or(0);
        let restarts: Vec<_> = (0..width).map(|place| restarts(&sample.rows, place)).collect();
        sample.rows.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (rows, mut left_out, mut open) = (&sample.rows[..], Vec::new(), Vec::new());
        let is_read =
            |k: usize| self.columns.roles.get(k).is_some_and(|role| *role != Role::Skipped);
        // R and pandas write the names of the rows first, under no header.
        let row_names = usize::from(self.names.is_some_and(|names| names.get(0) == Some("")));
        for place in (row_names..width).filter(|&k| !is_read(k)) {
            let name = self.names.and_then(|names| names.get(place)).unwrap_or_default();
            let label =
                if name.is_empty() { format!("{}", place + 1) } else { format!("`{name}`") };
            match self.judge(place, &Column::new(name, place, rows, restarts[place]), rows) {
                Verdict::Redundant => {}
                Verdict::Open(why, role) if !self.is_settled => {
                    open.push((place, label, why, role))
                }
                _ => left_out.push(label),
            }
        }
        let mut open = open.into_iter();
        let Some((place, label, mut why, role)) = open.next() else {
            return Ok(match &left_out[..] {
                [] => None,
                [one] => Some(format!("column {one} is not used")),
                [some @ .., last] => {
                    Some(format!("columns {} and {last} are not used", some.join(", ")))
                }
            });
        };
        // Columns that matter together, as an end's date and time do, have no sure role each.
        let role = role.filter(|_| open.len() == 0);
        why.extend(open.map(|(_, label, ..)| format!(", and column {label} may matter too")));
        let choice = |(role, meaning): (Role, &str)| {
            // Beside a time of day, what was the time is the day.
            let time = if role == Role::Time { Role::Day } else { Role::Time };
            let columns = self.columns.with(self.columns.time, time).with(place, role);
            [columns.to_string(), meaning.into()]
        };
        let choices =
            role.into_iter().chain([(Role::Skipped, "to leave it out")]).map(choice).collect();
        Err(Ambiguity::Unread { why: format!("column {label} {why}"), choices })
    }

    fn judge(&self, place: usize, column: &Column, rows: &[(f64, StringRecord)]) -> Verdict {
        let Column { name, cells, values, .. } = column;
        let is_lasting = (name.is_end() || name.is_length()) && !name.is_remark();
        let is_copied = name.is(&["cc", "bcc"]);
        if values.is_empty()
            || cells.iter().all(|cell| *cell == cells[0]) && !is_lasting && !is_copied
        {
            return Verdict::Redundant;
        }
        let times: Vec<_> = rows.iter().map(|row| row.0).collect();
        let [sources, targets] =
            self.columns.nodes.map(|k| rows.iter().map(|row| &row.1[k]).collect::<Vec<_>>());
        // A name such as `type` counts for more than a pattern that a short file may have by chance.
        let describes = |nodes: &[&str]| {
            let least = if name.is_kind() || is_lasting { 20 } else { 0 };
            column.follows(nodes).is_some_and(|repeats| repeats >= least)
        };
        let is_time = name.is_time() || name.is_period();
        let is_of_a_node = describes(&sources) || describes(&targets);
        let ids: HashSet<_> = sources.iter().chain(&targets).copied().collect();
        let names_nodes = column.mostly(|cell| number(cell).is_none() && ids.contains(cell));

        let moments = || times.iter().map(|time| time.to_bits());
        // Rows of one pair at one time are repeats, unless this column tells them apart.
        let told_apart = || column.changes_within(moments().zip(sources.iter().zip(&targets)));
        let is_whole = self.has_dates || times[times.len() / 2] >= STAMP;
        let is_clock = |cell: &str| number(cell).is_none() && clock_time(cell).is_some();

        if is_copied || names_nodes && !name.is_remark() && *cells != sources && *cells != targets {
            Verdict::Open(
                "names further nodes".into(),
                Some((Role::Copied, "if they are targets too")),
            )
        } else if is_of_a_node
            && !is_time
            && !is_lasting
            && !column.has_numbers_below(0.0)
            && !column.has_stamps()
        {
            Verdict::Redundant
        } else if is_lasting || column.may_end(&times) {
            let role = if name.is_length() { Role::Duration(name.unit()) } else { Role::End };
            match self.purpose {
                Purpose::Edges => Verdict::Remark,
                _ => Verdict::Open(
                    "may say how long each event lasts".into(),
                    Some((role, "if it does")),
                ),
            }
        } else if name.is(&[""]) && column.may_start(&times) {
            open("may be the start of each event; if so, call it `time`, and the later one `end`")
        } else if is_time
            || is_whole && name.cycle().is_some()
            || column.mostly(|cell| is_date(cell) || is_clock(cell))
        {
            // Times to the second leave little to refine, and another clock may differ by zone.
            let is_coarse = !is_whole || times.iter().all(|time| time % 60.0 == 0.0);
            let refines = told_apart() > 0
                || is_coarse && !is_of_a_node && column.changes_within(moments()) > 0;
            match is_whole {
                true => self.judge_beside_dates(column, &times, refines),
                false => self.judge_beside_numbers(column, &times, refines),
            }
        } else if is_of_a_node && !column.has_numbers_below(0.0) || column.counts_rows() {
            Verdict::Redundant
        } else {
            // Whatever its name, it may be a clock if it tells many contacts apart.
            let may_be_clock = || {
                matches!(self.purpose, Purpose::Contacts | Purpose::Copy)
                    && !(self.has_ratings || name.is_remark())
                    && column.mostly(|cell| cell.starts_with(|c: char| c.is_ascii_digit()))
                    && told_apart() > 2.max(cells.len() / 50)
            };
            match self.judge_attribute(place, column, self.has_dates || times[0] >= STAMP) {
                Verdict::Remark if may_be_clock() => open(PART_OF_TIME),
                verdict => verdict,
            }
        }
    }

    /// A column that says something of each event. Times that are `whole` need no other column.
    fn judge_attribute(&self, place: usize, column: &Column, whole: bool) -> Verdict {
        let Column { name, cells, values, restarts } = column;
        let are_numbers = column.mostly(|cell| number(cell).is_some());
        // SNAP and KONECT put weights before the time, and nothing is usual after it.
        let is_unexplained = self.names.is_none() && place > self.columns.time;
        let filled = cells.iter().filter(|cell| !is_missing(cell)).count();
        if name.is_kind() {
            as_kinds(column)
        } else if name.is_remark() || column.identifies_rows() {
            Verdict::Remark
        } else if *restarts && !whole && !self.has_ratings {
            open(PART_OF_TIME)
        } else if are_numbers && is_unexplained && self.purpose != Purpose::Edges {
            open("may hold weights or durations; if so, call it `weight` or `duration`")
        } else if are_numbers {
            self.judge_numbers(column)
        } else if values.len() <= MOST_KINDS && filled >= 2 * values.len() {
            as_kinds(column)
        } else {
            Verdict::Remark
        }
    }

    /// A second time adds nothing to a date, unless it `refines` that or has a field that the date lacks.
    fn judge_beside_dates(&self, column: &Column, times: &[f64], refines: bool) -> Verdict {
        let lacks = |cycle: f64| times.iter().all(|time| time % cycle == 0.0);
        let is_clock = column.mostly(|cell| number(cell).is_none() && clock_time(cell).is_some());
        let is_named_so = column.name.has(&["time", "clock", "hour", "minute", "second"]);
        let has_seconds =
            |cell: &&str| time_of_day(cell).is_some_and(|seconds| seconds % 60.0 != 0.0);
        let is_finer = (is_clock || is_named_so && !column.mostly(is_date)) && lacks(DAY)
            || column.name.cycle().is_some_and(lacks) && !column.has_stamps()
            || lacks(60.0) && column.values.iter().any(has_seconds);
        if !(refines || is_finer) {
            return Verdict::Redundant;
        }
        let is_readable =
            is_clock && lacks(DAY) && self.has_dates && self.columns.place(&Role::Day).is_none();
        let role = is_readable.then_some((Role::Time, "if it is the time of day"));
        Verdict::Open(PART_OF_TIME.into(), role)
    }

    /// A second time adds nothing if the first is the finer, and does not start again with it.
    fn judge_beside_numbers(&self, column: &Column, times: &[f64], refines: bool) -> Verdict {
        let (first, last) = (times[0], times[times.len() - 1]);
        let why = PART_OF_TIME.to_owned();
        let changes = column.cells.windows(2).filter(|two| two[0] != two[1]).count();
        let falls = column.readings().windows(2).filter(|two| two[1] < two[0]).count();
        // A day of the week or month starts again now and then.
        let days = ((last - first) / DAY) as usize;
        if !refines && changes < column.values.len().max(days + 2) && falls <= 1 + days / 7 {
            return Verdict::Redundant;
        }
        let is_day = column.name.has(&["day", "date"]) && self.columns.place(&Role::Day).is_none();
        Verdict::Open(
            why,
            is_day.then_some((Role::Day, "if the times are seconds within that day")),
        )
    }

    /// Numbers may be weights, of which 0 is no event, or signs.
    fn judge_numbers(&self, column: &Column) -> Verdict {
        let is_signed = column.has_numbers_below(0.0);
        let is_open = match self.purpose {
            Purpose::Counts => true,
            Purpose::Waves => column.has_numbers_below(f64::MIN_POSITIVE),
            _ if self.has_ratings => false,
            _ if is_signed => column.values.len() <= 3,
            _ => column.has_numbers_below(f64::MIN_POSITIVE),
        };
        let is_binary =
            column.values.iter().all(|cell| number(cell).is_some_and(|n| n.abs() == 1.0));
        let (why, role) = match is_signed {
            _ if !is_open => return Verdict::Remark,
            true if is_binary => ("may hold signs", Some((Role::Change, "if -1 removes a tie"))),
            true => ("has negative numbers, which may be no ties", None),
            false => ("may hold weights", Some((Role::Weight, "if it does, and 0 is no event"))),
        };
        Verdict::Open(why.into(), role)
    }
}

fn open(why: &str) -> Verdict {
    Verdict::Open(why.into(), None)
}

fn as_kinds(column: &Column) -> Verdict {
    let shown: Vec<_> = column.values.iter().take(3).map(|value| format!("`{value}`")).collect();
    let why = format!("may hold kinds of event, such as {}", shown.join(", "));
    Verdict::Open(
        why,
        Some((Role::Kind(column.values[0].into()), "to read only rows of that kind")),
    )
}
