//! What can be wrong with a file.

use std::path::PathBuf;

use tieflow_graph::{DuplicateId, Suggestion, as_key, with_spelling};

use super::Ambiguity;
use crate::limits;

impl From<Ambiguity> for Cause {
    fn from(ambiguity: Ambiguity) -> Self {
        Self::Ambiguous(ambiguity)
    }
}

impl Cause {
    /// Whether RSiena's objects were found, and cannot be used.
    pub fn is_of_siena(&self) -> bool {
        matches!(self, Self::SienaVariable { .. } | Self::SeveralParts { .. })
    }
}

/// The cause of an [`Error`](super::Error).
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "the messages say it")]
pub enum Cause {
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error("the file holds more than the limit of {} MiB, as it is or decompressed", limits::BYTES >> 20)]
    TooLarge,
    #[error("there are more than the limit of {limit} {what}")]
    TooMany { limit: usize, what: &'static str },
    #[error("`{0}` is not the number of a run, from 0, or of a period, from 1")]
    RunNumber(String),
    #[error("run {0} has a second row for period {1}; a column `period` counts through all groups")]
    RepeatedRun(usize, usize),
    #[error("there is no row for period {1} of run {0}; each needs one, and run 0 is the data")]
    AbsentRun(usize, usize),
    #[error(
        "a matrix may have at most {} actors; write a larger network as a `source,target` list",
        limits::MATRIX_ACTORS
    )]
    LargeMatrix,
    #[error(
        "a dyadic covariate has a number for each pair, and may have at most {} actors",
        limits::MATRIX_ACTORS
    )]
    LargeDyadic,
    #[error("this is not a text file, nor in a format that is read; save it as CSV")]
    NotText,
    #[error("this workspace holds more than the limit of {} GiB; save the data by themselves", limits::WORKSPACE_BYTES >> 30)]
    LargeWorkspace,
    #[error("this file in the archive has several sheets or objects; unpack it")]
    PartsInArchive,
    #[error(
        "this Pajek file has time intervals; save a network for each wave, and give joiners and leavers under `[composition]`"
    )]
    PajekIntervals,
    #[error("RSiena's `{name}` cannot be used: {why}")]
    SienaVariable { name: String, why: &'static str },
    #[error("this is not a readable {format}: {why}")]
    Unreadable { format: &'static str, why: String },
    #[error("a formula in this row has no value; open the workbook in a spreadsheet, and save it")]
    Formula,
    #[error("the file holds {names}; name one, as in `{}`", example.display())]
    SeveralParts { names: String, example: PathBuf },
    #[error("there is no `{name}`; the file holds {names}")]
    UnknownPart { name: String, names: String },
    #[error("the file has no sheets or objects, so leave out `#{0}`")]
    NoParts(String),
    #[error("there are {found} ids for {expected} rows, columns or matrices")]
    IdCount { found: usize, expected: usize },
    #[error("a tie leads from or to a node that the graph does not have")]
    NoSuchNode,
    #[error("the graph has two modes, and this tie is within one of them")]
    WithinMode,
    #[error("this graph does not say which of its nodes are of the second mode")]
    OneMode,
    #[error("this is a network, and not a list of events with their times")]
    NotEvents,
    #[error("there are {0} waves here, where one is needed")]
    SeveralWaves(usize),
    #[error(
        "{0}; if each actor has a row for each wave, head the column of waves `wave`, or name it under `wave_column`"
    )]
    RepeatedActors(DuplicateId),
    #[error("this row has no wave")]
    BlankWave,
    #[error(
        "the place of the wave `{0}` among the others is not plain; list them all under `wave_order`"
    )]
    WaveOrder(String),
    #[error("the wave `{0}` is not under `wave_order`")]
    UnlistedWave(String),
    #[error(
        "this table has a row for each actor and wave, so a variable that changes is one column of it"
    )]
    LongColumns,
    #[error("`{0}` is not 1 or 0, nor yes or no, so it does not say whether this actor responded")]
    NotYesOrNo(String),
    #[error("`{id}` is not in {}{nearest}; list a code for an empty slot or an outsider under `nobody`, and one for no answer under `missing`", roster.display())]
    UnknownNominee { id: String, roster: PathBuf, nearest: Suggestion },
    #[error("`{0}` is under `nobody` or `missing`, and is also an id")]
    CodeIsId(String),
    #[error("different actors: `{id}` of {} is not a node here; add it without ties, and if it did not respond, list it under `non_respondents`", roster.display())]
    AbsentNode { id: String, roster: PathBuf },
    #[error(
        "`{0}` seems to sum up the others, and to be no actor or node; remove it, or rename it"
    )]
    Summary(String),
    #[error("`{0}` changes between the waves, so it cannot choose a subset")]
    ChangingSubset(String),
    #[error("this is an input, so it is not replaced; write elsewhere")]
    IsInput,
    #[error("{0}")]
    Output(&'static str),
    #[error("interrupted before the file was written")]
    Cancelled,
    #[error("the file has no data")]
    Empty,
    #[error("this row has {found} fields, and the others have {expected}")]
    RowLength { found: usize, expected: usize },
    #[error(
        "`{0}` is not a number; give the words numbers under `codes` or, if it stands for a missing value, list it under `missing`"
    )]
    NotANumber(String),
    #[error(
        "`{0}` is a number among words; list it under `missing`, or give every value a number under `codes`"
    )]
    NumberAmongWords(String),
    #[error(
        "`{0}` may stand for a missing value; list it under `missing`, or under `valid` if it is a category"
    )]
    NonAnswer(String),
    #[error(
        "`{word}` may be another spelling of `{usual}`; correct it, give every spelling a number under `codes`, or list it under `valid`"
    )]
    Spelling { word: String, usual: String },
    #[error(
        "`{cell}` may be meant as `{listed}`, and would leave this actor out of the subset; correct it"
    )]
    NearSubset { cell: String, listed: String },
    #[error(
        "`{name}` is not in the place that it has in {}; give `columns` by name", other.display()
    )]
    MovedColumn { name: String, other: PathBuf },
    #[error("column {0} has the actors' ids; put it first, or head it `id`")]
    LateIds(usize),
    #[error(
        "each pair has a value in one direction only; if it holds for both, give it in both, and if not, write a list that has the 0 of the other direction too"
    )]
    OneDirection,
    #[error("`{0}` is not under `codes` or `missing`")]
    Uncoded(String),
    #[error(
        "`{0}` may have a decimal or a thousands separator; save numbers with a decimal point and no grouping"
    )]
    AmbiguousNumber(String),
    #[error(
        "the score {0} is fractional or too large, and a behaviour needs small whole numbers; round or group it, or set `continuous = true`"
    )]
    Fractional(String),
    #[error(
        "unexpected tie code {code} from `{from}` to `{to}`; the codes are 0, 1, 10 and 11, so list it under `ties` or `missing`, or give a `threshold`"
    )]
    TieCode { code: String, from: String, to: String },
    #[error(
        "the matrix has {rows} rows and {columns} columns, and must be square; a list needs the header `source,target`, a two-mode network `two_mode = true`, and columns of friends `nominations`"
    )]
    NotSquare { rows: usize, columns: usize },
    #[error(
        "the ties have `{column}` ({}), which may bear on them. If it is their code or value, say `value_column = \"{column}\"`; to keep some of them, `select = {{ \"{column}\" = [\"{}\"] }}`; if it is their wave, `wave_column = \"{column}\"`; and if it does not matter, `ignore = [\"{column}\"]`",
        values.join(", "), values.first().map_or("", String::as_str)
    )]
    Unaccounted { column: String, values: Vec<String> },
    #[error("`{pattern}` {missed}; mend the header, or list the columns of nominations by name")]
    MissedSlot { pattern: String, missed: String },
    #[error(
        "`{word}` under `{column}` is not a number. To keep such rows alone, say `select = {{ \"{column}\" = [\"{word}\"] }}`; or give the words numbers under `codes`, or list this one under `missing`, or the column under `ignore`"
    )]
    WordInList { column: String, word: String },
    #[error(
        "this edge has no `{0}`, and others have; say `missing = [\"\"]` if it is not known, or `recode = {{ \"\" = 1 }}` if it is 1"
    )]
    AbsentValue(String),
    #[error(
        "`{cell}` may be meant as `{listed}`, and `select` would leave this row out; correct it, or list it too"
    )]
    NearSelected { cell: String, listed: String },
    #[error("this is a matrix, and `value_column` and `select` are for a list or a graph")]
    NotAList,
    #[error("this network is declared to have two modes; say `two_mode = true`")]
    TwoModes,
    #[error(
        "10 and 11 may be structural codes, or values like the others; say `structural = true` or `structural = false`"
    )]
    TenOrStructural,
    #[error(
        "the number {number} has the label `{label}`, and either may be the value; give the value of each label under `codes`, as in `codes = {{ \"{label}\" = {number} }}`"
    )]
    RivalLabel { label: String, number: f64 },
    #[error("the label `{label}` has the number {} in one column and {} in another; give each label its value under `codes`", numbers[0], numbers[1])]
    TwoNumbers { label: String, numbers: [f64; 2] },
    #[error("`{}` and `{}` are not in one unit; write all values alike", .0[0], .0[1])]
    TwoUnits([String; 2]),
    #[error(
        "`{0}` has no ties, and is unlike the other ids; remove the row if it is a remark or a heading, or give this actor an id like the others"
    )]
    StrayRow(String),
    #[error("`{0}` stands for no id; remove the row, or give the actor one")]
    PlaceholderId(String),
    #[error("`{0}` lists several actors; give each a row of its own")]
    SeveralIds(String),
    #[error(
        "a line must have the start and the end of each of an actor's spells; for a table with columns, name them under `joins` and `leaves`"
    )]
    NotSpells,
    #[error(
        "the column `{0}` is blank, which would make every listed pair missing; fill it in, or remove it"
    )]
    BlankValues(String),
    #[error("a list does not show actors without ties; name an `actors` table that has them all")]
    ListWithoutActors,
    #[error(
        "a list does not show the nodes that nobody chose; name a `nodes` table that has them all"
    )]
    ListWithoutNodes,
    #[error(
        "the pair from `{from}` to `{to}` is listed again; say `repeats = \"sum\"` to add up its values, or `repeats = \"max\"` to take the greatest"
    )]
    RepeatedPair { from: String, to: String },
    #[error("the matrix has blanks and no zeros; write 0 for no tie, and NA for a missing value")]
    BlankOrZero,
    #[error(
        "this may be two columns or one with decimal commas; give `columns`, or use decimal points"
    )]
    CommaOrColumns,
    #[error("`{0}` may be a header or an actor; head the column `id`")]
    HeaderOrId(String),
    #[error("columns {} and {} both hold the actors' ids, in different orders; name the right one under `id_column`", .0[0], .0[1])]
    TwoIdColumns([usize; 2]),
    #[error("an id is blank or missing")]
    BlankId,
    #[error("`{0}` is a spreadsheet's error, and not an id; correct it")]
    ErrorId(String),
    #[error(transparent)]
    DuplicateId(#[from] DuplicateId),
    #[error("unknown id `{id}`: it is not among the actors of {}{nearest}", roster.display())]
    UnknownId { id: String, roster: PathBuf, nearest: Suggestion },
    #[error("different actors: `{id}` of {} is absent here; give an absent actor missing values", roster.display())]
    AbsentId { id: String, roster: PathBuf },
    #[error("different actors: there are {found} here, and {expected} in {}", roster.display())]
    ActorCount { found: usize, expected: usize, roster: PathBuf },
    #[error("unknown column `{name}`{nearest}")]
    UnknownColumn { name: String, nearest: Suggestion },
    #[error("there is no header, so `{0}` cannot be found; give columns as numbers from 1")]
    NoHeader(String),
    #[error("two columns are called `{0}`")]
    DuplicateColumn(String),
    #[error("there is no column {number}; they are numbered 1 to {width}, and a name needs quotes")]
    ColumnNumber { number: usize, width: usize },
    #[error("this row has {found} fields, and the columns need {needed}")]
    ShortRow { found: usize, needed: usize },
    #[error("this line is longer than the limit of 1 MiB")]
    LongLine,
    #[error("this line is not in the encoding that the file starts in; save it as UTF-8")]
    Encoding,
    #[error("{0}")]
    Ambiguous(Ambiguity),
    /// The same in a file that a model file names, where the settings are keys in any shell.
    #[error("{}", with_spelling(as_key, || _0.to_string()))]
    AmbiguousInModel(Ambiguity),
    #[error("the times are dates, so they take no unit of time")]
    DatesWithUnit,
    #[error("`{0}` is a number among dates, or a date among numbers")]
    MixedTimes(String),
    #[error(
        "`{0}` is not a list of columns; name `time`, `source` and `target` once each, with `_` for any other, as in `source,target,_,time`"
    )]
    Columns(String),
    #[error("this KONECT list has no times, which would be its fourth column")]
    KonectUntimed,
    #[error("this KONECT list is two-mode (`bip`): an id means another node in each column")]
    KonectTwoMode,
    #[error(
        "this row has {found} fields, and the header names {named}; put quotes around a field that has a separator in it"
    )]
    WideRow { found: usize, named: usize },
    #[error("a quote is not closed on this line")]
    OpenQuote,
    #[error(
        "this may be a comment or an event; put a space after the mark of a comment, or quotes around the id"
    )]
    CommentOrEvent,
    #[error(
        "the header must name one column each for `time`, `variable`, `actor`, `alter` and `value`"
    )]
    ChangeHeader,
    #[error("`{name}` is not a network or behaviour of the model{nearest}")]
    ChangeVariable { name: String, nearest: Suggestion },
    #[error(
        "a tie's change has an alter and the value 1 or 0; a behaviour's has no alter, and the new score"
    )]
    ChangeValue,
    #[error(
        "this change is before the first of the `times`, and the first wave does not show it; give the wave as it was at that time, or start the `times` earlier"
    )]
    ChangeBeforeStart,
    #[error("this change is after the last of the `times`")]
    ChangeAfterEnd,
    #[error(transparent)]
    Change(#[from] tieflow_graph::ImpossibleChange),
    #[error(transparent)]
    Event(#[from] tieflow_graph::EventError),
    #[error("this is not a readable tieflow store: {0}")]
    Store(String),
    #[error(
        "this store has format version {found}, and this tieflow reads up to {newest}; upgrade tieflow"
    )]
    StoreVersion { found: i64, newest: i64 },
    #[error("this store holds {found}, where {needed} are needed")]
    StoreKind { found: &'static str, needed: &'static str },
    #[error("there is no object `{name}`{nearest}")]
    UnknownObject { name: String, nearest: Suggestion },
    #[error("`{0}` is not a numeric or logical vector or matrix")]
    NotNumeric(String),
    #[error("`{name}` is not an igraph graph whose edges have the text attribute `{attribute}`")]
    NotGraph { name: String, attribute: String },
}
