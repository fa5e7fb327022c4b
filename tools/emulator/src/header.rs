//! The directives that open a module. The tables are from the PTX ISA manual's release notes.

use crate::SyntaxError;
use crate::tokens::Cursor;

type Version = (u8, u8);

/// The last minor version of each major one.
const LAST_VERSIONS: [Version; 6] = [(4, 3), (5, 1), (6, 5), (7, 8), (8, 8), (9, 2)];
/// Architectures, by the version that introduced them.
const TARGETS: [(Version, &[&str]); 15] = [
    ((4, 0), &["50"]),
    ((4, 1), &["52"]),
    ((4, 2), &["53"]),
    ((5, 0), &["60", "61", "62"]),
    ((6, 0), &["70"]),
    ((6, 1), &["72"]),
    ((6, 3), &["75"]),
    ((7, 0), &["80"]),
    ((7, 1), &["86"]),
    ((7, 4), &["87"]),
    ((7, 8), &["89", "90"]),
    ((8, 0), &["90a"]),
    ((8, 6), &["100", "100a", "101", "101a"]),
    ((8, 7), &["120", "120a"]),
    ((8, 8), &["100f", "103", "103a", "103f", "110", "110a", "110f", "120f", "121", "121a", "121f"]),
];

/// Reads the header, and refuses one that no driver would load.
pub fn check(cursor: &mut Cursor<'_>) -> Result<(), SyntaxError> {
    if !cursor.accept(".version") {
        return Err(cursor.error("a PTX module starts with `.version`"));
    }
    let text = cursor.take()?;
    let version = text
        .split_once('.')
        .and_then(|(major, minor)| Some((major.parse().ok()?, minor.parse().ok()?)))
        .filter(|version: &Version| LAST_VERSIONS.iter().any(|last| last.0 == version.0 && last >= version))
        .ok_or_else(|| cursor.error(format!("unknown PTX version `{text}`")))?;

    if !cursor.accept(".target") {
        return Err(cursor.error("`.target` must follow `.version`"));
    }
    let target = cursor.take()?;
    let number = target.strip_prefix("sm_").unwrap_or_default();
    match TARGETS.iter().find(|(_, numbers)| numbers.contains(&number)) {
        None => return Err(cursor.error(format!("unknown target `{target}`"))),
        Some(&(since, _)) if version < since => {
            return Err(cursor.error(format!("PTX version {text} has no target `{target}`")));
        }
        Some(_) => {}
    }
    while cursor.accept(",") {
        match cursor.take()? {
            "debug" | "texmode_unified" | "texmode_independent" => {}
            other => return Err(cursor.error(format!("unknown target option `{other}`"))),
        }
    }

    if cursor.accept(".address_size") && cursor.take()? != "64" {
        return Err(cursor.error("`.address_size` must be 64"));
    }
    Ok(())
}
