//! Faults of RSiena's objects.

/// Why RSiena's objects make no study.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "the messages say it")]
pub enum SienaError {
    #[error("tieflow does not have {0}; `RSiena::siena07` does")]
    Lacking(String),
    #[error(
        "the effects are of `{0}`, which is no dependent variable of the data; make the effects object from these data"
    )]
    OtherVariable(String),
    #[error(
        "the effects do not include one basic rate of `{0}` for each period; make the effects object from these data"
    )]
    BasicRates(String),
    #[error("the interaction with the `effectNumber` {0} lacks a factor of its variable and type")]
    Interaction(usize),
    #[error("`timeDummy` is `{0}`, and must be \"all\" or numbers of periods, as in \"2,3\"")]
    TimeDummy(String),
    #[error("`initialValue` of `{0}` is not a number")]
    InitialValue(String),
    #[error("`{field}` must have a value for each of {names}, by name")]
    Names { field: &'static str, names: String },
    #[error("`modelType` cannot be {value} for `{variable}`, which is {kind}")]
    ModelType { value: f64, variable: String, kind: &'static str },
    #[error("`condname` or `condvarno` is that of no dependent variable")]
    Conditioning,
    #[error(
        "`useStdInits` would reset `{0}`, which is not estimated, to a value that only RSiena knows; give it an `initialValue`, and set `useStdInits = FALSE`"
    )]
    StandardValue(String),
    #[error(
        "`uponly` or `downonly` of `{variable}` is not what its values show in period {period}; use `allowOnly = FALSE`, or leave those attributes as RSiena set them"
    )]
    OneWay { variable: String, period: usize },
    #[error("`{name}` must have a value for each of the {count} parameters")]
    Count { name: &'static str, count: usize },
    #[error("`{0}` needs {1}")]
    Needs(&'static str, &'static str),
}
