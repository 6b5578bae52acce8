//! The traits that [`Deep`] forwards behind the check.

use super::Deep;
use super::stack::checked;
use core::cmp::Ordering;
use core::fmt;
use core::hash::{Hash, Hasher};

impl<T> From<T> for Deep<T> {
    #[inline]
    fn from(value: T) -> Self {
        Self::new(value)
    }
}

impl<T: Default> Default for Deep<T> {
    #[inline]
    fn default() -> Self {
        Self::new(checked(T::default))
    }
}

impl<T: Clone> Clone for Deep<T> {
    #[inline]
    fn clone(&self) -> Self {
        Self::new(checked(move || T::clone(self)))
    }

    #[inline]
    fn clone_from(&mut self, source: &Self) {
        checked(move || T::clone_from(self, source));
    }
}

impl<T: fmt::Debug> fmt::Debug for Deep<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        checked(move || T::fmt(self, formatter))
    }
}

impl<T: fmt::Display> fmt::Display for Deep<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        checked(move || T::fmt(self, formatter))
    }
}

impl<T: PartialEq> PartialEq for Deep<T> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        checked(move || T::eq(self, other))
    }
}

impl<T: Eq> Eq for Deep<T> {}

impl<T: PartialOrd> PartialOrd for Deep<T> {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        checked(move || T::partial_cmp(self, other))
    }
}

impl<T: Ord> Ord for Deep<T> {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        checked(move || T::cmp(self, other))
    }
}

impl<T: Hash> Hash for Deep<T> {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        checked(move || T::hash(self, state));
    }
}

#[cfg(feature = "serde")]
impl<T: serde::Serialize> serde::Serialize for Deep<T> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        checked(move || T::serialize(self, serializer))
    }
}

#[cfg(feature = "serde")]
impl<'de, T: serde::Deserialize<'de>> serde::Deserialize<'de> for Deep<T> {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        checked(move || T::deserialize(deserializer)).map(Self::new)
    }
}
