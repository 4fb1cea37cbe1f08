//! What the data made of a model, in words.

use tieflow_graph::Panel;

use super::Model;
use crate::data::{Exclusion, notes_of};

impl Model {
    /// Those `on_periods` hold only where periods count through the groups.
    pub(crate) fn write_notes(&self, panels: &[Panel], on_periods: bool) -> Vec<String> {
        let mut notes = notes_of(panels);
        if self.groups.len() > 1 {
            let periods = self.groups.iter().map(|group| {
                match (group.periods.start + 1, group.periods.end) {
                    (first, last) if first == last => format!("{first} is of {}", group.name),
                    (first, last) => format!("{first} to {last} are of {}", group.name),
                }
            });
            let periods = periods.collect::<Vec<_>>().join("; ");
            notes.extend(
                on_periods.then(|| format!("Periods count through the groups: {periods}.")),
            );
            notes.extend(self.constant_attributes());
        }
        let logs = || panels.iter().flat_map(|panel| &panel.changes);
        let tied =
            logs().flat_map(|log| log.windows(2)).filter(|two| two[0].time == two[1].time).count();
        if 2 * tied > logs().map(Vec::len).sum() {
            notes.push(format!(
                "{tied} changes have the time of the one before. A fit in continuous time takes them in the order of \
                 the file, and is biased unless they came in that order; a fit to the waves is not."
            ));
        }
        for (v, variable) in self.variables.iter().enumerate().filter(|_| on_periods) {
            for (m, period) in self.periods().enumerate() {
                if period.turnover[v].distance() == 0
                    && self.fixed[variable.rate_parameter(m)] == Some(0.0)
                {
                    notes.push(format!(
                        "`{}` does not change in period {}, where its rate is held at 0.",
                        variable.name,
                        m + 1
                    ));
                }
            }
        }
        for covariate in
            panels[0].covariates.iter().filter(|v| (1..=10).contains(&v.categories.len()))
        {
            let codes =
                (0..).zip(&covariate.categories).map(|(code, word)| format!("{code} for `{word}`"));
            notes.push(format!(
                "`{}` is {}.",
                covariate.name,
                codes.collect::<Vec<_>>().join(", ")
            ));
        }
        notes.extend(
            self.exclusions.iter().filter_map(|exclusion| self.describe(exclusion, panels)),
        );
        notes
    }

    fn constant_attributes(&self) -> impl Iterator<Item = String> + '_ {
        self.groups[0].data.columns.iter().enumerate().filter_map(|(k, column)| {
            let constant =
                self.groups.iter().filter(|group| group.data.columns[k].support.len() < 2);
            let constant: Vec<_> = constant.map(|group| group.name.as_str()).collect();
            let groups = match constant.len() {
                0 => return None,
                count if count == self.groups.len() => "any group, only between them".into(),
                _ => constant.join(", "),
            };
            Some(format!("`{}` does not vary within {groups}.", column.name))
        })
    }

    /// Each exclusion is held from both sides, and told from one.
    fn describe(&self, exclusion: &Exclusion, panels: &[Panel]) -> Option<String> {
        let &Exclusion { networks: [x, y], values } = exclusion;
        let [first, second] = [x, y].map(|network| &self.variables[network].name);
        let rule = match values {
            [true, false] => format!("Every tie of `{first}` is also one of `{second}`"),
            [true, true] if x < y => format!("No tie is in both `{first}` and `{second}`"),
            [false, false] if x < y => format!("Every pair has a tie in `{first}` or `{second}`"),
            _ => return None,
        };
        Some(match exclusion.holds_in(panels) {
            true => format!("{rule} at any wave, and simulations keep it so."),
            false => format!(
                "{rule}, the model says, and no simulated change goes against that. Yet some wave does."
            ),
        })
    }
}
