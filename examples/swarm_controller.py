"""One function steers a whole swarm: each rover signals its heading, and turns towards those that it hears.

python examples/swarm_controller.py [ROVERS]
"""

import sys

import numpy as np
from numpy.typing import NDArray

import rabbitstew

GAIN = 0.5
"""How sharply a rover turns, for each radian by which it is off."""


def align(senses: rabbitstew.Senses) -> NDArray[np.float64]:
    """Vicsek's rule. Each row is one rover, and uses only what that rover has sensed."""
    # Headings are in half turns, from −1 to 1. Each sector has its nearest sender's signal, and how near that is.
    own, sectors = senses["compass"][:, 2], senses["neighbours"]
    heard, is_heard = sectors[:, 0::2], sectors[:, 1::2] > 0
    off = np.angle(np.sum(is_heard * np.exp(1j * np.pi * (heard - own[:, np.newaxis])), axis=1))
    forward, turn, signal = np.ones(len(own)), GAIN * off, own
    return np.column_stack([forward, turn, signal])


def main(rovers: int) -> None:
    sensors = {"compass": {"kind": "position"}, "neighbours": {"kind": "signals"}}
    rover = {"kind": "rover", "sensors": sensors, "effectors": ["signal"]}
    swarm = rabbitstew.designed_robot({"kind": "flock", "robots": rovers, "seconds": 60}, rover)

    straight = swarm.play(lambda senses: np.tile([1, 0, 0], (len(senses.ids), 1)))
    aligned = swarm.play(align, record=True)
    for name, trial in {"Going straight": straight, "Aligning": aligned}.items():
        print(f"{name}, neighbours end with an alignment of {trial.measures['alignment']:.2f}.")
    assert aligned.replay
    aligned.replay.export("flock.html")
    print("To watch them, open flock.html.")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 1000)
