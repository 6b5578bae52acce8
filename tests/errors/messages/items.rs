use tailcall_runtime::{tail_recursive, trampoline};

#[trampoline]
struct Parser;

#[tail_recursive]
impl Parser {}

#[trampoline]
trait Closed {}

impl Parser {
    #[trampoline]
    fn lone(&self, n: u64) -> u64 {
        if n == 0 { 0 } else { self.lone(n - 1) }
    }
}

#[trampoline]
async fn asynchronous() {}

#[trampoline]
#[allow(non_snake_case)]
fn Capital() {}

#[trampoline(closed)]
fn unknown_option() {}

#[tail_recursive(crate = "tailcall_runtime")]
fn quoted_path() {
    quoted_path()
}

#[trampoline]
type Boxed = Box<dyn Send>;

fn main() {
    // The items are still there.
    Parser.lone(1);
    unknown_option();
    let _: Option<Boxed> = None;
}
