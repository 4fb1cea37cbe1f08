//! Actor tables and lists of events.

use tieflow_io::{
    ActorTable, Choice, Code, Codebook, Column, ColumnKind, ColumnName, Error, EventFormat, IdCase,
    Purpose, Shape, Sheet, Source, Value, inspect, read_events,
};

use super::{IDS, assert_refused, data, file, roster};

const PUPILS: [&str; 8] = [
    "study.xlsx#pupils",
    "study.RData#pupils",
    "pupils-114.dta",
    "pupils-118.dta",
    "pupils.parquet",
    "pupils.sav",
    "pupils.xls#pupils",
    "pupils.ods#pupils",
];

fn column(name: &str) -> [ColumnName; 1] {
    [ColumnName::Name(name.into())]
}

fn values(file: &str, name: &str, missing: &[Code]) -> Result<Vec<Option<f64>>, Error> {
    let table = ActorTable::read_with_ids(&data(file))?;
    Ok(table.values(Some(&column(name)), &roster(&IDS), &Codebook::missing(missing))?.concat())
}

#[test]
fn numbers_and_words() {
    let ages = [Some(12.5), None, Some(1.125), Some(13.0)];
    for name in PUPILS {
        assert_eq!(values(name, "Age", &[]).unwrap(), ages, "{name}");
        let table = ActorTable::read(&data(name)).unwrap();
        let sexes = table
            .words(Some(&column("sex")), &roster(&IDS), &Codebook::default())
            .unwrap()
            .unwrap();
        let sexes: Vec<_> = sexes[0].iter().map(Option::as_deref).collect();
        assert_eq!(sexes, [Some("girl"), Some("boy"), Some("girl"), None], "{name}");
    }
    assert_eq!(values("wave.graphml", "age", &[]).unwrap(), ages);
    let vector = ActorTable::read(&data("study.RData#age")).unwrap();
    assert_eq!(vector.values(None, &roster(&IDS), &Codebook::default()).unwrap(), [ages]);
}

#[test]
fn what_is_particular_to_a_format() {
    for name in [PUPILS[0], PUPILS[6], PUPILS[7]] {
        assert_eq!(values(name, "room", &[]).unwrap(), [Some(7.0), Some(7.0), Some(7.0), None]);
    }
    for name in [PUPILS[6], PUPILS[7]] {
        assert_eq!(values(name, "floor", &[]).unwrap(), [Some(7.0), Some(7.0), Some(7.0), None]);
    }
    // Both declare 8, and all from 90 on, to be missing.
    for name in [PUPILS[5], "graphs.RData#declared"] {
        assert_eq!(values(name, "marks", &[]).unwrap(), [Some(1.0), None, None, Some(3.0)]);
    }
    assert_eq!(values("graphs.RData#nodes", "age", &[]).unwrap()[0], Some(12.5));
    assert_refused(values("study.xlsx#sums", "age", &[]), "#sums:2: a formula");
    assert_eq!(values(PUPILS[1], "seat", &[]).unwrap(), [1.0, 2.0, 3.0, 4.0].map(Some));
    assert_refused(values(PUPILS[1], "twice", &[]), "two columns are called");
    assert_eq!(values(PUPILS[2], "height", &[]).unwrap(), [1.3, 1.4, 1.5, 1.6].map(Some));
}

#[test]
fn a_labelled_value_is_both_a_number_and_a_word() {
    for (name, first) in
        [(PUPILS[1], 1.0), (PUPILS[2], 0.0), (PUPILS[3], 0.0), (PUPILS[4], 1.0), (PUPILS[5], 1.0)]
    {
        assert_eq!(values(name, "drink", &[]).unwrap(), [0., 1., 2., 0.].map(|k| Some(first + k)));
        let (table, drink) = (ActorTable::read(&data(name)).unwrap(), column("drink"));
        assert_eq!(table.words(Some(&drink), &roster(&IDS), &Codebook::default()).unwrap(), None);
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

/// The scores of two waves, from numbers and the labels that each wave has for them.
fn labelled(waves: [(&[f64], Column); 2], codebook: &Codebook) -> Result<Vec<i32>, Error> {
    let [(first, a), (second, b)] = waves;
    let mut sheet = Sheet::frame(&[a, b]).unwrap();
    first.iter().zip(second).for_each(|(&a, &b)| sheet.add_row([a, b].map(Value::Number)).unwrap());
    let table = ActorTable::read(Source::in_memory("scores", sheet))?;
    Ok(table
        .scores(Some(&[1, 2].map(ColumnName::Number)), &roster(&IDS[..first.len()]), codebook)?
        .concat()
        .into_iter()
        .flatten()
        .collect())
}

#[test]
fn labels_that_repeat_or_are_numbers() {
    let read = |labels: &str, codebook: &Codebook| {
        let labels: Vec<_> =
            (1..).map(f64::from).zip(labels.split(',').map(String::from)).collect();
        let column = |name| Column { labels: labels.clone(), ..Column::new(name) };
        labelled([(&[1., 2., 3.], column("a")), (&[3., 4., 2.], column("b"))], codebook)
    };
    let none = Codebook::default();
    for labels in ["never,-,-,daily", "few,some,some,many", "0,1,2-5,more"] {
        assert_eq!(read(labels, &none).unwrap(), [1, 2, 3, 3, 4, 2], "{labels}");
    }
    assert_refused(read("never,-,-,Refused (vol.)", &none), "`Refused (vol.)` may stand for a");
    assert_refused(read("no,yes,missing,missing", &none), "`missing` may stand for a");
    assert_eq!(read("0,1,2,3", &none).unwrap(), [0, 1, 2, 2, 3, 1]);
    assert_eq!(read("1,10,2,3", &none).unwrap(), [1, 10, 2, 2, 3, 10]);
    assert_refused(read("0,1,5,10", &none), "the number 1 has the label `0`");
    let codes =
        [(0., 1.), (1., 2.), (5., 3.), (10., 4.)].map(|(label, k)| (Code::Number(label), k));
    let codebook = Codebook { codes: codes.into(), is_complete: true, ..none };
    assert_eq!(read("0,1,5,10", &codebook).unwrap(), [1, 2, 3, 3, 4, 2]);
}

#[test]
fn an_ordered_factor_has_one_order_in_all_waves() {
    let factor = |name, levels: &str| {
        Column::factor(name, levels.split(',').map(Into::into).collect(), true)
    };
    let read = |later| {
        labelled(
            [(&[1., 3.], factor("a", "low,mid,top")), (&[2., 1.], factor("b", later))],
            &Codebook::default(),
        )
    };
    assert_eq!(read("low,mid,top").unwrap(), [1, 3, 2, 1]);
    assert_refused(read("low,top"), "`top` has the number 3 in one column and 2 in another");
}

fn typed(text: &str) -> Result<Vec<f64>, Error> {
    let file = file(text);
    let table = ActorTable::read_with_ids(file.path())?;
    let values =
        table.values(Some(&column("v")), &roster(&["1", "2", "3"]), &Codebook::default())?;
    Ok(values.concat().into_iter().flatten().collect())
}

#[test]
fn tables_that_people_typed() {
    for text in [
        "id,v\n1,854\n2,2054\n3,0",
        "id,v\n1,$854\n2,\"$2,054\"\n3,0",
        "id;v\n1;854,00 €\n2;2.054,00 €\n3;0,00 €",
        "id,v\n1,854%\n2,2054 %\n3,0%",
        "id,hobbies,v\n1,chess;judo,854\n2,art;judo;choir,2054\n3,art;chess,0",
        "id,v\nYour code,Your income\n\"{\"\"ImportId\"\":1}\",\"{\"\"ImportId\"\":2}\"\n1,854\n2,2054\n3,0",
        "id,v\n1,854\nid,v\n2,2054\n3,0",
        "index,pupil,v\n0,3,0\n1,1,854\n2,2,2054",
        "Unnamed: 0,v,student_id\n1,0,3\n2,854,1\n3,2054,2",
    ] {
        assert_eq!(typed(text).unwrap(), [854.0, 2054.0, 0.0], "{text}");
    }
    for (text, expected) in [
        ("id,v\n1,41%\n2,0.5\n3,0", "`41%` and `0.5` are not in one unit"),
        ("id,v\n1,€1.250\n2,€3\n3,0", "decimal or a thousands"),
        ("seat,pupil,v\n1,3,0\n2,1,8\n3,2,9", "columns 1 and 2"),
        (",code,v\n1,3,0\n2,1,8\n3,2,9", "`id_column`"),
    ] {
        assert_refused(typed(text), expected);
    }
}

#[test]
fn texts_of_r_are_in_the_encoding_that_the_file_declares() {
    // A vector of one text, which is Ł in this encoding and £ in that of western Europe.
    let header = [&b"X\n\0\0\0\x03"[..], &[0; 8], b"\0\0\0\x06CP1250"].concat();
    let saved = file([&header[..], b"\0\0\0\x10\0\0\0\x01\0\0\0\x09\0\0\0\x05\xa3ucja"].concat());
    let actors = ActorTable::read_with_ids(saved.path()).unwrap().roster().unwrap().actors;
    assert_eq!(actors.ids(), ["Łucja"]);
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
    for name in [
        "study.xlsx#mail",
        "study.RData#mail",
        "mail.dta",
        "mail.sav",
        "mail.parquet",
        "pupils.xls#mail",
        "pupils.ods#mail",
    ] {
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
    assert_refused(read(serials, None), "`date_format = \"excel\"` if they are");
    let in_model = read(serials, None).map_err(Error::in_keys);
    tieflow_graph::with_spelling(
        |_| String::new(),
        || assert_refused(in_model, "`date_format = \"excel\"`"),
    );
    assert_eq!(read(serials, Some("excel")).unwrap(), MAIL);
    assert_eq!(read(serials, Some("number")).unwrap(), "39993.33333 1 2;39994.33333 3 1;");
    assert_eq!(read("39980 1 2\n40000 3 1", None).unwrap(), "39980 1 2;40000 3 1;");
    let packed = "date,i,j\n20090629,1,2\n20090630,3,1";
    assert_refused(read(packed, None), "`date_format = \"%Y%m%d\"`");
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
    let pairs = |has_actors, two_mode, waves, [zeros, ones]: [usize; 2]| Shape::Pairs {
        has_actors,
        two_mode,
        waves,
        frequencies: [vec![0.0; zeros], vec![1.0; ones]].concat().into_iter().collect(),
    };
    assert_eq!(inspect(&data("study.RData#cube")).unwrap(), pairs(true, false, 2, [19, 5]));
    assert_eq!(inspect(&data("study.RData#clubs")).unwrap(), pairs(true, true, 1, [0, 4]));
    assert_eq!(inspect(&data("mail.dta")).unwrap(), Shape::Events);
    let of = |text: &str| inspect(file(text).path()).unwrap();
    assert_eq!(of("from,to,wave\na,b,1\nb,c,2"), pairs(false, false, 2, [0, 2]));
    assert_eq!(of("1 0 0 1 0\n0 0 1 1 0"), pairs(true, true, 1, [6, 4]));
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
