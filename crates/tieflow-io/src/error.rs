//! What is wrong with a file, and where.

use std::fmt;
use std::path::{Path, PathBuf};

use tieflow_graph::{DuplicateId, Suggestion};

use crate::MAX_BYTES;

/// A file, and perhaps a line of it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Location {
    /// The file.
    pub path: PathBuf,
    /// The line, from 1.
    pub line: Option<usize>,
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.path.display())?;
        self.line.map_or(Ok(()), |line| write!(f, ":{line}"))
    }
}

/// A file that cannot be read or written.
#[derive(Debug, thiserror::Error)]
#[error("{location}: {cause}")]
pub struct Error {
    /// Where the fault is.
    pub location: Location,
    /// What it is.
    pub cause: Cause,
}

impl Error {
    pub(crate) fn new(
        path: &Path,
        line: impl Into<Option<usize>>,
        cause: impl Into<Cause>,
    ) -> Self {
        Self { location: Location { path: path.into(), line: line.into() }, cause: cause.into() }
    }
}

/// The cause of an [`Error`].
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "the messages say it")]
pub enum Cause {
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error("the file holds more than the limit of {} MiB", MAX_BYTES >> 20)]
    TooLarge,
    #[error("this is not a text file; save it as CSV")]
    NotText,
    #[error("this is an input, so it is not replaced; write elsewhere")]
    IsInput,
    #[error("the file has no data")]
    Empty,
    #[error("this row has {found} fields, and the others have {expected}")]
    RowLength { found: usize, expected: usize },
    #[error(
        "`{0}` is not a number; code it as one or, if it stands for a missing value, list it under `missing`"
    )]
    NotANumber(String),
    #[error(
        "`{0}` is a number among words; list it under `missing`, or give every value a number under `codes`"
    )]
    NumberAmongWords(String),
    #[error(
        "`{0}` may stand for a missing value; list it under `missing`, or give every category a number under `codes`"
    )]
    NonAnswer(String),
    #[error(
        "`{word}` may be another spelling of `{usual}`; correct it, or give every spelling a number under `codes`"
    )]
    Spelling { word: String, usual: String },
    #[error(
        "`{cell}` may be meant as `{listed}`, and would leave this actor out of the subset; correct it, or leave it blank"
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
        "the score {0} is fractional or too large, and a behaviour needs small whole numbers; round or group it"
    )]
    Fractional(String),
    #[error(
        "unexpected tie code {code} from `{from}` to `{to}`; the codes are 0, 1, 10 and 11, so list it under `ties` or `missing`"
    )]
    TieCode { code: String, from: String, to: String },
    #[error(
        "the matrix has {rows} rows and {columns} columns, and must be square; a list needs the header `source,target`, and a two-mode network `two_mode = true`"
    )]
    NotSquare { rows: usize, columns: usize },
    #[error(
        "a list has the columns `source` and `target` and at most one more, for the value; this one has {0}"
    )]
    ListColumns(usize),
    #[error("a list does not show actors without ties; name an `actors` table that has them all")]
    ListWithoutActors,
    #[error(
        "a list does not show the nodes that nobody chose; name a `nodes` table that has them all"
    )]
    ListWithoutNodes,
    #[error("the pair from `{from}` to `{to}` is listed again with another value")]
    ConflictingPair { from: String, to: String },
    #[error("the matrix has blanks and no zeros; write 0 for no tie, and NA for a missing value")]
    BlankOrZero,
    #[error(
        "this may be two columns or one with decimal commas; give `columns`, or use decimal points"
    )]
    CommaOrColumns,
    #[error("`{0}` may be a header or an actor; head the column `id`")]
    HeaderOrId(String),
    #[error("columns {} and {} both hold the actors' ids, in different orders; head the right one `id`", .0[0], .0[1])]
    TwoIdColumns([usize; 2]),
    #[error("an id is blank or missing")]
    BlankId,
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
    #[error("`{0}` is not a time; check --columns, or give --date-format if it is a date")]
    NotATime(String),
    #[error("`{cell}` may have the day or the month first; give --date-format '{}' or '{}'", formats[0], formats[1])]
    AmbiguousDate { cell: String, formats: [String; 2] },
    #[error(
        "`{0}` is not a list of columns; name `time`, `source` and `target` once each, with `_` for any other, as in `source,target,_,time`"
    )]
    Columns(String),
    #[error(
        "the header does not name one column each for time, source and target; say which they are with --columns, as in `--columns source,target,time`"
    )]
    UnknownHeader,
    #[error(
        "the columns do not look like `{assumed}`; if they are `{likely}`, say so with `--columns {likely}`"
    )]
    ColumnOrder { assumed: String, likely: String },
    #[error(
        "the columns do not look like `{0}`; say what they are with --columns, using `_` for one to skip"
    )]
    UnclearColumns(String),
    #[error("this KONECT list has no times, which would be its fourth column")]
    KonectUntimed,
    #[error("this KONECT list is two-mode (`bip`): an id means another node in each column")]
    KonectTwoMode,
    #[error(
        "the date and the time of day are in two columns; join them, or give --columns to use the date alone"
    )]
    SplitTime,
    #[error(
        "this row has {found} fields, and the header names {named}; put quotes around a field that has a separator in it"
    )]
    WideRow { found: usize, named: usize },
    #[error("the weight `{cell}` is {fault}; a weight is a count, so a whole number from 0")]
    Weight { cell: String, fault: &'static str },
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
    #[error("this change is before the first or after the last of the `times`")]
    ChangeOutside,
    #[error(transparent)]
    Change(#[from] tieflow_graph::ImpossibleChange),
    #[error(transparent)]
    Event(#[from] tieflow_graph::EventError),
    #[error("this is not a readable tieflow store: {0}")]
    Store(String),
    #[error("this store has format version {0}, and this tieflow reads up to {max}; upgrade tieflow", max = crate::store::FORMAT_VERSION)]
    StoreVersion(i64),
    #[error("this store holds {found}, where {needed} are needed")]
    StoreKind { found: &'static str, needed: &'static str },
    #[error("this is not a readable R data file: {0}")]
    NotRData(String),
    #[error("there is no object `{name}`{nearest}")]
    UnknownObject { name: String, nearest: Suggestion },
    #[error("`{0}` is not a numeric or logical vector or matrix")]
    NotNumeric(String),
    #[error("`{name}` is not an igraph graph whose edges have the text attribute `{attribute}`")]
    NotGraph { name: String, attribute: String },
}
