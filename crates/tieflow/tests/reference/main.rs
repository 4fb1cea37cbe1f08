//! Agreement with RSiena and with plain implementations of the other models, whose results are in
//! the folder that `TIEFLOW_REFERENCE` names. Without it, only the tests named `rsiena::` run.

mod answers;
mod circle;
mod dcfm;
mod growth;
mod rsiena;
mod saom;
mod studies;
mod targets;

use std::path::Path;

use libtest_mimic::Arguments;

fn main() -> std::process::ExitCode {
    let reference = std::env::var_os("TIEFLOW_REFERENCE");
    let workspace = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let folder = workspace.join(reference.clone().unwrap_or_default());
    let families = [
        saom::trials,
        answers::trials,
        studies::trials,
        circle::trials,
        growth::trials,
        dcfm::trials,
    ];
    let trials = families.into_iter().flat_map(|trials| trials(&folder));
    let trials = trials.map(|trial| trial.with_ignored_flag(reference.is_none()));
    let trials = trials.chain(rsiena::trials(&workspace)).chain(targets::trials(&workspace));
    libtest_mimic::run(&Arguments::from_args(), trials.collect()).exit_code()
}
