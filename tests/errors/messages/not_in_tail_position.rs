use tailcall_runtime::tail_recursive;

#[tail_recursive]
fn factorial(n: u64) -> u64 {
    if n == 0 { 1 } else { n * factorial(n - 1) }
}

#[tail_recursive]
fn fib(n: u64) -> u64 {
    if n < 2 { n } else { fib(n - 1) + fib(n - 2) }
}

#[tail_recursive]
fn each(n: u64) -> Result<u64, ()> {
    match n {
        0 => Ok(each(1)?),
        1 => each(2).map(|x| x + 1),
        2 => each(each(3).unwrap_or(0)),
        3 => Ok(n).and_then(|n| each(n)),
        4 => Ok(n).and_then(each),
        5 if matches!(n, m if each(m) == Ok(0)) => Ok(0),
        6 => Ok(format!("{:?}", each(7)).len() as u64),
        7 => match each(8) {
            result => result,
        },
        _ => {
            let result = each(9);
            result
        }
    }
}

#[tail_recursive]
fn twice(n: u64) {
    if n > 0 {
        twice(n - 1);
        twice(n - 1);
    }
}

fn main() {
    let _ = (factorial(3), fib(3), each(3), twice(3));
}
