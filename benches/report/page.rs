//! Where the figures go.

use crate::Outcome;
use std::fs;
use std::path::{Path, PathBuf};

/// The performance page, or with a filter only the terminal, since the tables then lack rows.
pub struct Page {
    pub filter: Option<String>,
}

fn docs(file: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs").join(file)
}

impl Page {
    /// Whether the row of this name is to be measured.
    pub fn wants(&self, name: &str) -> bool {
        let plain = |text: &str| text.replace('`', "").to_lowercase();
        self.filter.as_ref().is_none_or(|filter| plain(name).contains(&plain(filter)))
    }

    /// Prints a table, and puts it between its markers. The README may repeat any of them.
    pub fn table(&self, name: &str, table: &str) -> Outcome {
        let has_rows = table.lines().count() > 2;
        if has_rows {
            println!("{name}\n\n{table}");
        }
        if self.filter.is_some() {
            return Ok(());
        }
        let mut placed = false;
        for path in [docs("performance.md"), docs("../README.md")] {
            if let Some(text) = with_table(&fs::read_to_string(&path)?, name, table) {
                fs::write(path, text)?;
                placed = true;
            }
        }
        if placed { Ok(()) } else { Err(format!("no page has markers for `{name}`").into()) }
    }

    pub fn chart(&self, file: &str, draw: impl FnOnce(&Path) -> Outcome) -> Outcome {
        if self.filter.is_some() { Ok(()) } else { draw(&docs(file)) }
    }
}

fn with_table(text: &str, name: &str, table: &str) -> Option<String> {
    let start = format!("<!-- {name} -->\n");
    let (before, rest) = text.split_once(&start)?;
    let (_, after) = rest.split_once("<!-- end -->")?;
    Some(format!("{before}{start}{table}<!-- end -->{after}"))
}
