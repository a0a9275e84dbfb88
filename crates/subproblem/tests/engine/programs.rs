//! Runs every program that the repository holds, benchmarks aside, under every strategy.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use subproblem::{Call, Error, Example, Options, Program, Report, Strategy};
use subproblem_native::Tuning;

const FOLDERS: [&str; 3] = ["tests/programs", "recurrences", "../../examples"];

#[test]
fn interpreted() {
    check_all(Some(Strategy::Interpret));
}

#[test]
fn up_to_memo() {
    check_all(Some(Strategy::Memo));
}

#[test]
fn up_to_table() {
    check_all(Some(Strategy::Table));
}

#[test]
fn automatic() {
    check_all(None);
}

#[test]
fn with_each_rewrite_forced() {
    for path in python_files(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/programs/tables")) {
        let program = Program::new("table.py", &fs::read_to_string(&path).unwrap()).unwrap();
        for tuning in Tuning::sweep() {
            let options = crate::roomy_options()
                .strategy(Strategy::Table)
                .tuning(tuning)
                .threads(3);
            let (faults, _) = check_examples(&program, &options).unwrap();
            assert!(faults.is_empty(), "{path:?} with {tuning:?}: {faults:#?}");
        }
    }
}

fn check_all(highest: Option<Strategy>) {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let wanted = std::env::var("PROGRAM").unwrap_or_default();
    let mut paths = FOLDERS
        .map(|folder| python_files(&root.join(folder)))
        .concat();
    paths.retain(|path| path.to_string_lossy().contains(&wanted));
    paths.sort();
    assert!(!paths.is_empty(), "no program matches {wanted:?}");

    let mut failures = Vec::new();
    for path in paths {
        let name = path.strip_prefix(root).unwrap().to_string_lossy();
        let faults = check(&name, &path, highest).unwrap_or_else(|error| vec![error.render()]);
        failures.extend(faults.iter().map(|fault| format!("{name}: {fault}")));
    }
    assert!(failures.is_empty(), "\n{}\n", failures.join("\n\n"));
}

fn python_files(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path());
    entries
        .flat_map(|path| {
            if path.is_dir() {
                python_files(&path)
            } else {
                vec![path]
            }
        })
        .filter(|path| path.extension().is_some_and(|extension| extension == "py"))
        .collect()
}

fn check(name: &str, path: &Path, highest: Option<Strategy>) -> Result<Vec<String>, Error> {
    let program = Program::new(name, &fs::read_to_string(path).unwrap())?;
    let options = highest
        .into_iter()
        .fold(crate::roomy_options(), Options::strategy);
    let (mut faults, functions) = match fs::read_to_string(path.with_extension("out")) {
        Ok(expected) => check_script(&program, options, &path.with_extension("in"), &expected)?,
        Err(_) => check_examples(&program, &options)?,
    };
    faults.extend(check_strategies(program.source(), highest, &functions));
    if highest > Some(Strategy::Interpret) && program.source().contains("\n# all compiled\n") {
        let interpreted = functions
            .iter()
            .filter(|it| it.strategy == Strategy::Interpret);
        faults.extend(interpreted.map(|report| format!("not compiled: {report:?}")));
    }
    Ok(faults)
}

type Checked = Result<(Vec<String>, Vec<Report>), Error>;

fn check_script(program: &Program, options: Options, input: &Path, expected: &str) -> Checked {
    let options = File::open(input).into_iter().fold(options, Options::stdin);
    let outcome = program.run(&Call::script(), &options)?;
    let fault = (outcome.printed != expected)
        .then(|| format!("expected {expected:?}, but printed {:?}", outcome.printed));
    Ok((fault.into_iter().collect(), outcome.functions))
}

fn check_examples(program: &Program, options: &Options) -> Checked {
    let tests = program.test(options)?;
    let mut faults = Vec::new();
    if tests.examples.is_empty() {
        faults.push("it has no examples".to_owned());
    }
    // A doctest accepts `True` for `1`, but a strategy must get the type right.
    let is_right = |example: &Example| {
        let is_bool = |text: &str| matches!(text, "True\n" | "False\n");
        example.passed && is_bool(&example.expected) == is_bool(&example.actual)
    };
    for (at, example) in tests.examples.iter().enumerate() {
        if is_right(example) || is_right_for_this_library(program, at, example)? {
            continue;
        }
        let error = example.error.as_ref().map_or(String::new(), Error::render);
        faults.push(format!(
            "line {}: {}expected: {}  actual: {}{error}",
            example.line, example.source, example.expected, example.actual
        ));
    }
    Ok((faults, tests.functions))
}

/// An example marked `# glibc` has another answer with another C library, as it does in CPython.
fn is_right_for_this_library(
    program: &Program,
    at: usize,
    example: &Example,
) -> Result<bool, Error> {
    let has_glibc = cfg!(all(target_os = "linux", target_env = "gnu"));
    if has_glibc || !example.source.contains("# glibc") || example.error.is_some() {
        return Ok(false);
    }
    let interpreted = program.test(&crate::roomy_options().strategy(Strategy::Interpret))?;
    Ok(interpreted.examples[at].actual == example.actual)
}

/// Checks the comments `# strategy: NAME = STRATEGY` and `# auto: NAME = STRATEGY`.
fn check_strategies(source: &str, highest: Option<Strategy>, functions: &[Report]) -> Vec<String> {
    let marker = if highest.is_some() {
        "# strategy: "
    } else {
        "# auto: "
    };
    let mut faults = Vec::new();
    for claim in source
        .lines()
        .filter_map(|line| line.trim().strip_prefix(marker))
    {
        let (name, stated) = claim.split_once(" = ").expect("write NAME = STRATEGY");
        let stated = [
            Strategy::Interpret,
            Strategy::Memo,
            Strategy::Table,
            Strategy::Jump,
        ]
        .into_iter()
        .find(|strategy| strategy.to_string() == stated)
        .expect("name a strategy");
        let wanted = highest
            .filter(|&limit| limit < Strategy::Table)
            .map_or(stated, |limit| limit.min(stated));
        let reports: Vec<_> = functions
            .iter()
            .filter(|report| report.name == name)
            .collect();
        if reports.is_empty() || reports.iter().any(|report| report.strategy != wanted) {
            faults.push(format!("{name} should get {wanted}, but got {reports:?}"));
        }
    }
    faults
}
