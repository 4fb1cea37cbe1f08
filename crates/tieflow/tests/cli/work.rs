//! Jobs that are sent away as bytes give what they would have given here.

use std::path::Path;

use tieflow::saom::jobs::{Inputs, Job, ResultSink, Workers};
use tieflow::saom::message::{pack, unpack};
use tieflow::saom::{
    FitSettings, Method, ModelFile, Parameter, Run, RunError, SimulationSettings, Study,
};

/// Shares nothing with its sink but messages, and does the last job first.
struct Distant;

impl Workers for Distant {
    fn width(&self) -> Result<usize, RunError> {
        Ok(7)
    }

    fn perform(&self, jobs: &[Job], sink: &dyn ResultSink) -> Result<(), RunError> {
        let inputs: Inputs = unpack(&pack(&*jobs[0].inputs)?)?;
        for (index, job) in jobs.iter().enumerate().rev() {
            let output = inputs.perform(&unpack(&pack(&job.task)?)?, &())?;
            sink.deliver(index, unpack(&pack(&output)?)?);
        }
        Ok(())
    }
}

fn study(name: &str) -> Study {
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures/coevolution");
    ModelFile::read(&fixtures.join(name)).unwrap().study().unwrap()
}

#[test]
fn a_fit_on_distant_workers_is_the_local_one() {
    let (study, run) = (study("class/small.toml"), Run::new());
    let here = study.fit(Method::Auto, &run).unwrap();
    let there =
        study.fit(FitSettings { workers: Some(&Distant), ..FitSettings::default() }, &run).unwrap();
    assert!(here.has_converged() && pack(&here).unwrap() == pack(&there).unwrap());
}

#[test]
fn every_kind_of_study_arrives_whole() {
    for name in ["networks", "composition", "groups", "confirmation", "functions"] {
        let sent = study(&format!("kinds/{name}.toml"));
        let bytes = pack(&(sent.groups(), sent.specification())).unwrap();
        let (groups, specification): (Vec<_>, _) = unpack(&bytes).unwrap();
        let [sent, arrived] = [sent, Study::new(groups, specification).unwrap()].map(|study| {
            let value = |p: &Parameter| if p.is_basic_rate() { 0.5 } else { -0.1 };
            let theta = study.theta(&study.parameters().iter().map(value).collect::<Vec<_>>());
            let settings = SimulationSettings { runs: 5, ..SimulationSettings::default() };
            pack(&study.statistics(&theta.unwrap(), &settings, &Run::new()).unwrap()).unwrap()
        });
        assert!(sent == arrived, "{name}");
    }
}
