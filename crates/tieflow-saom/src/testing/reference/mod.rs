//! Every effect has RSiena's targets and change statistics, but for the listed departures.
//!
//! RSiena's numbers are in `saom/all-effects` of the folder that `TIEFLOW_REFERENCE` names.
//! `TIEFLOW_EFFECTS` can list the short names to compare, with commas between them.

mod panel;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde::Deserialize;
use tieflow_graph::Panel;

use crate::{Change, Effect, Function, Specification, Study, definition};

const DEPARTURES: &str = include_str!("departures.txt");
/// The rows shown of each effect and field that differs.
const SHOWN: usize = 3;

/// RSiena's numbers for one effect on one variable.
#[derive(Deserialize)]
struct Row {
    variable: String,
    function: String,
    short_name: String,
    effect: String,
    target: f64,
    /// The target by the formula of RSiena's manual, where that differs.
    manual: Option<f64>,
    default_p: Option<f64>,
    endowment: Option<f64>,
    creation: Option<f64>,
    /// By ego: a value for each alter, or for a step down, none and a step up.
    #[serde(default)]
    changes: BTreeMap<String, Vec<Option<f64>>>,
    /// How those follow from RSiena's own statistic.
    #[serde(default)]
    relation: String,
}

fn agree(own: f64, theirs: f64) -> bool {
    (own - theirs).abs() <= 1e-6 * theirs.abs().max(1e-2)
}

struct Comparison<'a> {
    panel: &'a Panel,
    base: &'a Specification,
    row: &'a Row,
}

impl Comparison<'_> {
    /// The study that has this effect alone, and the effect's target.
    fn study(&self, function: Function) -> Result<(Study, f64), String> {
        let Row { variable, effect, .. } = self.row;
        let listed = self.base.clone().parse(variable, function, [effect]);
        let study = Study::new([self.panel.clone()], listed.map_err(|e| e.to_string())?);
        let study = study.map_err(|e| e.to_string())?;
        let place = (0..study.parameters().len()).find(|&k| !study.model().is_basic_rate(k));
        let target = study.model().targets()[place.unwrap()];
        Ok((study, target))
    }

    /// Each field, and how it differs if it does.
    fn fields(&self) -> Vec<(&'static str, Result<(), String>)> {
        let row = self.row;
        let function = match &*row.function {
            "rate" => Function::Rate,
            "gmm" => Function::Gmm,
            _ => Function::Evaluation,
        };
        let (study, target) = match self.study(function) {
            Ok(found) => found,
            Err(refusal) => return vec![("refused", Err(refusal))],
        };
        let compare = |own, theirs| match agree(own, theirs) {
            true => Ok(()),
            false => Err(format!("{own}, and RSiena {theirs}")),
        };
        let target = match row.manual {
            Some(manual) if agree(target, manual) => Ok(()),
            Some(manual) => compare(target, row.target).map_err(|e| format!("{e} or {manual}")),
            None => compare(target, row.target),
        };
        let sided = |function, theirs: Option<f64>| {
            theirs.map_or(Ok(()), |theirs| compare(self.study(function)?.1, theirs))
        };
        vec![
            ("target", target),
            ("endowment", sided(Function::Endowment, row.endowment)),
            ("creation", sided(Function::Creation, row.creation)),
            ("changes", self.changes(&study)),
            ("default", self.default()),
        ]
    }

    fn changes(&self, study: &Study) -> Result<(), String> {
        let theta = study.theta(&vec![0.1; study.parameters().len()]).unwrap();
        let variable = study.variable(&self.row.variable).unwrap();
        for (id, expected) in &self.row.changes {
            let ego = self.panel.actors.position(id).unwrap();
            let choices = study.choices(&theta, study.start(0).unwrap(), variable, ego).unwrap();
            for (&change, &own) in choices.changes.iter().zip(choices.statistics.column(0)) {
                let theirs = match change {
                    Change::Toggle(alter) => expected[alter],
                    Change::Down => expected[0],
                    Change::Up => expected[2],
                    Change::None => None,
                };
                if let Some(theirs) = theirs.filter(|&theirs| !agree(own, theirs)) {
                    let relation = &self.row.relation;
                    return Err(format!(
                        "{id} {change:?}: {own}, and RSiena {theirs} ({relation})"
                    ));
                }
            }
        }
        Ok(())
    }

    fn default(&self) -> Result<(), String> {
        let term = &Effect::new(&self.row.effect).unwrap().factors[0];
        let (own, theirs) = (term.definition.p.map(|p| p.default), self.row.default_p.or(term.p));
        // A row has no `p` where the manual gives it no meaning.
        if theirs.is_none() || own == theirs {
            Ok(())
        } else {
            Err(format!("p is {own:?}, and RSiena's {theirs:?}"))
        }
    }
}

/// The rows of effects and statistics.
fn rows(folder: &Path) -> Vec<Row> {
    let read = |file| std::fs::read_to_string(folder.join(file)).unwrap();
    let parse = |file| serde_json::from_str::<Vec<Row>>(&read(file)).unwrap();
    let all = ["expected.json", "extra.json"].into_iter().flat_map(parse);
    all.collect()
}

/// Each listed pair of a short name and a field.
fn departures() -> BTreeSet<(&'static str, &'static str)> {
    let lines = DEPARTURES.lines().filter(|line| !line.starts_with('#'));
    let pairs = lines.filter_map(|line| line.split_once(' '));
    pairs.flat_map(|(name, fields)| fields.split(' ').map(move |field| (name, field))).collect()
}

#[test]
#[ignore = "needs TIEFLOW_REFERENCE"]
fn all_effects_agree_with_rsiena() {
    let workspace = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let reference = std::env::var("TIEFLOW_REFERENCE").expect("TIEFLOW_REFERENCE is not set");
    let folder = workspace.join(reference).join("saom/all-effects");
    let names = std::env::var("TIEFLOW_EFFECTS").ok();
    let is_chosen = |name: &str| names.as_ref().is_none_or(|all| all.split(',').any(|n| n == name));
    let ((panel, base), rows) = (panel::read(&folder), rows(&folder));

    let (mut missing, mut differences) = (BTreeSet::new(), BTreeMap::<_, Vec<_>>::new());
    for row in rows.iter().filter(|row| is_chosen(&row.short_name)) {
        if definition(&row.short_name).is_err() {
            missing.insert(&*row.short_name);
            continue;
        }
        for (field, outcome) in (Comparison { panel: &panel, base: &base, row }).fields() {
            if let Err(difference) = outcome {
                let line = format!("{} of {}: {difference}", row.effect, row.variable);
                differences.entry((&*row.short_name, field)).or_default().push(line);
            }
        }
    }

    let mut faults = Vec::new();
    for (name, field) in departures().into_iter().filter(|(name, _)| is_chosen(name)) {
        if differences.remove(&(name, field)).is_none() {
            faults.push(format!("{name} {field} is listed as a departure, but agrees"));
        }
    }
    for ((name, field), lines) in differences {
        let shown = lines[..lines.len().min(SHOWN)].join("\n    ");
        faults.push(format!("{name} {field}, in {} rows\n    {shown}", lines.len()));
    }
    faults.extend(missing.into_iter().map(|name| format!("{name} is not in the catalogue")));
    let page = std::fs::read_to_string(workspace.join("docs/rsiena.md")).unwrap();
    let is_explained =
        |name: &str| ['`', '('].iter().any(|end| page.contains(&format!("`{name}{end}")));
    let names: BTreeSet<_> = departures().into_iter().map(|(name, _)| name).collect();
    let unexplained = names.into_iter().filter(|name| is_chosen(name) && !is_explained(name));
    faults.extend(unexplained.map(|name| format!("{name} is not explained in docs/rsiena.md")));
    assert!(faults.is_empty(), "{} differences:\n{}", faults.len(), faults.join("\n"));
}
