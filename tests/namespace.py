"""Runs a test in a network namespace that has only loopback, where DDS can reach nobody and nothing outlives it.

As a program, it succeeds if such a namespace can be made.
"""

import fcntl
import functools
import importlib
import os
import shutil
import socket
import struct
import subprocess
import sys
from pathlib import Path

SIOCGIFFLAGS, SIOCSIFFLAGS, SIOCBRADDBR, IFF_UP = 0x8913, 0x8914, 0x89A0, 1


def enter(*arguments):
    as_root = [] if os.geteuid() == 0 else ["--user", "--map-root-user"]
    unshare = ["unshare", *as_root, "--net", "--pid", "--fork", "--kill-child", "--mount-proc"]
    command = [*unshare, sys.executable, "-B", __file__, "inside", *arguments]
    return subprocess.run(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, timeout=300, check=False
    )


def is_possible():
    return shutil.which("unshare") is not None and enter().returncode == 0


def confined(test):
    """For a test that takes `binary` and `tmp_path`."""

    @functools.wraps(test)
    def outside(binary, tmp_path):
        child = enter(test.__module__, test.__name__, binary, tmp_path)
        print(child.stdout)
        assert child.returncode == 0

    return outside


def is_confined():
    return os.getpid() == 1 and is_alone()


def is_alone():
    """Whether no interface but loopback is up."""
    with socket.socket(type=socket.SOCK_DGRAM) as any_socket:
        names = [name for _, name in socket.if_nameindex() if name != "lo"]
        answers = [fcntl.ioctl(any_socket, SIOCGIFFLAGS, request(name, 0)) for name in names]
    return not any(struct.unpack_from("16xH", answer)[0] & IFF_UP for answer in answers)


def request(name, flags):
    return struct.pack("16sH22x", name.encode(), flags)


def bring_up(name):
    with socket.socket(type=socket.SOCK_DGRAM) as any_socket:
        fcntl.ioctl(any_socket, SIOCSIFFLAGS, request(name, IFF_UP))


def add_interface(name):
    """A bridge with no ports, which leads nowhere."""
    assert is_confined()
    with socket.socket(type=socket.SOCK_DGRAM) as any_socket:
        fcntl.ioctl(any_socket, SIOCBRADDBR, request(name, 0))
    bring_up(name)


def inside(module=None, test=None, binary=None, folder=None):
    assert is_confined()
    bring_up("lo")
    if module:
        os.environ.pop("ROS_DOMAIN_ID", None)
        os.chdir(folder)
        getattr(importlib.import_module(module), test).__wrapped__(binary, Path(folder))


if __name__ == "__main__":
    if sys.argv[1:2] == ["inside"]:
        inside(*sys.argv[2:])
    else:
        sys.exit(not is_possible())
