//! Decodes what threads do together: barriers, votes, shuffles, matches and reductions.

use super::Operands;
use crate::instruction::{Action, Collective, Combine, Meeting, Preset, Shuffle, Tally, Type, Vote};
use crate::scope::Scope;

impl<'a> Scope<'a> {
    /// `words` follow `bar` or `barrier`. A barrier with a thread count is refused.
    pub(super) fn barrier(&mut self, words: &[&str], operands: Operands<'a, '_>) -> Option<Action> {
        let words: Vec<_> =
            words.iter().copied().filter(|word| !matches!(*word, "cta" | "aligned")).collect();
        let vote = match (&*words, operands) {
            (["sync"], [number]) => return self.source(number).map(|_| Action::Barrier(None)),
            (["red", "popc", "u32"], _) => Vote::Count,
            (["red", "and", "pred"], _) => Vote::All,
            (["red", "or", "pred"], _) => Vote::Any,
            _ => return None,
        };
        let [result, number, predicate] = operands else { return None };
        let (predicate, negated) = self.source(number).and(self.predicate(predicate))?;
        Some(Action::Barrier(Some(Tally { vote, predicate, negated, result: self.result(result)? })))
    }

    pub(super) fn meeting(&mut self, words: &[&str], operands: Operands<'a, '_>) -> Option<Action> {
        let (members, operands) = match words.contains(&"sync") {
            true => (Some(self.source(operands.last()?)?), operands.split_last()?.1),
            false => (None, operands),
        };
        let words: Vec<_> = words.iter().copied().filter(|&word| word != "sync").collect();
        let (collective, arity) = collective(&words, members.is_some())?;
        let (results, given) = match operands {
            [] if collective == Collective::Sync => (&["_"][..], operands),
            [results, given @ ..] if collective != Collective::Sync && given.len() == arity => {
                (*results, given)
            }
            _ => return None,
        };
        // `activemask` has no operand: it is a ballot in which all say yes.
        let (mut sources, mut negated) = ([self.preset(Preset::Literal(1)); 3], false);
        for (source, operand) in sources.iter_mut().zip(given) {
            (*source, negated) = match collective {
                Collective::Vote(_) => self.predicate(operand)?,
                _ => (self.source(operand)?, false),
            };
        }
        let (result, flag) = self.result_pair(results)?;
        let has_flag = matches!(collective, Collective::Shuffle(_) | Collective::MatchAll(_));
        let meeting = Meeting { collective, members, sources, negated, result, flag };
        (has_flag || flag.is_none()).then_some(Action::Meet(meeting))
    }
}

/// What an opcode names, without its `sync`, and how many sources it takes.
fn collective(words: &[&str], has_members: bool) -> Option<(Collective, usize)> {
    Some(match *words {
        ["activemask", "b32"] if !has_members => (Collective::Vote(Vote::Ballot), 0),
        ["vote", "ballot", "b32"] => (Collective::Vote(Vote::Ballot), 1),
        ["vote", "all", "pred"] => (Collective::Vote(Vote::All), 1),
        ["vote", "any", "pred"] => (Collective::Vote(Vote::Any), 1),
        ["vote", "uni", "pred"] => (Collective::Vote(Vote::Uniform), 1),
        ["shfl", "up", "b32"] => (Collective::Shuffle(Shuffle::Up), 3),
        ["shfl", "down", "b32"] => (Collective::Shuffle(Shuffle::Down), 3),
        ["shfl", "bfly", "b32"] => (Collective::Shuffle(Shuffle::Butterfly), 3),
        ["shfl", "idx", "b32"] => (Collective::Shuffle(Shuffle::Index), 3),
        _ if !has_members => return None,
        ["bar", "warp"] => (Collective::Sync, 0),
        ["match", "any", kind @ ("b32" | "b64")] => (Collective::MatchAny(Type::parse(kind)?), 1),
        ["match", "all", kind @ ("b32" | "b64")] => (Collective::MatchAll(Type::parse(kind)?), 1),
        ["redux", name @ ("add" | "min" | "max"), kind @ ("u32" | "s32")]
        | ["redux", name @ ("and" | "or" | "xor"), kind @ "b32"] => {
            (Collective::Reduce(Combine::parse(name)?, Type::parse(kind)?), 1)
        }
        _ => return None,
    })
}
