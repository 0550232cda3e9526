//! One client's conversation: a line in answer to each of its lines. `docs/programs.md` has the protocol.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::time::{Duration, Instant};

use config::text::MEGABYTE;
use study::Evaluator;

const LONGEST_LINE: u64 = MEGABYTE;
/// Closing on bytes that are unread resets the connection, and the last answer could be lost. So they are read for this long.
const LINGER: Duration = Duration::from_secs(2);

pub(super) fn attend(mut stream: &TcpStream, evaluator: &Evaluator) -> io::Result<()> {
    stream.set_nodelay(true)?;
    let (mut reader, mut client) = (BufReader::new(stream), Client { evaluator, starts: 1 });
    let mut line = Vec::new();
    while (&mut reader).take(LONGEST_LINE + 1).read_until(b'\n', &mut line)? > 0 {
        if line.strip_suffix(b"\n").unwrap_or(&line).len() as u64 > LONGEST_LINE {
            return dismiss(
                stream,
                &format!("a line has at most {LONGEST_LINE} bytes; this connection is closed"),
            );
        }
        let answer =
            str::from_utf8(&line).map_err(|_| "this is not UTF-8".into()).and_then(|it| client.answer(it));
        let answer = answer.unwrap_or_else(|why| format!("error: {}", why.replace(char::is_control, " ")));
        stream.write_all((answer + "\n").as_bytes())?;
        line.clear();
    }
    Ok(())
}

fn dismiss(mut stream: &TcpStream, why: &str) -> io::Result<()> {
    stream.write_all(format!("error: {why}\n").as_bytes())?;
    stream.shutdown(Shutdown::Write)?;
    stream.set_read_timeout(Some(LINGER))?;
    let (start, mut unread) = (Instant::now(), [0; 1 << 14]);
    while start.elapsed() < LINGER && stream.read(&mut unread)? > 0 {}
    Ok(())
}

struct Client<'a> {
    evaluator: &'a Evaluator<'a>,
    /// Which starts it is scored on.
    starts: u32,
}

impl Client<'_> {
    fn answer(&mut self, line: &str) -> Result<String, String> {
        let (evaluator, line) = (self.evaluator, line.trim_start_matches('\u{feff}').trim());
        let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        match word.to_ascii_lowercase().as_str() {
            "" => Err("the line is empty; send a genome, or \"describe\"".into()),
            "describe" => Ok(evaluator.description().to_string()),
            "starts" => {
                self.starts =
                    rest.trim().parse().map_err(|_| "\"starts\" takes a whole number, as in: starts 2")?;
                Ok("ok".into())
            }
            "champion" => {
                evaluator.champion(&evaluator.read(rest)?, self.starts).map_err(|it| it.to_string())
            }
            _ => {
                let evaluation = evaluator.evaluate(&evaluator.read(line)?, self.starts, &[], &false.into());
                evaluation.map(|it| it.score.to_string()).map_err(|it| it.to_string())
            }
        }
    }
}
