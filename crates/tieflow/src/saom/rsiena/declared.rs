//! What a data object says of the model.

use tieflow_io::{SienaData, SienaVariable};
use tieflow_saom::{ModelRecord, Relation, VariableRecord, WhileAbsent};
use toml::Table;

/// The treatments of joiners and leavers, by RSiena's `option` from 1.
const OPTIONS: [WhileAbsent; 4] =
    [WhileAbsent::Filled, WhileAbsent::MissingAfter, WhileAbsent::Missing, WhileAbsent::AsGiven];

/// The keys that a model of these data needs to mean what it does in RSiena, by kind of variable
/// and name.
pub(in crate::saom) fn declared_keys(data: &SienaData) -> Table {
    Table::try_from(declared(data)).unwrap_or_default()
}

/// Every variable of the data, with no effects.
pub(super) fn declared(data: &SienaData) -> ModelRecord {
    let mut record = ModelRecord::default();
    for variable in &data.dependent {
        let kind = if variable.is_network() { &mut record.network } else { &mut record.behavior };
        kind.insert(variable.name.clone(), dependent(data, variable));
    }
    let covariate = |name: &String| {
        let centered = data.uncentered.contains(name).then_some(false);
        (name.clone(), VariableRecord { centered, ..VariableRecord::default() })
    };
    for panel in data.groups.iter().take(1) {
        record.covariate = panel.covariates.iter().map(|v| covariate(&v.name)).collect();
        record.dyadic = panel.dyadic.iter().map(|w| covariate(&w.name)).collect();
    }
    record
}

fn dependent(data: &SienaData, variable: &SienaVariable) -> VariableRecord {
    // RSiena counts the changes of absent actors, so it may see both directions where we see one.
    let is_two_way = data.has_composition && !variable.one_way.as_flattened().contains(&true);
    // It applies the option to one-mode networks alone.
    let option = match data.composition_option {
        Some(option) if variable.kind == "oneMode" => OPTIONS.get(option - 1).copied(),
        _ => (data.has_composition && variable.kind != "oneMode").then_some(WhileAbsent::AsGiven),
    };
    let networks = data.groups.first().map_or(&[][..], |panel| &panel.networks);
    let own = networks.iter().position(|x| x.name == variable.name);
    let related = |name, relation: Relation| {
        let pairs = own.into_iter().flat_map(|x| (0..networks.len()).map(move |y| [x, y]));
        let is_set = |pair: [usize; 2]| {
            let names = pair.map(|x| &*networks[x].name);
            let holds = data.holds(name, names)?;
            // Both networks keep a mutual relation if either has it.
            let holds =
                holds || relation != Relation::Higher && data.holds(name, [names[1], names[0]])?;
            (holds != relation.holds_in(&data.groups, pair)).then(|| (names[1].into(), holds))
        };
        pairs.filter(|[x, y]| x != y).filter_map(is_set).collect()
    };
    VariableRecord {
        allow_only: (!variable.allow_only || is_two_way).then_some(false),
        while_absent: option,
        continuous: variable.is_continuous().then_some(true),
        higher: related("higher", Relation::Higher),
        disjoint: related("disjoint", Relation::Disjoint),
        at_least_one: related("atLeastOne", Relation::AtLeastOne),
        ..VariableRecord::default()
    }
}
