//! Matching up the calls that the lanes of one wave wait at.

use core::cell::{Cell, RefCell};
use std::format;
use std::vec::Vec;

use super::error::{ErrorKind, Mistake};
use super::race::Races;
use super::site::Site;
use super::thread::{Group, Wait};
use crate::types::lanes;

#[derive(Clone, Copy)]
pub(super) enum State {
    /// It can run, and gets this answer.
    Ready(Group),
    Waiting(Wait),
    Exited,
}

pub(super) struct Lane {
    pub(super) state: State,
    /// Where it waits, or last did.
    pub(super) site: Site,
    /// A lane that its mask names, and the other mask that this one passed to the same call. That
    /// is no mistake yet: in a loop, the lane may come round again with the right one.
    rival: Option<(u32, u64)>,
}

impl Lane {
    pub(super) fn new(site: Site) -> Self {
        Self {
            state: State::Ready(Group::default()),
            site,
            rival: None,
        }
    }

    pub(super) fn is_at(&self, site: Site) -> bool {
        self.site == site
    }

    fn mask(&self) -> Option<u64> {
        match self.state {
            State::Waiting(Wait::Exchange { mask, .. }) => Some(mask),
            _ => None,
        }
    }
}

pub(super) struct Wave<'a> {
    /// The flat thread id of lane 0.
    pub(super) first_thread: u32,
    pub(super) lanes: &'a mut [Lane],
    pub(super) words: &'a [Cell<u64>],
    pub(super) races: Option<&'a RefCell<Races>>,
}

fn lanes_of(mask: u64) -> impl Iterator<Item = usize> + Clone {
    lanes::each(mask).map(|lane| lane as usize)
}

impl Wave<'_> {
    fn lanes_where(&self, test: impl Fn(&Lane) -> bool) -> u64 {
        let bit = |mask, lane| mask << 1 | u64::from(test(lane));
        self.lanes.iter().rev().fold(0, bit)
    }

    /// Answers the calls that have all their lanes, once no lane is ready. Says if there were any.
    pub(super) fn release(&mut self) -> Result<bool, Mistake> {
        Ok(self.release_exchanges()? || self.release_running())
    }

    fn release_exchanges(&mut self) -> Result<bool, Mistake> {
        let live = self.lanes_where(|lane| !matches!(lane.state, State::Exited));
        let mut unseen = self.lanes_where(|lane| lane.mask().is_some());
        let mut complete = Vec::new();
        while let Some(first) = lanes_of(unseen).next() {
            let (mask, site) = (self.lanes[first].mask(), self.lanes[first].site);
            let arrived = self.lanes_where(|lane| lane.mask() == mask && lane.is_at(site));
            unseen &= !arrived;
            match mask.unwrap_or_default() & live & !arrived {
                0 => complete.push(arrived),
                missing => self.note_rival(first, missing),
            }
        }
        for &members in &complete {
            self.finish_exchange(members)?;
        }
        Ok(!complete.is_empty())
    }

    fn note_rival(&mut self, waiter: usize, missing: u64) {
        let site = self.lanes[waiter].site;
        let mut at_site = lanes_of(missing).filter(|&other| self.lanes[other].is_at(site));
        let rival = at_site.find_map(|other| Some((other as u32, self.lanes[other].mask()?)));
        self.lanes[waiter].rival = rival.or(self.lanes[waiter].rival);
    }

    fn finish_exchange(&mut self, members: u64) -> Result<(), Mistake> {
        let (mut votes, mut is_barrier) = (0, false);
        for member in lanes_of(members) {
            match self.lanes[member].rival.take() {
                Some(rival) if members >> rival.0 & 1 == 0 => {
                    return Err(self.mismatch(member, rival));
                }
                _ => {}
            }
            if let State::Waiting(Wait::Exchange {
                word,
                orders_memory,
                ..
            }) = self.lanes[member].state
            {
                is_barrier = orders_memory;
                self.words[member].set(word);
                votes |= u64::from(word != 0) << member;
            }
        }
        if let (true, Some(races)) = (is_barrier, self.races) {
            let threads = lanes_of(members).map(|lane| self.first_thread as usize + lane);
            races.borrow_mut().barrier(threads);
        }
        self.wake(Group { members, votes });
        Ok(())
    }

    /// Answers only the earliest call in the source, whose lanes may yet join the others.
    fn release_running(&mut self) -> bool {
        let question = |lane: &Lane| match lane.state {
            State::Waiting(Wait::Running { purpose }) => Some((lane.site, purpose)),
            _ => None,
        };
        let questions = self.lanes.iter().filter_map(question);
        let Some(earliest) = questions.min_by(|one, other| one.0.compare(other.0)) else {
            return false;
        };
        let members = self.lanes_where(|lane| question(lane) == Some(earliest));
        self.wake(Group { members, votes: 0 });
        true
    }

    fn wake(&mut self, group: Group) {
        for member in lanes_of(group.members) {
            self.lanes[member].state = State::Ready(group);
        }
    }

    /// Fails if some lane waits for one that waits elsewhere, when there is nothing left to release.
    pub(super) fn check_for_deadlock(&self) -> Result<(), Mistake> {
        let paused = self.lanes_where(|lane| matches!(lane.state, State::Waiting(Wait::Turn)));
        let waiter = self.lanes.iter().position(|lane| lane.mask().is_some());
        let (0, Some(waiter)) = (paused, waiter) else {
            return Ok(());
        };
        let (site, mask) = (self.lanes[waiter].site, self.lanes[waiter].mask());
        if let Some(rival) = self.lanes[waiter].rival {
            return Err(self.mismatch(waiter, rival));
        }
        let elsewhere = self.lanes_where(|lane| {
            matches!(lane.state, State::Waiting(_)) && !(lane.mask() == mask && lane.is_at(site))
        });
        let absent = (elsewhere & mask.unwrap_or_default()).trailing_zeros();
        let message = format!(
            "never makes this call, at which lane {waiter} waits for it: it waits at {}",
            self.lanes[absent as usize].site.beside(site)
        );
        let thread = self.first_thread + absent;
        Err(Mistake::new(ErrorKind::Unreached, thread, site, message))
    }

    fn mismatch(&self, waiter: usize, (rival, other_mask): (u32, u64)) -> Mistake {
        let (site, mask) = (self.lanes[waiter].site, self.lanes[waiter].mask());
        let message = format!(
            "passed the mask {other_mask:#x}, but lane {waiter} passed {:#x}, which names it",
            mask.unwrap_or_default()
        );
        let thread = self.first_thread + rival;
        Mistake::new(ErrorKind::MaskMismatch, thread, site, message)
    }
}
