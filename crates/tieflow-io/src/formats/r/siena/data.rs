//! RSiena's data objects as panels. RSiena matches actors by their position, so they are numbered.

use std::rc::Rc;

use tieflow_graph::{Actors, Panel};

use super::edits::{has_other_range, is_off_centre};
use super::fields::{Named, flag, numbers, variable_name};
use super::group::{Group, is_centered, node_sets};
use crate::error::Cause;
use crate::formats::r::object::Object;
use crate::sheet::graph::check_node_count;

pub(super) const CLASSES: [&str; 3] = ["sienaGroup", "sienadata", "siena"];
const LISTS: [&str; 6] =
    ["depvars", "cCovars", "vCovars", "dycCovars", "dyvCovars", "compositionChange"];
/// `sienaNet` is the older class of a dependent variable.
const DEPENDENT: [&str; 2] = ["sienaDependent", "sienaNet"];
const COVARIATE: [&str; 2] = ["coCovar", "varCovar"];
const DYADIC: [&str; 2] = ["coDyadCovar", "varDyadCovar"];
const RELATIONS: [&str; 3] = ["higher", "disjoint", "atLeastOne"];
const COMPOSITION: [&str; 1] = ["compositionChange"];

/// What RSiena's saved objects hold.
#[derive(Clone, Debug, Default)]
pub struct SienaData {
    /// The name of the data object in its file. Variables that are in no data object yet have none.
    pub object: Option<String>,
    /// One panel, or one for each group of a `sienaGroup`. Covariates are as they were observed.
    pub groups: Vec<Panel>,
    /// The covariates that are declared not to be centred.
    pub uncentered: Vec<String>,
    /// The dependent variables, in the object's order.
    pub dependent: Vec<SienaVariable>,
    /// The number of periods in each group.
    pub periods: Vec<usize>,
    /// Whether it has joiners and leavers, of any set of nodes.
    pub has_composition: bool,
    /// The `option` of those among the actors.
    pub composition_option: Option<usize>,
    /// Those that hold in all groups; none unless there is a data object.
    relations: Option<Vec<(&'static str, String)>>,
}

/// What a data object declares of a dependent variable, or has found in it.
#[derive(Clone, Debug)]
pub struct SienaVariable {
    /// Its name in a panel.
    pub name: String,
    /// Its name in R.
    pub label: String,
    /// `type`: `oneMode`, `bipartite`, `behavior` or `continuous`.
    pub kind: String,
    /// Whether it is `symmetric` in every group.
    pub is_symmetric: bool,
    /// Whether it has `allowOnly` in any group.
    pub allow_only: bool,
    /// `uponly` and `downonly`, for each period of all groups.
    pub one_way: Vec<[bool; 2]>,
    /// `distance`, likewise.
    pub distances: Vec<f64>,
}

impl SienaVariable {
    /// Whether it is a behaviour with real values.
    pub fn is_continuous(&self) -> bool {
        self.kind == "continuous"
    }

    /// Whether it has one mode or two, and so is no behaviour.
    pub fn is_network(&self) -> bool {
        matches!(&*self.kind, "oneMode" | "bipartite")
    }
}

fn is_any(object: &Object, classes: &[&str]) -> bool {
    classes.iter().any(|class| object.is(class))
}

impl SienaData {
    /// Whether `higher`, `disjoint` or `atLeastOne` holds of two networks, if a data object says.
    pub fn holds(&self, relation: &str, [first, second]: [&str; 2]) -> Option<bool> {
        let names = variable_name(&format!("{first},{second}"));
        Some(self.relations.as_ref()?.iter().any(|own| (own.0, &own.1) == (relation, &names)))
    }

    pub(super) fn of_data_object((name, data): Named) -> Result<Self, Cause> {
        let mut siena = Self { object: Some(name), ..Self::default() };
        let groups: Vec<Named> = match data.is("sienaGroup") {
            true => data.named_items().collect(),
            false => vec![(String::new(), data)],
        };
        for (group, own) in groups {
            let held = relations(own);
            siena.relations.get_or_insert_with(|| held.clone()).retain(|own| held.contains(own));
            let lists = LISTS.iter().filter_map(|list| own.item(list));
            let variables = lists.flat_map(Object::named_items);
            let variables: Vec<_> =
                variables.map(|(name, own)| (variable_name(&name), own)).collect();
            siena.add(
                group,
                &variables,
                data.attribute("vCovarMean").filter(|_| data.is("sienaGroup")),
            )?;
        }
        if siena.groups.is_empty() { Err(Cause::Empty) } else { Ok(siena) }
    }

    /// The variables among these objects, if one of them is a dependent variable.
    pub(super) fn of_variables(objects: &[(String, Rc<Object>)]) -> Result<Option<Self>, Cause> {
        let variables = objects.iter().filter(|(name, _)| !name.is_empty());
        let variables: Vec<_> = variables.map(|(name, own)| (name.clone(), &**own)).collect();
        if !variables.iter().any(|(_, own)| is_any(own, &DEPENDENT)) {
            return Ok(None);
        }
        let mut siena = Self::default();
        siena.add(String::new(), &variables, None).map(|()| Some(siena))
    }

    /// `means` are those at which a `sienaGroup` has centred its covariates.
    fn add(&mut self, group: String, all: &[Named], means: Option<&Object>) -> Result<(), Cause> {
        let of = |classes: &'static [&str]| all.iter().filter(move |(_, own)| is_any(own, classes));
        let (_, first) = of(&DEPENDENT).next().ok_or(Cause::Empty)?;
        let count = first.attribute("netdims").and_then(Object::number).unwrap_or(0.0) as usize;
        let panel = Panel { group, ..Panel::new(Actors::numbered(check_node_count(count)?)) };
        let mut study = Group::new(panel, node_sets(first)[0].clone());
        let named = |name: &str| {
            let name = name.to_owned();
            move |why| Cause::SienaVariable { name, why }
        };
        for (name, variable) in of(&DEPENDENT) {
            study.add_dependent(name, variable).map_err(named(name))?;
            self.declare(name, variable);
            if variable.text("type") == "behavior" && has_other_range(variable) {
                study.note_edit(name);
            }
        }
        let mut edited = Vec::new();
        for (name, covariate) in of(&COVARIATE) {
            let shared = means.and_then(|means| {
                let place = means.names(0)?.iter().position(|own| variable_name(own) == *name)?;
                means.numbers()?.get(place).copied()
            });
            let mean = shared.or_else(|| covariate.attribute("mean")?.number());
            let mean = mean.filter(|_| is_centered(covariate));
            if mean.is_some() && means.is_none() && is_off_centre(covariate) {
                study.add_edited_covariate(name, covariate).map_err(named(name))?;
                edited.push(name.clone());
            } else {
                let mean = mean.unwrap_or(0.0);
                study.add_covariate(name, covariate, mean, means.is_some()).map_err(named(name))?;
            }
        }
        for (name, covariate) in of(&DYADIC) {
            study.add_dyadic(name, covariate).map_err(named(name))?;
        }
        for (name, composition) in of(&COMPOSITION) {
            let option = study.add_composition(composition).map_err(named(name))?;
            self.has_composition = true;
            if option.is_some_and(|own| *self.composition_option.get_or_insert(own) != own) {
                return Err(named(name)("the groups differ in its `option`"));
            }
        }
        let uncentered = of(&COVARIATE).chain(of(&DYADIC)).filter(|(_, own)| !is_centered(own));
        if self.groups.is_empty() {
            self.uncentered = uncentered.map(|(name, _)| name.clone()).chain(edited).collect();
        }
        self.groups.push(study.panel);
        let waves = numbers(first.attribute("netdims")).get(2).copied().unwrap_or(0.0);
        self.periods.push((waves as usize).saturating_sub(1));
        Ok(())
    }

    /// Adds what one group declares of a dependent variable.
    fn declare(&mut self, name: &str, variable: &Object) {
        let own = match self.dependent.iter().position(|known| known.name == name) {
            Some(place) => &mut self.dependent[place],
            None => self.dependent.push_mut(SienaVariable {
                name: name.into(),
                label: Some(variable.text("name"))
                    .filter(|own| variable_name(own) == name)
                    .unwrap_or(name.into()),
                kind: variable.text("type"),
                is_symmetric: true,
                allow_only: false,
                one_way: Vec::new(),
                distances: Vec::new(),
            }),
        };
        own.is_symmetric &= flag(variable.attribute("symmetric")) == Some(true);
        own.allow_only |= flag(variable.attribute("allowOnly")) != Some(false);
        let [up, down] = ["uponly", "downonly"].map(|own| numbers(variable.attribute(own)));
        own.one_way.extend(up.iter().zip(down).map(|(&up, &down)| [up > 0.0, down > 0.0]));
        own.distances.extend(numbers(variable.attribute("distance")));
    }
}

/// The relations that a group has, each with its networks as in `a,b`.
fn relations(group: &Object) -> Vec<(&'static str, String)> {
    let of = |relation| {
        let pairs = group.attribute(relation);
        let names = pairs.and_then(|own| own.names(0)).into_iter().flatten();
        let held = names.zip(numbers(pairs)).filter(|&(_, &holds)| holds > 0.0);
        held.map(move |(names, _)| (relation, variable_name(&names)))
    };
    RELATIONS.into_iter().flat_map(of).collect()
}
