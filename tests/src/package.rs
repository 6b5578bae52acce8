//! A user's package, written to disk and built with cargo.

use serde_json::Value;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

/// The line of a manifest that depends on this checkout.
pub const RUNTIME: &str =
    concat!("tailcall-runtime.path = '", env!("CARGO_MANIFEST_DIR"), "/../tailcall-runtime'");

/// Packages in one parent directory share a target directory, so that the macros are built once.
pub struct Package {
    directory: PathBuf,
}

/// What a cargo command produced.
pub struct Build {
    /// The errors and warnings that point into the package's `main.rs`.
    pub messages: Vec<Message>,
    /// The program, if it was built.
    pub executable: Option<PathBuf>,
}

/// One error or warning.
#[derive(Debug)]
pub struct Message {
    /// As it prints.
    pub text: String,
    /// The first line.
    pub headline: String,
    /// The message, labels and notes, with none of the source that `text` quotes.
    pub advice: String,
    /// Where it points in `main.rs`, and then where the macros that led there were called.
    pub lines: Vec<usize>,
}

impl Package {
    /// Creates `name` in `parent`, with `dependencies` as the end of its manifest.
    pub fn new(parent: &str, name: &str, edition: u32, dependencies: &str) -> Self {
        let package = Self { directory: Path::new(parent).join(name) };
        let header = format!("[package]\nname = '{name}'\nedition = '{edition}'\n[workspace]");
        package.write("Cargo.toml", &format!("{header}\n[dependencies]\n{dependencies}\n"));
        // The workspace's versions are the ones that are sure to be there offline.
        package.write("Cargo.lock", include_str!("../../Cargo.lock"));
        package
    }

    /// The path of one of its files.
    pub fn path(&self, file: &str) -> PathBuf {
        self.directory.join(file)
    }

    /// Creates or replaces one of its files.
    pub fn write(&self, file: &str, contents: &str) {
        let path = self.path(file);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    /// A cargo command in the package, whatever flags the workspace is being built with.
    pub fn cargo(&self, subcommand: &str) -> Command {
        let mut cargo = Command::new(env!("CARGO"));
        cargo
            .args([subcommand, "--offline", "--target-dir=../target"])
            .current_dir(&self.directory);
        cargo.env("CARGO_INCREMENTAL", "0").env_remove("RUSTFLAGS");
        cargo
    }

    /// Builds `source` as its `main.rs`.
    pub fn build(&self, source: &str) -> Build {
        self.build_with(&mut self.cargo("build"), source)
    }

    /// [`Self::build`] by a command from [`Self::cargo`].
    pub fn build_with(&self, cargo: &mut Command, source: &str) -> Build {
        self.write("src/main.rs", source);
        let output = cargo.arg("--message-format=json").output().unwrap();
        let stdout = String::from_utf8_lossy(&output.stdout);
        let records: Vec<Value> =
            stdout.lines().filter_map(|line| serde_json::from_str(line).ok()).collect();
        let all = records.iter().map(|record| Message::new(&record["message"]));
        let (messages, elsewhere): (Vec<_>, Vec<_>) =
            all.partition(|message| !message.lines.is_empty());
        assert!(
            output.status.success() || !messages.is_empty(),
            "cargo failed in {}, with no error in main.rs:\n{}{}",
            self.directory.display(),
            elsewhere.into_iter().map(|message| message.text).collect::<String>(),
            String::from_utf8_lossy(&output.stderr),
        );
        let executable = records.iter().find_map(|record| record["executable"].as_str());
        Build { messages, executable: executable.map(|path| self.path(path)) }
    }
}

impl Build {
    /// The program, which has to have built with no warning.
    pub fn program(&self) -> Command {
        let printed: String = self.messages.iter().map(|message| message.text.as_str()).collect();
        assert!(printed.is_empty(), "{printed}");
        Command::new(self.executable.as_ref().expect("a build with no errors has an executable"))
    }
}

impl Message {
    fn new(message: &Value) -> Self {
        let list = |key: &str| message[key].as_array().into_iter().flatten();
        let labels = list("spans").map(|span| &span["label"]);
        let notes = list("children").map(|child| &child["message"]);
        let advice = [&message["message"]].into_iter().chain(labels).chain(notes);
        let lines = list("spans")
            .filter(|span| span["is_primary"] == true)
            .flat_map(|span| {
                std::iter::successors(Some(span), |span| span["expansion"].get("span"))
            })
            .filter(|span| span["file_name"].as_str().is_some_and(|file| file.ends_with("main.rs")))
            .filter_map(|span| span["line_start"].as_u64().map(|line| line as usize));
        Self {
            text: message["rendered"].as_str().unwrap_or_default().to_owned(),
            headline: message["message"]
                .as_str()
                .and_then(|text| text.lines().next())
                .unwrap_or_default()
                .to_owned(),
            advice: advice.filter_map(Value::as_str).collect(),
            lines: lines.collect(),
        }
    }
}
