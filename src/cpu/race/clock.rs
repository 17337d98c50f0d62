//! Vector clocks over all threads of a grid.
//!
//! They are persistent trees that share equal subtrees, so a copy is free and a join costs only as
//! much as the two differ. Flat arrays would make the time quadratic in the number of threads.

use core::array;
use std::rc::Rc;

const BITS: u32 = 4;
const FAN: usize = 1 << BITS;

/// For each thread, the latest of its times that happens before the clock's owner, or 0.
#[derive(Clone, Default)]
pub(super) struct Clock(Option<Rc<Node>>);

#[derive(Clone, PartialEq)]
enum Node {
    Times([u32; FAN]),
    Parts([Clock; FAN]),
}

/// The levels of [`Node::Parts`]. All clocks of a launch have the same depth.
#[derive(Clone, Copy)]
pub(super) struct Height(u32);

impl Height {
    pub(super) fn for_threads(count: u32) -> Self {
        Self(count.ilog2() / BITS)
    }

    fn part(self, thread: u32) -> usize {
        (thread >> (BITS * self.0)) as usize % FAN
    }
}

/// Whether both are the same allocation, and not merely equal.
impl PartialEq for Clock {
    fn eq(&self, other: &Self) -> bool {
        self.0.as_ref().map(Rc::as_ptr) == other.0.as_ref().map(Rc::as_ptr)
    }
}

impl Clock {
    pub(super) fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    pub(super) fn get(&self, mut height: Height, thread: u32) -> u32 {
        let mut clock = self;
        loop {
            match clock.0.as_deref() {
                None => return 0,
                Some(Node::Times(times)) => return times[height.part(thread)],
                Some(Node::Parts(parts)) => clock = &parts[height.part(thread)],
            }
            height.0 -= 1;
        }
    }

    pub(super) fn set(&mut self, height: Height, thread: u32, time: u32) {
        let empty = || match height.0 {
            0 => Rc::new(Node::Times([0; FAN])),
            _ => Rc::new(Node::Parts(Default::default())),
        };
        match Rc::make_mut(self.0.get_or_insert_with(empty)) {
            Node::Times(times) => times[height.part(thread)] = time,
            Node::Parts(parts) => {
                parts[height.part(thread)].set(Height(height.0 - 1), thread, time)
            }
        }
    }

    /// Takes the element-wise maximum with `other`, and returns how many nodes that visited.
    pub(super) fn join(&mut self, other: &Self) -> u64 {
        let (own, others) = match (&self.0, &other.0) {
            (Some(own), Some(others)) if !Rc::ptr_eq(own, others) => (&**own, &**others),
            (None, Some(_)) => {
                *self = other.clone();
                return 0;
            }
            _ => return 0,
        };
        let mut work = 1;
        let joined = match (own, others) {
            (Node::Times(own), Node::Times(others)) => {
                Node::Times(array::from_fn(|index| own[index].max(others[index])))
            }
            (Node::Parts(own), Node::Parts(others)) => Node::Parts(array::from_fn(|index| {
                let mut part = own[index].clone();
                work += part.join(&others[index]);
                part
            })),
            _ => unreachable!("all clocks have one height"),
        };
        if joined == *others {
            *self = other.clone();
        } else if joined != *own {
            self.0 = Some(Rc::new(joined));
        }
        work
    }
}
