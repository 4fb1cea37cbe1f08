//! Jobs that are sent away as bytes give what they would have given here.

use std::path::Path;

use tieflow::saom::parcel::{pack, unpack};
use tieflow::saom::work::{Customer, Job, Study, Workers};
use tieflow::saom::{Error, FitSettings, ModelFile, fit, fit_on};

/// Shares nothing with its customer but parcels, and does the last job first.
struct Distant;

impl Workers for Distant {
    fn width(&self) -> Result<usize, Error> {
        Ok(7)
    }

    fn perform(&self, jobs: &[Job], customer: &dyn Customer) -> Result<(), Error> {
        let study: Study = unpack(&pack(&*jobs[0].study)?)?;
        for (index, job) in jobs.iter().enumerate().rev() {
            let product = study.perform(&unpack(&pack(&job.task)?)?, &())?;
            customer.deliver(index, unpack(&pack(&product)?)?);
        }
        Ok(())
    }
}

#[test]
fn a_fit_on_distant_workers_is_the_local_one() {
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures/coevolution");
    for name in ["class/model", "kinds/networks", "kinds/composition", "kinds/groups"] {
        let file = ModelFile::read(&fixtures.join(name).with_extension("toml")).unwrap();
        let study = Study::new(file.groups().unwrap(), file.specification());
        let settings = FitSettings { method: file.method(), ..FitSettings::default() };
        let here = fit(study.model().unwrap(), &settings, &()).unwrap();
        let there = fit_on(&Distant, &study, &settings, &()).unwrap();
        assert!(here.converged && pack(&here).unwrap() == pack(&there).unwrap(), "{name}");
    }
}
