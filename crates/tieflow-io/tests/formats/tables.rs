//! Actor tables and lists of events.

use tieflow_io::{
    ActorTable, Choice, Code, ColumnKind, ColumnName, Error, EventFormat, IdCase, Purpose, Shape,
    inspect, read_events,
};

use super::{IDS, assert_refused, data, file, roster};

const PUPILS: [&str; 4] =
    ["study.xlsx#pupils", "study.RData#pupils", "pupils-114.dta", "pupils-118.dta"];

fn column(name: &str) -> [ColumnName; 1] {
    [ColumnName::Name(name.into())]
}

fn values(file: &str, name: &str, missing: &[Code]) -> Result<Vec<Option<f64>>, Error> {
    let table = ActorTable::read_with_ids(&data(file))?;
    Ok(table.values(Some(&column(name)), &roster(&IDS), missing)?.concat())
}

#[test]
fn numbers_and_words() {
    let ages = [Some(12.5), None, Some(1.125), Some(13.0)];
    for name in PUPILS {
        assert_eq!(values(name, "Age", &[]).unwrap(), ages, "{name}");
        let table = ActorTable::read(&data(name)).unwrap();
        let sexes = table.words(Some(&column("sex")), &roster(&IDS), &[], &[]).unwrap().unwrap();
        let sexes: Vec<_> = sexes[0].iter().map(Option::as_deref).collect();
        assert_eq!(sexes, [Some("girl"), Some("boy"), Some("girl"), None], "{name}");
    }
    assert_eq!(values("wave.graphml", "age", &[]).unwrap(), ages);
    let vector = ActorTable::read(&data("study.RData#age")).unwrap();
    assert_eq!(vector.values(None, &roster(&IDS), &[]).unwrap(), [ages]);
}

#[test]
fn what_is_particular_to_a_format() {
    assert_eq!(values(PUPILS[0], "room", &[]).unwrap(), [Some(7.0), Some(7.0), Some(7.0), None]);
    assert_refused(values("study.xlsx#sums", "age", &[]), "#sums:2: a formula");
    assert_eq!(values(PUPILS[1], "seat", &[]).unwrap(), [1.0, 2.0, 3.0, 4.0].map(Some));
    assert_refused(values(PUPILS[1], "twice", &[]), "two columns are called");
    assert_eq!(values(PUPILS[2], "height", &[]).unwrap(), [1.3, 1.4, 1.5, 1.6].map(Some));
}

#[test]
fn a_labelled_value_is_both_a_number_and_a_word() {
    for (name, first) in [(PUPILS[1], 1.0), (PUPILS[2], 0.0), (PUPILS[3], 0.0)] {
        assert_eq!(values(name, "drink", &[]).unwrap(), [0., 1., 2., 0.].map(|k| Some(first + k)));
        let (table, drink) = (ActorTable::read(&data(name)).unwrap(), column("drink"));
        assert_eq!(table.words(Some(&drink), &roster(&IDS), &[], &[]).unwrap(), None);
        let listed = [Code::Word("Daily".into()), Code::Number(first)];
        let expected = [Choice::Listed(1), Choice::Other, Choice::Listed(0), Choice::Listed(1)];
        assert_eq!(table.choices(&drink[0], &roster(&IDS), &listed).unwrap(), expected);
    }
    assert_refused(values(PUPILS[3], "marks", &[]), ":3: `Don't know` may stand for a missing");
    for code in [Code::Number(8.0), Code::Word("don't know".into())] {
        assert_eq!(
            values(PUPILS[3], "marks", &[code]).unwrap(),
            [Some(1.0), Some(2.0), None, Some(3.0)]
        );
    }
}

fn events(path: &std::path::Path, format: &EventFormat) -> Result<String, Error> {
    let log = read_events(path, format)?;
    let id = |node: u32| &log.ids()[node as usize];
    let events = log.window().events().iter();
    Ok(events.map(|e| format!("{} {} {};", e.time, id(e.source), id(e.target))).collect())
}

/// 29 and 30 June 2009, at 08:00 UTC.
const MAIL: &str = "1246262400 1 2;1246348800 3 1;";

#[test]
fn events_with_dates() {
    let format = EventFormat::default();
    for name in ["study.xlsx#mail", "study.RData#mail", "mail.dta"] {
        assert_eq!(events(&data(name), &format).unwrap(), MAIL, "{name}");
    }
    assert_eq!(
        events(&data("study.RData#days"), &format).unwrap(),
        "1246233600 1 2;1246320000 3 1;"
    );
    assert_refused(events(&data("wave.net"), &format), "not a list of events");
    let in_days = EventFormat { time_unit: "days".parse().ok(), ..format };
    assert_refused(events(&data("mail.dta"), &in_days), "take no unit");
}

#[test]
fn numbers_that_may_be_dates() {
    let read = |text: &str, date_format: Option<&str>| {
        let date_format = date_format.map(String::from);
        events(file(text).path(), &EventFormat { date_format, ..Purpose::Contacts.into() })
    };
    let serials = "t;i;j\n39993,33333;1;2\n39994,33333;3;1";
    assert_refused(read(serials, None), "`--date-format excel` if they are");
    assert_refused(read(serials, None).map_err(Error::in_keys), "`date_format = \"excel\"`");
    assert_eq!(read(serials, Some("excel")).unwrap(), MAIL);
    assert_eq!(read(serials, Some("number")).unwrap(), "39993.33333 1 2;39994.33333 3 1;");
    assert_eq!(read("39980 1 2\n40000 3 1", None).unwrap(), "39980 1 2;40000 3 1;");
    let packed = "date,i,j\n20090629,1,2\n20090630,3,1";
    assert_refused(read(packed, None), "`--date-format '%Y%m%d'`");
    assert_eq!(read(packed, Some("%Y%m%d")).unwrap(), "1246233600 1 2;1246320000 3 1;");
    assert_refused(
        read("t,i,j\n2009-06-29,1,2\n39994,3,1", None),
        ":3: `39994` is a number among dates",
    );
}

#[test]
fn ids_that_differ_in_letter_case() {
    let file = file("t,i,j\n1,Ann,bo\n2,ann,bo");
    let read = |id_case| events(file.path(), &EventFormat { id_case, ..EventFormat::default() });
    assert_refused(read(None), "`Ann` and `ann` differ only in letter case");
    assert_eq!(read(Some(IdCase::Ignore)).unwrap(), "1 ann bo;2 ann bo;");
    assert_eq!(read(Some(IdCase::Keep)).unwrap(), "1 Ann bo;2 ann bo;");
}

#[test]
fn what_a_file_looks_like() {
    let pairs = |has_actors, two_mode, waves, values: &[f64]| Shape::Pairs {
        has_actors,
        two_mode,
        waves,
        values: values.into(),
    };
    assert_eq!(inspect(&data("study.RData#cube")).unwrap(), pairs(true, false, 2, &[0.0, 1.0]));
    assert_eq!(inspect(&data("study.RData#clubs")).unwrap(), pairs(true, true, 1, &[1.0]));
    assert_eq!(inspect(&data("mail.dta")).unwrap(), Shape::Events);
    let of = |text: &str| inspect(file(text).path()).unwrap();
    assert_eq!(of("from,to,wave\na,b,1\nb,c,2"), pairs(false, false, 2, &[1.0]));
    assert_eq!(of("1 0 0 1 0\n0 0 1 1 0"), pairs(true, true, 1, &[0.0, 1.0]));
    assert_eq!(of("1 2 1246262400\n3 1 1246348800"), Shape::Events);

    let long = of("id,wave,sex,drink,pal\na,1,f,1,b\nb,1,m,2,a\na,2,f,3,\nb,2,m,2,a");
    let Shape::Actors { actors: 2, has_ids: true, waves: 2, columns } = long else {
        panic!("{long:?}")
    };
    let kinds: Vec<_> = columns.iter().map(|column| (column.kind, column.changes)).collect();
    let drink = ColumnKind::Whole { lowest: 1.0, highest: 3.0 };
    assert_eq!(
        kinds,
        [
            (ColumnKind::Words { distinct: 2 }, false),
            (drink, true),
            (ColumnKind::Nominations, false)
        ]
    );
}
