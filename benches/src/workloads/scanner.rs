//! Writes a byte scanner from its transitions, both as functions and as a `loop { match }`.

/// Each rule is `byte => next state + what it adds to the count`.
macro_rules! scanner {
    (
        $label:literal reads $input:path, from $start:ident;
        $($state:ident { $($byte:pat => $next:ident + $amount:expr),* $(,)? })*
    ) => {
        free_functions! {$(
            fn $state(text: &'a [u8], count: u64) -> u64 {
                match text {
                    [] => count,
                    [byte, rest @ ..] => match *byte {
                        // `tailcall` loses the grouping of an `$amount` such as `1 << 32`.
                        $($byte => tail!($next(rest, count + ($amount))),)*
                    },
                }
            }
        )*}

        fn by_hand(text: &[u8]) -> u64 {
            #[allow(non_camel_case_types)]
            enum State { $($state),* }
            let (mut state, mut count) = (State::$start, 0);
            for &byte in text {
                (state, count) = match state {
                    $(State::$state => match byte {
                        $($byte => (State::$next, count + $amount),)*
                    },)*
                };
            }
            count
        }

        pub fn workload(size: usize) -> $crate::Workload {
            let text = $input(size);
            let forms = runs!(|form, finish| finish(form::$start(std::hint::black_box(text), 0)));
            let by_hand = move || by_hand(std::hint::black_box(text));
            $crate::workloads::workload($label, text.len(), forms, by_hand)
        }
    };
}
