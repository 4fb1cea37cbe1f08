//! Where tieflow follows RSiena's manual and not its code, as notes for a model that is affected.

use tieflow_graph::{PairValues, Panel, Wave};
use tieflow_io::{SienaEffect, SienaStudy};
use tieflow_saom::{ModelRecord, TieRule};

use super::rows::Row;

/// Lines of short names, the cases in which they differ, and how.
const EFFECTS: &str = include_str!("departures.txt");

const ABSENT: &str = "RSiena lets an absent actor be chosen, and one who leaves at a wave stay for the \
    next period. tieflow follows its manual, so the estimates may differ. For RSiena's process, give \
    `absentActors = \"passive\"` in R, or `absent_actors = \"passive\"` in a model file.";

const WHERE: &str = "tieflow follows the definition, so its estimates may differ from RSiena's";

fn lines() -> impl Iterator<Item = [&'static str; 3]> {
    let cells =
        |line: &'static str| line.split('|').map(str::trim).collect::<Vec<_>>().try_into().ok();
    EFFECTS.lines().filter(|line| !line.starts_with('#')).filter_map(cells)
}

/// Whether the variable of this name has a missing value.
fn has_missing(panel: &Panel, name: &str) -> bool {
    fn has_none<T>(waves: &[Vec<Option<T>>]) -> bool {
        waves.iter().flatten().any(Option::is_none)
    }
    let has_nan = |values: &PairValues| values.listed().any(|(.., value)| value.is_nan());
    let has_gaps = |waves: &[Wave]| waves.iter().any(|own| own.missing().tie_count() > 0);
    panel.networks.iter().any(|own| own.name == name && has_gaps(&own.waves))
        || panel.behaviors.iter().any(|own| own.name == name && has_none(&own.waves))
        || panel.continuous.iter().any(|own| own.name == name && has_none(&own.waves))
        || panel.covariates.iter().any(|own| own.name == name && has_none(&own.periods))
        || panel.dyadic.iter().any(|own| own.name == name && own.periods.iter().any(has_nan))
}

pub(super) fn departures(
    study: &SienaStudy,
    record: &ModelRecord,
    rows: &[Row],
    is_conditional: bool,
) -> Vec<String> {
    let mut notes = Vec::new();
    for SienaEffect { short_name, variable, function, parm, number, arguments, .. } in
        rows.iter().map(|own| &own.effect)
    {
        let has = |test: &dyn Fn(&String) -> bool| arguments.iter().chain([variable]).any(test);
        let is_kind = |name: &String, kind| {
            study.data.dependent.iter().any(|own| own.name == *name && own.kind == kind)
        };
        let is_case = |case: &str| match case {
            "always" => true,
            "undirected" => record.network.get(variable).is_some_and(|own| own.tie_rule.is_some()),
            "two-mode" => has(&|name| is_kind(name, "bipartite")),
            "continuous" => is_kind(variable, "continuous"),
            "uncentred" => has(&|name| study.data.uncentered.contains(name)),
            "missing" => has(&|name| study.data.groups.iter().any(|own| has_missing(own, name))),
            "interaction" => rows.iter().any(|own| own.effect.factors.contains(number)),
            _ => case == function || case == format!("p={parm}"),
        };
        let is_meant = |[names, cases, _]: &[&str; 3]| {
            names.split(' ').any(|name| name == short_name)
                && cases.split(' ').any(|case| case.split('+').all(is_case))
        };
        notes.extend(
            lines().filter(is_meant).map(|[.., how]| format!("For `{short_name}`, RSiena {how}")),
        );
    }
    for (name, x) in &record.network {
        let mut effects = rows.iter().map(|own| &own.effect);
        let has_rate_effects = effects
            .any(|own| own.variable == *name && own.function == "rate" && !own.is_basic_rate);
        let networks = study.data.groups.iter().flat_map(|panel| &panel.networks);
        let networks = networks.filter(|own| own.name == *name);
        let becomes_structural = |was: fn(&Wave, usize, usize) -> bool| {
            let mut periods = networks.clone().flat_map(|own| own.waves.array_windows());
            periods.any(|[a, b]| b.structural().ties().any(|(i, j)| was(a, i, j)))
        };
        let gains_structural = becomes_structural(|a, i, j| !a.structural().has_tie(i, j));
        let is_two_mode = networks.clone().any(|own| own.nodes.is_some());
        let cases = [
            (
                x.tie_rule == Some(TieRule::PairwiseAgreement),
                "never lets the alter consent with a probability above a half",
            ),
            (
                x.tie_rule.is_some_and(TieRule::is_pairwise) && has_rate_effects,
                "does not draw a pair by the product of its rates",
            ),
            (
                x.max_degree.is_none()
                    && record.network.values().any(|own| own.max_degree.is_some()),
                "takes a `MaxDegree` of 0 as a limit, since another network has one",
            ),
            (
                is_two_mode
                    && !x.creation.is_empty()
                    && becomes_structural(|a, i, j| a.missing().has_tie(i, j)),
                "does not count a missing tie that becomes a structural one as created",
            ),
            (x.tie_rule.is_some() && x.max_degree.is_some(), "holds only ego to `MaxDegree`"),
            (
                is_conditional && gains_structural,
                "counts the changes of ties that become structural towards a distance that leaves them out",
            ),
        ];
        notes.extend(
            cases.iter().filter(|own| own.0).map(|(_, how)| format!("For `{name}`, RSiena {how}")),
        );
    }
    if study.data.groups.len() > 1 && study.effects.iter().any(|own| own.time_dummy != ",") {
        notes.push(
            "With time dummies, RSiena shifts each group's actor covariates by another constant"
                .into(),
        );
    }
    notes.sort();
    notes.dedup();
    let has_absent = study.data.has_composition && record.absent_actors.is_none();
    let notes = notes.iter().map(|note| format!("{note}; {WHERE}."));
    notes.chain(has_absent.then(|| ABSENT.into())).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_effect_that_differs_exists_and_is_in_the_manual() {
        let manual = include_str!("../../../../../docs/rsiena.md");
        assert_eq!(lines().count(), EFFECTS.lines().filter(|line| !line.starts_with('#')).count());
        for name in lines().flat_map(|[names, ..]| names.split(' ')) {
            assert!(tieflow_saom::definition(name).is_ok(), "{name}");
            assert!(
                [format!("`{name}`"), format!("`{name}(")].iter().any(|own| manual.contains(own)),
                "{name}"
            );
        }
    }

    #[test]
    fn each_effect_that_differs_in_the_manual_gets_a_note() {
        // These differ in what is offered, refused or the default, which changes no fit.
        let harmless = "between denseTriads avRecAlt sameX cl.XWX1 cl.XWX2 avAlt.2M.tie both outOutDist2AvIntn";
        let manual = include_str!("../../../../../docs/rsiena.md");
        let tables = manual.split("\n## ").filter(|part| part.starts_with("Differences"));
        let subjects = tables.flat_map(str::lines).filter_map(|row| row.split('|').nth(1));
        let words = subjects.flat_map(|subject| subject.split(['`', '(']));
        let noted = lines().map(|[names, ..]| names).chain([harmless]);
        let noted: Vec<_> = noted.flat_map(|names| names.split(' ')).collect();
        for name in words.filter(|word| tieflow_saom::definition(word).is_ok()) {
            assert!(noted.contains(&name), "{name}");
        }
    }
}
