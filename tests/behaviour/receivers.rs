//! Methods whose tail calls have every kind of receiver.

use std::pin::Pin;
use std::rc::Rc;
use tailcall_runtime::tail_recursive;
use tailcall_tests::{DEEP, on_a_small_stack};

#[derive(Debug)]
struct Node(u64, Option<Box<Node>>);

impl Node {
    #[tail_recursive]
    fn last(&self) -> &u64 {
        match &self.1 {
            Some(next) => next.last(),
            None => &self.0,
        }
    }

    #[tail_recursive]
    fn set_last(&mut self, value: u64) {
        match &mut self.1 {
            Some(next) => next.set_last(value.max(next.0)),
            None => self.0 = value,
        }
    }

    #[tail_recursive]
    fn into_last(self) -> String {
        match self.1 {
            Some(next) => next.into_last(),
            None => format!("{self:?}"),
        }
    }
}

#[test]
fn the_receiver_moves_down_a_list() {
    let mut list = (1..DEEP).fold(Node(0, None), |rest, value| Node(value, Some(Box::new(rest))));
    on_a_small_stack(move || {
        list.set_last(1);
        assert_eq!(*list.last(), DEEP - 2);
        assert_eq!(list.into_last(), format!("Node({}, None)", DEEP - 2));
    });
}

#[derive(Debug)]
struct Link(usize);

impl Link {
    #[tail_recursive]
    fn follow(&self, arena: &[Self], n: u64) -> String {
        fn nested(link: &Link) -> usize {
            link.0
        }
        if n == 0 {
            format!("{self:?} {{self}} {} {}", stringify!(self), "{self}")
        } else {
            arena[nested(self)].follow(arena, n - 1)
        }
    }

    #[tail_recursive]
    fn shared(self: Rc<Self>, n: u64) -> usize {
        if n == 0 { Rc::strong_count(&self) } else { Rc::clone(&self).shared(n - 1) }
    }

    #[tail_recursive]
    fn pinned(mut self: Pin<&mut Self>, n: u64) -> usize {
        self.0 += 1;
        if n == 0 { self.0 } else { Link::pinned(self, n - 1) }
    }

    #[tail_recursive]
    const fn constant(&self, other: &Self, n: u64) -> usize {
        if n == 0 { self.0 } else { other.constant(self, n - 1) }
    }
}

#[test]
fn the_receiver_may_borrow_from_another_parameter() {
    assert_eq!(
        on_a_small_stack(|| Link(1).follow(&[Link(1), Link(0)], DEEP + 1)),
        "Link(0) {self} self {self}"
    );
    assert_eq!(on_a_small_stack(|| Link(1).constant(&Link(2), DEEP + 1)), 2);
}

#[test]
fn smart_pointers_are_handed_on_and_dropped() {
    assert_eq!(on_a_small_stack(|| Rc::new(Link(0)).shared(DEEP)), 1);
    assert_eq!(on_a_small_stack(|| Pin::new(&mut Link(0)).pinned(DEEP)), DEEP as usize + 1);
}

#[test]
fn a_default_method_of_an_unsized_type() {
    trait Drain: Iterator {
        #[tail_recursive]
        fn drain(&mut self, seen: u64) -> u64 {
            if self.next().is_some() { self.drain(seen + 1) } else { seen }
        }
    }
    impl<T: Iterator + ?Sized> Drain for T {}
    assert_eq!(
        on_a_small_stack(|| (&mut (0..DEEP) as &mut dyn Iterator<Item = u64>).drain(0)),
        DEEP
    );
}

#[test]
fn an_inherent_method_may_have_the_name_of_a_standard_trait_of_its_type() {
    struct Link(Option<Box<Link>>);
    impl Link {
        #[tail_recursive]
        fn next(&mut self) -> Option<u8> {
            match self.0.as_deref_mut() {
                Some(link) => link.next(),
                None => Some(1),
            }
        }
    }
    impl Iterator for Link {
        type Item = u8;
        fn next(&mut self) -> Option<u8> {
            None
        }
    }
    assert_eq!(Link(Some(Box::new(Link(None)))).next(), Some(1));
}
