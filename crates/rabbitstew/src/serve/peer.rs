//! Who is at the other end of a connection. The protocol has no password, and loopback is open to every user.

use std::net::TcpStream;

/// Whether a connection over loopback comes from this process's own user, or from root.
#[cfg(target_os = "linux")]
pub(super) fn is_own(stream: &TcpStream) -> bool {
    use std::net::SocketAddr;

    // A client's socket may be of IPv6, with both addresses mapped.
    let plain = |address: SocketAddr| SocketAddr::new(address.ip().to_canonical(), address.port());
    let check = || {
        let ends = [stream.peer_addr().ok()?, stream.local_addr().ok()?];
        let own = procfs::process::Process::myself().ok()?.uid().ok()?;
        let mut sockets = [procfs::net::tcp, procfs::net::tcp6].into_iter().flat_map(|list| list()).flatten();
        let client = sockets.find(|it| [it.local_address, it.remote_address].map(plain) == ends)?;
        // A socket that its process has closed has no inode, and may be listed as root's.
        Some(client.inode != 0 && [own, 0].contains(&client.uid))
    };
    check().unwrap_or(false)
}

/// Admits every connection, since systems other than Linux do not say whose it is.
#[cfg(not(target_os = "linux"))]
pub(super) fn is_own(_: &TcpStream) -> bool {
    true
}
