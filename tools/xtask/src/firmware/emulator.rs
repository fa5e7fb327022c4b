//! Runs an image under QEMU or mspdebug with a time limit, and decodes what it reports through defmt.

use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;
use std::{fmt, fs, thread};

use anyhow::{Context, Result, bail};
use defmt_decoder::{DecodeError, Table};
use object::{Object, ObjectSymbol};

use super::board::{Board, Family};
use super::trace;

/// Several times what the longest image takes on a busy machine.
pub const TIME_LIMIT: Duration = Duration::from_secs(900);

/// What an image did.
#[derive(Default)]
pub struct Run {
    /// Its decoded messages, up to the one that ends it.
    pub messages: Vec<String>,
    pub failure: Option<Failure>,
    /// For [`run_counting`]: the instructions executed before each call of the image's function `mark`.
    pub marks: Vec<u64>,
}

#[derive(Debug)]
pub enum Failure {
    /// The image sent this error-level message.
    Reported(String),
    /// The emulator stopped first, and said this.
    Stopped(String),
    TimedOut(Duration),
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Reported(message) => f.write_str(message),
            Self::Stopped(said) => write!(f, "the emulator stopped before the image had finished: {said}"),
            Self::TimedOut(limit) => write!(f, "still running after {limit:?}"),
        }
    }
}

impl Run {
    /// The run, if it finished.
    pub fn finished(self) -> Result<Self> {
        match &self.failure {
            Some(failure) => bail!("{failure}\nlast message: {}", self.messages.last().map_or("none", |m| m)),
            None => Ok(self),
        }
    }
}

pub fn run(board: Board, image: &Path, limit: Duration) -> Result<Run> {
    supervise(board, image, limit, false)
}

/// Like [`run`], and slower, but fills [`Run::marks`].
pub fn run_counting(board: Board, image: &Path) -> Result<Run> {
    supervise(board, image, TIME_LIMIT, true)
}

fn supervise(board: Board, image: &Path, limit: Duration, counting: bool) -> Result<Run> {
    let elf = fs::read(image)?;
    let table = Table::parse(&elf)?.context("the image has no defmt table")?;
    let mark = counting.then(|| address_of(&elf, "mark")).transpose()?;
    let is_mspdebug = board.family() == Family::Msp430;
    let (program, arguments) = board.emulator();
    let mut command = Command::new(program);
    command.args(arguments.split(' ')).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    if is_mspdebug {
        // Its commands cannot quote a path that has spaces.
        command.current_dir(image.parent().context("the image is in no folder")?);
    } else {
        add_qemu_arguments(&mut command, board, image, counting);
    }
    let mut child = command.spawn().with_context(|| format!("cannot start {program}"))?;
    let (stdin, stdout, stderr) = (child.stdin.take(), child.stdout.take(), child.stderr.take());
    let (stdin, (stdout, stderr)) = stdin.zip(stdout.zip(stderr)).context("the pipes are missing")?;

    thread::scope(|scope| {
        if is_mspdebug {
            // Writing fails when the simulator ends, which the reader sees too.
            scope.spawn(move || drive_mspdebug(stdin, image, mark).ok());
        }
        let diagnostics = scope.spawn(|| trace::read(stderr, mark));
        let (still_reading, reader_ended) = mpsc::channel::<()>();
        let reader = scope.spawn(|| {
            let _until_return = still_reading;
            if is_mspdebug { read_mspdebug(stdout, &table) } else { read_qemu(stdout, &table) }
        });
        let timed_out = reader_ended.recv_timeout(limit) == Err(mpsc::RecvTimeoutError::Timeout);
        child.kill()?;
        child.wait()?;

        let (mut run, ended) = reader.join().expect("the reader panicked")?;
        let (traced_marks, said) = diagnostics.join().expect("the trace reader panicked")?;
        run.marks.extend(traced_marks);
        if !ended {
            run.failure = Some(if timed_out { Failure::TimedOut(limit) } else { Failure::Stopped(said) });
        }
        Ok(run)
    })
}

fn address_of(elf: &[u8], name: &str) -> Result<u64> {
    let file = object::File::parse(elf)?;
    // The low bit of an Arm address means Thumb code.
    Ok(file.symbol_by_name(name).with_context(|| format!("the image has no `{name}`"))?.address() & !1)
}

fn add_qemu_arguments(command: &mut Command, board: Board, image: &Path, trace: bool) {
    command.args(["-display", "none", "-monitor", "none"]);
    if board.family() == Family::Avr {
        command.args(["-serial", "file:/dev/stdout", "-bios"]).arg(image);
    } else {
        command
            .args(["-serial", "none", "-semihosting-config", "enable=on,target=native", "-kernel"])
            .arg(image);
    }
    if trace {
        command.args(["-d", "in_asm,exec,nochain"]);
    }
}

/// Types the simulator's commands. It prints its count at every stop, so with a mark this goes on until it ends.
fn drive_mspdebug(mut stdin: impl Write, image: &Path, mark: Option<u64>) -> std::io::Result<()> {
    writeln!(stdin, "simio add console console\nprog {}", image.file_name().unwrap_or_default().display())?;
    let Some(mark) = mark else { return writeln!(stdin, "run") };
    writeln!(stdin, "simio add tracer tracer\nsetbreak {mark:#x}")?;
    loop {
        stdin.write_all(b"run\nsimio info tracer\n")?;
    }
}

/// Reads until a message ends the run, and says whether one did.
fn read_qemu(mut stdout: impl Read, table: &Table) -> Result<(Run, bool)> {
    let (mut run, mut decoder, mut buffer) = (Run::default(), table.new_stream_decoder(), [0; 4096]);
    loop {
        let received = stdout.read(&mut buffer)?;
        decoder.received(&buffer[..received]);
        let ended = decode(&mut *decoder, &mut run)?;
        if ended || received == 0 {
            return Ok((run, ended));
        }
    }
}

/// Like [`read_qemu`]. The image's bytes come as lines such as `>7f`, among the simulator's own.
fn read_mspdebug(stdout: impl Read, table: &Table) -> Result<(Run, bool)> {
    let (mut run, mut decoder) = (Run::default(), table.new_stream_decoder());
    for line in BufReader::new(stdout).lines() {
        let line = line?;
        if let Some(count) = line.strip_prefix("Instruction count:") {
            run.marks.push(count.trim().parse()?);
        } else if let Some(digits) = line.strip_prefix('>') {
            decoder.received(&[u8::from_str_radix(digits, 16)?]);
            if decode(&mut *decoder, &mut run)? {
                return Ok((run, true));
            }
        }
    }
    Ok((run, false))
}

/// Adds the whole messages received so far, and says whether one of them ended the run.
fn decode(decoder: &mut dyn defmt_decoder::StreamDecoder, run: &mut Run) -> Result<bool> {
    loop {
        let frame = match decoder.decode() {
            Ok(frame) => frame,
            Err(DecodeError::UnexpectedEof) => return Ok(false),
            Err(error) => return Err(error).context("the image's output is not defmt"),
        };
        let message = frame.display_message().to_string();
        if frame.level().is_some_and(|level| level.as_str() == "error") {
            run.failure = Some(Failure::Reported(message));
            return Ok(true);
        }
        if message == "finished" || message == "all tests passed!" {
            return Ok(true);
        }
        run.messages.push(message);
    }
}
