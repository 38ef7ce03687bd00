//! Positions in a list that say what the list holds.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;
use std::ops::{Index, IndexMut};

/// The position of a `T` in its list. An `Idx<Case>` can't be used on a list of entries.
pub struct Idx<T>(u32, PhantomData<fn() -> T>);

impl<T> Idx<T> {
    pub const FIRST: Self = Self(0, PhantomData);

    /// No list is longer than the input has bytes, which the limits keep within 32 bits.
    pub const fn new(position: usize) -> Self {
        Self(position as u32, PhantomData)
    }

    pub const fn get(self) -> usize {
        self.0 as usize
    }
}

pub trait Indexed<T> {
    /// Each item with its position.
    fn indexed<'a>(&'a self) -> impl DoubleEndedIterator<Item = (Idx<T>, &'a T)> + Clone
    where
        T: 'a;
}

impl<T> Indexed<T> for [T] {
    fn indexed<'a>(&'a self) -> impl DoubleEndedIterator<Item = (Idx<T>, &'a T)> + Clone
    where
        T: 'a,
    {
        self.iter()
            .enumerate()
            .map(|(position, item)| (Idx::new(position), item))
    }
}

impl<T> Index<Idx<T>> for [T] {
    type Output = T;

    fn index(&self, index: Idx<T>) -> &T {
        &self[index.get()]
    }
}

impl<T> Index<Idx<T>> for Vec<T> {
    type Output = T;

    fn index(&self, index: Idx<T>) -> &T {
        &self[index.get()]
    }
}

impl<T> IndexMut<Idx<T>> for Vec<T> {
    fn index_mut(&mut self, index: Idx<T>) -> &mut T {
        &mut self[index.get()]
    }
}

// Derived, these would each ask the same of `T`.

impl<T> Clone for Idx<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Idx<T> {}

impl<T> PartialEq for Idx<T> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<T> Eq for Idx<T> {}

impl<T> PartialOrd for Idx<T> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<T> Ord for Idx<T> {
    fn cmp(&self, other: &Self) -> Ordering {
        self.0.cmp(&other.0)
    }
}

impl<T> Hash for Idx<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.hash(state);
    }
}

impl<T> fmt::Debug for Idx<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{}", self.0)
    }
}
