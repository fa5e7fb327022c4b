//! The functions of `bitrev` that other crates call, from their MIR. There macros are expanded and methods resolved.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use anyhow::Result;
use regex::Regex;
use xshell::{Shell, cmd};

/// The text for each crate, by its name.
pub type Mir = BTreeMap<String, String>;

/// The MIR of the packages in `selection` and their dependencies. `rustflags` are as `CARGO_ENCODED_RUSTFLAGS` takes them.
pub fn mir(sh: &Shell, selection: &str, target: &str, rustflags: &str) -> Result<Mir> {
    // A new folder, so that no file of an earlier build is read.
    let (scratch, selection) = (sh.create_temp_dir()?, selection.split(' '));
    let folder = scratch.path();
    let emit = ["--emit=mir", "-Zno-codegen", "-Zmir-opt-level=0", "-Ztrim-diagnostic-paths=no"];
    cmd!(sh, "cargo check --quiet --locked {selection...} --target {target} --target-dir {folder}")
        .env("RUSTC_BOOTSTRAP", "1")
        .env("CARGO_INCREMENTAL", "0")
        .env("CARGO_ENCODED_RUSTFLAGS", [&[rustflags], &emit[..]].concat().join("\x1f"))
        .quiet()
        .run()?;
    let mut by_crate = Mir::new();
    for file in sh.read_dir(folder.join(target).join("debug/deps"))? {
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        if let Some((name, _hash)) = name.strip_suffix(".mir").and_then(|stem| stem.rsplit_once('-')) {
            by_crate.insert(name.into(), sh.read_file(&file)?);
        }
    }
    Ok(by_crate)
}

/// The paths in `bitrev` that the functions whose names start with `root` lead to. On the way, functions with the same
/// name count as one, which also resolves the methods of traits.
pub fn reached(mir: &str, root: &str) -> BTreeSet<String> {
    static PATH: LazyLock<Regex> = LazyLock::new(|| pattern(r"\w+(::\w+)*"));
    // The name of a function or constant, and the rest of it. A closure goes by the name of its function.
    static ITEM: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"(?ms)^(?:fn|const|static) [^\n]*?(\w+)(?:::\{[^}]*\}|::promoted\[\d+\])*(?:\(|: )[^\n]*\{$(.*?)^\}",
        )
    });
    let mir = without_generics(mir);
    let mut bodies = BTreeMap::<_, Vec<_>>::new();
    for (_, [name, body]) in ITEM.captures_iter(&mir).map(|item| item.extract()) {
        bodies.entry(name).or_default().push(body);
    }
    let mut pending: Vec<_> = bodies.keys().copied().filter(|name| name.starts_with(root)).collect();
    let mut found = BTreeSet::new();
    while let Some(name) = pending.pop() {
        let code = bodies.remove(name).into_iter().flatten().flat_map(str::lines);
        // These lines name variables.
        let code = code.filter(|line| !line.trim_start().starts_with("debug "));
        for path in code.flat_map(|line| PATH.find_iter(line)).map(|path| path.as_str()) {
            if path.starts_with("bitrev::") {
                found.insert(path.to_owned());
            } else if !path.starts_with("core::") {
                pending.extend(path.rsplit("::").next());
            }
        }
    }
    found
}

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is valid")
}

/// Spells each path as rustdoc does: `a::<impl b::C<T>>::d::<U>` becomes `b::C::d`.
fn without_generics(mir: &str) -> String {
    static IMPL: LazyLock<Regex> = LazyLock::new(|| pattern(r"bitrev(::\w+)*::<impl (bitrev(::\w+)*)"));
    let mut plain = String::new();
    for line in IMPL.replace_all(mir, "$2::<").lines() {
        let mut rest = line;
        while let Some((before, arguments)) = rest.split_once("::<") {
            let (mut depth, mut previous) = (1, ' ');
            let is_end = |character| {
                depth += i32::from(character == '<') - i32::from(character == '>' && previous != '-');
                previous = character;
                depth == 0
            };
            plain += before;
            rest = arguments.split_once(is_end).map_or("", |(_, after)| after);
        }
        plain.extend([rest, "\n"]);
    }
    plain
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_calls_that_the_root_leads_to_count() {
        let mir = "fn start() -> () {
    debug unused => _1;
    _1 = other::helper::<fn() -> u8>() -> [return: bb1];
    _2 = <T as int::Int>::method() -> [return: bb2];
}
fn helper::{closure#0}(_1: &u8) -> () {
    _1 = bitrev::bitmap::api::<impl bitrev::Bitmap<'_, W, O>>::positions_into::<P>(move _2);
}
fn int::<impl at src/int.rs:9:1: 9:20>::method() -> () {
    _1 = bitrev::gpu::Tiles::<T>::load::<fn(usize) -> u8> as *const ();
}
fn unused() -> () {
    _1 = bitrev::brev::<u8>(const 1_u8);
}
";
        let found = Vec::from_iter(reached(mir, "start"));
        assert_eq!(found, ["bitrev::Bitmap::positions_into", "bitrev::gpu::Tiles::load"]);
    }
}
