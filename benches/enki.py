"""E-pucks in Enki, as dense for their size as the rovers of `flock`. `enki.py COUNT STEPS` prints the steps' seconds."""

import math
import random
import sys
import time

import pyenki

DIAMETER = 7.4  # of an e-puck, in cm; a rover's is one cell
ROOM = 56.25  # cells for each


def main() -> None:
    count, steps = (int(it) for it in sys.argv[1:])
    side, rng = DIAMETER * math.sqrt(count * ROOM), random.Random(1)
    world, robots = pyenki.World(side, side), [pyenki.EPuck() for _ in range(count)]
    for robot in robots:
        robot.pos = (rng.uniform(0, side), rng.uniform(0, side))
        robot.angle = rng.uniform(-math.pi, math.pi)
        # A controller in Python would be most of the cost.
        robot.leftSpeed, robot.rightSpeed = 12, 11
        world.addObject(robot)
    start = time.perf_counter()
    for _ in range(steps):
        world.step(0.1)
    print(time.perf_counter() - start)


if __name__ == "__main__":
    main()
