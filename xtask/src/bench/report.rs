//! A record as a table and plots.

use clap::ValueEnum;
use tieflow::report::{Axis, Cell, Chart, Document, Table, Vertical};

use super::record::{Entry, Record};
use super::row::{Figure, Gap, Goal, Outcome, Quantity, digits, duration};
use super::work::Name;

const TITLE: &str = "Speed and memory";

/// The whole report. Unless it `is_real`, it says that its figures mean nothing.
pub fn document(record: &Record, is_real: bool) -> Document {
    let mut document = Document::new(TITLE);
    if !is_real {
        document.warning(
            "A quick or unoptimised run only shows that the benchmarks work. The docs are unchanged.",
        );
    }
    add_table(&mut document, record);
    document.figure(peers(record).figure("CPU time beside the peers"));
    document.figure(sizes(record).figure("CPU time by size"));
    document
}

/// The table and its machine, for the docs.
pub fn markdown(record: &Record) -> String {
    let mut document = Document::new(TITLE);
    add_table(&mut document, record);
    if record.rows.is_empty() {
        document.paragraph("Nothing has been measured yet.");
    }
    let page: String = document.markdown_files("bench").into_iter().map(|(_, text)| text).collect();
    page.trim_start_matches(&format!("# {TITLE}")).trim().into()
}

fn add_table(document: &mut Document, record: &Record) {
    let machines = record.machines();
    let has_several = machines.len() > 1;
    if has_several {
        document
            .warning("These rows come from different hardware. Compare times on one machine only.");
    }
    let header = ["Name", "Work", "Times", "Result", "Range", "Goal", "Verdict", "Check"];
    let header = header.into_iter().chain(has_several.then_some("Machine"));
    let mut table = Table::new("Results and goals", header);
    for entry in &record.rows {
        let machine = machines.get_index_of(entry.setup.hardware.as_str()).filter(|_| has_several);
        table.row(cells(entry).map(Cell::from).into_iter().chain(machine.map(|k| (k + 1).into())));
    }
    document.table(table);
    for (number, (hardware, software)) in (1..).zip(machines) {
        let number = if has_several { format!(" {number}") } else { String::new() };
        let software = Vec::from_iter(software).join(", ");
        document.paragraph(format!("Machine{number}: {hardware}. Software: {software}."));
    }
}

fn cells(Entry { name, row, .. }: &Entry) -> [String; 8] {
    let unit = match row.quantity {
        Quantity::Speedup | Quantity::ThreadGain | Quantity::Growth(_) | Quantity::Cost => "×",
        Quantity::WallSeconds => " s",
        Quantity::Mebibytes => " MiB",
        Quantity::BytesPerContact => " bytes a contact",
        Quantity::StandardErrors => " s.e.",
        Quantity::DrawsPerSecond => " a second",
    };
    let goal = row.goal.map(|goal| match goal {
        Goal::AtLeast(least) => format!("≥ {least}{unit}"),
        Goal::AtMost(most) => format!("≤ {most}{unit}"),
    });
    let (verdict, check) = match &row.outcome {
        Outcome::Measured(Figure { value, check, .. }) => {
            (row.goal.map_or("", |goal| if goal.is_met(*value) { "met" } else { "MISSED" }), check)
        }
        Outcome::Gap(Gap::NotMeasured(reason)) => ("not measured", reason),
        Outcome::Gap(Gap::Failed(reason)) => ("FAILED", reason),
    };
    let figure = row.figure();
    [
        Some(name.to_string()),
        Some(row.work.clone()),
        figure.and_then(Figure::sides).map(|sides| sides.map(duration).join(" / ")),
        figure.map(|figure| digits(figure.value) + unit),
        figure.and_then(Figure::range).map(|range| range.map(digits).join(" to ")),
        goal,
        Some(verdict.into()),
        Some(check.clone()),
    ]
    .map(Option::unwrap_or_default)
}

/// The quantity and the two median times of each ratio that was measured under a name.
fn ratios(record: &Record, name: Name) -> impl Iterator<Item = (Quantity, [f64; 2])> {
    let rows = record.rows.iter().filter(move |entry| entry.name == name);
    rows.filter_map(|Entry { row, .. }| Some((row.quantity, row.figure()?.sides()?)))
}

fn peers(record: &Record) -> Chart {
    let chart = Chart::new(Axis::Logarithmic, "the peer's CPU seconds", "times as fast");
    Name::value_variants().iter().fold(chart.vertical(Vertical::Logarithmic), |chart, &name| {
        let speedups = ratios(record, name).filter(|(quantity, _)| *quantity == Quantity::Speedup);
        chart.points(&name.to_string(), speedups.map(|(_, [theirs, ours])| (theirs, theirs / ours)))
    })
}

fn sizes(record: &Record) -> Chart {
    let chart = Chart::new(Axis::Logarithmic, "actors, contacts or edges", "CPU seconds");
    // The features' sizes count things of too many kinds for one line.
    let names = Name::value_variants().iter().filter(|&&name| name != Name::Features);
    names.fold(chart.vertical(Vertical::Logarithmic), |chart, &name| {
        let points = ratios(record, name).filter_map(|(quantity, seconds)| match quantity {
            Quantity::Growth(sizes) => Some([1, 0].map(|k| (sizes[k] as f64, seconds[k]))),
            _ => None,
        });
        chart.line(&name.to_string(), points.flatten())
    })
}
