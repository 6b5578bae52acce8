//! A guard covers a tail call until it has been moved on every path to it.
#![allow(dead_code)]
use tailcall_runtime::tail_recursive;

fn guard() -> Option<String> {
    None
}

#[tail_recursive]
fn only_read(way: u8) {
    let _guard = guard();
    match _guard {
        None if _guard == None => return only_read(way), //~ `_guard` would be dropped
        _ => {}
    }
    if let None = _guard {}
    let _ = _guard;
    let _ = (&_guard, _guard.is_some());
    only_read(way) //~ `_guard` would be dropped
}

#[tail_recursive]
fn moved_on_some_paths(way: u8) {
    let _guard: Option<String> = guard();
    match way {
        0 => {
            if way > 0 { drop(_guard) } else {}
            moved_on_some_paths(way) //~ `_guard` would be dropped
        }
        1 => {
            let _ = way > 0 && Some(_guard).is_some();
            moved_on_some_paths(way) //~ `_guard` would be dropped
        }
        2 => {
            if way > 0 { drop(_guard) } else { drop(_guard) }
            moved_on_some_paths(way)
        }
        _ => {
            match way {
                3 => drop(_guard),
                _ => drop(_guard),
            }
            moved_on_some_paths(way)
        }
    }
}

#[tail_recursive]
fn one_of_two(way: u8) {
    let _outer = guard();
    {
        let _inner = guard();
        drop(_inner);
    }
    let Ok(_locked) = guard().ok_or(()) else { return };
    if way == 0 {
        drop(_outer);
        return one_of_two(way); //~ a guard would be dropped
    }
    drop(_locked);
    one_of_two(way) //~ `_outer` would be dropped
}

#[tail_recursive]
fn no_guard(way: u8) {
    let (_number, _sum, _borrow) = (1, way + 1, &way);
    let _number = 1;
    let _borrow = &way;
    let __from_a_macro = guard();
    {
        let _ended = guard();
    }
    no_guard(way)
}

#[tail_recursive]
fn a_borrowed_temporary(way: u8) {
    let _kept = &guard();
    a_borrowed_temporary(way) //~ `_kept` would be dropped
}

fn main() {}
