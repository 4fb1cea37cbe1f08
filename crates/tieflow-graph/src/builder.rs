//! A panel from arrays of numbers.

use ndarray::{ArrayView, ArrayView2, ArrayView3, ArrayViewD, Axis, Dimension};

use crate::{
    Actors, Behavior, ContinuousBehavior, Covariate, Digraph, DuplicateId, DyadicCovariate,
    Network, PairValues, Panel, Spell, TieCodes, Wave,
};

/// Why arrays make no panel.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "the messages say it")]
pub enum PanelError {
    #[error(transparent)]
    DuplicateId(#[from] DuplicateId),
    #[error("there is no actor `{0}`")]
    UnknownActor(String),
    #[error(
        "`{variable}` has the shape {found:?}, and must end in {expected:?} after one axis of time"
    )]
    Shape { variable: String, found: Vec<usize>, expected: Vec<usize> },
    #[error(
        "`{variable}` has the value {code} at wave {wave}; say which values are `ties`, or make it NaN if it is missing"
    )]
    TieCode { variable: String, wave: usize, code: f64 },
    #[error(
        "`{variable}` has a 10 or 11 among the values of a scale; say whether they are `structural`"
    )]
    Structural { variable: String },
    #[error(
        "`{variable}` has the score {score}, and a behaviour takes whole numbers unless it is continuous"
    )]
    Score { variable: String, score: f64 },
}

/// Builds a [`Panel`]. Time is the first axis of every array, and NaN is missing.
///
/// ```
/// use tieflow_graph::ndarray::array;
/// use tieflow_graph::{Panel, TieCodes};
///
/// let waves = array![[[0, 1], [0, 0]], [[0, 1], [1, 0]]];
/// let panel = Panel::builder(["ann", "bo"])
///     .network("friends", waves.view(), &TieCodes::default())
///     .behavior("alcohol", array![[1.0, 3.0], [2.0, f64::NAN]].view())
///     .covariate("age", array![14, 15].view())
///     .build()?;
/// assert!(panel.networks[0].waves[1].ties().has_tie(1, 0));
/// # Ok::<(), tieflow_graph::PanelError>(())
/// ```
#[must_use]
pub struct PanelBuilder(Result<Panel, PanelError>);

impl Panel {
    /// Starts a panel of the actors with these ids.
    pub fn builder(ids: impl IntoIterator<Item = impl Into<String>>) -> PanelBuilder {
        PanelBuilder(Actors::new(ids).map(Self::new).map_err(Into::into))
    }
}

impl PanelBuilder {
    fn add(self, add: impl FnOnce(&mut Panel) -> Result<(), PanelError>) -> Self {
        Self(self.0.and_then(|mut panel| add(&mut panel).map(|()| panel)))
    }

    /// Names the panel, as one of several groups.
    pub fn group(self, name: &str) -> Self {
        Self(self.0.map(|panel| Panel { group: name.into(), ..panel }))
    }

    /// Adds a network, by wave, ego and alter. The diagonal is ignored.
    pub fn network<A: Copy + Into<f64>>(
        self,
        name: &str,
        waves: ArrayView3<A>,
        codes: &TieCodes,
    ) -> Self {
        self.add(|panel| {
            let waves = read_waves(name, waves, Digraph::new(panel.actors.len()), codes)?;
            panel.networks.push(Network::new(name, waves));
            Ok(())
        })
    }

    /// Adds a two-mode network, by wave, actor and node.
    pub fn two_mode_network<A: Copy + Into<f64>>(
        self,
        name: &str,
        nodes: impl IntoIterator<Item = impl Into<String>>,
        waves: ArrayView3<A>,
        codes: &TieCodes,
    ) -> Self {
        self.add(|panel| {
            let nodes = Actors::new(nodes)?;
            let empty = Digraph::two_mode(panel.actors.len(), nodes.len());
            let waves = read_waves(name, waves, empty, codes)?;
            panel.networks.push(Network { name: name.into(), waves, nodes: Some(nodes) });
            Ok(())
        })
    }

    /// Adds a behaviour, by wave and actor.
    pub fn behavior<A: Copy + Into<f64>>(self, name: &str, scores: ArrayView2<A>) -> Self {
        let whole = |score: f64| match f64::from(score as i32) == score {
            true => Ok(score as i32),
            false => Err(PanelError::Score { variable: name.into(), score }),
        };
        self.add(|panel| {
            let scores = over_time(name, scores, &[panel.actors.len()])?;
            let wave = |wave: ArrayViewD<A>| {
                wave.iter().map(|&s| known(s).map(whole).transpose()).collect()
            };
            let waves = scores.outer_iter().map(wave).collect::<Result<_, _>>()?;
            panel.behaviors.push(Behavior { name: name.into(), waves });
            Ok(())
        })
    }

    /// Adds a continuous behaviour, by wave and actor.
    pub fn continuous<A: Copy + Into<f64>>(self, name: &str, values: ArrayView2<A>) -> Self {
        self.add(|panel| {
            let values = over_time(name, values, &[panel.actors.len()])?;
            let waves = values.outer_iter().map(|own| own.iter().copied().map(known).collect());
            panel.continuous.push(ContinuousBehavior { name: name.into(), waves: waves.collect() });
            Ok(())
        })
    }

    /// Adds a covariate: by actor if it is constant, or else by period and actor.
    pub fn covariate<A: Copy + Into<f64>, D: Dimension>(
        self,
        name: &str,
        values: ArrayView<A, D>,
    ) -> Self {
        self.add(|panel| {
            let values = over_time(name, values, &[panel.actors.len()])?;
            let periods = values.outer_iter().map(|own| own.iter().copied().map(known).collect());
            panel.covariates.push(Covariate::new(name, periods.collect()));
            Ok(())
        })
    }

    /// Adds a dyadic covariate: by source and target if it is constant, or else first by period.
    pub fn dyadic<A: Copy + Into<f64>, D: Dimension>(
        self,
        name: &str,
        values: ArrayView<A, D>,
    ) -> Self {
        self.add(|panel| {
            let shape = [panel.actors.len(); 2];
            let matrix = |own: ArrayViewD<A>| {
                let cells =
                    own.indexed_iter().map(|(at, &v)| ([at[0] as u32, at[1] as u32], v.into()));
                let listed = cells.filter(|&([i, j], value): &(_, f64)| i != j && value != 0.0);
                PairValues::from_pairs(shape, listed.collect())
            };
            let periods: Vec<_> =
                over_time(name, values, &shape)?.outer_iter().map(matrix).collect();
            panel.dyadic.push(DyadicCovariate::new(name, periods));
            Ok(())
        })
    }

    /// Says that an actor is present only in the spells given for it. Wave 1 is at time 1.
    pub fn spell(self, id: &str, from: f64, to: f64) -> Self {
        self.add(|panel| {
            let actor =
                panel.actors.position(id).ok_or_else(|| PanelError::UnknownActor(id.into()))?;
            panel.spells.push(Spell { actor, from, to });
            Ok(())
        })
    }

    /// The panel, or the first fault in what was added.
    pub fn build(self) -> Result<Panel, PanelError> {
        self.0
    }
}

fn known(value: impl Into<f64>) -> Option<f64> {
    Some(value.into()).filter(|value| !value.is_nan())
}

/// The array with an axis of time before the expected ones, which a constant one gains.
fn over_time<'a, A, D: Dimension>(
    name: &str,
    array: ArrayView<'a, A, D>,
    expected: &[usize],
) -> Result<ArrayViewD<'a, A>, PanelError> {
    match array.shape() {
        shape if shape == expected => Ok(array.into_dyn().insert_axis(Axis(0))),
        [_, rest @ ..] if rest == expected => Ok(array.into_dyn()),
        found => Err(PanelError::Shape {
            variable: name.into(),
            found: found.into(),
            expected: expected.into(),
        }),
    }
}

fn read_waves<A: Copy + Into<f64>>(
    name: &str,
    waves: ArrayView3<A>,
    empty: Digraph,
    codes: &TieCodes,
) -> Result<Vec<Wave>, PanelError> {
    over_time(name, waves, &[empty.actor_count(), empty.alter_count()])?;
    let read = |(number, matrix): (usize, ArrayView2<A>)| {
        let cells = matrix.indexed_iter().filter(|((i, j), _)| i != j || empty.is_two_mode());
        if codes.is_structure_open(cells.clone().filter_map(|(_, &code)| known(code))) {
            return Err(PanelError::Structural { variable: name.into() });
        }
        let mut wave = Wave::from(empty.clone());
        for ((i, j), &code) in cells {
            let unexpected =
                || PanelError::TieCode { variable: name.into(), wave: number, code: code.into() };
            wave.set(i, j, codes.meaning(known(code)).ok_or_else(unexpected)?);
        }
        Ok(wave)
    };
    (1..).zip(waves.outer_iter()).map(read).collect()
}

#[cfg(test)]
mod tests {
    use ndarray::array;

    use super::*;
    use crate::{TieValue, Ties};

    #[test]
    fn codes_keep_their_meaning() {
        let waves = array![[[7.0, 11.0], [f64::NAN, 7.0]], [[0.0, 1.0], [10.0, 0.0]]];
        let panel = Panel::builder(["a", "b"])
            .network("x", waves.view(), &TieCodes::default())
            .two_mode_network(
                "m",
                ["c"],
                array![[[3], [1]]].view(),
                &TieCodes { ties: Ties::From(2.0), structural: None },
            )
            .dyadic("w", array![[9.0, 0.5], [0.0, 9.0]].view())
            .spell("b", 1.5, 2.0)
            .build()
            .unwrap();
        let values = |m: usize| [(0, 1), (1, 0)].map(|(i, j)| panel.networks[0].waves[m].get(i, j));
        assert_eq!(values(0), [TieValue::Structural(true), TieValue::Missing]);
        assert_eq!(values(1), [TieValue::Observed(true), TieValue::Structural(false)]);
        assert!(panel.networks[1].waves[0].ties().ties().eq([(0, 0)]));
        assert!(panel.dyadic[0].values(0).eq([0.5, 0.0]) && panel.spells[0].actor == 1);
    }

    #[test]
    fn a_fault_is_named() {
        let (two, codes) = (|| Panel::builder(["a", "b"]), TieCodes::default());
        let scale = TieCodes { ties: Ties::From(5.0), structural: None };
        for (builder, expected) in [
            (two().network("x", array![[[0, 9], [0, 0]]].view(), &codes), "the value 9 at wave 1"),
            (two().network("x", array![[[0, 10], [3, 0]]].view(), &scale), "`structural`"),
            (two().network("x", array![[[0, 1]]].view(), &codes), "[1, 1, 2]"),
            (two().behavior("z", array![[1.5, 2.0]].view()), "score 1.5"),
            (two().covariate("v", array![1, 2, 3].view()), "must end in [2]"),
            (two().spell("c", 1.0, 2.0), "no actor `c`"),
        ] {
            let message = builder.build().unwrap_err().to_string();
            assert!(message.contains(expected), "{message}");
        }
    }
}
