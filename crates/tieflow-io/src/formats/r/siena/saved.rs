//! Finding RSiena's objects among those of a file.

use std::rc::Rc;

use super::fields::Named;
use super::{SienaData, SienaEffect, SienaEstimator, SienaRules, data, effects};
use crate::error::Cause;
use crate::formats::r::item_name;
use crate::formats::r::object::Object;

/// How deep in plain lists an object is looked for.
const DEPTH: usize = 2;

/// The objects of each kind, with their names. One that cannot be used is a fault only if it is
/// chosen.
#[derive(Default)]
pub(crate) struct Found {
    pub data: Vec<(String, Result<SienaData, Cause>)>,
    pub effects: Vec<(String, Result<Vec<SienaEffect>, Cause>)>,
    pub rules: Vec<(String, Result<SienaRules, Cause>)>,
    pub estimators: Vec<(String, Result<SienaEstimator, Cause>)>,
}

/// Variables that are in no data object count as one without a name, if there is no other.
pub(in crate::formats::r) fn find(objects: &[(String, Rc<Object>)]) -> Found {
    let mut found = Found::default();
    objects.iter().for_each(|(name, object)| found.add((name.clone(), object), DEPTH));
    if found.data.is_empty() {
        found
            .data
            .extend(SienaData::of_variables(objects).transpose().map(|own| (String::new(), own)));
    }
    found
}

impl Found {
    fn add(&mut self, (name, object): Named, depth: usize) {
        let classes = object.classes();
        let is = |wanted: &[&str]| classes.iter().any(|class| wanted.contains(&&**class));
        if is(&data::CLASSES) {
            self.data.push((name.clone(), SienaData::of_data_object((name.clone(), object))));
        } else if is(&["sienaEffects"]) && object.item("requested").is_none() {
            // One with that column is a part of a fit.
            self.effects.push((name.clone(), effects::read(object)));
        }
        if is(&["sienaAlgorithm", "sienaModel"]) {
            self.rules.push((name.clone(), Ok(SienaRules::read(object))));
        }
        if is(&["sienaAlgorithm", "sienaAlgorithmSettings"]) {
            self.estimators.push((name.clone(), Ok(SienaEstimator::read(object))));
        }
        if classes.is_empty() && depth > 0 {
            let items = object.named_items();
            items.for_each(|(own, item)| self.add((item_name(&name, &own), item), depth - 1));
        }
    }
}
