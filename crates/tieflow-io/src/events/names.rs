//! What the name of a column says of it.

use tieflow_graph::{DAY, TimeUnit};

/// Those of the time that need no other word.
pub(super) const TIME: &[&str] = &["time", "t", "timestamp", "ts", "datetime", "date", "start"];
const TIME_WORDS: &[&str] = &[
    "time",
    "t",
    "timestamp",
    "ts",
    "datetime",
    "date",
    "start",
    "starttime",
    "startdate",
    "onset",
    "begin",
    "unixtime",
    "unixts",
    "tstart",
];
const END_WORDS: &[&str] =
    &["end", "ended", "endtime", "enddate", "stop", "until", "finish", "terminus", "tend", "tstop"];
/// Those of a coarser or finer clock.
const PERIOD_WORDS: &[&str] = &[
    "year", "quarter", "month", "week", "weekday", "day", "night", "wave", "step", "period",
    "hour", "minute", "second", "clock",
];
const LENGTH_WORDS: &[&str] =
    &["duration", "dur", "length", "seconds", "secs", "minutes", "mins", "hours", "days"];
const KIND_WORDS: &[&str] = &[
    "type",
    "kind",
    "sign",
    "valence",
    "action",
    "relation",
    "relationship",
    "status",
    "change",
    "direction",
    "layer",
    "channel",
];
/// Those of remarks on an event, which leave what happened as it is.
const REMARK_WORDS: &[&str] = &[
    "note",
    "notes",
    "comment",
    "comments",
    "remark",
    "remarks",
    "subject",
    "title",
    "text",
    "body",
    "message",
    "content",
    "description",
    "location",
    "place",
    "room",
    "lat",
    "latitude",
    "lon",
    "lng",
    "longitude",
    "id",
    "index",
    "row",
    "unnamed",
    "url",
    "observer",
    "coder",
];
pub(super) const WEIGHT: &[&str] = &["weight", "weights", "w", "count"];
pub(super) const NODES: [[&str; 2]; 18] = [
    ["source", "target"],
    ["from", "to"],
    ["ego", "alter"],
    ["sender", "receiver"],
    ["sender", "recipient"],
    ["src", "dst"],
    ["i", "j"],
    ["u", "v"],
    ["a", "b"],
    ["id1", "id2"],
    ["node1", "node2"],
    ["caller", "callee"],
    ["tail", "head"],
    ["sourceid", "targetid"],
    ["senderid", "receiverid"],
    ["senderid", "recipientid"],
    ["usera", "userb"],
    ["person1", "person2"],
];

/// A name as its words in lower case: `startTime` and `Start time` are both `start` and `time`.
#[derive(Clone, Default)]
pub(super) struct Name(Vec<String>);

impl Name {
    pub fn new(text: &str) -> Self {
        let mut spaced = String::new();
        for letter in text.chars() {
            let starts_word = letter.is_uppercase() && spaced.ends_with(char::is_lowercase);
            spaced.extend(starts_word.then_some(' ').into_iter().chain([letter]));
        }
        let words = spaced.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
        Self(words.map(str::to_lowercase).collect())
    }

    pub fn is(&self, names: &[&str]) -> bool {
        names.contains(&self.0.concat().as_str())
    }

    pub fn has(&self, words: &[&str]) -> bool {
        self.0.iter().any(|word| words.contains(&word.as_str()))
    }

    pub fn is_time(&self) -> bool {
        self.has(TIME_WORDS) && !self.is_end() && !self.is_duration() && !self.has(&["zone"])
    }

    pub fn is_end(&self) -> bool {
        self.has(END_WORDS)
    }

    pub fn is_duration(&self) -> bool {
        self.has(&LENGTH_WORDS[..2])
    }

    pub fn is_period(&self) -> bool {
        self.has(PERIOD_WORDS)
    }

    /// If it names a field of a clock, as `sec` does, the seconds after which that starts again.
    pub fn cycle(&self) -> Option<f64> {
        let is_field = self.is_period() || matches!(&self.0[..], [word] if word.len() > 1);
        match self.unit().filter(|_| is_field)? {
            TimeUnit::Microseconds | TimeUnit::Milliseconds => Some(1.0),
            TimeUnit::Seconds => Some(60.0),
            TimeUnit::Minutes => Some(3600.0),
            TimeUnit::Hours => Some(DAY),
            _ => None,
        }
    }

    pub fn is_length(&self) -> bool {
        self.has(LENGTH_WORDS)
    }

    pub fn is_kind(&self) -> bool {
        self.has(KIND_WORDS)
    }

    pub fn is_remark(&self) -> bool {
        self.has(REMARK_WORDS)
    }

    /// The unit that it ends in, as in `time_ms`, or that it is, as `day`.
    pub fn unit(&self) -> Option<TimeUnit> {
        self.0.last().filter(|_| !self.has(&["of"]))?.parse().ok()
    }
}
