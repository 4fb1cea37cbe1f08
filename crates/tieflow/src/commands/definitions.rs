//! The list of commands, from which a shell takes their keywords and the types of their results.

use schemars::{JsonSchema, Schema, SchemaGenerator};

use super::convert::{Conversion, ConvertSettings};
use super::keywords::{Keyword, NoSettings, Settings};
use super::session::{Seed, Threads};
use super::{circle, dcfm, growth, saom};

/// What a shell needs to know of a command, beside its function.
pub struct Definition {
    /// Its words on the command line, such as `saom fit`.
    pub name: &'static str,
    is_seeded: bool,
    settings: fn() -> Vec<Keyword>,
    result: fn(&mut SchemaGenerator) -> Schema,
}

impl Definition {
    const fn new<S: Settings, R: JsonSchema>(name: &'static str) -> Self {
        let result = SchemaGenerator::subschema_for::<R>;
        Self { name, is_seeded: true, settings: S::keywords, result }
    }

    const fn unseeded(self) -> Self {
        Self { is_seeded: false, ..self }
    }

    /// Its own settings, and then those of the run.
    pub fn keywords(&self) -> Vec<Keyword> {
        let seed = if self.is_seeded { Seed::keywords() } else { Vec::new() };
        [(self.settings)(), seed, Threads::keywords()].concat()
    }

    /// Adds the schema of its result to a generator, and gives a reference to it.
    pub fn result(&self, generator: &mut SchemaGenerator) -> Schema {
        (self.result)(generator)
    }
}

/// Every command that has a result.
pub const DEFINITIONS: &[Definition] = &[
    Definition::new::<NoSettings, crate::saom::StartingModel>("saom init").unseeded(),
    Definition::new::<NoSettings, crate::saom::Descriptions>("saom describe").unseeded(),
    Definition::new::<saom::FitSettings, crate::saom::Fit>("saom fit"),
    Definition::new::<NoSettings, crate::saom::Fit>("saom pool").unseeded(),
    Definition::new::<saom::SimulateSettings, crate::saom::Simulation>("saom simulate"),
    Definition::new::<saom::GofSettings, crate::saom::GoodnessOfFit>("saom gof"),
    Definition::new::<saom::TestSettings, crate::saom::Tests>("saom test"),
    Definition::new::<saom::MetaSettings, crate::saom::MetaAnalysis>("saom meta"),
    Definition::new::<saom::MultilevelSettings, crate::saom::MultilevelFit>("saom multilevel"),
    Definition::new::<saom::PowerSettings, crate::saom::PowerStudy>("saom power"),
    Definition::new::<crate::saom::DecomposeSettings, crate::saom::Decompositions>(
        "saom decompose",
    ),
    Definition::new::<crate::saom::ChoiceSettings, crate::saom::ChoicesAtWaves>("saom choices"),
    Definition::new::<crate::saom::WhatIfSettings, crate::saom::WhatIf>("saom what if"),
    Definition::new::<saom::TableSettings, saom::FitTable>("saom table").unseeded(),
    Definition::new::<saom::EffectsSettings, saom::Catalogue>("saom effects").unseeded(),
    Definition::new::<circle::CircleSettings, crate::circle::Whole>("circle"),
    Definition::new::<circle::DailySettings, crate::circle::Daily>("circle by day"),
    Definition::new::<growth::FitSettings, crate::growth::Fit>("growth fit"),
    Definition::new::<growth::SimulateSettings, growth::Grown>("growth simulate"),
    Definition::new::<growth::ForecastSettings, crate::growth::Forecast>("growth forecast"),
    Definition::new::<dcfm::SimulateSettings, crate::dcfm::Summary>("dcfm simulate"),
    Definition::new::<dcfm::FitSettings, crate::dcfm::Fit>("dcfm fit"),
    Definition::new::<ConvertSettings, Conversion>("convert").unseeded(),
];
