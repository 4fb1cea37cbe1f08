//! The keys that are neither data nor effects.

use tieflow_saom::{Relation, Specification};

use super::Schema;

impl Schema {
    /// Adds each variable's rules to a specification.
    pub fn add_rules(&self, mut all: Specification) -> Specification {
        for (name, own) in self.dependent.network.iter().chain(&self.dependent.behavior) {
            all = all.allow_only(name.as_ref(), own.allow_only.unwrap_or(true));
            all = all
                .while_absent(name.as_ref(), own.while_absent)
                .boundary(name.as_ref(), own.boundary);
        }
        for (name, x) in &self.network {
            let name = name.as_ref();
            all = x.tie_rule.into_iter().fold(all, |all, rule| all.tie_rule(name, rule));
            all = x.max_degree.into_iter().fold(all, |all, most| all.max_degree(name, most));
            all = all
                .settings(name, x.settings)
                .offset(name, x.offset)
                .double_step(name, x.double_step);
            all = all.contemporaneous(name, x.contemporaneous);
            for (relation, others) in [
                (Relation::Higher, &x.higher),
                (Relation::Disjoint, &x.disjoint),
                (Relation::AtLeastOne, &x.at_least_one),
            ] {
                for (other, &kept) in others {
                    all = all.relation(name, relation, other, kept);
                }
            }
        }
        all = all.absent_actors(self.absent_actors);
        let covariates = self.covariate.iter().map(|(name, v)| (name, v.centered));
        let covariates = covariates.chain(self.dyadic.iter().map(|(name, w)| (name, w.centered)));
        let uncentered = covariates.filter(|&(_, centered)| centered == Some(false));
        uncentered.fold(all, |all, (name, _)| all.uncentered(name.as_ref()))
    }
}
