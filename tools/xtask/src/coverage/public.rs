//! The public functions of `bitrev`, from rustdoc's JSON.

use std::collections::BTreeSet;

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use xshell::{Shell, cmd};

use crate::project;

/// The path of each documented function and method, such as `bitrev::Bitmap::get`. Implementations of traits are left
/// out.
pub fn functions(sh: &Shell) -> Result<BTreeSet<String>> {
    let folder = project::work_dir("public-functions");
    cmd!(sh, "cargo rustdoc --quiet --package bitrev --lib --features rayon,tables --target-dir {folder}")
        .args(["-Zunstable-options", "--output-format=json"])
        .env("RUSTC_BOOTSTRAP", "1")
        .quiet()
        .run()?;
    let json: Value = serde_json::from_str(&sh.read_file(folder.join("doc/bitrev.json"))?)?;
    let mut found = BTreeSet::new();
    collect(&json["index"], &json["root"], "bitrev", &mut found)?;
    ensure!(
        found.contains("bitrev::brev") && found.contains("bitrev::Bitmap::get"),
        "rustdoc's JSON has changed its format"
    );
    Ok(found)
}

/// Adds the functions in the item `id`, which users reach as `path`.
fn collect(index: &Value, id: &Value, path: &str, found: &mut BTreeSet<String>) -> Result<()> {
    let inner = |id: &Value| &index[id.to_string()]["inner"];
    let kinds = inner(id).as_object().with_context(|| format!("rustdoc's JSON lacks {path}"))?;
    let (kind, item) = kinds.iter().next().context("an item has no kind")?;
    let members: Vec<_> = match kind.as_str() {
        "function" => {
            found.insert(path.into());
            return Ok(());
        }
        "module" | "trait" => list(&item["items"]).collect(),
        _ => list(&item["impls"])
            .map(|block| &inner(block)["impl"])
            .filter(|block| block["trait"].is_null())
            .flat_map(|block| list(&block["items"]))
            .collect(),
    };
    for member in members {
        let (id, name) = match &inner(member)["use"] {
            Value::Null => (member, &index[member.to_string()]["name"]),
            glob if glob["is_glob"] == true => (&glob["id"], &Value::Null),
            import => (&import["id"], &import["name"]),
        };
        collect(index, id, &name.as_str().map_or(path.into(), |name| format!("{path}::{name}")), found)?;
    }
    Ok(())
}

fn list(array: &Value) -> impl Iterator<Item = &Value> {
    array.as_array().into_iter().flatten()
}
