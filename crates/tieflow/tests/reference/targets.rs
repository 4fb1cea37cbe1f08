//! Every effect's observed statistics against RSiena's committed ones. No reference folder is needed.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use libtest_mimic::{Failed, Trial};
use tieflow::saom::{Definition, Effect, Function, Model, ModelFile, catalogue};

const MODELS: [&str; 2] = ["discrete", "continuous"];
/// The short names of all of RSiena's effects.
const RSIENA_NAMES: &str = include_str!("rsiena_names.txt");
/// How the names start of the effects for which RSiena stops with an error, or needs a settings model.
const WITHOUT_TARGET: [&str; 3] = ["inPop_ego", "outOutDist2AvIntn", "setting"];

pub fn trials(workspace: &Path) -> Vec<Trial> {
    let workspace = workspace.to_owned();
    vec![Trial::test("rsiena::targets", move || all_agree(&workspace))]
}

/// One of RSiena's targets.
struct Target<'a> {
    variable: &'a str,
    function: Function,
    effect: Effect,
    value: f64,
    /// Whether it is marked as one where RSiena departs from its definition.
    departs: bool,
}

impl<'a> Target<'a> {
    fn of_line(line: &'a str) -> Result<Vec<Self>, Failed> {
        let cells: Vec<_> = line.split(';').collect();
        let (variable, effect) = (cells[0], Effect::new(cells[1])?);
        let main = effect.definitions().next().map_or(Function::Evaluation, Definition::function);
        let given = [main, Function::Endowment, Function::Creation].into_iter().zip(&cells[2..]);
        let target = |(function, cell): (Function, &&str)| {
            let (value, departs) = (cell.trim_start_matches('~').parse()?, cell.starts_with('~'));
            Ok(Self { variable, function, effect: effect.clone(), value, departs })
        };
        given.filter(|(_, cell)| !cell.is_empty()).map(target).collect()
    }
}

fn all_agree(workspace: &Path) -> Result<(), Failed> {
    let docs = fs::read_to_string(workspace.join("docs/rsiena.md"))?;
    let is_explained = |name| ["`", "("].iter().any(|end| docs.contains(&format!("`{name}{end}")));
    let (mut compared, mut faults) = (BTreeSet::new(), Vec::new());
    for name in MODELS {
        let stem = workspace.join("fixtures/coevolution/effects").join(name);
        let file = ModelFile::read(&stem.with_extension("toml"))?;
        let (groups, base) = (file.groups()?, file.specification()?);
        let text = fs::read_to_string(stem.with_extension("csv"))?;
        let targets = text.lines().skip(1).map(Target::of_line).collect::<Result<Vec<_>, _>>()?;
        for Target { variable, function, effect, value, departs } in targets.into_iter().flatten() {
            let name = effect.definitions().next().ok_or("an effect is empty")?.name;
            let label = format!("{variable};{effect};{function:?}");
            let specification = base.clone().function(variable, function, [effect]);
            let own = Model::new(&groups, &specification).map(|model| {
                let place = model.parameters().iter().position(|own| !own.is_basic_rate());
                place.map_or(f64::NAN, |place| model.targets()[place])
            });
            // RSiena's are stored with 10 digits.
            let agrees =
                matches!(own, Ok(own) if (own - value).abs() <= 1e-8 * value.abs().max(1.0));
            if agrees == departs {
                faults.push(format!(
                    "{label}: {own:?} for {}{value}",
                    if departs { "~" } else { "" }
                ));
            } else if departs && !is_explained(name) {
                faults.push(format!("{label} is not explained in docs/rsiena.md"));
            }
            compared.insert(name);
        }
    }
    let is_theirs = |name: &&str| RSIENA_NAMES.split_whitespace().any(|theirs| theirs == *name);
    let names = catalogue().map(|definition| definition.name).filter(is_theirs);
    let is_excused = |name: &str| WITHOUT_TARGET.iter().any(|start| name.starts_with(start));
    let wrong = names.filter(|name| compared.contains(name) == is_excused(name));
    faults
        .extend(wrong.map(|name| format!("{name} must have a target, or else be listed without")));
    if faults.is_empty() { Ok(()) } else { Err(faults.join("\n").into()) }
}
