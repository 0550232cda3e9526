//! `rabbitstew serve`: the simulation server of Douglas, Klaiber and Smith, for optimisers in any language.

mod client;
mod peer;

use std::io::Write;
use std::net::{IpAddr, Ipv4Addr, TcpListener};
use std::sync::Arc;
use std::time::Duration;

use config::Error;
use study::Evaluator;

use crate::studies::PopulationArguments;
use crate::{print, say};

/// The port that the paper's server uses.
const PORT: u16 = 30002;
/// The most clients at once, since each has a thread.
const MOST_CLIENTS: usize = 256;
/// The wait after a connection that could not be accepted, as when no file can be opened.
const RETRY_DELAY: Duration = Duration::from_millis(50);

#[derive(clap::Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    population: PopulationArguments,
    /// Listen on this port; 0 takes any that is free
    #[arg(long, value_name = "N", default_value_t = PORT)]
    port: u16,
    /// Listen on this address, for whoever can reach it [default: 127.0.0.1, and on Linux only for you]
    #[arg(long, value_name = "ADDRESS")]
    host: Option<IpAddr>,
}

pub(crate) fn serve(arguments: &Arguments) -> Result<String, Error> {
    let ((_, study), port) = (arguments.population.study.load()?, arguments.port);
    let (host, is_private) = (arguments.host.unwrap_or(Ipv4Addr::LOCALHOST.into()), arguments.host.is_none());
    study.check_fitness()?;
    let (condition, population) = arguments.population.indices(&study)?;
    let evaluator = Evaluator::new(&study, crate::kinds(), condition, population);
    let failed = |error| Error::Failed(format!("cannot serve on port {port} of {host}: {error}"));
    let listener = TcpListener::bind((host, port)).map_err(failed)?;

    // Nothing is being written, so there is nothing to finish.
    ctrlc::set_handler(|| std::process::exit(0)).ok();
    print(&format!("{}\n", listener.local_addr().map_err(failed)?))?;
    say("Send that address a genome on a line for its score, or \"describe\". Ctrl-C ends the server.");
    if !host.is_loopback() {
        say("warning: other computers can reach this server, and it asks for no password");
    }
    let clients = Arc::new(());
    std::thread::scope(|scope| {
        for connection in listener.incoming() {
            match connection {
                Ok(mut stream) if Arc::strong_count(&clients) > MOST_CLIENTS => {
                    writeln!(stream, "error: the server takes at most {MOST_CLIENTS} clients at once").ok();
                }
                Ok(mut stream) if is_private && !peer::is_own(&stream) => {
                    writeln!(stream, "error: this server is another user's; they can share it with --host")
                        .ok();
                }
                Ok(stream) => {
                    let (slot, evaluator) = (clients.clone(), &evaluator);
                    // A client that leaves, or for which there is no thread, is no concern of the others.
                    let serve_client = move || drop((client::serve_client(&stream, evaluator), slot));
                    std::thread::Builder::new().spawn_scoped(scope, serve_client).ok();
                }
                Err(_) => std::thread::sleep(RETRY_DELAY),
            }
        }
    });
    Ok(String::new())
}
