//! However an event file was saved, it gives the same events or a message that names the cause.

#![cfg(test)]

use std::io::Write;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tieflow_io::{EventFormat, Habit, read_events, read_weighted_events};

/// The events as `time source target` lines, or the line and cause of the refusal.
fn read(content: impl AsRef<[u8]>, format: impl Into<EventFormat>) -> Result<String, String> {
    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(content.as_ref()).unwrap();
    let log = read_events(file.path(), &format.into());
    let log =
        log.map_err(|error| format!("{}: {}", error.location.line.unwrap_or(0), error.cause))?;
    let id = |node: u32| &log.ids()[node as usize];
    Ok(log
        .window()
        .events()
        .iter()
        .map(|e| format!("{} {} {}\n", e.time, id(e.source), id(e.target)))
        .collect())
}

/// 29 and 30 June 2009, at 08:00 UTC.
const EXPECTED: &str = "1246262400 1 2\n1246348800 3 1\n";

#[test]
fn weights_follow_their_events_and_matter_only_when_asked_for() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let weights = |text: &str| {
        std::fs::write(&file, text).unwrap();
        read_weighted_events(file.path(), &Habit::TimeLast.into()).map(|events| events.weights)
    };
    let unsorted = "Weight;From;To;Step\n7,0;a;b;2\n0;c;c;1\n1e3;b;c;2\n";
    assert_eq!(weights(unsorted).unwrap(), Some(vec![0, 7, 1000]));
    assert_eq!(weights("from,to,time\na,b,1\n").unwrap(), None);
    let fractional = "step,time,from,to,weight\n9,1,a,b,0.5\n";
    assert!(
        weights(fractional).unwrap_err().to_string().contains(":2: the weight `0.5` is fractional")
    );
    assert_eq!(read(fractional, Habit::TimeLast).unwrap(), "1 a b\n");
}

#[test]
fn lists_without_a_header() {
    for (text, habit) in [
        ("1246262400\t1\t2\tMED\tADM\n1246348800\t3\t1\tMED\tMED\n", Habit::TimeFirst),
        ("Ward 4\r\r1246348800 3 1\r1246262400 01 2\r", Habit::TimeFirst),
        ("2009-06-29 08:00:00 1 2\n2009-06-30 08:00 3 1\n", Habit::TimeFirst),
        ("06/29/2009 08:00:00 AM 1 2\n06/30/2009 08:00:00 AM 3 1\n", Habit::TimeFirst),
        ("2009-06-29 10:00:00 +0200 1 2\n2009-06-30 08:00:00 UTC 3 1\n", Habit::TimeFirst),
        (
            "1246262400 1.000e+00 2.000e+00\n#1 2 3\n1246348800 3.000e+00 1.000e+00\n",
            Habit::TimeFirst,
        ),
        ("# Nodes: 3\n1 2 1246262400\n3 1 1246348800\n", Habit::TimeLast),
        ("% asym positive\n% 2 3 3\n1 2 1 1246262400\n3 1 1 1246348800\n", Habit::TimeLast),
        ("1,2,10,1246262400.0\n3,1,-1,1.2463488e9\n", Habit::TimeLast),
    ] {
        assert_eq!(read(text, habit).as_deref(), Ok(EXPECTED), "{text}");
        assert_eq!(
            read(text, EventFormat { habit: None, ..habit.into() }).as_deref(),
            Ok(EXPECTED),
            "{text}"
        );
        let other = if habit == Habit::TimeFirst { Habit::TimeLast } else { Habit::TimeFirst };
        assert!(read(text, other).unwrap_err().contains("--columns"), "{text}");
    }
}

#[test]
fn konect_lists_that_are_not_events_among_one_set_of_nodes() {
    let refusal = |text| read(text, Habit::TimeLast).unwrap_err();
    assert!(refusal("% asym posweighted\n1 2 5\n3 1 7\n").contains("has no times"));
    assert!(refusal("% bip positive\n1 1 1 1246262400\n1 2 1 1246348800\n").contains("two-mode"));
}

#[test]
fn tables_with_a_header() {
    let utf16 = |text: &str| {
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()
    };
    for text in [
        "Target,Time,Source\r\n2,2009-06-29T10:00:00+02:00,1\r\n1,2009-06-30T08:00:00Z,3\r\n",
        "Badges, June;;;\n;;;\nfrom;to;date;note\n1;2;29.06.2009 08:00;\n;;;\n3;1;30.06.2009 08:00;\"a;b\"\n",
        "t,i,j\n6/29/2009 8:00 AM,1,2\n6/30/2009 8:00 AM,3,1\n",
        "t,i,j\n29/06/2009 08:00:00,1.0,2\n30/06/2009 08:00:00,3,1\n",
        "\"source\" \"target\" \"time\"\n\"a\" 1 2 1246262400\n\"b\" 3 1 1246348800\n",
        "# t i j\n1246262400 1 2 3A\n1246348800 3 1 3B\n",
        "# src dst ts\n1 2 1246262400\n3 1 1246348800\n",
        "time;source;target\n1246262400,0;1;2\n1246348800,0;3;1\n",
    ] {
        assert_eq!(read(text, Habit::TimeFirst).as_deref(), Ok(EXPECTED), "{text}");
        assert_eq!(read(utf16(text), Habit::TimeLast).as_deref(), Ok(EXPECTED), "{text}");
    }
}

#[test]
fn small_times_are_told_from_ids_by_their_population() {
    let rows = || (0..300).map(|k| (7 * k, k * k % 37 + 1, k * 11 % 41 + 1));
    let time_first: String = rows().map(|(t, i, j)| format!("{t} {i} {j}\n")).collect();
    let time_last: String = rows().rev().map(|(t, i, j)| format!("{i} {j} {t}\n")).collect();
    assert_eq!(read(&time_first, Habit::TimeFirst), read(&time_last, Habit::TimeLast));
    assert!(
        read(&time_first, Habit::TimeLast).unwrap_err().ends_with("`--columns time,source,target`")
    );
    assert!(
        read(&time_last, Habit::TimeFirst).unwrap_err().ends_with("`--columns source,target,time`")
    );
}

#[test]
fn ids_as_long_as_unix_times_are_still_ids() {
    let badge = |k: u32| 70_000_000 + 5_000_000 * k;
    let text: String = (0..60)
        .map(|k| format!("{} {} {}\n", 1_240_913_019 + 20 * k, badge(k % 9), badge(4 + k % 9)))
        .collect();
    assert_eq!(read(&text, Habit::TimeFirst), Ok(text));
}

#[test]
fn rows_with_an_optional_note_are_all_read() {
    for text in ["t,i,j,note\n0,1,2,hello\n20,1,3,\n40,2,3,\n", "0 1 2 hello\n20 1 3\n40 2 3\n"] {
        assert_eq!(read(text, Habit::TimeFirst).as_deref(), Ok("0 1 2\n20 1 3\n40 2 3\n"));
    }
    let format = EventFormat { date_format: Some("%d/%m/%y".into()), ..Habit::TimeFirst.into() };
    assert_eq!(read("t,i,j\n29/06/09 08:00,p1,p2\n", format).as_deref(), Ok("1246262400 p1 p2\n"));
}

#[test]
fn what_is_ambiguous_needs_an_option() {
    let dates = "time,source,target\n03/04/2020,1,2\n";
    assert!(
        read(dates, Habit::TimeFirst)
            .unwrap_err()
            .starts_with("2: `03/04/2020` may have the day or the month first")
    );
    let format = EventFormat { date_format: Some("%d/%m/%Y".into()), ..Habit::TimeFirst.into() };
    assert_eq!(read(dates, format).as_deref(), Ok("1585872000 1 2\n"));

    for header in ["who,whom,when,x", "source,target,date,time"] {
        let text = format!("{header}\n1,2,20,0\n");
        assert!(
            read(&text, Habit::TimeFirst).unwrap_err().starts_with("1: the header does not name")
        );
        let format =
            EventFormat { columns: "source,target,time".parse().ok(), ..Habit::TimeFirst.into() };
        assert_eq!(read(&text, format).as_deref(), Ok("20 1 2\n"));
    }
}

#[test]
fn a_bad_row_is_refused_with_its_line() {
    for (text, message) in [
        ("20 1\n40 1 2\n60 1 2\n", "1: this row has 2 fields"),
        ("20 ann\n40 ann bo\n60 bo cy\n", "1: this row has 2 fields"),
        ("x 1 2\n40 1 2\n60 1 2\n", "1: `x` is not a time"),
        ("t,i,j\n20,1,2\nNaN,1,2\n", "3: `NaN` is not a time"),
        ("t,i,j\n20,1,2\n40,NA,2\n", "3: an id is blank or missing"),
        ("t,i,j\n20,1,2\n40,#REF!,2\n", "3: `#REF!` is a spreadsheet's error"),
        ("t,i,j\n03/04/20,1,2\n", "2: `03/04/20` is not a time"),
        ("t,i,j\n1700000000000000001,1,2\n", "2: the time 1.7e18 is beyond"),
        ("source,target,time\nann,bo\nann,cy,40\nbo,cy,60\n", "2: this row has 2 fields"),
        ("t,i,j\nnoon,ann,bo\n20,ann,bo\n", "2: `noon` is not a time"),
        ("t,i,j\n#N/A,1,2\n20,1,2\n", "2: `#N/A` is not a time"),
        ("i,j,t\nann,bo,0\n#rust,ann,20\n", "3: this may be a comment or an event"),
        (
            "t,i,j\n0,ann,bo\n20,Lee, Ann,bo\n40,ann,bo\n",
            "3: this row has 4 fields, and the header names 3",
        ),
        ("i,j,t\n5,19,20,1\n5,18,40,1\n", "2: this row has 4 fields"),
        ("t,i,j,note\n0,1,2,\"a\n20,3,4,b\"\n", "2: a quote is not closed"),
        (
            "date,hour,i,j\n2009-06-29,08:00,1,2\n",
            "2: the date and the time of day are in two columns",
        ),
        ("2009-06-29,08:00:20,5,19\n2009-06-29,08:00:40,5,18\n", "1: the columns do not look like"),
        (
            "1246262400 1246262420 5 19\n1246262440 1246262460 5 18\n",
            "1: the columns do not look like",
        ),
        ("3 1 20\n1 2 40\n2 3 60\n", "1: the columns do not look like"),
        ("t,i,j\n", "0: the file has no data"),
    ] {
        let refusal = read(text, Habit::TimeFirst).unwrap_err();
        assert!(refusal.starts_with(message), "{text}: {refusal}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_text_gives_events_or_a_refusal(text in "((a|0|1|20|8:00|2009-06-29|1/2/2009|t|i|j|#|\"|é|)[,; \t\n]){0,16}") {
        for habit in [None, Some(Habit::TimeFirst), Some(Habit::TimeLast)] {
            let events = read(&text, EventFormat { habit, ..EventFormat::default() });
            prop_assert_ne!(events, Ok(String::new()));
        }
    }
}
