//! The rows of an effects object that a fit has, with those that its time dummies add.

use std::collections::{BTreeSet, HashMap};

use tieflow_io::{SienaData, SienaEffect};

use crate::error::SienaError;

/// The short names of the rows that stand for interactions.
const INTERACTIONS: [&str; 3] = ["unspInt", "behUnspInt", "contUnspInt"];
/// The effects whose time dummy is the dummy itself.
const INTERCEPTS: [&str; 2] = ["density", "linear"];
/// The start of `timeDummy` in a row that a time dummy added.
const ADDED: &str = "isDummy";

/// An effect of a fit, or a factor of one.
#[derive(Clone, Debug)]
pub(super) struct Row {
    /// The row of the effects object that has its other columns.
    pub source: usize,
    pub effect: SienaEffect,
    /// If it is a time dummy, that period counted from 1 through the groups, and for a dummy of
    /// `RateX` the covariate.
    pub dummy: Option<(usize, Option<String>)>,
}

impl Row {
    /// Whether a time dummy has added it.
    pub fn is_added(&self) -> bool {
        self.effect.time_dummy.starts_with(ADDED)
    }

    pub fn is_interaction(&self) -> bool {
        INTERACTIONS.contains(&&*self.effect.short_name)
    }
}

/// RSiena's number for each period. It skips one between groups.
pub(super) fn period_numbers(data: &SienaData) -> Vec<usize> {
    let groups = data.periods.iter().enumerate().flat_map(|(k, &count)| vec![k; count]);
    (1..).zip(groups).map(|(period, group)| period + group).collect()
}

/// The rows that are included, or are factors of those, in the order of a fit's parameters.
pub(super) fn expand(
    effects: &[SienaEffect],
    data: &SienaData,
    notes: &mut Vec<String>,
) -> Result<Vec<Row>, SienaError> {
    let own = effects.iter().enumerate().filter(|(_, own)| !own.time_dummy.starts_with(ADDED));
    let rows = own.map(|(source, own)| Row { source, effect: own.clone(), dummy: None }).collect();
    let last_number = effects.iter().map(|own| own.number).max().unwrap_or(0);
    let mut all = Rows { rows, data, numbers: period_numbers(data), last_number };
    all.add_dummies(notes)?;

    let mut rows = all.rows;
    let places: HashMap<_, _> = (0..).zip(&rows).map(|(k, row)| (row.effect.number, k)).collect();
    let mut needed: Vec<usize> = (0..rows.len()).filter(|&k| rows[k].effect.is_included).collect();
    let mut kept = vec![false; rows.len()];
    while let Some(k) = needed.pop() {
        if !std::mem::replace(&mut kept[k], true) && rows[k].is_interaction() {
            needed.extend(rows[k].effect.factors.iter().filter_map(|number| places.get(number)));
        }
    }
    let mut kept = kept.into_iter();
    rows.retain(|_| kept.next().unwrap_or(false));
    // RSiena lists the scales of a continuous behaviour last, under the name `sde`.
    let is_scale = |row: &Row| row.effect.short_name == "scale";
    if let Some(variable) = data.dependent.iter().find(|own| own.is_continuous()) {
        for row in rows.iter_mut().filter(|row| is_scale(row)) {
            (row.effect.variable, row.effect.is_basic_rate) = (variable.name.clone(), true);
        }
    }
    let place = |row: &Row| data.dependent.iter().position(|own| own.name == row.effect.variable);
    rows.sort_by_key(|row| {
        (is_scale(row), place(row).unwrap_or(usize::MAX), row.effect.function != "rate")
    });
    name(&mut rows)?;
    Ok(rows)
}

/// The factors of an interaction.
pub(super) fn factors<'a>(rows: &'a [Row], of: &Row) -> Result<Vec<&'a Row>, SienaError> {
    let find = |&number: &usize| {
        let found = rows.iter().find(|row| row.effect.number == number);
        // Only a time dummy can have an interaction as its factor, so none leads back to itself.
        found.filter(|row| !row.is_interaction() || of.is_added() && !row.is_added())
    };
    let factors: Option<Vec<_>> = of.effect.factors.iter().filter(|&&k| k > 0).map(find).collect();
    let is_like = |row: &&Row| {
        (&row.effect.variable, &row.effect.function) == (&of.effect.variable, &of.effect.function)
    };
    let factors = factors.filter(|all| all.len() > 1 && all.iter().all(is_like));
    factors.ok_or(SienaError::Interaction(of.effect.number))
}

/// Fills in the internal parameters, and names the interactions as RSiena's tables do.
fn name(rows: &mut [Row]) -> Result<(), SienaError> {
    for Row { effect, .. } in rows.iter_mut() {
        for name in [&mut effect.effect_name, &mut effect.function_name] {
            *name = name.replace('#', &effect.parm.to_string());
        }
    }
    for k in 0..rows.len() {
        if rows[k].is_interaction() {
            let name = interaction_name(&rows[k].effect, factors(rows, &rows[k])?);
            let effect = &mut rows[k].effect;
            (effect.effect_name, effect.function_name) = (name.clone(), name);
        }
    }
    Ok(())
}

fn interaction_name(interaction: &SienaEffect, mut factors: Vec<&Row>) -> String {
    let (variable, is_of_network) = (&interaction.variable, interaction.short_name == "unspInt");
    factors.sort_by_key(|row| is_of_network && row.effect.interaction_type != "ego");
    let repeated =
        if is_of_network { format!("{variable}: ") } else { format!("behavior {variable} ") };
    let names = (0..)
        .zip(&factors)
        .map(|(k, row)| row.effect.effect_name.replacen(&repeated, "", k.min(1)));
    let name = names.collect::<Vec<_>>().join(" x ");
    match factors.len() {
        3 if !is_of_network => format!("i3. {name}"),
        2 if !is_of_network && name.chars().count() < 38 => format!("int.  {name}"),
        _ => name,
    }
}

/// All rows of an effects object, while dummies are added.
struct Rows<'a> {
    rows: Vec<Row>,
    data: &'a SienaData,
    numbers: Vec<usize>,
    last_number: usize,
}

/// The place of a row, and the periods of its dummies, counted from 0.
type Dummied = (usize, Vec<usize>);

impl Rows<'_> {
    fn add_dummies(&mut self, notes: &mut Vec<String>) -> Result<(), SienaError> {
        let mut dummied = Vec::new();
        for (k, Row { effect, .. }) in self.rows.iter().enumerate() {
            match self.dummy_periods(effect)? {
                periods if periods.is_empty() => {}
                _ if self.numbers.len() < 2 || effect.rate_type == "structural" => notes.push(format!(
                    "The time dummy of `{}` is left out, as in RSiena: it has none for a single period, or for a structural rate effect.",
                    effect.effect_name
                )),
                periods => dummied.push((k, periods)),
            }
        }
        let is_rate = |(k, _): &Dummied| self.rows[*k].effect.function == "rate";
        let (rates, choices): (Vec<_>, Vec<_>) = dummied.into_iter().partition(is_rate);
        for (k, periods) in rates {
            periods.into_iter().try_for_each(|period| self.add_rate_dummy(k, period))?;
        }
        let effects = || choices.iter().map(|&(k, _)| &self.rows[k].effect);
        let functions: Vec<_> = ["eval", "endow", "creation"]
            .into_iter()
            .filter(|function| effects().any(|own| own.function == *function))
            .collect();
        let variables: BTreeSet<_> =
            effects().map(|own| (own.variable.to_lowercase(), own.variable.clone())).collect();
        for (_, variable) in variables {
            let own = choices.iter().filter(|(k, _)| self.rows[*k].effect.variable == variable);
            self.add_choice_dummies(&own.collect::<Vec<_>>(), &functions);
        }
        Ok(())
    }

    fn dummy_periods(&self, effect: &SienaEffect) -> Result<Vec<usize>, SienaError> {
        if effect.time_dummy == "all" {
            return Ok((1..self.numbers.len()).collect());
        }
        let words = effect.time_dummy.split([',', ' ']).filter(|word| !word.is_empty());
        let numbers: Result<Vec<usize>, _> = words.map(str::parse).collect();
        let numbers = numbers.map_err(|_| SienaError::TimeDummy(effect.time_dummy.clone()))?;
        // RSiena passes over a number that is no period's.
        Ok(numbers.iter().filter_map(|number| self.numbers.binary_search(number).ok()).collect())
    }

    /// Adds a row that is like another, but has no value yet.
    fn push(&mut self, like: usize, dummy: (usize, Option<String>), of: usize) -> &mut SienaEffect {
        self.last_number += 1;
        let Row { source, effect, .. } = self.rows[like].clone();
        let effect = SienaEffect {
            is_included: true,
            is_fixed: false,
            is_tested: false,
            initial_value: 0.0,
            parm: 0.0,
            factors: [0; 3],
            number: self.last_number,
            time_dummy: format!("{ADDED},{},{of}", self.numbers[dummy.0 - 1]),
            ..effect
        };
        &mut self.rows.push_mut(Row { source, effect, dummy: Some(dummy) }).effect
    }

    fn add_rate_dummy(&mut self, of: usize, period: usize) -> Result<(), SienaError> {
        let SienaEffect { short_name, variable, arguments: [covariate, _], number, .. } =
            self.rows[of].effect.clone();
        if short_name != "RateX" {
            return Err(SienaError::Lacking(format!("a time dummy of `{short_name}`")));
        }
        let name = format!("{covariate}Dummy{}:{variable}", self.numbers[period]);
        let dummy = self.push(of, (period + 1, Some(covariate)), number);
        dummy.effect_name = format!("effect {name} on rate");
        dummy.function_name = format!("Amount of change x {name}");
        dummy.arguments[0] = name;
        Ok(())
    }

    /// The first row of a variable and function that meets a test.
    fn find(&self, variable: &str, function: &str, test: impl Fn(&Row) -> bool) -> Option<usize> {
        let is_own = |own: &SienaEffect| own.variable == variable && own.function == function;
        self.rows.iter().position(|row| is_own(&row.effect) && test(row))
    }

    /// Adds those of one variable: in each function the dummy itself, which is fixed at 0 unless
    /// the intercept has it, and its interaction with each other effect.
    fn add_choice_dummies(&mut self, dummied: &[&Dummied], functions: &[&str]) {
        let variable = self.rows[dummied[0].0].effect.variable.clone();
        let is_network =
            self.data.dependent.iter().any(|own| own.name == variable && own.is_network());
        let is_intercept = |row: &Row| INTERCEPTS.contains(&&*row.effect.short_name);
        let periods: BTreeSet<_> = dummied.iter().flat_map(|(_, own)| own).copied().collect();
        let mut added = HashMap::new();
        for (period, &function) in
            periods.into_iter().flat_map(|m| functions.iter().map(move |f| (m, f)))
        {
            let mut own = dummied.iter().filter(|(k, _)| self.rows[*k].effect.function == function);
            let Some(&&(first, _)) = own.clone().next() else {
                self.last_number += 1;
                continue;
            };
            let is_free = own.any(|(k, own)| is_intercept(&self.rows[*k]) && own.contains(&period));
            let intercept = self.find(&variable, function, is_intercept);
            let intercept = intercept.map_or(0, |k| self.rows[k].effect.number);
            let like = self.find(&variable, function, Row::is_interaction).unwrap_or(first);
            let name = format!("Dummy{}:{variable}", self.numbers[period]);
            let dummy = self.push(like, (period + 1, None), intercept);
            let (short_name, kind, effect_name, function_name) = match is_network {
                true => ("egoX", "ego", format!("{name} ego"), format!("Sum outdegrees x {name}")),
                false => (
                    "effFrom",
                    "OK",
                    format!("{name}: effect from {name}"),
                    format!("{name} x {name}"),
                ),
            };
            (dummy.short_name, dummy.interaction_type) = (short_name.into(), kind.into());
            (dummy.effect_name, dummy.function_name) = (effect_name, function_name);
            (dummy.arguments, dummy.is_fixed) = ([name, String::new()], !is_free);
            added.insert((period, function.to_owned()), dummy.number);
        }
        for &(k, periods) in
            dummied.iter().filter(|(k, _)| !is_intercept(&self.rows[*k])).collect::<Vec<_>>()
        {
            let SienaEffect { function, number, .. } = self.rows[*k].effect.clone();
            for &period in periods {
                let dummy = added.get(&(period, function.clone())).copied().unwrap_or(0);
                let interaction = self.unused_interaction(&variable, &function, *k);
                let effect = &mut self.rows[interaction].effect;
                effect.short_name = INTERACTIONS[usize::from(!is_network)].into();
                (effect.factors, effect.arguments) = ([number, dummy, 0], Default::default());
                (effect.is_included, effect.is_fixed, effect.is_tested) = (true, false, false);
                effect.time_dummy = format!("{ADDED},{},{number}", self.numbers[period]);
                effect.initial_value = 0.0;
            }
        }
    }

    /// The place of a row that is free for an interaction; or else of a new one, `like` another.
    fn unused_interaction(&mut self, variable: &str, function: &str, like: usize) -> usize {
        let is_unused = |row: &Row| row.is_interaction() && row.effect.factors[0] == 0;
        self.find(variable, function, is_unused).unwrap_or_else(|| {
            self.last_number += 1;
            let mut row = self.rows[like].clone();
            row.effect.number = self.last_number;
            self.rows.push(row);
            self.rows.len() - 1
        })
    }
}
