//! Faults of a model file.

use tieflow_graph::Suggestion;

/// What can be wrong with a model file, or with a file of parameter values.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "the messages say it")]
pub enum ModelFileError {
    #[error("{0}")]
    Syntax(String),
    #[error("unknown key `{key}`{nearest}")]
    UnknownKey { key: String, nearest: Suggestion },
    #[error("unknown method `{name}`{nearest}")]
    UnknownMethod { name: String, nearest: Suggestion },
    #[error("`{0}` needs a `file`, or `columns` of an `actors` table")]
    NoSource(String),
    #[error(
        "`{0}` needs either `waves` or `nominations`, or `events` with `cuts`, no codes and one mode"
    )]
    NoWaves(String),
    #[error(
        "`cuts` must be times or dates such as 2020-03-01, each later than the last, and at least three: one more than there are waves"
    )]
    Cuts,
    #[error(
        "`times` must be those of the waves: 2 to {} numbers or dates, each later than the last",
        tieflow_saom::limits::WAVES
    )]
    WaveTimes,
    #[error(
        "`{name}` has {waves} waves; give only the first, or one for each of the {times} times"
    )]
    WavesAndTimes { name: String, waves: usize, times: usize },
    #[error("continuous time does not cover an undirected network (`tie_rule`)")]
    UndirectedChanges,
    #[error("wave {0} has no events between its cuts")]
    EmptyWave(usize),
    #[error(
        "the data come from the store, so only effects, `tie_rule`, `max_degree` and `centered` can be given here"
    )]
    DataBesideStore,
    #[error("the study has `groups`, and only a single panel can be stored or converted")]
    SeveralGroups,
    #[error("`groups` must list folders, each once")]
    Groups,
    #[error(
        "`by_group` takes one number for each of the {0} groups, and no `file`, `columns` or `codes`"
    )]
    ByGroup(usize),
    #[error("`{0}` needs an `actors` table")]
    NeedsActors(&'static str),
    #[error("no actor has `{value}` in the column `{column}`")]
    EmptySubset { column: String, value: String },
    #[error(
        "`{id}` has no `{column}`; give it one, or list \"NA\" to keep such actors, or add `drop_missing = [\"{column}\"]` to leave them out"
    )]
    BlankSubset { id: String, column: String },
    #[error(
        "`{name}` has the value {}, which looks like a code for missing; list it under `missing` if it is one, and under `valid` if not",
        codes.iter().map(f64::to_string).collect::<Vec<_>>().join(" and ")
    )]
    LikelyCodes { name: String, codes: Vec<f64> },
    #[error(
        "the words of `{name}` need their numbers, as the alphabet does not give their order; say `codes = {{ {} }}`{}",
        words.iter().zip(*first..).map(|(word, k)| format!("{word:?} = {k}")).collect::<Vec<_>>().join(", "),
        if *is_known { "" } else { ", with the numbers in the right order" }
    )]
    WordOrder { name: String, words: Vec<String>, first: i64, is_known: bool },
    #[error(
        "in {network}, these actors name nobody, and probably did not respond, as {evidence}: {listing}. Say who did not under `responded` or `non_respondents`, or when they were away under `[composition]`; `non_respondents = []` says that all did respond"
    )]
    NonResponse {
        name: String,
        network: String,
        suspects: Vec<Vec<String>>,
        listing: String,
        evidence: String,
    },
    #[error(
        "wave {wave}{} has no ties, as if its export had failed; if it truly has none, say `empty_waves = true`",
        file.as_ref().map_or(String::new(), |file| format!(" ({file})"))
    )]
    NoTies { file: Option<String>, wave: usize },
    #[error(
        "no tie of `{0}` is returned, as if each undirected tie were listed once; give a `tie_rule` if it is undirected, and say `directed = true` if not"
    )]
    OneWay(String),
    #[error(
        "every tie of `{name}` is returned at wave {wave} and not at others, as if that wave had been saved as undirected; if it is as observed, say `directed = true`"
    )]
    SymmetricWave { name: String, wave: usize },
    #[error(
        "this file has the wave `{here}`, and is listed after one that has `{before}`; list the files in order of time, or give that order under `wave_order`"
    )]
    FileOrder { here: String, before: String },
    #[error("give only one of `{}` and `{}`", .0[0], .0[1])]
    EitherKey([&'static str; 2]),
    #[error(
        "RSiena's object means `{key} = {value}` for `{name}`; say so, or give that key another value"
    )]
    SienaDeclares { name: String, key: String, value: String },
    #[error(
        "this file has RSiena's data but no effects object; start a model for them with `init`"
    )]
    SienaEffects,
    #[error("this is neither a store of a panel nor a file with RSiena's data")]
    NoStore,
    #[error("this table has the waves {here}, and another has {elsewhere}")]
    OtherWaves { here: String, elsewhere: String },
    #[error(
        "`nominations` needs a list of columns for each wave, as in [[\"a1\", \"a2\"], [\"b1\", \"b2\"]]; or one list, with a long table or with a file for each wave under `waves`"
    )]
    NominationWaves,
    #[error(
        "`nobody` goes with `nominations`, and the keys for the values of pairs, such as `ties`, do not"
    )]
    NominationCodes,
    #[error("two-mode `nominations` need a `nodes` table")]
    NominationNodes,
    #[error("`responded` needs a column, and `non_respondents` a list, for each of the {0} waves")]
    ResponseWaves(usize),
    #[error("`{id}` is said not to have responded at wave {wave}, but names somebody there")]
    Responded { id: String, wave: usize },
    #[error("with `groups`, say who responded in columns of `actors`, under `responded`")]
    NonRespondentsOfGroups,
    #[error("`nodes` is for a network with `two_mode = true`")]
    NodesOfOneMode,
    #[error("`{name}` is not a two-mode network{nearest}")]
    NotTwoMode { name: String, nearest: Suggestion },
    #[error("`joins` and `leaves` must have as many columns as each other, if both are given")]
    UnevenSpells,

    #[error("the store has no `{name}` of this kind{nearest}")]
    NotInStore { name: String, nearest: Suggestion },
    #[error(transparent)]
    Data(#[from] Box<tieflow_io::Error>),
    #[error(transparent)]
    Saom(#[from] tieflow_saom::Error),
}
