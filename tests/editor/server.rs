//! Enough of the Language Server Protocol to ask rust-analyzer about one package.

use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

/// The protocol's codes for a request that a change overtook, and that is to be sent again.
const OVERTAKEN: [i64; 2] = [-32801, -32802];

pub struct Server {
    process: Child,
    output: BufReader<ChildStdout>,
}

impl Server {
    /// Starts `program`, and waits until it has built the macros of the package at `uri`.
    pub fn start(program: &str, uri: &str) -> Self {
        let mut command = Command::new(program);
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let output = BufReader::new(process.stdout.take().unwrap());
        let mut server = Self { process, output };
        let parameters = json!({
            "rootUri": uri,
            "capabilities": { "experimental": { "serverStatusNotification": true } },
            "initializationOptions": {
                "checkOnSave": false,
                "cachePriming": { "enable": false },
                "diagnostics": { "experimental": { "enable": true } },
            },
        });
        server.request("initialize", parameters);
        server.send(json!({ "method": "initialized", "params": {} }));
        let status = server.wait_for(|message| message["params"]["quiescent"] == true);
        assert_eq!(status["params"]["health"], "ok", "{status}");
        server
    }

    /// The result of a request, or null if it fails.
    pub fn request(&mut self, method: &str, parameters: Value) -> Value {
        loop {
            self.send(json!({ "id": method, "method": method, "params": parameters }));
            let mut response = self.wait_for(|message| message["id"] == method);
            if !OVERTAKEN.iter().any(|code| response["error"]["code"] == *code) {
                return response["result"].take();
            }
        }
    }

    fn send(&mut self, mut message: Value) {
        message["jsonrpc"] = "2.0".into();
        let (input, body) = (self.process.stdin.as_mut().unwrap(), message.to_string());
        write!(input, "Content-Length: {}\r\n\r\n{body}", body.len()).unwrap();
    }

    fn wait_for(&mut self, wanted: impl Fn(&Value) -> bool) -> Value {
        std::iter::repeat_with(|| self.receive()).find(wanted).unwrap()
    }

    fn receive(&mut self) -> Value {
        let lines = self.output.by_ref().lines().map(Result::unwrap);
        let headers: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
        let length = headers.iter().find_map(|line| line.strip_prefix("Content-Length: "));
        let mut body = vec![0; length.expect("the server is running").parse().unwrap()];
        self.output.read_exact(&mut body).unwrap();
        serde_json::from_slice(&body).unwrap()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        // It may have stopped already.
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
