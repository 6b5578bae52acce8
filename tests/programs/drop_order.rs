// The same functions, plain and marked, in the syntax that all editions share.

macro_rules! module {
    ($name:ident $(#[$mark:meta])?) => {
        $(#[$mark])?
        pub mod $name {
            use std::future::Future;
            use std::task::{Context, Waker};
            use tailcall_tests::{Loud, block_on, log, yield_now};

            struct Pair(Loud, Loud);

            fn pair(first: char, second: char) -> Pair {
                Pair(Loud(first), Loud(second))
            }

            fn patterns(_a: Loud, _: Loud, (_c, _): (Loud, Loud), Pair(_, ref _f): Pair) -> char {
                let _local = Loud('l');
                Loud('t').0
            }

            fn moved_on_one_path(a: Loud, b: Loud, _c: Loud, early: bool) -> Option<char> {
                if early {
                    drop(a);
                    None?;
                }
                Some(b.0)
            }

            async fn waits(_a: Loud, _: Loud, (_c, _): (Loud, Loud), Pair(_, ref mut _f): Pair) -> char {
                let _local = Loud('l');
                yield_now().await;
                Loud('t').0
            }

            impl Pair {
                fn unused_self(self, _c: Loud) {
                    log('-');
                }

                fn part_of_self(self, _c: Loud) -> char {
                    drop(self.1);
                    Loud('t').0
                }

                fn field_of_a_box(self: Box<Self>, _: Loud) -> Loud {
                    self.0
                }

                async fn waits(self, _c: Loud) -> char {
                    yield_now().await;
                    (self.1).0
                }

                #[track_caller]
                fn tracked(self, _: Loud, (_, _e): (Loud, Loud)) -> char {
                    let _local = Loud('l');
                    Loud('t').0
                }
            }

            fn finish_cancel_and_abandon<F: Future + Send>(start: fn() -> F) {
                block_on(start());
                let context = &mut Context::from_waker(Waker::noop());
                assert!(Box::pin(start()).as_mut().poll(context).is_pending());
                drop(start());
            }

            pub fn run() {
                patterns(Loud('a'), Loud('b'), (Loud('c'), Loud('d')), pair('e', 'f'));
                moved_on_one_path(Loud('a'), Loud('b'), Loud('c'), true);
                moved_on_one_path(Loud('a'), Loud('b'), Loud('c'), false);
                pair('a', 'b').unused_self(Loud('c'));
                pair('a', 'b').part_of_self(Loud('c'));
                Box::new(pair('a', 'b')).field_of_a_box(Loud('c'));
                pair('a', 'b').tracked(Loud('c'), (Loud('d'), Loud('e')));
                finish_cancel_and_abandon(|| pair('a', 'b').waits(Loud('c')));
                finish_cancel_and_abandon(|| {
                    waits(Loud('a'), Loud('b'), (Loud('c'), Loud('d')), pair('e', 'f'))
                });
            }
        }
    };
}

module!(plain);
module!(marked #[tailcall_runtime::deep_recursive]);
