//! Seeded inputs. They are leaked, so that every form can borrow them for as long as it likes.

/// `length` bytes or a few more, of `pieces` in a random order.
fn shuffle(pieces: &[&str], length: usize) -> &'static [u8] {
    let mut random = fastrand::Rng::with_seed(1);
    let mut text = String::new();
    while text.len() < length {
        text += pieces[random.usize(..pieces.len())];
    }
    text.leak().as_bytes()
}

pub fn json(length: usize) -> &'static [u8] {
    let records = [
        r#"{"id": 48213, "name": "harbour light", "tags": ["sea", "night"], "score": 0.92},"#,
        r#"{"id": 7, "path": "C:\\logs\\today", "ok": true, "retry": null},"#,
        r#"{"point": [-12.5, 3.75e2], "label": "a \"quoted\" word", "seen": false},"#,
        "\n    ",
    ];
    shuffle(&records, length)
}

pub fn prose(length: usize) -> &'static [u8] {
    let sentences = [
        "The ferry leaves at 7 and returns by 19, weather permitting. ",
        "Über den Fluß führt eine schmale Brücke. ",
        "橋は川の上にある。",
        "Bring a coat; it's cold on deck 🌊\n",
    ];
    shuffle(&sentences, length)
}

pub fn settings(length: usize) -> &'static [u8] {
    shuffle(
        &["port=8080\n", "# the default is fine\n", "retries=3\n", "timeout_ms=125000\n"],
        length,
    )
}
