//! The order of the columns of a file without a header, judged from their values.

use foldhash::HashSet;

use super::Purpose;
use super::columns::{Columns, Role};
use super::fields::is_time_of_day;
use crate::dialect::Row;
use crate::error::Ambiguity;
use crate::time::{is_date, parse_time};

/// Fewer rows than this say too little about which columns share their values.
const ROWS_TO_COMPARE: usize = 20;

/// The places of the time and the two nodes among the columns that may hold them.
#[derive(Clone, Copy)]
struct Order {
    time: usize,
    nodes: [usize; 2],
}

/// The columns are `time source target ...`, as in SocioPatterns, or `source target ... time`, as in
/// SNAP and KONECT, whichever the rows allow. If they allow both, the purpose decides.
pub(super) fn columns_of(
    rows: &[Row],
    width: usize,
    purpose: Purpose,
) -> Result<Columns, Ambiguity> {
    let skipped = usize::from(has_row_numbers(rows, width));
    let rows: Vec<_> = rows.iter().map(|row| &row.cells).filter(|row| row.len() >= width).collect();
    let width =
        (0..width).rfind(|&k| rows.iter().any(|row| !row[k].is_empty())).map_or(0, |last| last + 1);
    let profile = |&k: &usize| Profile::of(rows.iter().map(|row| &row[k]).collect());
    let mut places: Vec<_> = (skipped..width).collect();
    let mut profiles: Vec<_> = places.iter().map(profile).collect();
    // A date and the time of day after it count as one column.
    let clock = (1..places.len()).find(|&k| profiles[k].is_time_of_day && profiles[k - 1].is_stamp);
    let clock = clock.map(|k| (profiles.remove(k), places.remove(k)).1);
    let columns = |order: Order| {
        let place = |k: usize| places.get(k).copied().unwrap_or(width + k - places.len().min(k));
        let mut roles = vec![Role::Skipped; width.max(place(2) + 1)];
        (roles[place(order.nodes[0])], roles[place(order.nodes[1])]) = (Role::Source, Role::Target);
        roles[place(order.time)] = Role::Time;
        if let Some(clock) = clock.filter(|&clock| clock == place(order.time) + 1) {
            (roles[clock - 1], roles[clock]) = (Role::Day, Role::Time);
        }
        Columns::new(roles).ok_or(Ambiguity::UnclearColumns)
    };

    let first = Order { time: 0, nodes: [1, 2] };
    if places.len() < 3 {
        return columns(first);
    }
    let last = Order { time: places.len() - 1, nodes: [0, 1] };
    let expects_first = match purpose {
        Purpose::Contacts => true,
        Purpose::Copy => profiles[0].rises,
        Purpose::Edges | Purpose::Counts | Purpose::Waves => false,
    };
    let usual = if expects_first { [first, last] } else { [last, first] };
    if let Some(order) = usual.into_iter().find(|order| order.fit(&profiles)) {
        return columns(order);
    }
    let times: Vec<_> = (0..places.len()).filter(|&k| profiles[k].could_be_time).collect();
    // Without another column that could be the time, the fault is in the times themselves.
    if times.iter().all(|&time| time == usual[0].time) {
        return columns(usual[0]);
    }
    // Of the other orders, only one that leaves no column over is sure enough to suggest.
    let middle = Order { time: 1, nodes: [0, 2] };
    let after_ids = Order { time: 2, nodes: [0, 1] };
    match places.len() {
        3 if middle.fit(&profiles) => Err(Ambiguity::ColumnOrder(columns(middle)?.to_string())),
        4.. if profiles[2].is_stamp && after_ids.fit(&profiles) => columns(after_ids),
        _ => Err(Ambiguity::UnclearColumns),
    }
}

impl Order {
    /// Whether the values are consistent with this order.
    fn fit(&self, profiles: &[Profile]) -> bool {
        let (time, [a, b]) = (&profiles[self.time], self.nodes.map(|k| &profiles[k]));
        // The two nodes come from one population, and the time does not.
        let (between_nodes, with_time) = (a.overlap(b), time.overlap(a).max(time.overlap(b)));
        let time_is_an_id = time.rows >= ROWS_TO_COMPARE
            && match time.rises {
                true => between_nodes < 0.05 && with_time > 0.3,
                false => {
                    with_time > 2.0 * between_nodes + 0.05
                        || (a.rises || b.rises) && with_time > between_nodes
                }
            };
        let is_a_time = |id: &Profile| {
            let is_telling = id.values.len() >= ROWS_TO_COMPARE
                || id.rows >= 3 && !time.rises && with_time > 0.0;
            id.is_time_of_day || id.rises && between_nodes < 0.05 && is_telling
        };
        // Long ids look like Unix times, but then both columns do, or they share values.
        let mut others = (0..profiles.len()).filter(|k| !self.nodes.contains(k));
        let is_stamp_elsewhere = a.is_stamp != b.is_stamp && between_nodes < 0.05
            || !time.is_stamp && others.any(|k| profiles[k].is_stamp);
        // A weight may come last, and a start and an end may come first.
        let is_clock = |k: usize| profiles[k].rises && profiles[k].values.len() >= ROWS_TO_COMPARE;
        let has_better_time = !time.is_stamp
            && !time.rises
            && (0..profiles.len()).any(|k| {
                !self.nodes.contains(&k)
                    && is_clock(k)
                    && profiles[k].values.len() > 2 * time.values.len()
            })
            || !time.is_stamp && a.is_stamp && b.is_stamp && profiles.len() > 3;
        let is_partner = |k: usize| {
            a.overlap(&profiles[k]).max(b.overlap(&profiles[k])) > 2.0 * between_nodes + 0.2
        };
        let has_better_nodes = time.rows >= ROWS_TO_COMPARE
            && (0..profiles.len())
                .any(|k| k != self.time && !self.nodes.contains(&k) && is_partner(k));
        time.could_be_time
            && !has_better_nodes
            && !(has_better_time
                || time_is_an_id
                || is_a_time(a)
                || is_a_time(b)
                || is_stamp_elsewhere)
    }
}

/// Whether the first of more columns than events need only counts the rows.
pub(super) fn has_row_numbers(rows: &[Row], width: usize) -> bool {
    let counts_from =
        |first: u32| (first..).zip(rows).all(|(k, row)| row.cells[0] == k.to_string());
    width > 3 && rows.len() > 2 && (counts_from(0) || counts_from(1))
}

/// What one column of a sample looks like.
struct Profile<'a> {
    rows: usize,
    values: HashSet<&'a str>,
    /// Most of its first values are numbers or dates.
    could_be_time: bool,
    /// Most of them are dates, or as large as Unix times.
    is_stamp: bool,
    is_time_of_day: bool,
    /// It never falls, and does not stay the same.
    rises: bool,
}

impl<'a> Profile<'a> {
    fn of(cells: Vec<&'a str>) -> Self {
        let first = &cells[..cells.len().min(25)];
        let mostly = |test: fn(&str) -> bool| {
            2 * first.iter().filter(|cell| test(cell)).count() > first.len()
        };
        let times: Vec<_> = cells.iter().filter_map(|cell| parse_time(cell)).collect();
        Self {
            rows: cells.len(),
            values: cells.iter().copied().collect(),
            could_be_time: mostly(|cell| crate::cell::number(cell).is_some() || is_date(cell)),
            is_stamp: mostly(|cell| {
                cell.parse::<f64>().map_or_else(|_| is_date(cell), |time| time >= 1e8)
            }),
            is_time_of_day: mostly(is_time_of_day),
            rises: times.is_sorted() && times.first() < times.last(),
        }
    }

    /// The values in both columns, as a share of those in either.
    fn overlap(&self, other: &Self) -> f64 {
        self.values.intersection(&other.values).count() as f64
            / self.values.union(&other.values).count().max(1) as f64
    }
}
