"""Pictures and videos, as Pillow and FFmpeg decode them. `crates/picture/tests` holds the drawing against closed forms."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from PIL import Image, ImageSequence

import rabbitstew
import rabbitstew.gymnasium

GALLERY = Path(__file__).parent.parent / "crates/rabbitstew/gallery"
SIZE = (160, 90)

needs_ffmpeg = pytest.mark.skipif(not shutil.which("ffprobe"), reason="it needs FFmpeg")


@pytest.fixture(scope="module")
def walker():
    return rabbitstew.Champion(GALLERY / "walk.json").replay()


@pytest.fixture
def export(binary, walker, tmp_path):
    """Runs `rabbitstew export` in a folder that has the replay `walk.json`."""
    (tmp_path / "walk.json").write_text(walker.log)

    def run(*words, **environment):
        command, environment = [binary, "export", *words], os.environ | environment
        return subprocess.run(
            command, cwd=tmp_path, env=environment, capture_output=True, text=True, check=False
        )

    return run


def pixels(image):
    return np.asarray(image.convert("RGB"), float)


def still(replay, folder, **options):
    replay.export(folder / "still.png", **{"size": SIZE} | options)
    return pixels(Image.open(folder / "still.png"))


def error(first, second):
    return np.sqrt(np.mean((first - second) ** 2))


@pytest.mark.parametrize("name", ["walk", "swim", "forage"])
def test_a_gifs_frames_are_the_pictures_of_their_moments(name, tmp_path):
    replay = rabbitstew.Champion(GALLERY / f"{name}.json").replay()
    replay.export(tmp_path / "a.gif", size=SIZE, start=1, end=3, speed=2, fps=30)
    gif = Image.open(tmp_path / "a.gif")
    frames = [(pixels(frame), frame.info["duration"]) for frame in ImageSequence.Iterator(gif)]
    assert gif.info["loop"] == 0 and len(frames) == 30 and sum(it[1] for it in frames) == 1000
    for number in (0, 15, 29):
        true = still(replay, tmp_path, time=1 + 2 * number / 30)
        assert error(frames[number][0], true) < 1.5 < error(frames[number - 8][0], true)


@needs_ffmpeg
@pytest.mark.parametrize(("name", "codec"), [("-a: $(b) %d.mp4", "h264"), ("pipe:1.WEBM", "vp9")])
def test_a_video_has_the_true_colours_and_length_under_any_name(name, codec, export, walker, tmp_path):
    words = ["walk.json", f"--output={name}", "--size=160x90", "--end=1", "--fps=10"]
    assert export(*words, RAYON_NUM_THREADS="1").returncode == 0
    first = (tmp_path / name).read_bytes()
    assert export(*words, RAYON_NUM_THREADS="3").returncode == 0
    assert (tmp_path / name).read_bytes() == first

    video = (tmp_path / name).rename(tmp_path / "video")
    probe = ["ffprobe", "-v", "error", "-of", "json", "-show_streams", "-show_format", video]
    facts = json.loads(subprocess.check_output(probe))
    assert (facts["streams"][0]["codec_name"], facts["streams"][0]["pix_fmt"]) == (codec, "yuv420p")
    assert float(facts["format"]["duration"]) == pytest.approx(1)
    decode = ["ffmpeg", "-v", "error", "-i", video, "-f", "rawvideo", "-pix_fmt", "rgb24", "-"]
    frames = np.frombuffer(subprocess.check_output(decode), np.uint8).reshape(10, 90, 160, 3)
    true = still(walker, tmp_path, time=0.7)
    assert error(frames[7], true) < 6 < error(frames[3], true)


def test_a_missing_or_failing_ffmpeg_is_named_and_leaves_no_file(export, tmp_path):
    folder = tmp_path / "bin"
    folder.mkdir()
    reply = export("walk.json", "-o", "a.mp4", PATH=str(folder))
    assert reply.returncode == 2 and "needs FFmpeg" in reply.stderr and ".gif" in reply.stderr

    script = (
        '#!/bin/sh\n[ "$2" = -encoders ] && echo " V mpeg4" && exit\necho "the disk is full" >&2\nexit 1\n'
    )
    (folder / "ffmpeg").write_text(script)
    (folder / "ffmpeg").chmod(0o755)
    assert "no encoder libvpx-vp9 or libvpx" in export("walk.json", "-o", "a.webm", PATH=str(folder)).stderr
    reply = export("walk.json", "-o", "a.mp4", PATH=str(folder))
    assert reply.returncode == 1 and "FFmpeg failed: the disk is full" in reply.stderr
    assert sorted(os.listdir(tmp_path)) == ["bin", "walk.json"]


def test_a_filmstrips_panels_are_its_moments_in_order(walker, tmp_path):
    strip = still(walker, tmp_path, frames=3, start=1, end=2, dark=True, trails=False)
    for place, time in enumerate([1, 1.5, 2]):
        panel = strip[2:92, 2 + 162 * place :][:, :160]
        np.testing.assert_equal(panel, still(walker, tmp_path, time=time, dark=True, trails=False))


def test_a_contact_sheet_shows_what_can_be_read_of_a_folder(export, walker, tmp_path):
    (tmp_path / "broken.json").write_text(walker.log[:500])
    shutil.copy(GALLERY / "jump.json", tmp_path)
    reply = export(".", "-o", "sheet.png", "--size=160x90", "--time=1")
    assert "It shows 2 replays" in reply.stdout and "leaving out ./broken.json" in reply.stderr
    sheet = pixels(Image.open(tmp_path / "sheet.png"))
    assert sheet.shape == (112, 326, 3) and sheet[92:].min() < 100
    np.testing.assert_equal(sheet[2:92, 164:324], still(walker, tmp_path, time=1))
    assert export("walk.json", "broken.json", "-o", "named.png").returncode == 2


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("walk.json -o a.png --size 100000x10", "from 16 to 4096"),
        ("walk.json -o a.png --time 100", "lasts 6 s, and --time is after its end"),
        ("walk.json -o a.png --time nan", "must be a number from 0"),
        ("walk.json -o a.png --frames 100 --size 4000x4000", "would pass 64 million pixels"),
        ("walk.json -o a.png --frames 4 --time 1", "--time is for a .png of one moment"),
        ("walk.json -o a.html --zoom 2", "--zoom is for .png, .gif"),
        ("walk.json -o a.gif --start 2 --end 1", "--end must be later than --start"),
        ("walk.json -o a.gif --fps 60", "at most 50 frames a second"),
        ("walk.json -o a.gif --speed 0.001", "the limit is 100000"),
        ("walk.json -o a.mp4 --size 161x90", "must be even"),
        (". -o a.gif", "holds one replay"),
        ("-o a.png", "needs a replay"),
    ],
)
def test_bad_input_is_refused_and_nothing_is_written(line, words, export, tmp_path):
    reply = export(*line.split())
    assert reply.returncode == 2 and words in reply.stderr, reply.stderr
    assert os.listdir(tmp_path) == ["walk.json"]


def test_a_champion_is_drawn_as_its_replay_is(walker, tmp_path):
    champion, options = (
        rabbitstew.Champion(GALLERY / "walk.json"),
        {"azimuth": -60, "elevation": 50, "zoom": 0.5},
    )
    picture = still(champion, tmp_path, **options)
    np.testing.assert_equal(picture, still(walker, tmp_path, **options))
    assert error(picture, still(walker, tmp_path)) > 10
    with pytest.raises(TypeError, match="'angle'"):
        champion.export(tmp_path / "a.png", angle=3)


def test_rendering_follows_an_episode_and_changes_nothing_in_it():
    seen, unseen = (
        gymnasium.make("rabbitstew/Follow-v0", render_mode=mode, width=96, height=64)
        for mode in ("rgb_array", None)
    )
    assert seen.metadata["render_fps"] == 50
    np.testing.assert_equal(seen.reset(seed=1), unseen.reset(seed=1))
    pictures, action = [seen.render()], np.ones(seen.action_space.shape, np.float32)
    for _ in range(40):
        np.testing.assert_equal(seen.step(action), unseen.step(action))
        pictures.append(seen.render())
    np.testing.assert_equal(seen.render(), pictures[-1])
    assert error(pictures[0].astype(float), pictures[-1]) > 3
    assert all((it[..., 0].astype(int) - it[..., 2] > 60).sum() > 10 for it in pictures)
