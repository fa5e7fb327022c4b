//! Holds another build of the kernels to the parameters that the launcher passes.
//!
//! A driver copies as many parameters, and as many bytes of each, as the module declares. It cannot tell what it was
//! given, so a difference must be found in the text, before any launch.

use std::collections::BTreeMap;

use anyhow::Result;
use bitrev_emulator::signatures;

/// Describes each of the `kernels` whose parameters in `ptx` are not those of the contract.
///
/// The `built_in` module stands for the contract, since `kernel!` compiles an entry point only if it agrees.
pub fn breaches(ptx: &str, built_in: &str, kernels: &[&str]) -> Result<Vec<String>> {
    let contract: BTreeMap<_, _> =
        signatures(built_in)?.into_iter().map(|entry| (entry.name, entry.parameter_sizes)).collect();
    let (declared, mut breaches) = (signatures(ptx)?, Vec::new());
    for &kernel in kernels {
        let expected = &contract[kernel];
        let mut layouts = declared
            .iter()
            .filter(|entry| entry.name == kernel)
            .map(|entry| &entry.parameter_sizes)
            .peekable();
        if layouts.peek().is_none() {
            breaches.push(format!("the text does not declare the parameters of `{kernel}`"));
        } else if let Some(actual) = layouts.find(|&actual| actual != expected) {
            breaches.push(format!(
                "`{kernel}` takes parameters of {actual:?} bytes, but its contract has {expected:?}"
            ));
        }
    }
    Ok(breaches)
}
