//! Runs what the threads of a warp do together.

use std::array;

use crate::arithmetic::{combine, shuffle_source};
use crate::fault::LaneProblem;
use crate::instruction::{Action, Collective, Meeting, Tally, Type, Vote};
use crate::schedule::Group;
use crate::warp::{Block, Stop, Warp};
use crate::{Lanes, Problem, WARP, lanes_of, mask_of};

impl Warp<'_> {
    /// Brings threads to a warp operation. It completes as soon as it can, so that they rejoin those further on.
    pub fn arrive(&mut self, block: &mut Block<'_>, group: Group, meeting: &Meeting) -> Result<(), Stop> {
        let live = self.threads & !self.exited;
        let strangers =
            |members: &Lanes| members.iter().fold(0, |any, &named| any | (named as u32 & live ^ group.mask));
        // Almost always, all members come at once.
        if meeting.members.is_none_or(|members| strangers(&self.registers[members]) == 0) {
            self.exchange(block, &[(group, meeting)])?;
            self.ready.add(group.at + 1, group.mask);
        } else {
            self.waiting.add(group.at, group.mask);
            while self.meet(block)? {}
        }
        Ok(())
    }

    /// Completes one warp operation that all its members have reached, if there is one. They need not be at the
    /// same instruction, and the threads at one instruction may belong to several.
    pub fn meet(&mut self, block: &mut Block<'_>) -> Result<bool, Stop> {
        if self.waiting.all().is_empty() {
            return Ok(false);
        }
        let code = &block.kernel.code;
        let meeting_at =
            |at: usize| if let Action::Meet(meeting) = &code[at].action { Some(meeting) } else { None };
        let live = self.threads & !self.exited;
        let named = |meeting: &Meeting, lane: usize| {
            meeting.members.map_or(0, |members| self.registers[members][lane] as u32 & live)
        };
        let waiting = || self.waiting.all().iter().filter_map(|&group| Some((group, meeting_at(group.at)?)));
        let mut seats = Vec::new();
        let is_complete = |(first, lane): (&Meeting, usize)| {
            let team = named(first, lane);
            let alike = waiting().filter(|(_, other)| other.collective == first.collective);
            seats.clear();
            seats.extend(alike.map(|(Group { at, mask }, other)| {
                (Group { at, mask: mask & mask_of(|lane| named(other, lane) == team) }, other)
            }));
            seats.iter().fold(0, |arrived, (group, _)| arrived | group.mask) == team
        };
        let mut candidates =
            waiting().flat_map(|(group, meeting)| lanes_of(group.mask).map(move |lane| (meeting, lane)));
        if !candidates.any(is_complete) {
            return Ok(false);
        }
        self.exchange(block, &seats)?;
        for (Group { at, mask }, _) in seats {
            self.waiting.remove(at, mask);
            self.ready.add(at + 1, mask);
        }
        Ok(true)
    }

    /// Runs one operation for all the threads of `seats`, each with the operands of its own instruction.
    fn exchange(&mut self, block: &mut Block<'_>, seats: &[(Group, &Meeting)]) -> Result<(), Stop> {
        let [(first, meeting), others @ ..] = seats else { return Ok(()) };
        let (mut values, mut team) = (self.registers[meeting.sources[0]], first.mask);
        let mut negations = if meeting.negated { first.mask } else { 0 };
        for &(Group { mask, .. }, meeting) in others {
            lanes_of(mask).for_each(|lane| values[lane] = self.registers[meeting.sources[0]][lane]);
            team |= mask;
            negations |= if meeting.negated { mask } else { 0 };
        }
        for &(Group { at, mask }, &Meeting { collective, sources, result, flag, .. }) in seats {
            let (mut results, mut flags) = ([0; WARP], 0);
            let peers = |kind: Type, lane: usize| {
                team & mask_of(|other| kind.truncate(values[other] ^ values[lane]) == 0)
            };
            match collective {
                Collective::Sync => {
                    // A barrier of all threads that are left also orders them after those that have exited.
                    let is_whole = team == self.threads & !self.exited;
                    block.shared.pass_warp_barrier(self.first_thread, if is_whole { u32::MAX } else { team });
                }
                Collective::Vote(vote) => {
                    let ayes = team & (mask_of(|lane| values[lane] & 1 == 1) ^ negations);
                    results.fill(outcome(vote, [(ayes, team)]));
                }
                Collective::Shuffle(mode) => {
                    let [_, asked, limits] = sources.map(|source| &self.registers[source]);
                    for lane in lanes_of(mask) {
                        let in_range = shuffle_source(mode, lane, asked[lane], limits[lane]);
                        let source = in_range.unwrap_or(lane);
                        if team >> source & 1 == 0 {
                            return Err(Stop(at, LaneProblem(lane, Problem::PartialWarp)));
                        }
                        results[lane] = values[source];
                        flags |= u32::from(in_range.is_some()) << lane;
                    }
                }
                Collective::MatchAny(kind) => {
                    lanes_of(mask).for_each(|lane| results[lane] = peers(kind, lane).into())
                }
                Collective::MatchAll(kind) => {
                    if peers(kind, team.trailing_zeros() as usize) == team {
                        (results, flags) = ([team.into(); WARP], team);
                    }
                }
                Collective::Reduce(how, kind) => {
                    let total =
                        lanes_of(team).map(|lane| values[lane]).reduce(|a, b| combine(how, kind, a, b));
                    results.fill(total.unwrap_or_default());
                }
            }
            self.set(result, mask, results);
            if let Some(flag) = flag {
                self.set(flag, mask, array::from_fn(|lane| (flags >> lane).into()));
            }
        }
        Ok(())
    }
}

/// Gives every thread of a block the result of a barrier's vote.
pub fn tally(warps: &mut [Warp<'_>], Tally { vote, predicate, negated, result }: Tally) {
    let ballots =
        warps.iter().map(|warp| (warp.threads & warp.lanes_where(predicate, !negated), warp.threads));
    let value = outcome(vote, ballots);
    warps.iter_mut().for_each(|warp| warp.registers[result] = [value; WARP]);
}

/// `ballots` has, for each warp, the lanes that say yes and the lanes that vote.
fn outcome(vote: Vote, ballots: impl IntoIterator<Item = (u32, u32)>) -> u64 {
    let (mut ayes, mut count, mut unanimous) = (0, 0, true);
    for (yes, voters) in ballots {
        (ayes, count, unanimous) = (yes, count + yes.count_ones(), unanimous && yes == voters);
    }
    match vote {
        Vote::All => unanimous.into(),
        Vote::Any => (count > 0).into(),
        Vote::Uniform => (unanimous || count == 0).into(),
        Vote::Ballot => ayes.into(),
        Vote::Count => count.into(),
    }
}
