use tailcall_runtime::deep_recursive;

#[deep_recursive]
struct Tree;

trait Visit {
    #[deep_recursive]
    fn visit(&self);
}

#[deep_recursive(limit = 10)]
fn unknown_option() {}

#[deep_recursive(crate = "tco")]
fn quoted_path() {}

#[deep_recursive]
const fn constant() {}

#[deep_recursive]
mod block {
    pub const fn factorial(n: u64) -> u64 {
        if n == 0 { 1 } else { n * factorial(n - 1) }
    }

    impl super::Tree {
        pub const fn depth(&self, n: u64) -> u64 {
            if n == 0 { 0 } else { 1 + self.depth(n - 1) }
        }

        #[tailcall_runtime::tail_recursive]
        pub const fn ackermann(m: u64, n: u64) -> u64 {
            match (m, n) {
                (0, _) => n + 1,
                (_, 0) => Self::ackermann(m - 1, 1),
                _ => Self::ackermann(m - 1, tailcall_runtime::non_tail!(Self::ackermann(m, n - 1))),
            }
        }
    }
}

// Each item is still there, so its uses add no error.
fn main() {
    let _ = (unknown_option(), quoted_path(), constant(), block::factorial(1), Tree.depth(1));
    let _: Option<&dyn Visit> = None;
}
