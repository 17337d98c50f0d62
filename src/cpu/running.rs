//! Deciding which lanes of a wave are running a call together.
//!
//! A GPU runs the lanes that are furthest behind first, so that lanes meet again after a branch or a
//! loop. This module does the same: it answers the earliest call, once no other lane can still arrive there.
//!
//! Where [progress](super::progress) is not tracked, the earliest call is taken to be the first in
//! the source. That is wrong if its lanes are a round ahead in a loop which holds the other call too.
//! The lanes that were overtaken then come round to it later, and that is reported.

use core::cmp::Ordering;
use std::borrow::ToOwned;
use std::format;
use std::string::String;
use std::vec::Vec;

use super::error::{Bug, ErrorKind};
use super::progress;
use super::site::Site;
use super::thread::{Group, Question, Wait};
use super::wave::{Lane, State, Wave, lanes_of};

/// Where any grouping is allowed, a lane waits at most this many turns for others, which may be waiting for it.
const MOST_TURNS: u32 = 64;

/// What a lane's earlier questions show about the loops that it is in.
#[derive(Default)]
pub(super) struct Trail {
    /// How many of the wave's turns have ended since the lane asked.
    turns_waited: u32,
    /// Where it last asked, and its progress there.
    site: Option<Site>,
    steps: Vec<usize>,
    /// Whether `site` is still that of an earlier question than the one it waits at.
    has_moved: bool,
    /// How often it has gone back in the source.
    rounds: u64,
    overtaken: Option<Overtaking>,
}

/// Other lanes made their calls first while this lane waited.
#[derive(Clone, Copy)]
struct Overtaking {
    lanes: u64,
    /// The last of those calls in the source.
    site: Site,
    waited_at: Site,
    /// Whether they had gone back in the source more often than this lane.
    by_a_round: bool,
}

impl Trail {
    /// The lane has started to wait.
    pub(super) fn note_wait(&mut self) {
        (self.turns_waited, self.has_moved) = (0, true);
    }

    /// The lane's question has gone unanswered for a turn of its wave.
    pub(super) fn note_turn(&mut self) {
        self.turns_waited = self.turns_waited.saturating_add(1);
    }

    /// The lane has passed a barrier with `members`, so all of them are in the same round.
    pub(super) fn synchronise(&mut self, members: u64) {
        (self.site, self.rounds) = (None, 0);
        self.overtaken.take_if(|it| it.lanes & members != 0);
    }
}

impl Lane {
    fn question(&self) -> Option<Question> {
        match self.state {
            State::Waiting(Wait::Running(question)) => Some(question),
            _ => None,
        }
    }

    fn asks_for_kernel(&self) -> bool {
        matches!(self.question(), Some(Question::Kernel(_)))
    }
}

impl Wave<'_> {
    /// Answers the earliest question, unless another lane may yet ask it too. Returns whether it did.
    pub(super) fn release_running(&mut self) -> Result<bool, Bug> {
        let asking = self.lanes_where(|lane| lane.question().is_some());
        let Some(first) = lanes_of(asking).min_by(|&one, &other| self.order(one, other)) else {
            return Ok(false);
        };
        let question = self.lanes[first].question().expect("it is asking");
        let is_exact = matches!(question, Question::Kernel(_)) && !self.allows_any_grouping;
        let is_patient = is_exact || self.lanes[first].trail.turns_waited < MOST_TURNS;
        if is_patient && self.may_be_joined(first) {
            return Ok(false);
        }
        let mut members = 0;
        for lane in lanes_of(asking) {
            let is_same_call = match (question, self.lanes[lane].question()) {
                (Question::Tiles { .. }, Some(Question::Tiles { width })) => {
                    self.words[lane].set(width.into());
                    true
                }
                (question, other) => Some(question) == other,
            };
            let is_member = is_same_call
                && self.is_level(lane, first)
                && self.lanes[lane].is_at(self.lanes[first].site);
            members |= u64::from(is_member) << lane;
        }
        if is_exact {
            self.check_order(members)?;
        }
        self.wake(Group { members, votes: 0 });
        Ok(true)
    }

    /// A lane that is still inside a function is behind one that has returned from it.
    fn order(&self, one: usize, other: usize) -> Ordering {
        let (own, others) = (self.progress[one].borrow(), self.progress[other].borrow());
        progress::compare(own.steps(), others.steps())
            .then(others.steps().len().cmp(&own.steps().len()))
            .then_with(|| self.lanes[one].site.compare(self.lanes[other].site))
    }

    /// Whether some lane has not passed the call that `waiter` is at, and can still move.
    fn may_be_joined(&self, waiter: usize) -> bool {
        let moving = self
            .lanes_where(|lane| matches!(lane.state, State::Ready(_) | State::Waiting(Wait::Turn)));
        let own = self.progress[waiter].borrow();
        let is_behind = |lane: usize| {
            progress::compare(self.progress[lane].borrow().steps(), own.steps()).is_le()
        };
        // A lane at an exchange may be waiting for one that moves.
        moving != 0
            && lanes_of(moving | self.lanes_where(|lane| lane.mask().is_some())).any(is_behind)
    }

    /// Notes that `members` go first, and fails if an earlier such choice may have been wrong.
    fn check_order(&mut self, members: u64) -> Result<(), Bug> {
        let asking = self.lanes_where(Lane::asks_for_kernel);
        // Comparing sites is slow, and of no use while the lanes stay together.
        let elsewhere = self.lanes_where(|lane| !matches!(lane.state, State::Exited)) & !members;
        for lane in lanes_of(asking) {
            self.note_arrival(lane, elsewhere != 0)?;
        }
        let rounds = lanes_of(members).map(|lane| self.lanes[lane].trail.rounds);
        let rounds = rounds.max().unwrap_or_default();
        for member in lanes_of(members) {
            let trail = &mut self.lanes[member].trail;
            trail.rounds = rounds;
            // The lanes have reconverged after a branch, so the earlier choice of order was right.
            (trail.overtaken).take_if(|it| !it.by_a_round && it.lanes & members != 0);
        }
        let site = self.lanes[members.trailing_zeros() as usize].site;
        for lane in lanes_of(asking & !members) {
            let lane = &mut self.lanes[lane];
            let overtaking = lane.trail.overtaken.get_or_insert(Overtaking {
                lanes: 0,
                site,
                waited_at: lane.site,
                by_a_round: false,
            });
            overtaking.lanes |= members;
            overtaking.by_a_round |= rounds > lane.trail.rounds;
            if site.compare(overtaking.site).is_gt() {
                overtaking.site = site;
            }
        }
        Ok(())
    }

    fn note_arrival(&mut self, index: usize, is_wave_split: bool) -> Result<(), Bug> {
        let (Lane { site, trail, .. }, progress) = (&mut self.lanes[index], &self.progress[index]);
        if !trail.has_moved {
            return Ok(());
        }
        let (site, progress) = (*site, progress.borrow());
        let is_not_later = |last: Site| match progress::compare(progress.steps(), &trail.steps) {
            Ordering::Equal if progress.steps().len() == trail.steps.len() => {
                site.compare(last).is_le()
            }
            order => order.is_lt(),
        };
        let went_back =
            (is_wave_split || trail.overtaken.is_some()) && trail.site.is_some_and(is_not_later);
        (trail.site, trail.has_moved) = (Some(site), false);
        progress.steps().clone_into(&mut trail.steps);
        trail.rounds += u64::from(went_back);
        match trail.overtaken.take_if(|_| went_back) {
            Some(it) if site == it.site || it.by_a_round && site.compare(it.site).is_le() => {
                let thread = self.first_thread + index as u32;
                Err(Bug::new(
                    ErrorKind::UnknownOrder,
                    thread,
                    site,
                    it.describe(),
                ))
            }
            _ => Ok(()),
        }
    }
}

impl Overtaking {
    fn describe(self) -> String {
        let cure = match self.site.location {
            Some(_) => {
                "call `wave::sync` where the lanes meet again, after the branch or the inner loop, \
                 and give a helper `#[track_caller]`; if the kernel is right for any grouping of \
                 lanes, use `Launch::allow_any_grouping`"
            }
            None => {
                "compile with the flags of gpuintrin-rs-cpu; in a loop that `goto` enters, call \
                 `__gpu_sync_lane` where the lanes meet again"
            }
        };
        format!(
            "cannot tell which lanes run this call together: lane {} went on without this one, \
             which was waiting at {}\nhelp: {cure}",
            self.lanes.trailing_zeros(),
            self.waited_at.lines()[0]
        )
    }
}

/// Explains a block that ran out of time while one of its `threads` waited for paused lanes.
pub(super) fn explain_wait(threads: &[Lane]) -> Option<String> {
    let is_held = |lane: &Lane| lane.asks_for_kernel() && lane.trail.turns_waited > 0;
    let thread = threads.iter().position(is_held)?;
    let site = threads[thread].site;
    let option = site
        .location
        .map(|_| ", or use `Launch::allow_any_grouping`");
    Some(format!(
        "\nhelp: thread {thread} waits for the rest of its wave at {}, to learn which lanes are \
         running. If one of those waits for it in turn, an AMD GPU may hang too: pass a mask instead{}",
        site.lines()[0],
        option.unwrap_or_default()
    ))
}
