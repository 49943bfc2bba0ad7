use std::fmt::Write;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::*;

fn read(log: &[u8], chunk: usize) -> LogReader {
    let mut reader = LogReader::default();
    log.chunks(chunk).for_each(|piece| reader.feed(piece));
    reader
}

fn of(log: &str) -> String {
    let text = excerpt(&[], &[], Some(read(log.as_bytes(), 1_000))).unwrap();
    assert!(text.len() <= LIMIT, "{}", text.len());
    text
}

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|index| line(index) + "\n").collect()
}

#[test]
fn each_runner_gives_its_failed_step_alone() {
    let github = "##[group]Run make fetch\nshell: sh\n##[endgroup]\nerror: mirror is slow\n\
        ##[group]Run make oven\necho error: never printed\nshell: sh\n##[endgroup]\n\
        ##[group]Run the oven\n10%\r\u{1b}[1mwarm\u{1b}[0m\n##[endgroup]\n\
        ##[error]oven.c:7: error: no heat\n##[error]Process completed with exit code 2.\n\
        Post job cleanup.\nfatal: nothing to clean";
    let stamped: String =
        github.split('\n').flat_map(|line| ["2031-04-05T06:07:08.9Z ", line, "\r\n"]).collect();
    let gitlab = "section_start:1:step_script\r\u{1b}[0K\u{1b}[32;1m$ make fetch\u{1b}[0;m\n\
        error: mirror is slow\n\u{1b}[32;1m$ make oven\u{1b}[0;m\n10%\rwarm\r\u{1b}[K\n\
        oven.c:7: error: no heatsection_end:2:step_script\r\u{1b}[0K\n\
        ERROR: No files to upload\nERROR: Job failed: exit code 2\n";
    let streams = ["00O section_start:1:step_script\r", "00O+$ make oven", "01O warm"]
        .into_iter()
        .chain(["01E oven.c:7: err", "01E+or: no heat", "00O section_end:2:step_script\r"])
        .flat_map(|line| ["2031-04-05T06:07:08.123456Z ", line, "\n"]);
    let bitbucket = "+ umask 000\n\n+ make fetch\nerror: mirror is slow\n\n+ make oven\nwarm\n\
        oven.c:7: error: no heat\n\nSkipping cache upload for failed step\nError: no reports\n";
    for (log, step) in [
        (format!("\u{FEFF}{stamped}"), "Run make oven"),
        (gitlab.to_owned(), "make oven"),
        (streams.collect(), "make oven"),
        (bitbucket.to_owned(), "make oven"),
    ] {
        assert_eq!(of(&log), format!("Failed step: {step}\nwarm\noven.c:7: error: no heat"));
    }
}

#[test]
fn the_cause_is_found_among_other_lines() {
    let filler = lines(300, |n| format!("baked tray {n}"));
    let on_purpose = lines(200, |n| format!("Error: burnt_{n}_on_purpose\n ✓ survives fire {n}"));
    let flood = lines(300, |n| format!("tray.c:{n}: error: too wide"));
    let long = "dough ".repeat(300);
    for (log, wanted) in [
        (format!("{filler}the flour ran out\n"), "baked tray 299\nthe flour ran out"),
        (format!("error: flat\n --> loaf.rs:3:1\n{filler}"), "error: flat\n --> loaf.rs:3:1\n"),
        (format!("FAIL rises\n  too cold\n ✓ a\n{on_purpose}"), "FAIL rises\n  too cold\n…\n"),
        (format!("{flood}tin.c:1: error: no lid\n{flood}"), "tin.c:1: error: no lid"),
        (format!("bun.js\n 1:1 warning old\n 2:1  error  raw\n{filler}"), "bun.js\n"),
        (format!("#4 0.25 E: no yeast\n{filler}"), "#4 0.25 E: no yeast\n"),
        (format!("{long}error: no salt {long}\n"), "error: no salt"),
        (format!("{} error: no salt", long.repeat(40)), "error: no salt"),
    ] {
        let text = of(&log);
        assert!(text.contains(wanted), "{wanted}: {text}");
    }
}

#[test]
fn a_flood_is_thinned_and_keeps_its_ends_and_its_exceptions() {
    let mut log = String::new();
    for n in 0..6_000 {
        let odd_one = if n == 1_500 { "tin.c:1: error: no lid\n" } else { "" };
        writeln!(log, "{odd_one}tray.c:{n}: error: too wide{:400}.", "").unwrap();
    }
    let (kept, _) = read(log.as_bytes(), 9_999).finish();
    assert!(kept.len() < 3_000, "{}", kept.len());
    let text = Choice::new(&kept).fill(LIMIT);
    for wanted in ["tray.c:0:", "no lid", "tray.c:5999:"] {
        assert!(text.contains(wanted), "{wanted}: {text}");
    }
}

#[test]
fn no_part_of_a_secret_is_shown() {
    let token = format!("ghp_{}", "Hush".repeat(9));
    let (begin, end) = ("-----BEGIN PRIVATE KEY-----", "-----END PRIVATE KEY-----");
    let key = "Hush".repeat(16);
    let mut logs = vec![
        format!("error: bad key {begin}\n{key}\n{key}\nHush==\n{end}\n"),
        format!("error: bad key {begin}\\n{}", format!("{key}\\n").repeat(200)),
        format!("error: {}\u{1b}[0m\u{200E}{}", &token[..6], &token[6..]),
    ];
    logs.extend((0..6).map(|shift| " ".repeat(shift * 7) + &format!("{token} ").repeat(250)));
    for log in logs {
        assert!(!of(&log).contains("Hush"), "{}", of(&log));
    }
    let note = Annotation { path: None, line: None, message: format!("{begin}\n{key}\n{end}") };
    assert!(!excerpt(&[token], &[note], None).unwrap().contains("Hush"));
}

#[test]
fn annotations_add_to_the_log_and_leave_it_room() {
    let note = |path: &str, line, message: &str| Annotation {
        path: Some(path.to_owned()),
        line: Some(line),
        message: message.to_owned(),
    };
    let log = || Some(read(b"oven.c:7: error: no heat\n", 5));
    let empty = note(".github", 9, "Process completed with exit code 1.");
    assert_eq!(excerpt(&[], std::slice::from_ref(&empty), Some(LogReader::default())), None);

    let notes = [empty, note("oven.c", 7, "no heat"), note("tin.c", 2, "no\nlid")];
    assert_eq!(
        excerpt(&["Bake".to_owned()], &notes, log()).unwrap(),
        "Failed step: Bake\ntin.c:2: no lid\noven.c:7: error: no heat"
    );

    let many: Vec<_> = (1..500).map(|line| note("tray.c", line, "too wide")).collect();
    let text = excerpt(&[], &many, log()).unwrap();
    assert!(text.len() <= LIMIT && text.ends_with(" more\noven.c:7: error: no heat"), "{text}");
}

fn piece() -> impl Strategy<Value = Vec<u8>> {
    let words = "\n|\n|\r|é| |\u{202E}|\u{1b}[|error: |FAIL |token=abcdef1 |$ |##[error]|\
        ##[group]Run a\n|##[endgroup]\n|section_end:1:step_script\r|2031-04-05T06:07:08Z 00O+";
    let word = select(words.split('|').collect::<Vec<_>>());
    prop_oneof![
        8 => word.clone().prop_map(|word| word.as_bytes().to_vec()),
        4 => prop::collection::vec(any::<u8>(), 0..200),
        1 => (word, 0..1_000_usize).prop_map(|(word, times)| word.repeat(times).into_bytes()),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 40, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_bytes_in_any_pieces_give_one_short_and_plain_text(
        pieces in prop::collection::vec(piece(), 0..80),
        chunk in 1..40_usize,
    ) {
        let log = pieces.concat();
        let texts: Vec<_> = pieces.iter().take(8).map(|it| String::from_utf8_lossy(it).into_owned()).collect();
        let note = |text: &String| Annotation { path: Some(text.clone()), line: Some(1), message: text.clone() };
        let notes: Vec<_> = texts.iter().map(note).collect();
        let [whole, pieced] = [usize::MAX, chunk].map(|size| excerpt(&texts, &notes, Some(read(&log, size))));
        prop_assert_eq!(&whole, &pieced);
        let text = whole.unwrap_or_default();
        prop_assert!(text.len() <= LIMIT);
        prop_assert_eq!(crate::plain::lines(&text), text);
    }
}
