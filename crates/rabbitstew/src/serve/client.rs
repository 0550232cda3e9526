//! One client's conversation: a line in answer to each of its lines. `docs/serve.md` has the protocol.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::time::{Duration, Instant};

use config::text::MEGABYTE;
use study::Evaluator;

const LONGEST_LINE: u64 = MEGABYTE;
/// How long unread bytes are drained. Closing on them would reset the connection, and could lose the last answer.
const LINGER: Duration = Duration::from_secs(2);

pub(super) fn serve_client(mut stream: &TcpStream, evaluator: &Evaluator) -> io::Result<()> {
    stream.set_nodelay(true)?;
    // `starts` selects the starts that this client's genomes are scored on.
    let (mut reader, mut line, mut starts) = (BufReader::new(stream), Vec::new(), 1);
    while (&mut reader).take(LONGEST_LINE + 1).read_until(b'\n', &mut line)? > 0 {
        if line.strip_suffix(b"\n").unwrap_or(&line).len() as u64 > LONGEST_LINE {
            let why = format!("a line has at most {LONGEST_LINE} bytes; this connection is closed");
            return close_with_error(stream, &why);
        }
        let text = str::from_utf8(&line).map_err(|_| "this is not UTF-8".into());
        let answer = text.and_then(|it| answer(it, evaluator, &mut starts));
        let answer = answer.unwrap_or_else(|why| format!("error: {}", why.replace(char::is_control, " ")));
        stream.write_all((answer + "\n").as_bytes())?;
        line.clear();
    }
    Ok(())
}

fn close_with_error(mut stream: &TcpStream, why: &str) -> io::Result<()> {
    stream.write_all(format!("error: {why}\n").as_bytes())?;
    stream.shutdown(Shutdown::Write)?;
    stream.set_read_timeout(Some(LINGER))?;
    let (start, mut unread) = (Instant::now(), [0; 1 << 14]);
    while start.elapsed() < LINGER && stream.read(&mut unread)? > 0 {}
    Ok(())
}

fn answer(line: &str, evaluator: &Evaluator, starts: &mut u32) -> Result<String, String> {
    let line = line.trim_start_matches('\u{feff}').trim();
    let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    match word.to_ascii_lowercase().as_str() {
        "" => Err("the line is empty; send a genome, or \"describe\"".into()),
        "describe" => Ok(evaluator.description().to_string()),
        "starts" => {
            *starts = rest.trim().parse().map_err(|_| "\"starts\" takes a whole number, as in: starts 2")?;
            Ok("ok".into())
        }
        "champion" => evaluator.champion(&evaluator.read(rest)?, *starts).map_err(|it| it.to_string()),
        _ => {
            let evaluation = evaluator
                .evaluate(&[evaluator.read(line)?], *starts, &[], &false.into())
                .map(|mut all| all.swap_remove(0));
            evaluation.map(|it| it.score.to_string()).map_err(|it| it.to_string())
        }
    }
}
