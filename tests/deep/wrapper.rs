//! `Deep<T>` is `T`, at any depth.

use serde::{Deserialize, Serialize};
use std::fmt;
use std::hash::{BuildHasher, RandomState};
use std::panic::catch_unwind;
use tailcall_runtime::Deep;
use tailcall_tests::{Loud, on_a_small_stack, take_log};

const LENGTH: usize = 30_000;

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
struct Nest(Deep<Vec<Nest>>);

fn nest(depth: usize) -> Nest {
    (1..depth).fold(Nest::default(), |inner, _| Nest(vec![inner].into()))
}

#[test]
fn derived_traits_work_at_any_depth() {
    on_a_small_stack(|| {
        let (deep, mut deeper, hasher) = (nest(LENGTH), nest(LENGTH + 1), RandomState::new());
        assert!(deep != deeper && deep < deeper && deep.cmp(&deeper).is_lt());
        assert_eq!(hasher.hash_one(&deep), hasher.hash_one(deep.clone()));
        assert!(format!("{deep:?}") == "Nest([".repeat(LENGTH) + &"])".repeat(LENGTH));
        deeper.0.clone_from(&deep.0);
        assert!(deep == deeper);
    });
}

#[test]
fn display_works_at_any_depth() {
    struct Tally(Option<Deep<Box<Tally>>>);

    impl fmt::Display for Tally {
        fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
            self.0.iter().try_for_each(|rest| write!(formatter, "{rest}|"))
        }
    }

    let tally = (0..LENGTH).fold(Tally(None), |rest, _| Tally(Some(Box::new(rest).into())));
    assert_eq!(on_a_small_stack(|| tally.to_string().len()), LENGTH);
}

#[test]
fn serde_works_at_any_depth() {
    on_a_small_stack(|| {
        let text = serde_json::to_string(&nest(LENGTH)).unwrap();
        assert!(text == "[".repeat(LENGTH) + &"]".repeat(LENGTH));
        let mut reader = serde_json::Deserializer::from_str(&text);
        reader.disable_recursion_limit();
        assert!(Nest::deserialize(&mut reader).unwrap() == nest(LENGTH));
    });
}

#[test]
fn it_is_transparent() {
    let (number, hasher) = (Deep::new(1.5), RandomState::new());
    assert_eq!(format!("{number:>6.2} {:#x?}", Deep::new(255)), "  1.50 0xff");
    assert_eq!(hasher.hash_one(Deep::new("a")), hasher.hash_one("a"));
    assert_eq!(number.partial_cmp(&f64::NAN.into()), None);
    assert_eq!(size_of::<Option<Deep<Box<u8>>>>(), size_of::<usize>());
}

#[test]
fn the_value_is_dropped_once() {
    let mut wrapped = Deep::new(Loud('a'));
    *wrapped = Loud('b');
    let inner = Deep::into_inner(wrapped);
    assert_eq!(take_log(), "a");
    drop(inner);
    assert_eq!(take_log(), "b");
}

#[test]
fn a_destructor_that_panics_deep_down_leaves_none_out() {
    struct List {
        _rest: Option<Deep<Box<List>>>,
        _value: Loud,
    }

    on_a_small_stack(|| {
        let last = List { _rest: None, _value: Loud('!') };
        let list = (0..2_000)
            .fold(last, |rest, _| List { _rest: Some(Box::new(rest).into()), _value: Loud('a') });
        assert!(catch_unwind(|| drop(list)).is_err());
        assert_eq!(take_log(), format!("!{}", "a".repeat(2_000)));
    });
}
