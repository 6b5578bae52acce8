use tailcall_runtime::trampoline;

#[trampoline]
mod not_tail {
    pub fn even(n: u64) -> bool {
        n == 0 || odd(n)
    }

    fn odd(n: u64) -> bool {
        !even(n - 1)
    }
}

#[trampoline]
mod no_cycle {
    pub fn first(n: u64) -> u64 {
        second(n)
    }

    fn second(n: u64) -> u64 {
        n
    }
}

#[trampoline]
mod different_generics {
    pub fn generic<T>(n: u64) -> u64 {
        if n == 0 { 0 } else { plain(n - 1) }
    }

    fn plain(n: u64) -> u64 {
        generic::<u8>(n)
    }
}

#[trampoline]
mod tracked {
    #[track_caller]
    pub fn first(n: u64) -> u64 {
        if n == 0 { 0 } else { second(n - 1) }
    }

    fn second(n: u64) -> u64 {
        first(n)
    }
}

#[trampoline(open)]
mod open {
    pub fn evaluate(n: u64) -> u64 {
        1 + leave(n)
    }

    fn leave(n: u64) -> u64 {
        super::outside(n)
    }
}

#[trampoline]
fn outside(n: u64) -> u64 {
    open::evaluate(n)
}

fn main() {}
