//! Runs the command.

use std::process::Command;

pub struct Finished {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

pub fn bitrev(device: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_bitrev"));
    if !device.is_empty() {
        command.env("BITREV_DEVICE", device);
    }
    command
}

pub fn finish(command: &mut Command) -> Finished {
    let output = command.output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Finished { status: output.status.code().unwrap(), stdout, stderr }
}

impl Finished {
    /// Checks the exit status, and that `text` is in what was printed.
    #[track_caller]
    pub fn assert(&self, status: i32, text: &str) {
        let printed = format!("{}{}", self.stdout, self.stderr);
        assert!(
            self.status == status && printed.contains(text),
            "status {}, without {text:?}:\n{printed}",
            self.status
        );
        assert!(!printed.contains("panicked"), "{printed}");
    }

    /// The lines of the table that start with `start`, with single spaces.
    pub fn rows(&self, start: &str) -> Vec<String> {
        let squeezed = self.stdout.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" "));
        squeezed.filter(|line| line.starts_with(start)).collect()
    }
}
