//! Matching up the calls that the lanes of one wave wait at.

use core::cell::{Cell, RefCell};
use std::format;
use std::string::String;
use std::vec::Vec;

use super::error::{Bug, ErrorKind};
use super::progress::Progress;
use super::race::Races;
use super::running::Trail;
use super::site::Site;
use super::thread::{Group, Purpose, Wait};
use crate::types::lanes;

#[derive(Clone, Copy)]
pub(super) enum State {
    /// The lane can run, and gets this answer to its last call.
    Ready(Group),
    Waiting(Wait),
    Exited,
}

pub(super) struct Lane {
    pub(super) state: State,
    /// The call that the lane waits at, or last waited at.
    pub(super) site: Site,
    /// Another lane in this lane's mask, and the different mask that it passed to the same call. That is no
    /// bug yet: in a loop, that lane may come round again with the right mask.
    rival: Option<(u32, u64)>,
    /// Whether it ended by calling `exit`, and not by returning.
    pub(super) has_called_exit: bool,
    pub(super) trail: Trail,
}

impl Lane {
    pub(super) fn new(site: Site) -> Self {
        Self {
            state: State::Ready(Group::default()),
            site,
            rival: None,
            has_called_exit: false,
            trail: Trail::default(),
        }
    }

    pub(super) fn is_at(&self, site: Site) -> bool {
        self.site == site
    }

    pub(super) fn mask(&self) -> Option<u64> {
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
    pub(super) progress: &'a [RefCell<Progress>],
    pub(super) races: Option<&'a RefCell<Races>>,
    pub(super) allows_any_grouping: bool,
}

pub(super) fn lanes_of(mask: u64) -> impl Iterator<Item = usize> + Clone {
    lanes::each(mask).map(|lane| lane as usize)
}

impl Wave<'_> {
    pub(super) fn lanes_where(&self, test: impl Fn(&Lane) -> bool) -> u64 {
        let bit = |mask, lane| mask << 1 | u64::from(test(lane));
        self.lanes.iter().rev().fold(0, bit)
    }

    /// Whether two lanes at one call are in the same round of every loop, as far as that is known.
    pub(super) fn is_level(&self, one: usize, other: usize) -> bool {
        let (own, others) = (self.progress[one].borrow(), self.progress[other].borrow());
        own.steps().iter().eq(others.steps())
    }

    /// Once no lane is ready to run, answers each call at which all its lanes have arrived. Returns whether
    /// there was one.
    pub(super) fn release(&mut self) -> Result<bool, Bug> {
        Ok(self.release_exchanges()? | self.release_running()?)
    }

    fn release_exchanges(&mut self) -> Result<bool, Bug> {
        let mut unseen = self.lanes_where(|lane| lane.mask().is_some());
        if unseen == 0 {
            return Ok(false);
        }
        let live = self.lanes_where(|lane| !matches!(lane.state, State::Exited));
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
        let is_here =
            |&other: &usize| self.lanes[other].is_at(site) && self.is_level(other, waiter);
        let mut at_site = lanes_of(missing).filter(is_here);
        let rival = at_site.find_map(|other| Some((other as u32, self.lanes[other].mask()?)));
        self.lanes[waiter].rival = rival.or(self.lanes[waiter].rival);
    }

    fn finish_exchange(&mut self, members: u64) -> Result<(), Bug> {
        let (first, mut votes, mut is_barrier) = (members.trailing_zeros() as usize, 0, false);
        for member in lanes_of(members) {
            match self.lanes[member].rival.take() {
                Some(rival) if members >> rival.0 & 1 == 0 => {
                    let mut bug = self.mismatch(member, rival);
                    if self.lanes[member].site.location.is_some() {
                        bug.message += "\nhelp: if it was in an earlier round of a loop, end \
                                            each round with `wave::sync`";
                    }
                    return Err(bug);
                }
                _ => {}
            }
            if let State::Waiting(Wait::Exchange { word, purpose, .. }) = self.lanes[member].state {
                if purpose == Purpose::Tiles && !self.is_level(member, first) {
                    let message = format!(
                        "makes this call in another round of a loop than lane {first}, \
                         but a tile's lanes must call together"
                    );
                    return Err(self.bug(ErrorKind::BrokenTile, member, message));
                }
                is_barrier = purpose == Purpose::Barrier;
                if is_barrier {
                    self.lanes[member].trail.synchronise(members);
                }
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

    pub(super) fn wake(&mut self, group: Group) {
        for member in lanes_of(group.members) {
            self.lanes[member].state = State::Ready(group);
        }
    }

    /// Fails if all lanes have ended, and only some of them by the same call of `exit`.
    pub(super) fn check_exits(&self) -> Result<(), Bug> {
        let has_ended = |lane: &Lane| matches!(lane.state, State::Exited);
        let first = self.lanes.iter().position(|lane| lane.has_called_exit);
        let (true, Some(first)) = (self.lanes.iter().all(has_ended), first) else {
            return Ok(());
        };
        let is_elsewhere =
            |lane: &Lane| !lane.has_called_exit || !lane.is_at(self.lanes[first].site);
        let Some(other) = self.lanes.iter().position(is_elsewhere) else {
            return Ok(());
        };
        let message = format!(
            "exits without lane {other}, but on an AMD GPU that ends the whole wave: \
             return from the kernel instead"
        );
        Err(self.bug(ErrorKind::PartialExit, first, message))
    }

    /// Fails if some lane waits for one that waits elsewhere, when there is nothing left to release.
    pub(super) fn check_for_deadlock(&self) -> Result<(), Bug> {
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
        Err(Bug::new(ErrorKind::Unreached, thread, site, message))
    }

    /// Makes a report about this lane, at the call that it waits at.
    fn bug(&self, kind: ErrorKind, lane: usize, message: String) -> Bug {
        let thread = self.first_thread + lane as u32;
        Bug::new(kind, thread, self.lanes[lane].site, message)
    }

    fn mismatch(&self, waiter: usize, (rival, other_mask): (u32, u64)) -> Bug {
        let (site, mask) = (self.lanes[waiter].site, self.lanes[waiter].mask());
        let message = format!(
            "passed the mask {other_mask:#x}, but lane {waiter} passed {:#x}, which names it",
            mask.unwrap_or_default()
        );
        let thread = self.first_thread + rival;
        Bug::new(ErrorKind::MaskMismatch, thread, site, message)
    }
}
