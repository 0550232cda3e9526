//! Keeps DDS off the network unless that is wanted.
//!
//! RustDDS listens on every address, whatever it is told. So it is confined only where loopback is all there is.

use crate::Error;

const REMEDY: &str = "give --network if that is what you want, or else run both ends in a network namespace, as \
    docs/ros.md shows";

pub(crate) fn check_confinement() -> Result<(), Error> {
    let (loopbacks, mut others): (Vec<_>, Vec<_>) =
        netdev::get_interfaces().into_iter().partition(|it| it.is_loopback());
    // Some kernels put idle tunnels in every namespace.
    others.retain(|it| it.is_up() || !it.ipv4.is_empty());
    if !others.is_empty() {
        let names: Vec<&str> = others.iter().map(|it| it.name.as_str()).collect();
        return Err(Error::Input(format!(
            "DDS cannot be kept to this computer, and asks for no password, so anyone on the network of {} could \
             read and write these topics; {REMEDY}",
            names.join(" or ")
        )));
    }
    match loopbacks.iter().any(|it| it.is_up()) {
        true => Ok(()),
        false => Err(Error::Input("no network interface is up; try `ip link set lo up`".into())),
    }
}
