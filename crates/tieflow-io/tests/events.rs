//! However an event file was saved, it gives the same events or a message that names the cause.

#![cfg(test)]

use std::io::Write;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tieflow_graph::EventLog;
use tieflow_io::store::{self, Content};
use tieflow_io::{EventFormat, Purpose, UnknownIds, read_events, write_events};

const PURPOSES: [Purpose; 5] =
    [Purpose::Copy, Purpose::Contacts, Purpose::Edges, Purpose::Counts, Purpose::Waves];

/// The log, or the line and cause of the refusal.
fn log(content: impl AsRef<[u8]>, format: impl Into<EventFormat>) -> Result<EventLog, String> {
    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(content.as_ref()).unwrap();
    let log = read_events(file.path(), &format.into());
    log.map_err(|error| format!("{}: {}", error.location.line.unwrap_or(0), error.cause))
}

/// The events as `time source target` lines, with `*weight` and `..end` if they have them.
fn read(content: impl AsRef<[u8]>, format: impl Into<EventFormat>) -> Result<String, String> {
    let log = log(content, format)?;
    let id = |node: u32| &log.ids()[node as usize];
    let lines = log.window().rows().map(|row| {
        let weight = if log.has_weights() { format!(" *{}", row.weight) } else { String::new() };
        let end = if log.has_ends() { format!(" ..{}", row.end) } else { String::new() };
        format!(
            "{} {} {}{weight}{end}\n",
            row.event.time,
            id(row.event.source),
            id(row.event.target)
        )
    });
    Ok(lines.collect())
}

fn columns(list: &str) -> EventFormat {
    EventFormat { columns: Some(list.parse().unwrap()), ..EventFormat::default() }
}

#[track_caller]
fn assert_refused(text: &str, format: impl Into<EventFormat>, expected: &str) {
    let refusal = read(text, format).unwrap_err();
    assert!(refusal.contains(expected), "{refusal} lacks {expected}");
}

/// Contacts among ten people every 20 seconds, under a header, each followed by `more` of its
/// number and people.
fn contacts(header: &str, rows: usize, more: impl Fn(usize, [usize; 2]) -> String) -> String {
    let row = |k: usize| {
        let [a, b] = [k % 7, 7 + k % 3];
        format!("{},{a},{b},{}\n", 20 * k, more(k, [a, b]))
    };
    std::iter::once(format!("{header}\n")).chain((0..rows).map(row)).collect()
}

/// 29 and 30 June 2009, at 08:00 UTC.
const EXPECTED: &str = "1246262400 1 2\n1246348800 3 1\n";

#[test]
fn weights_follow_their_events_and_zero_is_no_event() {
    let unsorted = "Weight;From;To;Step\n7,0;a;b;3\n0;c;a;1\n1e3;b;c;2\n";
    for purpose in PURPOSES {
        assert_eq!(read(unsorted, purpose).unwrap(), "2 b c *1000\n3 a b *7\n");
    }
    let weighted = log(unsorted, Purpose::Counts).unwrap();
    assert_eq!(weighted.rows().map(|row| row.weight).collect::<Vec<_>>(), [0.0, 1000.0, 7.0]);
    assert_eq!(weighted.unweighted_notes().len(), 2);
    let fractional = "step,time,from,to,weight\n9,1,a,b,0.5\n";
    assert_refused(fractional, Purpose::Counts, "2: the weight `0.5` is fractional");
    assert_eq!(read(fractional, Purpose::Edges).unwrap(), "1 a b *0.5\n");
    assert_refused("t,i,j,w\n1,a,b,-1\n", Purpose::Waves, "`-1` is negative");
}

#[test]
fn a_day_and_its_time_are_joined() {
    for text in [
        "date,time,source,target\n2009-06-29,08:00,1,2\n2009-06-30,8:00:00 AM,3,1\n",
        "Hour;i;j;Start date\n08:00;1;2;29.06.2009\n08:00;3;1;30.06.2009\n",
        "date time source target\n2009-06-29 08:00 1 2\n2009-06-30 08:00 3 1\n",
        "day,time,i,j\n14424,08:00,1,2\n14425,08:00,3,1\n",
        "2009-06-29,08:00:00,1,2\n2009-06-30,08:00:00,3,1\n",
        "1,2,2009-06-29,08:00:00\n3,1,2009-06-30,08:00:00\n",
    ] {
        assert_eq!(read(text, Purpose::Contacts).as_deref(), Ok(EXPECTED), "{text}");
    }
    let blanks = "2009-06-29 08:00 1 2\n2009-06-30 08:00 3 1\n";
    assert_eq!(read(blanks, columns("date,time,source,target")).unwrap(), EXPECTED);

    let seconds = "day,time,i,j\n1,40,a,b\n1,60,a,b\n2,40,a,b\n2,60,b,c\n";
    assert_refused(seconds, Purpose::Contacts, "`day,time,source,target` if the times are seconds");
    assert_eq!(
        read(seconds, columns("day,time,source,target")).unwrap(),
        "86440 a b\n86460 a b\n172840 a b\n172860 b c\n"
    );
    assert_refused(&seconds.replace("day", "session"), Purpose::Contacts, "column `session`");
    let bare: String = (0..90)
        .map(|k| format!("{} {} {} {}\n", 1 + k / 30, 7200 + k % 30 * 20, 1 + k % 7, 1 + k % 9))
        .collect();
    assert_refused(&bare, Purpose::Contacts, "do not show which column");
    let hours = "date,hour,i,j\n2009-06-29,8,1,2\n2009-06-29,9,1,2\n";
    assert_refused(hours, Purpose::Contacts, "`hour` may be part of the time");
}

#[test]
fn spells_have_an_end_or_a_duration() {
    let expected = "1246262400 1 2 ..1246262490\n";
    for text in [
        "onset,terminus,tail,head\n1246262400,1246262490,1,2\n",
        "startTime,endTime,i,j\n2009-06-29 08:00,2009-06-29 08:01:30,1,2\n",
        "date,start,end,i,j\n2009-06-29,08:00,08:01:30,1,2\n",
        "timestamp,caller,callee,duration\n1246262400,1,2,90\n",
        "date,i,j,Duration (min)\n2009-06-29 08:00,1,2,1.5\n",
        "date,i,j,duration\n2009-06-29 08:00,1,2,00:01:30\n",
    ] {
        assert_eq!(read(text, Purpose::Waves).as_deref(), Ok(expected), "{text}");
        assert_eq!(read(text, Purpose::Edges).as_deref(), Ok("1246262400 1 2\n"), "{text}");
    }
    assert_eq!(read("i,j,start,end\n1,2,5,\n", Purpose::Waves).unwrap(), "5 1 2 ..inf\n");
    assert_refused("i,j,start,end\n1,2,5,4\n", Purpose::Waves, "2: the end `4` is before");
    let bare: String = (0..40)
        .map(|k| format!("{} {} {} {}\n", k % 7, k % 5, 100 + 9 * k, 120 + 9 * k + k % 4))
        .collect();
    assert_refused(&bare, Purpose::Waves, "column 3 may be the start");
    let bare: String =
        (0..40).map(|k| format!("{} {} {} {}\n", 20 * k, k % 7, k % 5, 30 + k % 11)).collect();
    assert_refused(&bare, Purpose::Waves, "column 4 may hold weights or durations");
    assert_refused("date,i,j,duration\n2009-06-29,1,2,9\n", Purpose::Waves, "`duration_seconds`");
}

#[test]
fn konect_declares_its_third_column() {
    let rows = "1 2 +1 10\n2 3 +1 20\n2 1 -1 30\n1 2 +1 40\n";
    let dynamic = format!("% sym dynamic\n{rows}");
    assert_eq!(read(&dynamic, Purpose::Copy).unwrap(), "10 1 2 ..30\n20 2 3 ..inf\n40 1 2 ..inf\n");
    assert!(read(&dynamic, Purpose::Waves).unwrap().starts_with("10 1 2 ..30\n10 2 1 ..30\n"));
    assert_refused(&format!("% asym dynamic\n{rows}"), Purpose::Waves, "no earlier row adds");
    let weighted = "% asym posweighted\n1 2 3 10\n2 3 1 20\n";
    assert_eq!(read(weighted, Purpose::Counts).unwrap(), "10 1 2 *3\n20 2 3 *1\n");
    let signed = "% asym signed\n1 2 -1 10\n1 3 0 20\n1 2 1 30\n";
    assert_eq!(read(signed, Purpose::Edges).unwrap(), "10 1 2\n20 1 3\n30 1 2\n");
    assert_refused(signed, Purpose::Waves, "column 3 has negative numbers");
}

#[test]
fn an_unread_column_is_redundant_noted_or_refused() {
    type Cells = fn(usize, [usize; 2]) -> String;
    let redundant: [(&str, Cells); 5] = [
        ("type", |_, _| "call".into()),
        ("status_i,status_j", |_, [a, b]| format!("c{},c{}", a % 2, b % 2)),
        ("", |k, _| k.to_string()),
        ("day", |k, _| ((30 + k / 100) % 31).to_string()),
        ("DateTime", |k, _| format!("13/06/2019 {:02}:{:02}", k / 180, k / 3 % 60)),
    ];
    for (name, cells) in redundant {
        let text = contacts(&format!("t,i,j,{name}"), 300, cells);
        for purpose in PURPOSES {
            assert_eq!(log(&text, purpose).map(|log| log.notes), Ok(vec![]), "{name}");
        }
    }
    let remarks: [(&str, Cells); 3] = [
        ("room", |k, _| format!("r{}", k % 4)),
        ("topic", |k, _| format!("about {}", k % 97)),
        ("rssi", |k, _| format!("-{}", 60 + k % 23)),
    ];
    for (name, cells) in remarks {
        let notes =
            log(contacts(&format!("t,i,j,{name}"), 300, cells), Purpose::Contacts).unwrap().notes;
        assert_eq!(notes, [format!("column `{name}` is not used")]);
    }
    let open: [(&str, Cells, &str); 8] = [
        ("type", |k, _| (k % 2).to_string(), "kinds of event"),
        ("what", |k, _| ["met", "fought"][k % 2].into(), "kinds of event"),
        ("x", |k, _| if k == 5999 { "unfriend" } else { "friend" }.into(), "kinds of event"),
        ("x", |k, _| ["1", "-1"][k % 2].into(), "signs"),
        ("amount", |k, _| (k % 5).to_string(), "weights"),
        ("left", |k, _| (20 * k + 5 + k % 50).to_string(), "how long"),
        ("minutes", |k, _| (1 + k % 5).to_string(), "how long"),
        ("cc", |k, _| (k % 5).to_string(), "further nodes"),
    ];
    for (name, cells, why) in open {
        let text = contacts(&format!("t,i,j,{name}"), if name == "x" { 6001 } else { 300 }, cells);
        assert_refused(&text, Purpose::Contacts, why);
        let notes = log(&text, columns("time,source,target,_")).unwrap().notes;
        assert_eq!(notes, [format!("column `{name}` is not used")]);
    }
    let text = "t,i,j,type,cc\n1,a,b,mail,c\n2,a,b,call,\n3,b,c,SMS,\n";
    let chosen = read(text, columns("time,source,target,kind=mail|sms,cc"));
    assert_eq!(chosen.unwrap(), "1 a b\n1 a c\n3 b c\n");
    assert_refused(text, columns("time,source,target,kind=fax"), "no row has `fax`");
}

#[test]
fn an_id_is_one_node() {
    let mail = |to: &str| format!("t,i,j\n1,1,2\n2,2,3\n3,3,4\n4,1,\"{to}\"\n");
    let known = "1 1 2\n2 2 3\n3 3 4\n";
    for (list, separator) in [("2; 3", ";"), ("2,3", ","), ("['2', '3']", ","), ("2 3", " ")] {
        assert_refused(&mail(list), Purpose::Copy, "may list several ids");
        let format = EventFormat { id_separator: Some(separator.into()), ..EventFormat::default() };
        assert_eq!(read(mail(list), format).unwrap(), format!("{known}4 1 2\n4 1 3\n"));
    }
    let with = |choice| EventFormat { unknown_ids: Some(choice), ..EventFormat::default() };
    for nobody in ["-", "?", "Unknown number", "(none)", "-1", "999", ""] {
        assert_refused(&mail(nobody), Purpose::Copy, "`unknown_ids = \"drop\"`");
        assert_eq!(read(mail(nobody), with(UnknownIds::Drop)).unwrap(), known);
        assert!(log(mail(nobody), with(UnknownIds::Drop)).unwrap().has_integer_ids());
    }
    assert_eq!(read(mail("-"), with(UnknownIds::Keep)).unwrap(), format!("{known}4 1 -\n"));
    for name in ["Lee, Ann", "Ann Lee", "R&D", "Private Ryan", "0"] {
        assert_eq!(read(mail(name), Purpose::Copy).unwrap(), format!("{known}4 1 {name}\n"));
    }
}

#[test]
fn short_contacts_are_left_out_on_request() {
    let least = |least| EventFormat { min_duration: Some(least), ..EventFormat::default() };
    let ticks = "t,i,j\n0,a,b\n20,b,a\n40,a,b\n40,a,c\n60,a,c\n100,a,b\n";
    assert_eq!(read(ticks, least(60.0)).unwrap(), "0 a b\n20 b a\n40 a b\n");
    assert_eq!(read(ticks, least(40.0)).unwrap().lines().count(), 5);
    assert_refused(ticks, least(61.0), "no longer than the longest");
    let spells = "start,end,i,j\n0,30,a,b\n30,60,a,b\n0,59,a,c\n";
    assert_eq!(read(spells, least(60.0)).unwrap(), "0 a b ..30\n30 a b ..60\n");
    assert_refused("t,i,j\n3,a,b\n8,a,c\n", least(1.0), "cannot tell how long");
}

#[test]
fn a_copy_keeps_all_that_was_read() {
    let text = "day,i,j,weight,end,note\n3,a,b,0.5,7,x\n1,b,c,-2,,y\n2,a,c,0,2,z\n";
    let (mut original, folder) = (log(text, Purpose::Copy).unwrap(), tempfile::tempdir().unwrap());
    let [stored, listed] = ["a.h5", "a.csv"].map(|name| folder.path().join(name));
    store::write(&stored, &Content::Events(original.clone())).unwrap();
    assert_eq!(read_events(&stored, &EventFormat::default()).unwrap(), original);
    assert!(
        read_events(&stored, &Purpose::Waves.into()).unwrap_err().to_string().contains("negative")
    );
    write_events(&listed, &original).unwrap();
    assert_eq!(original.notes.drain(..).count(), 1);
    assert_eq!(read_events(&listed, &EventFormat::default()).unwrap(), original);
}

#[test]
fn lists_without_a_header() {
    for text in [
        "1246262400\t1\t2\tMED\tADM\n1246348800\t3\t1\tMED\tMED\n",
        "Ward 4\r\r1246348800 3 1\r1246262400 01 2\r",
        "2009-06-29 08:00:00 1 2\n2009-06-30 08:00 3 1\n",
        "06/29/2009 08:00:00 AM 1 2\n06/30/2009 08:00:00 AM 3 1\n",
        "2009-06-29 10:00:00 +0200 1 2\n2009-06-30 08:00:00 UTC 3 1\n",
        "1246262400 1.000e+00 2.000e+00\n#1 2 3\n1246348800 3.000e+00 1.000e+00\n",
        "# Nodes: 3\n1 2 1246262400\n3 1 1246348800\n",
        "% asym positive\n% 2 3 3\n1 2 1 1246262400\n3 1 1 1246348800\n",
        "1,2,10,1246262400.0\n3,1,7,1.2463488e9\n",
    ] {
        for purpose in [Purpose::Copy, Purpose::Contacts, Purpose::Edges] {
            assert_eq!(read(text, purpose).as_deref(), Ok(EXPECTED), "{text}");
        }
    }
    let numbered = [
        "1,1246262400,5,7\n2,1246262420,7,9\n3,1246262440,9,5",
        "0,5,7,1246262400\n1,7,9,1246262420\n2,9,5,1246262440",
    ];
    for (text, purpose) in numbered.iter().flat_map(|text| PURPOSES.map(|purpose| (text, purpose)))
    {
        assert_eq!(
            read(text, purpose).unwrap(),
            "1246262400 5 7\n1246262420 7 9\n1246262440 9 5\n"
        );
    }
    assert_refused(
        "1 1246262400 2\n3 1246348800 1\n",
        Purpose::Edges,
        "`columns = \"source,time,target\"`",
    );
}

#[test]
fn konect_lists_that_are_not_events_among_one_set_of_nodes() {
    let refusal = |text| read(text, Purpose::Edges).unwrap_err();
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
        assert_eq!(read(text, Purpose::Contacts).as_deref(), Ok(EXPECTED), "{text}");
        assert_eq!(read(utf16(text), Purpose::Edges).as_deref(), Ok(EXPECTED), "{text}");
    }
}

#[test]
fn small_times_are_told_from_ids_by_their_population() {
    let rows = || (0..300).map(|k| (7 * k, k * k % 37 + 1, k * 11 % 41 + 1));
    let time_first: String = rows().map(|(t, i, j)| format!("{t} {i} {j}\n")).collect();
    let time_last: String = rows().rev().map(|(t, i, j)| format!("{i} {j} {t}\n")).collect();
    for purpose in PURPOSES {
        assert_eq!(read(&time_first, purpose).as_ref(), Ok(&time_first));
        assert_eq!(read(&time_last, purpose).as_ref(), Ok(&time_first));
    }
}

#[test]
fn ids_as_long_as_unix_times_are_still_ids() {
    let badge = |k: u32| 70_000_000 + 5_000_000 * k;
    let text: String = (0..60)
        .map(|k| format!("{} {} {}\n", 1_240_913_019 + 20 * k, badge(k % 9), badge(4 + k % 9)))
        .collect();
    assert_eq!(read(&text, Purpose::Contacts), Ok(text));
}

#[test]
fn rows_with_an_optional_note_are_all_read() {
    for text in ["t,i,j,note\n0,1,2,hello\n20,1,3,\n40,2,3,\n", "0 1 2 hello\n20 1 3\n40 2 3\n"] {
        assert_eq!(read(text, Purpose::Contacts).as_deref(), Ok("0 1 2\n20 1 3\n40 2 3\n"));
    }
    let format = EventFormat { date_format: Some("%d/%m/%y".into()), ..Purpose::Contacts.into() };
    assert_eq!(read("t,i,j\n29/06/09 08:00,p1,p2\n", format).as_deref(), Ok("1246262400 p1 p2\n"));
}

#[test]
fn what_is_ambiguous_needs_an_option() {
    let dates = "time,source,target\n03/04/2020,1,2\n";
    assert!(
        read(dates, Purpose::Contacts)
            .unwrap_err()
            .starts_with("2: `03/04/2020` may have the day or the month first")
    );
    let format = EventFormat { date_format: Some("%d/%m/%Y".into()), ..Purpose::Contacts.into() };
    assert_eq!(read(dates, format).as_deref(), Ok("1585872000 1 2\n"));

    let text = "who,whom,when,x\n1,2,20,0\n";
    let refusal = read(text, Purpose::Contacts).unwrap_err();
    assert!(refusal.starts_with("1: the header does not name") && !refusal.contains("columns = "));
    assert_eq!(read(text, columns("source,target,time")).as_deref(), Ok("20 1 2\n"));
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
        ("1246262400 1246262420 5 19\n1246262440 1246262460 5 18\n", "1: the values do not show"),
        ("t,i,j\n", "0: the file has no data"),
    ] {
        let refusal = read(text, Purpose::Contacts).unwrap_err();
        assert!(refusal.starts_with(message), "{text}: {refusal}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_text_gives_events_or_a_refusal(text in "((a|0|1|20|8:00|2009-06-29|1/2/2009|t|i|j|day|end|#|\"|é|)[,; \t\n]){0,16}") {
        for purpose in [Purpose::Copy, Purpose::Contacts, Purpose::Edges] {
            let events = read(&text, purpose);
            prop_assert_ne!(events, Ok(String::new()));
        }
    }
}

#[test]
fn a_column_that_refines_the_time_is_not_dropped() {
    let file = |header: &str, cells: fn(usize) -> String| {
        let rows = (0..60).map(|k| format!("\n{},{},{}", k / 3 % 4, 4 + k / 3 % 5, cells(k)));
        format!("i,j,{header}{}", rows.collect::<String>())
    };
    let dotted = file("date,clock", |k| format!("2015-03-16,09.{:02}.{:02}", k / 3, k % 3 * 20));
    assert_refused(&dotted, Purpose::Contacts, "`source,target,day,time`");
    let whole = file("time", |k| format!("2015-03-16 09:{:02}:{:02}", k / 3, k % 3 * 20));
    assert_eq!(read(dotted, columns("source,target,day,time")), read(whole, Purpose::Copy));
    for text in [
        file("time,second", |k| format!("2015-03-16 09:{:02},{}", k / 3, k % 3 * 20)),
        file("time,sec", |k| format!("2015-03-16 09:{k:02},{}", 1 + k * k % 59)),
        file("time,ms", |k| format!("2015-03-16 09:00:{k:02},{}", 1 + k * k % 997)),
        file("date,uhr", |k| format!("2015-03-16,{}", 900 + k / 2)),
    ] {
        assert_refused(&text, Purpose::Contacts, "part of the time");
    }
    let coarser = file("time,hour", |k| format!("2015-03-16 {:02}:{k:02},{}", k / 6, k / 6));
    assert!(log(coarser, Purpose::Contacts).unwrap().notes.is_empty());
}

#[test]
fn packed_dates_are_refused_with_the_format_that_reads_them() {
    let file = |time: &dyn Fn(i64) -> String| {
        (0..50).fold("time,i,j".to_owned(), |text, k| text + &format!("\n{},{k},99", time(k)))
    };
    for (format, start, step) in [
        ("%Y%m%d%H", 1_400_000_400, 7 * 3600),
        ("%Y%m%d%H%M", 1_400_000_400, 433 * 60),
        ("%Y%m%d%H%M%S", 1_400_000_400, 26_003),
        ("%y%m%d%H%M", 1_200_000_000, 433 * 60),
        ("%H%M%S", 32_400, 140),
    ] {
        let packed = file(&|k| {
            let time = jiff::Timestamp::from_second(start + k * step).unwrap();
            time.strftime(format).to_string().trim_start_matches('0').into()
        });
        assert_refused(&packed, Purpose::Edges, &format!("\"{format}\""));
        let given = EventFormat { date_format: Some(format.into()), ..EventFormat::default() };
        let plain = read(file(&|k| (start + k * step).to_string()), Purpose::Edges);
        assert_eq!(read(packed, given).unwrap(), plain.unwrap());
    }
}

#[test]
fn a_list_that_a_program_wrote_is_several_ids() {
    for list in [r#"c(""p1"", ""p2"")"#, "('p1', 'p2')", "{p1,p2}"] {
        let text = format!("time,i,j\n1,p3,\"{list}\"\n");
        assert_refused(&text, Purpose::Contacts, "may list several ids");
        let split = EventFormat { id_separator: Some(",".into()), ..EventFormat::default() };
        assert_eq!(read(text, split).unwrap(), "1 p3 p1\n1 p3 p2\n");
    }
}

#[test]
fn a_long_file_gives_one_log_or_its_first_fault_on_any_threads() {
    const ROWS: usize = 30_000;
    let pools = [1, 3].map(|n| rayon::ThreadPoolBuilder::new().num_threads(n).build().unwrap());
    let outcome = |content: &[u8]| {
        let [one, three] =
            pools.each_ref().map(|pool| pool.install(|| log(content, Purpose::Copy)));
        assert!(one == three);
        one
    };
    let file = |changed: &[(usize, &str)]| {
        let row = |k: usize| match changed.iter().find(|(place, _)| *place == k) {
            Some((_, line)) => format!("{line}\n"),
            None => {
                format!("{},{},p{},{},{},call\n", k * k % 997, k % 101, k / 50, k % 3, 1000 + k)
            }
        };
        format!("time,source,target,weight,end,type\n{}", (0..ROWS).map(row).collect::<String>())
    };

    let whole = outcome(file(&[(9000, ""), (20_000, "# a remark")]).as_bytes()).unwrap();
    assert_eq!(whole.rows().count(), ROWS - 2);
    let mut last = (0.0, 0);
    for row in whole.window().rows() {
        let (k, event) = (row.end as usize - 1000, row.event);
        let ids = [event.source, event.target].map(|node| whole.ids()[node as usize].clone());
        assert_eq!(ids, [(k % 101).to_string(), format!("p{}", k / 50)]);
        assert_eq!((event.time, row.weight), ((k * k % 997) as f64, (k % 3) as f64));
        assert!(std::mem::replace(&mut last, (event.time, k)) < (event.time, k));
    }

    let refusal = |changed: &[_]| outcome(file(changed).as_bytes()).unwrap_err();
    assert!(
        refusal(&[(12_345, "noon,1,2,1,9,call"), (16_000, "1,2")]).starts_with("12347: `noon`")
    );
    assert!(refusal(&[(ROWS - 1, "1,2")]).starts_with("30001: "));
    assert!(refusal(&[(23_457, "5,1,p2,1,9,mail")]).contains("`mail`"), "one row of another kind");

    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(file(&[(ROWS - 1, &"#".repeat(1 << 19))]).as_bytes()).unwrap();
    let gzip = gzip.finish().unwrap();
    assert!(outcome(&gzip).is_ok() && outcome(&gzip[..gzip.len() - 20]).is_err());
}

#[test]
fn a_field_is_quoted_only_where_csv_needs_it() {
    let fields = ["", "ann", "a,b", "a \"b\"", "a\nb", "=1"].map(tieflow_io::csv_field);
    assert_eq!(fields, ["", "ann", "\"a,b\"", "\"a \"\"b\"\"\"", "\"a\nb\"", "'=1"]);
}
