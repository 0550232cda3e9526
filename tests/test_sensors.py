"""Inertial sensors, joint velocities and delays are held to closed forms, on an arm that swings level."""

import numpy as np
import pytest
from robot_files import champion, trace

TIMESTEP, STRIDE = 0.002, 10
GRAVITY, RADIUS, TORQUE = 9.81, 0.3, 4
INERTIA = 0.01 + RADIUS**2
# The arm's Y points up, and its X away from the axis.
ARM = f"""<mujoco>
  <worldbody><body name="arm" pos="{RADIUS} 0 1" euler="90 0 0">
    <joint name="pivot" pos="-{RADIUS} 0 0" axis="0 1 0"/>
    <inertial pos="0 0 0" mass="1" diaginertia="0.01 0.01 0.01"/><geom size="0.05"/>
  </body></worldbody>
  <actuator><motor name="drive" joint="pivot" gear="{TORQUE}" ctrlrange="-1 1"/></actuator>
</mujoco>"""
BODY = (
    'kind = "file", path = "arm.xml", base = "omitted", sensors = ["gyro", "accelerometer", "joint-velocity"]'
)


def swing(binary, folder, world=""):
    (folder / "arm.xml").write_text(ARM)
    timing = f"timestep = {TIMESTEP}\ncontrol_period = {TIMESTEP * STRIDE}\n"
    steps = trace(binary, champion(binary, folder, BODY, timing + world, seconds=0.6))
    assert steps["pivot.rate"].abs().max() > 1
    return steps


def at_decisions(column, age=0):
    """The state at each decision, `age` steps earlier. Before the start, all is as at the start."""
    return np.asarray(column)[np.maximum(np.arange(0, len(column) - 1, STRIDE) - age, 0)]


def readings(steps, *names):
    """What each decision sensed, which is in the row of the step that follows it."""
    return steps[list(names)].to_numpy()[1::STRIDE].T


@pytest.mark.parametrize("age", [0, 3, 10, 27])
def test_sensors_read_the_motion_of_a_delay_ago(binary, tmp_path, age):
    steps = swing(binary, tmp_path, f"sensor_delay = {age * TIMESTEP}")
    angle, rate = (at_decisions(steps[f"pivot.{it}"], age) for it in ("position", "rate"))
    assert readings(steps, "pivot.velocity")[0] == pytest.approx(rate / 10, abs=1e-6)
    gyro = readings(steps, *(f"arm.gyro.{axis}" for axis in "xyz"))
    np.testing.assert_allclose(gyro, np.outer([0, 1, 0], rate), atol=1e-4)

    # The mean acceleration over a control period, or since the start. Level vectors are complex numbers.
    velocity = 1j * RADIUS * steps["pivot.rate"] * np.exp(1j * steps["pivot.position"])
    change = at_decisions(velocity, age) - at_decisions(velocity, age + STRIDE)
    seconds = at_decisions(steps.time, age).clip(TIMESTEP, STRIDE * TIMESTEP)
    felt = change / seconds * np.exp(-1j * angle) / GRAVITY
    accelerometer = readings(steps, *(f"arm.accelerometer.{axis}" for axis in "xyz"))
    np.testing.assert_allclose(accelerometer, [felt.real, np.ones(len(felt)), -felt.imag], atol=2e-3)


@pytest.mark.parametrize("age", [0, 3, 10, 27])
def test_a_motor_obeys_the_command_of_a_delay_ago(binary, tmp_path, age):
    steps = swing(binary, tmp_path, f"motor_delay = {age * TIMESTEP}")
    torques = TORQUE * steps["drive.motor.command"].shift(age, fill_value=0)
    np.testing.assert_allclose(steps["pivot.rate"], np.cumsum(torques) * TIMESTEP / INERTIA, atol=1e-3)
