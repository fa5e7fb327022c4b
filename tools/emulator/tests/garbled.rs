//! Damaged PTX gives an error, never a panic or a hang.

mod support;

use bitrev_emulator::{Launch, Memory, Module};
use support::module_text;

const SHIPPED: &str = include_str!("../../../host/bitrev.ptx");
const SPLICES: [&str; 24] = [
    "{",
    "}",
    ";",
    ",",
    "[",
    "]",
    ":",
    "@",
    "!",
    "-",
    "\"",
    "/*",
    "é",
    "\0",
    "0",
    "64",
    "255",
    "4294967295",
    "18446744073709551615",
    ".pred",
    ".s8",
    ".v4",
    ".shared",
    "%tid.x",
];

fn error(text: &str) -> String {
    Module::parse(text).unwrap_err().to_string()
}

#[test]
fn syntax_errors_name_the_line() {
    assert_eq!(error(""), "PTX line 1: a PTX module starts with `.version`");
    assert_eq!(error(".version 7.0 .target sm_75\n\nhello"), "PTX line 3: unexpected `hello`");
    assert_eq!(error(".version 7.0\n/* open"), "PTX line 2: `/*` is never closed");
    assert_eq!(error(".version 7.0\n\u{7f}ELF"), "PTX line 2: unexpected character '\\u{7f}'");
    assert_eq!(error(&module_text("bra nowhere;")), "PTX line 7: no label nowhere");
    assert_eq!(error(&module_text("{")), "PTX line 8: the text ends too soon");
    assert_eq!(
        error(&module_text(".shared .b64 more[4294967295];")),
        "PTX line 7: more than 49152 bytes of shared memory"
    );
}

#[test]
fn a_header_that_no_driver_accepts_is_refused() {
    for (header, message) in [
        (".version 7.9 .target sm_75", "unknown PTX version `7.9`"),
        (".version banana .target sm_75", "unknown PTX version `banana`"),
        (".version 7.0 .address_size 64", "`.target` must follow `.version`"),
        (".version 7.0 .target sm_999", "unknown target `sm_999`"),
        (".version 6.0 .target sm_75", "PTX version 6.0 has no target `sm_75`"),
        (".version 7.0 .target sm_75, fast", "unknown target option `fast`"),
        (".version 7.0 .target sm_75 .address_size 32", "`.address_size` must be 64"),
        (".version 7.0 .target sm_75 .address_size 64 .address_size 32", "unexpected `.address_size`"),
        (".version 7.0 .target sm_75 .entry k() {} .entry k() {}", "`k` is defined twice"),
    ] {
        assert_eq!(error(header), format!("PTX line 1: {message}"));
    }
    Module::parse(".version 8.8 .target sm_90a, debug .address_size 64").unwrap();
}

/// Parses and runs whatever is there, and says whether it ran to its end.
fn survive(text: &str, name: &str) -> bool {
    let Some(kernel) = Module::parse(text).ok().and_then(|module| module.kernel(name).cloned()) else {
        return false;
    };
    let mut memory = Memory::default();
    let buffer = memory.allocate(1 << 16).unwrap();
    memory.set_pattern(buffer, |offset| offset as u8).unwrap();
    let is_pointer = |index: usize| text.contains(&format!(".align 1 {name}_param_{index}"));
    let parameters = kernel.parameter_sizes().iter().enumerate().map(|(index, &size)| {
        let value: u64 = if is_pointer(index) { buffer } else { index as u64 };
        value.to_le_bytes().into_iter().cycle().take(size).collect()
    });
    Launch { step_limit: 20_000, ..Launch::new([1; 3], [64, 1, 1], parameters.collect()) }
        .run(&kernel, &mut memory)
        .is_ok()
}

/// `BITREV_FUZZ_ROUNDS` makes a longer search of this.
#[test]
fn mutations_of_the_shipped_kernels() {
    let rounds = std::env::var("BITREV_FUZZ_ROUNDS").map_or(2000, |rounds| rounds.parse().unwrap());
    let kernels: Vec<_> = SHIPPED.split(".visible .entry ").skip(1).collect();
    let mut finished = 0;
    for seed in 0..rounds {
        let mut random = fastrand::Rng::with_seed(seed);
        let kernel = random.choice(&kernels).unwrap();
        let text = format!(".version 6.3\n.target sm_75\n.entry {kernel}");
        let mut pieces: Vec<_> =
            text.split_inclusive([' ', '\t', '\n', '.', ',', ';', '[', ']', '+']).collect();
        for _ in 0..random.usize(1..6) {
            let (at, other) = (random.usize(..pieces.len()), random.usize(..pieces.len()));
            match random.u8(..16) {
                0 => pieces.truncate(at + 1),
                1..4 => pieces[at] = "",
                4..8 => pieces.insert(at, random.choice(SPLICES).unwrap()),
                8..11 => pieces[at] = random.choice(SPLICES).unwrap(),
                _ => pieces[at] = pieces[other],
            }
        }
        let name = kernel.split_once('(').unwrap().0;
        let outcome = std::panic::catch_unwind(|| survive(&pieces.concat(), name));
        finished += u64::from(outcome.unwrap_or_else(|_| panic!("seed {seed} panics")));
    }
    assert!(0 < finished && finished < rounds, "{finished} of {rounds} mutants ran to their end");
}

#[test]
fn a_huge_parameter_is_refused() {
    assert_eq!(
        error(".version 7.0 .target sm_75\n.entry k(.param .b64 p[4294967295]) {}"),
        "PTX line 2: bad parameter"
    );
}
