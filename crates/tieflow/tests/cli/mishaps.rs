//! A full disk, a signal or a wrong name loses neither an earlier result nor the new one.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::{Child, Command, ExitStatus, Output, Stdio};
use std::time::{Duration, Instant};

use super::{Study, assert_refused};

const GROW: &str = "growth simulate --nodes 200 --days 100 --lambda 0.01 --alpha 0.8 --beta 0.002";
const WEIGHTS: &str = "dcfm simulate --actors 12 --steps 15 --contexts 2 --replicates 2";
/// Stages its tables at once, and then does not end.
const ENDLESS: &str = "circle contacts.csv --shuffles 1000000 --threads 1 --out out";

impl Study {
    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// The files of a folder, the hidden ones too.
    fn files(&self, folder: &str) -> BTreeMap<PathBuf, Vec<u8>> {
        let paths = self.path(folder).read_dir().into_iter().flatten().map(|f| f.unwrap().path());
        paths.filter_map(|path| Some((path.clone(), std::fs::read(path).ok()?))).collect()
    }

    /// The command after a line for the shell. Its temporary files stay in the study.
    fn after(&self, line: &str, arguments: &str) -> Command {
        let mut command = Command::new("sh");
        command.args(["-c", &format!("{line}; exec \"$0\" {arguments}")]);
        command.arg(env!("CARGO_BIN_EXE_tieflow")).current_dir(self.0.path());
        command.env("TMPDIR", self.0.path());
        command
    }

    /// Runs a command whose files cannot grow past this many blocks of 512 bytes.
    fn run_with_room_for(&self, blocks: usize, arguments: &str) -> Output {
        let output = self.after(&format!("ulimit -f {blocks}"), arguments).output().unwrap();
        assert_eq!(output.status.code(), Some(2), "{arguments}: {output:?}");
        output
    }
}

struct Running(Child);

impl Running {
    fn until(mut command: Command, is_ready: impl Fn() -> bool) -> Self {
        let running = Self(command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap());
        let start = Instant::now();
        while !is_ready() {
            assert!(start.elapsed() < Duration::from_secs(120), "it hangs");
            std::thread::sleep(Duration::from_millis(2));
        }
        running
    }

    fn signal(mut self, signals: &[&str]) -> ExitStatus {
        let kills = signals.iter().map(|signal| format!("kill -{signal} {};", self.0.id()));
        Command::new("sh").args(["-c", &kills.collect::<String>()]).status().unwrap();
        self.0.wait().unwrap()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

#[test]
fn a_full_disk_keeps_the_earlier_result_and_prints_the_new_one() {
    let study = Study::new();
    study.run(&format!("{WEIGHTS} --output w.csv"), 0);
    let commands = [
        "saom simulate small.toml --at truth.json --runs 20",
        "circle contacts.csv --shuffles 2",
        &format!("{GROW} --output out/edges.csv.gz"),
        &format!("{WEIGHTS} --output out/weights.h5"),
        "dcfm fit w.csv --contexts 2 --max-sweeps 20",
    ];
    for command in commands {
        study.command(&format!("{command} --out out")).output().unwrap();
        let before = study.files("out");
        let output = study.run_with_room_for(2, &format!("{command} --out out --seed 2 --json"));
        assert!(study.files("out") == before, "{command}");
        let expected = study.command(&format!("{command} --out out --seed 2 --json")).output();
        assert!(output.stdout == expected.unwrap().stdout, "{command}");
        assert!(study.files("out") != before, "{command}");
    }
}

#[test]
fn a_full_disk_leaves_no_part_of_a_study() {
    let study = Study::new();
    for command in [
        "example new",
        "convert model.toml new/converted.toml",
        "saom simulate small.toml --at truth.json --runs 2 --waves new/simulated.toml",
        "saom init friendship1.csv friendship2.csv --output new/start.toml",
    ] {
        let before = study.files("new");
        study.run_with_room_for(1, command);
        assert!(study.files("new") == before, "{command}");
        study.run(command, 0);
    }
}

#[test]
fn a_result_that_cannot_be_saved_or_printed_is_kept_elsewhere() {
    let study = Study::new();
    let expected = study.run("saom describe model.toml --json", 0).stdout;
    std::fs::create_dir(study.path("out")).unwrap();
    study.write("out/description-covariates.csv", "mine");
    let message = study.run("saom describe model.toml --out out", 2).stderr;
    assert!(String::from_utf8(message).unwrap().contains("in description.rescued.json"));
    assert_eq!(study.read("description.rescued.json").as_bytes(), expected);
    assert_eq!(study.files("out").into_values().collect::<Vec<_>>(), [b"mine"]);

    let message = study.run_with_room_for(0, "saom describe model.toml > printed.txt").stderr;
    assert!(message.windows(expected.len()).any(|part| part == expected));
}

#[test]
fn an_output_replaces_only_its_own_unchanged_file() {
    let study = Study::new();
    for (command, other) in [(GROW, WEIGHTS), (WEIGHTS, GROW)] {
        let write = format!("{command} --output made.csv");
        study.write("made.csv", "").run(&write, 0);
        let made = study.read("made.csv");
        assert_refused(&study, &format!("{other} --output made.csv"), &["made.csv", "exists"]);

        study.write("copy.csv", &made).run(&format!("{command} --output copy.csv"), 0);
        study.write("made.csv", &format!("{made}1,2,3\n"));
        assert_refused(&study, &write, &["made.csv", "exists"]);
        assert_eq!(study.read("made.csv"), format!("{made}1,2,3\n"));
        std::fs::remove_file(study.path("copy.csv")).unwrap();
    }
    study.run(&format!("{WEIGHTS} --output w.h5"), 0);
    study.run(&format!("{WEIGHTS} --output w.csv"), 0);
    assert_refused(&study, "dcfm fit w.csv --draws w.h5", &["w.h5", "exists"]);
}

#[test]
fn a_place_that_cannot_be_written_is_refused_before_the_work() {
    let study = Study::new();
    let endless = "saom simulate model.toml --at truth.json --runs 4000000000";
    study.write("simulation.json", "mine");
    for place in ["--out actors.csv/out", "--waves actors.csv/new.toml", "--out ."] {
        assert_refused(&study, &format!("{endless} {place}"), &[]);
    }
    assert_refused(&study, &format!("{GROW} --output .."), &["not the name of a file"]);
}

#[test]
fn a_fit_starts_from_its_folder_and_an_unfinished_one_replaces_no_finished_one() {
    let study = Study::new();
    study.run("saom fit small.toml --out out", 0);
    let first = study.read("out/fit.json");
    study.run("saom fit small.toml --from out/fit.json --out out", 0);
    assert_ne!(study.read("out/fit.json"), first);

    // The covariate is the last wave itself, so the fit has no finite estimate.
    let model = "actors = 'actors.csv'\n[dyadic.oracle]\nwaves = ['friendship2.csv']\n[network.friendship]\n\
                 waves = ['friendship1.csv', 'friendship2.csv']\neffects = ['density', 'X(oracle)']";
    let finished = study.files("out");
    let fit = study
        .write("oracle.toml", model)
        .json("saom fit oracle.toml --from out/fit.json --out out", 3);
    assert!(study.files("out") == finished);
    assert!(study.read("out/unfinished/fit.json").contains("\"converged\": false"));
    let note = "of out/fit.json is not in the model";
    assert!(fit["notes"].to_string().contains(note));
    assert!(study.read("out/unfinished/fit.html").contains(note));
}

#[test]
fn a_signal_leaves_no_temporary_file() {
    use std::os::unix::process::ExitStatusExt;

    let study = Study::new();
    let has_tables = || study.files("out").keys().any(|path| path.extension().unwrap() == "csv");
    // Signals that are ignored at the start stay so.
    let running = Running::until(study.after("trap '' HUP INT", ENDLESS), has_tables);
    assert_eq!(running.signal(&["HUP", "INT", "TERM"]).signal(), Some(15));
    assert!(study.files("out").is_empty());
}

#[test]
fn a_second_signal_does_not_lose_the_estimates() {
    let study = Study::new();
    let command = study.command("saom fit model.toml --threads 1 --out out");
    let status = Running::until(command, || study.path("out").exists()).signal(&["TERM", "TERM"]);
    assert_eq!(status.code(), Some(3));
    assert!(study.read("out/fit.json").contains("\"reason\": \"interrupted\""));
}

#[test]
fn closed_streams_do_not_end_the_work() {
    let study = Study::new();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    // Some values of the file are not in this model, which is noted.
    let mut command = study.command("saom simulate small.toml --at truth.json --runs 2 --out out");
    assert!(command.stdout(writer.try_clone().unwrap()).stderr(writer).status().unwrap().success());
    assert!(study.read("out/simulation.json").contains("is not in the model"));
}

#[test]
fn names_like_formulas_stay_text_and_read_back() {
    let study = Study::new();
    let ids = ["=1+2", "'=1+2", "@ann", "-b", "'t Hart", "+c, d"];
    let pairs = || {
        (0..ids.len()).map(|k| format!("\"{}\",\"{}\"", escaped(ids[k]), escaped(ids[(k + 1) % 6])))
    };
    let rows: String = (1..).zip(pairs()).map(|(k, pair)| format!("{},{pair}\n", 20 * k)).collect();
    study.write("log.csv", &format!("time,source,target\n{rows}"));
    study.run("convert log.csv again.csv", 0);
    study.run("circle again.csv --out out", 0);
    let log = tieflow::io::read_events(&study.path("again.csv"), &Default::default()).unwrap();
    assert!(ids.iter().all(|id| log.ids().iter().any(|read| read == id)), "{:?}", log.ids());

    let actors: String = ids
        .iter()
        .zip(["=a", "@b"].repeat(3))
        .map(|(id, word)| format!("\"{}\",{word}\n", escaped(id)))
        .collect();
    let ties: Vec<_> = pairs().collect();
    study.write("a.csv", &format!("id,kind\n{actors}"));
    study.write("1.csv", &format!("source,target\n{}\n", ties[..5].join("\n")));
    study.write("2.csv", &format!("source,target\n{}\n", ties[1..].join("\n")));
    let model = "actors = 'a.csv'\n[network.x]\nwaves = ['1.csv', '2.csv']\nnon_respondents = []\n\
                 [covariate.'=kind']\ncolumns = ['kind']";
    let description = study.write("m.toml", model).json("saom describe m.toml --out out", 0);
    assert_eq!(description["covariates"][0]["categories"], serde_json::json!(["=a", "@b"]));
    study.run("convert m.toml out/new.toml", 0);
    assert_eq!(
        study.json("saom describe out/new.toml", 0)["covariates"],
        description["covariates"]
    );

    for (path, content) in
        study.files("out").into_iter().chain([("again.csv".into(), study.read("again.csv").into())])
    {
        let text = String::from_utf8(content).unwrap();
        let mut cells = text.split([',', '\n']).map(|cell| cell.trim_start_matches('"'));
        let is_formula =
            |cell: &str| cell.starts_with(['=', '+', '-', '@']) && cell.parse::<f64>().is_err();
        assert!(
            path.extension().is_none_or(|end| end != "csv") || !cells.any(is_formula),
            "{text}"
        );
    }
    assert!(study.read("out/circle-egos.csv").contains("\n'@ann,"));
}

/// Only text that looks escaped needs an apostrophe to be read as it is.
fn escaped(id: &str) -> String {
    id.replace("'=", "''=")
}
