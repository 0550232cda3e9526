"""Cyclone DDS drives our robots and is driven by our brains, and a brain does over ROS just what it does in a swarm."""

import csv
import dataclasses
import json
import math
import signal
import struct
import subprocess
import time
from pathlib import Path

import cyclone
import namespace
import pytest
from cyclone import Clock, Floats, LaserScan, Odometry, String, Twist, TwistStamped, floats, twist, until
from namespace import confined
from pytest import approx

# The rovers go at up to 2 m/s and π rad/s, and a step is 0.1 s.
ROOM = """
[world]
kind = "flock"
edges = "walls"
size = [20, 20]
robots = 1
seconds = 600

[populations.a]
brain = { kind = "scripted", script = { kind = "wanderer", meander = 0 } }

[populations.a.body]
kind = "rover"
effectors = ["signal"]
radio_range = 10
sensors.obstacles = { kind = "locator", rays = 36, range = 30 }
sensors.neighbours = { kind = "signals" }
sensors.bump = { kind = "state", of = "bump" }
"""

# Every kind of source, for a network whose every weight counts.
EVOLVED = """
generations = 3
analysis = { trials = 1, audit = false }
world = { kind = "flock", robots = 6, seconds = 10, size = [16, 16], fitness = "travel + alignment" }

[populations.a]
size = 8
brain = { kind = "recurrent" }

[populations.a.body]
kind = "rover"
effectors = ["signal"]
variation = 0.2
sensors.fan = { kind = "locator", rays = 7, fan_degrees = 200, range = 6 }
sensors.cone = { kind = "range", aperture_degrees = 30, range = 25 }
sensors.pose = { kind = "position", scale = 8 }
sensors.home = { kind = "home", scale = 8 }
sensors.neighbours = { kind = "signals" }
sensors.bump = { kind = "state", of = "bump" }
"""

# It aligns with neighbours, of which it hears none, and so goes straight on unless something is in its way.
FLOCKER = ["flock", "--set=world.robots=1", "--set=populations.flock.brain.script.meander=0"]


@pytest.fixture(scope="module", autouse=True)
def needs_namespaces():
    if not namespace.is_possible():
        pytest.skip("no network namespace can be made")


class Program:
    """`rabbitstew ros`, running."""

    count = 0

    def __init__(self, binary, *arguments):
        Program.count += 1
        self.log = Path(f"{Program.count}.log")
        with self.log.open("w") as log:
            self.process = subprocess.Popen([binary, "ros", *arguments], stdout=subprocess.PIPE, stderr=log)

    def says(self, words):
        try:
            until(lambda: words in self.log.read_text())
        except AssertionError:
            raise AssertionError(f"{words!r} is not in:\n{self.log.read_text()}") from None

    def ends(self, code=0):
        printed, _ = self.process.communicate(timeout=60)
        assert self.process.returncode == code, self.log.read_text()
        return printed and json.loads(printed)

    def interrupt(self):
        self.process.send_signal(signal.SIGINT)
        return self.ends()


def room(binary, *arguments):
    Path("room.toml").write_text(ROOM)
    return Program(binary, "simulate", "room.toml", *arguments)


def close(found, expected, tolerance=1e-5):
    assert found == approx(expected, abs=tolerance), f"{found} is not {expected}"


def way_out(x, y, angle):
    """The distance to the room's wall."""
    along = [(x, math.cos(angle)), (y, math.sin(angle))]
    return min((20 * (part > 0) - start) / part for start, part in along if part != 0)


@confined
def test_a_client_drives_a_rover_and_reads_its_scan(binary, tmp_path):
    simulator, node = room(binary, "--lockstep", "--robots=0"), cyclone.Node()
    requests, clock = node.publish("/robots", String), node.subscribe("/clock", Clock)
    requests.write(String("remove 0"))
    requests.write(String("add 8.5 5.5 0"))
    odom, scan = node.subscribe("/rover_1/odom", Odometry), node.subscribe("/rover_1/scan", LaserScan)
    cmd_vel = node.publish("/rover_1/cmd_vel", Twist)

    # A ray ends in the middle of the wall's cell.
    close(odom.at(0).planar(), (8.5, 5.5, 0))
    close(scan.at(0).ranges[::90], [12, 15, 9, 6])

    # Each step turns by a and then goes s, so n steps are a chord of a regular polygon.
    n, s, a = 20, 0.15, 0.06
    for _ in range(n):
        cmd_vel.write(twist(s / 0.1, a / 0.1))
    chord, bearing = s * math.sin(n * a / 2) / math.sin(a / 2), (n + 1) * a / 2
    x, y = 8.5 + chord * math.cos(bearing), 5.5 + chord * math.sin(bearing)
    close(odom.at(2).planar(), (x, y, n * a))
    speeds = odom.at(2).twist.twist
    close((speeds.linear.x, speeds.angular.z), (1.5, 0.6))
    clock.first(lambda it: it.clock.seconds() == 2)

    laser = scan.at(2)
    close((len(laser.ranges), laser.angle_max, laser.range_max), (360, math.radians(359), 30))
    cells = [
        (i + 0.5, j + 0.5)
        for along in range(-1, 21)
        for edge in [-1, 20]
        for i, j in [(along, edge), (edge, along)]
    ]
    for ray, distance in enumerate(laser.ranges):
        wall = way_out(x, y, n * a + laser.angle_min + ray * laser.angle_increment)
        assert wall - 1 <= distance <= wall + 2, (ray, distance, wall)
        close(min(abs(math.dist((x, y), cell) - distance) for cell in cells), 0)

    # Too fast is top speed, and what is no command takes no step.
    cmd_vel.write(twist(math.nan, 0))
    cmd_vel.write(twist(-1e300, 0))
    close(odom.at(2.1).twist.twist.linear.x, -2)
    simulator.says("/rover_1/cmd_vel: linear.x and angular.z must be finite")
    simulator.says("Waiting for /rover_1/cmd_vel.")
    results = simulator.interrupt()
    assert (results["seconds"], results["score"], results["measures"]["alive"]) == (2.1, None, 1), results


@confined
def test_rovers_are_added_hear_each_other_and_are_removed(binary, tmp_path):
    simulator, node = room(binary, "--lockstep", "--domain=7"), cyclone.Node(7)
    requests, roster = node.publish("/robots", String), node.subscribe("/roster", String, cyclone.LATCHED)
    roster.first(lambda it: it.data == "0")
    for request, warning in [
        ("remove 0", ""),
        ("add 10.5 10.5 0", ""),
        ("add 10.5 14.5 0", ""),
        ("add 10.1 10.9 0", "is taken"),
        ("add 25 3 0", "[25, 3] is taken, or is off the map"),
        ("remove 9", "there is no rover 9"),
        ("dance", '"dance" is neither'),
    ]:
        requests.write(String(request))
        simulator.says(warning)
    roster.first(lambda it: it.data == "1 2")
    signals, readings = (node.subscribe(f"/rover_1/{it}", Floats) for it in ["signals", "readings"])
    scan, commands = node.subscribe("/rover_1/scan", LaserScan), node.publish("/rover_2/commands", Floats)
    wheels = [node.publish(f"/rover_{it}/cmd_vel", Twist) for it in [1, 2]]
    assert (signals.first().data, readings.first().data, scan.at(0).ranges[90]) == ([0] * 9, [0, 0], 4)

    # The step waits for the commands of a rover that has a publisher of them.
    for cmd_vel in wheels:
        cmd_vel.write(twist(0, 0))
    commands.write(floats(0.5, 0.5))
    simulator.says("it has 2 numbers, and this rover has 1")
    commands.write(floats(0.75))
    # After the step's number: a signal and a nearness for the front, the left, the back and the right.
    heard = signals.first(lambda it: it.data[0] == 1)
    close(heard.data[heard.layout.data_offset :], [0, 0, 0.75, 0.6, 0, 0, 0, 0])

    requests.write(String("remove 2"))
    until(lambda: [it.data for it in roster.all()[-2:]] == ["1 2", "1"])
    wheels[0].write(twist(0, 0))
    close(signals.first(lambda it: it.data[0] == 2).data[1:], [0] * 8)
    close(scan.at(0.2).ranges[90], 10)
    assert simulator.interrupt()["measures"]["alive"] == 1


@confined
def test_a_paced_rover_keeps_time_and_stops_when_its_commands_do(binary, tmp_path):
    simulator, node = room(binary, "--rate=4"), cyclone.Node()
    odom, cmd_vel = node.subscribe("/rover_0/odom", Odometry), node.publish("/rover_0/cmd_vel", Twist)
    odom.first()
    sent, start = time.monotonic(), odom.all()[-1].header.stamp.seconds()
    cmd_vel.write(twist(0, 1))
    turning = odom.first(lambda it: it.twist.twist.angular.z != 0).header.stamp.seconds()
    still = odom.first(lambda it: it.header.stamp.seconds() > turning and it.twist.twist.angular.z == 0)
    waited, stopped = time.monotonic() - sent, still.header.stamp.seconds()

    # A busy computer can make it late, but never early. The command holds for half a second, or 20 steps.
    assert waited >= 0.5 and 0.2 <= stopped - turning <= 2.2, (waited, turning, stopped)
    assert stopped - start <= 4 * waited + 1, (start, stopped, waited)
    assert simulator.interrupt()["seconds"] >= stopped


def single(number):
    return struct.pack("f", float(number))


def compare_with_swarm(binary, study, robots, *changes):
    """Runs a study, and then its champion's trial with so many of its brains as nodes."""
    subprocess.run([binary, "run", study, "--out=results", *changes], check=True, capture_output=True)
    champion = min(Path("results/champions").glob("*.json"))
    subprocess.run([binary, "export", champion, "-o", "path.csv"], check=True, capture_output=True)

    simulator, node = (
        Program(binary, "simulate", champion, "--lockstep", f"--robots={robots}"),
        cyclone.Node(),
    )
    odoms = [node.subscribe(f"/rover_{it}/odom", Odometry) for it in range(robots)]
    for odom in odoms:
        odom.first()
    brains = [Program(binary, "control", champion, "--lockstep", f"--robot={it}") for it in range(robots)]
    results, stored = simulator.ends(), json.loads(champion.read_text())
    assert (results["score"], results["measures"]) == (stored["score"], stored["measures"]), (results, stored)

    rows = list(csv.DictReader(Path("path.csv").read_text().splitlines()))
    for rover, (odom, brain) in enumerate(zip(odoms, brains, strict=True)):
        path = {it.header.stamp.seconds(): [*map(single, it.planar())] for it in odom.all()}
        own = [row for row in rows if row["rover"] == str(rover)]
        assert path == {float(row["time"]): [single(row[it]) for it in ["x", "y", "heading"]] for row in own}
        assert len({tuple(pose) for pose in path.values()}) > 50, "it hardly moved"
        brain.ends()


@confined
def test_scripts_that_talk_take_the_same_paths_over_ros(binary, tmp_path):
    compare_with_swarm(binary, "hunt", 3, "--replicates=1", "--set=world.seconds=30")


@confined
def test_an_evolved_brain_takes_the_same_path_over_ros(binary, tmp_path):
    Path("evolved.toml").write_text(EVOLVED)
    compare_with_swarm(binary, "evolved.toml", 1)


@confined
def test_a_brain_drives_a_foreign_robot_and_stops_it_when_blind(binary, tmp_path):
    flags = ["--namespace=/", "--scale=0.1", "--without=signals,readings,commands"]
    brain, node = Program(binary, "control", *FLOCKER, *flags), cyclone.Node()
    cmd_vel = node.subscribe("/cmd_vel", Twist)
    scan = node.publish("/scan", LaserScan, cyclone.BEST_EFFORT)
    odom = node.publish("/odom", Odometry, cyclone.BEST_EFFORT)

    def answer(obstacle, is_wanted):
        """Shows it a post at this bearing, until it gives the command. The laser has 541 rays over 270°."""
        bearings = [ray / 2 - 135 for ray in range(541)]
        ranges = [0.06 if abs(it - obstacle) < 10 else math.inf for it in bearings]
        angles = map(math.radians, [-135, 135, 0.5])
        laser, before = LaserScan(cyclone.Header(), *angles, 0, 0.1, 0.02, 8, ranges, []), len(cmd_vel.all())

        def look():
            scan.write(laser)
            odom.write(cyclone.odometry(-3, 2, 1))
            time.sleep(0.05)
            return any(is_wanted(it.linear.x, it.angular.z) for it in cmd_vel.all()[before:])

        until(look)

    # Top speed is 2 cells a second.
    answer(180, lambda forward, turn: forward == approx(0.2) and turn == 0)
    answer(45, lambda _, turn: turn < -1)
    answer(-45, lambda _, turn: turn > 1)
    until(lambda: cmd_vel.all()[-1] == twist(0, 0))
    brain.says("warning: stopping the robot, for lack of /")

    answer(180, lambda forward, _: forward > 0)
    brain.interrupt()
    until(lambda: cmd_vel.all()[-1] == twist(0, 0))


class ForeignRobot:
    """One with nothing in its way, and a brain that then goes straight on at 2 m/s."""

    def __init__(self, binary, *flags):
        flags = [*flags, "--namespace=/", "--without=signals,readings,commands"]
        self.brain, self.node = Program(binary, "control", *FLOCKER, *flags), cyclone.Node()
        self.scan, self.odom = self.node.publish("/scan", LaserScan), self.node.publish("/odom", Odometry)

    def senses_until(self, second, is_done):
        """Sends its state with this stamp, again and again."""

        def look():
            header = cyclone.Header(cyclone.Time(second))
            self.scan.write(LaserScan(header, -1, 1, 1, 0, 0.1, 0.02, 8, [math.inf] * 3, []))
            self.odom.write(dataclasses.replace(cyclone.odometry(0, 0, 0), header=header))
            time.sleep(0.02)
            return is_done()

        return until(look, 60)


@confined
def test_a_brain_waits_for_a_listener_and_drives_it_in_its_own_type_and_time(binary, tmp_path):
    robot = ForeignRobot(binary)
    brain, node = robot.brain, robot.node
    stranger = node.subscribe("/cmd_vel", String)
    brain.says("warning: a subscriber to /cmd_vel has the type std_msgs/String, not geometry_msgs/Twist")
    robot.senses_until(5000, lambda: "Waiting for a subscriber to /cmd_vel." in brain.log.read_text())
    assert "Driving" not in brain.log.read_text() and not stranger.all()

    cmd_vel = node.subscribe("/cmd_vel", TwistStamped)
    command = robot.senses_until(5000, cmd_vel.all)[0]
    brain.says("Driving /cmd_vel with geometry_msgs/TwistStamped.")
    # The robot's clock is far from this computer's, and a brain acts on nothing older than half a second.
    assert command.twist == twist(2, 0) and 5000 <= command.header.stamp.seconds() < 5001, command
    until(lambda: node.published_types("/cmd_vel") == {"geometry_msgs::msg::dds_::TwistStamped_"})
    brain.interrupt()
    until(lambda: cmd_vel.all()[-1].twist == twist(0, 0))


@confined
def test_in_lockstep_a_stamped_command_answers_each_state(binary, tmp_path):
    robot = ForeignRobot(binary, "--lockstep")
    brain, node = robot.brain, robot.node
    cmd_vel = node.subscribe("/cmd_vel", TwistStamped)
    for second in [1, 2, 3]:
        robot.senses_until(second, lambda second=second: len(cmd_vel.all()) >= second)
    assert [it.header.stamp.seconds() for it in cmd_vel.all()] == [1, 2, 3]
    brain.interrupt()


@confined
def test_subscribers_of_both_types_are_served_for_longer_than_a_publisher_can_go_unacknowledged(
    binary, tmp_path
):
    robot = ForeignRobot(binary, "--rate=1000")
    brain, node = robot.brain, robot.node
    both = [node.subscribe("/cmd_vel", it) for it in (Twist, TwistStamped)]
    robot.senses_until(1, lambda: min(len(it.all()) for it in both) > 8500)
    assert both[0].all()[-1] == both[1].all()[-1].twist == twist(2, 0)
    brain.interrupt()


@confined
def test_a_rover_obeys_commands_of_either_type_once_each(binary, tmp_path):
    simulator, node = room(binary, "--lockstep"), cyclone.Node()
    odom = node.subscribe("/rover_0/odom", Odometry)
    plain, stamped = (node.publish("/rover_0/cmd_vel", it) for it in (Twist, TwistStamped))
    for step, turn in enumerate([0.1, 0.2, 0.3, 0.4, 0.5, 0.6], 1):
        if step in (2, 5):
            plain.write(twist(0, turn))
        else:
            stamped.write(TwistStamped(cyclone.Header(cyclone.Time(step), "base_link"), twist(0, turn)))
        close(odom.at(step / 10).twist.twist.angular.z, turn)
    assert "warning" not in simulator.log.read_text()

    careless = node.writer("/rover_0/cmd_vel", Twist, cyclone.BEST_EFFORT)
    simulator.says("a publisher of /rover_0/cmd_vel cannot be heard; make its quality of service reliable")
    careless.write(twist(0, 1))
    assert simulator.interrupt()["seconds"] == approx(0.6)


@confined
def test_a_paced_rover_obeys_stamped_commands(binary, tmp_path):
    simulator, node = room(binary, "--rate=4"), cyclone.Node()
    odom, cmd_vel = node.subscribe("/rover_0/odom", Odometry), node.publish("/rover_0/cmd_vel", TwistStamped)
    cmd_vel.write(TwistStamped(cyclone.Header(), twist(0, 1)))
    close(odom.first(lambda it: it.twist.twist.angular.z != 0).twist.twist.angular.z, 1)
    simulator.interrupt()


@confined
def test_what_cannot_work_is_refused_and_the_network_needs_asking_for(binary, tmp_path):
    for arguments, words in [
        (["simulate", "hunt", "--robots=9"], "the population has 8"),
        (["simulate", "flock", "--robots=33"], "at most 32"),
        (["simulate", "flock", "--rate=0"], "from 0.001 to 1000"),
        (["simulate", "walk"], "for the worlds of swarms"),
        (["control", "flock", "--namespace=my robot"], "is not a ROS namespace"),
    ]:
        program = Program(binary, *arguments)
        program.ends(2)
        program.says(words)

    namespace.add_interface("nowhere0")
    for command in ["simulate", "control"]:
        program = Program(binary, command, "flock")
        program.ends(2)
        program.says("anyone on the network of nowhere0")
    assert (
        Program(binary, "simulate", "flock", "--network", "--set=world.seconds=0.1").ends()["seconds"] == 0.1
    )
