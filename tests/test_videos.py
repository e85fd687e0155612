"""Reading videos: time stamps, rotation, cuts and previews."""

import io
import struct
import subprocess

import av
import numpy as np
import pytest
from PIL import Image

import lab
import stages
from lab import REAL_VIDEOS, clip_of
from robopref.io.film import write_video
from robopref.study import limits, videos
from robopref.study.pictures import picture
from robopref.video.previews import preview


def left_edges(frames, row=4):
    return [np.argmax(frame[row, :, 0] > 128) for frame in frames]


def assert_samples_equal_a_full_decoding(path, number):
    with av.open(str(path)) as container:
        every = [picture(frame, 48, 48) for frame in container.decode(video=0)]
    clip = clip_of(path)
    chosen = clip.timeline.showing(np.linspace(*clip.span(), number))
    assert (chosen[0], chosen[-1]) == (0, len(every) - 1)
    np.testing.assert_array_equal(clip.sample(number, 48, 48, 2), np.stack(every)[chosen])


def test_frames_are_sampled_by_their_own_time_stamps(tmp_path):
    path = lab.put_video(tmp_path, "a.mp4", frames=5, times=[0, 0.1, 0.2, 3, 4])
    assert left_edges(clip_of(path).sample(5, 64, 64)) == [0, 28, 28, 42, 56]


@pytest.mark.parametrize("name", REAL_VIDEOS)
def test_real_files_give_the_frames_that_a_player_shows(name):
    assert_samples_equal_a_full_decoding(lab.shared("files", "video", name), 6)


@pytest.mark.parametrize(
    ("name", "codec", "options"),
    [
        ("a.mp4", "libx264", {}),
        ("open.mp4", "libx264", {"x264-params": "open-gop=1:b-adapt=0"}),
        ("a.avi", "libx264", {}),
        ("a.mkv", "libx265", {"x265-params": "log-level=none"}),
        ("a.webm", "libvpx-vp9", {"deadline": "realtime"}),
        ("b.avi", "mpeg4", {"bf": "2"}),
        ("a.mpg", "mpeg2video", {"bf": "2"}),
        ("b.mpg", "libx264", {}),
        ("a.wmv", "wmv2", {}),
        ("a.mov", "mjpeg", {"strict": "-1"}),
    ],
)
def test_skipping_between_key_frames_changes_no_frame(tmp_path, name, codec, options):
    path = lab.put_video(tmp_path, name, 57, 25, codec=codec, options={"g": "6"} | options)
    for number in (4, 7, 80):
        assert_samples_equal_a_full_decoding(path, number)


def test_only_the_stretches_with_a_wanted_frame_are_decoded(tmp_path, monkeypatch):
    path = lab.put_video(tmp_path, "a.mp4", 200, options={"g": "10"})
    decoded, whole = [], videos._decoded
    monkeypatch.setattr(videos, "_decoded", lambda *a: (decoded.append(f) or f for f in whole(*a)))
    clip_of(path).sample(4, 32, 32)
    assert 4 <= len(decoded) <= 40


def test_a_container_that_claims_twice_its_length(tmp_path):
    honest = lab.put_video(tmp_path, "a.mkv", frames=20)
    duration = b"\x44\x89\x88"  # Matroska's element for it, in milliseconds
    claimed = honest.read_bytes().replace(*(duration + struct.pack(">d", s) for s in (2e3, 4e3)))
    (liar := tmp_path / "b.mkv").write_bytes(claimed)
    with av.open(str(liar)) as container:
        assert container.duration == 4 * av.time_base
    assert videos.duration(clip_of(liar).file) == pytest.approx(2)
    np.testing.assert_array_equal(*(clip_of(one).sample(5, 64, 64) for one in (honest, liar)))


def test_the_rotation_flag_is_obeyed(tmp_path):
    """A display matrix of +90° turns the top-left corner to the bottom left."""
    path = lab.put_video(tmp_path, "a.mp4", rotation=90)
    assert clip_of(path).sample(4, 64, 64)[0, -8:, :8].mean() > 200
    assert clip_of(path, crop=[0, 56, 8, 64]).sample(4, 16, 16)[0].mean() > 200


@pytest.mark.parametrize(("name", "size"), [("video_0", (568, 320)), ("video_90", (320, 568))])
def test_a_real_phone_file_stands_as_ffmpeg_shows_it(name, size):
    clip = clip_of(path := lab.shared("files", "video", f"{name}.mov"))
    command = [
        "ffmpeg",
        "-v",
        "error",
        "-i",
        path,
        "-frames:v",
        "1",
        "-c:v",
        "png",
        "-f",
        "image2pipe",
        "-",
    ]
    shown = Image.open(io.BytesIO(subprocess.check_output(command)))
    assert clip.size() == shown.size == size
    assert np.abs(clip.sample(2, *size)[0] - np.asarray(shown, int)).mean() < 2


def test_a_cut_keeps_its_seconds_and_its_pixels(tmp_path):
    path = lab.put_video(tmp_path, "a.mp4", frames=29)  # the square moves 20 pixels a second
    assert left_edges(clip_of(path, start=1, end=2).sample(3, 64, 64)) == [20, 30, 40]
    assert left_edges(clip_of(path, start=2, end=60).sample(3, 64, 64)) == [40, 48, 56]
    cropped = clip_of(path, start=1, end=2, crop=[16, 0, 48, 16])
    assert left_edges(cropped.sample(3, 32, 16)) == [4, 14, 24]


@pytest.mark.parametrize(
    ("cuts", "words"),
    [
        ({"wave": {"start": 9}}, "video.clips.wave: starts at 9 s and ends at 0.7 s"),
        ({"WAVE.mp4": {"start": 0.5, "end": 0.2}}, "leaves nothing"),
        ({"wave": {"crop": [0, 0, 65, 10]}}, "no box within its 64 × 64 pixels"),
        ({"wave": {"crop": [30, 30, 20, 20]}}, "Give [left, top, right, bottom]"),
        ({"waev": {"end": 1}}, "no video 'waev'. Did you mean 'wave'?"),
        ({"wave": {"end": 1}, "Wave": {"end": 2}}, "given twice"),
    ],
)
def test_the_check_names_an_impossible_cut(tmp_path, cuts, words):
    lab.put_video(tmp_path, "stimuli/videos/wave.mp4")
    assert words in stages.problems(tmp_path, video={"clips": cuts})


def test_broken_and_overlong_videos_are_named(tmp_path, monkeypatch):
    clip = lab.put_video(tmp_path, "stimuli/videos/long.mp4", frames=30)
    lab.put(tmp_path, "stimuli/videos/cut.mp4", clip.read_bytes()[:500])
    lab.put(tmp_path, "stimuli/videos/list.mp4", "ffconcat version 1.0\nfile long.mp4\n")
    monkeypatch.setattr(limits, "VIDEO_SECONDS", 2)
    cut, playlist, overlong = stages.checked(tmp_path).findings.blockers
    assert "cut.mp4: cannot be read" in cut
    assert "list.mp4: cannot be read" in playlist
    assert "limit of 2 seconds" in overlong


def test_a_preview_plays_as_long_as_its_cut(tmp_path):
    made = preview(
        clip_of(lab.put_video(tmp_path, "a.mp4", 50), start=1, end=4, crop=[0, 0, 63, 31])
    )
    with av.open(io.BytesIO(made["movie"].tobytes())) as movie:
        assert movie.duration / av.time_base == pytest.approx(3, abs=0.1)
        assert (movie.streams.video[0].width, movie.streams.video[0].height) == (64, 32)
    edges = left_edges(np.asarray(Image.open(io.BytesIO(one))) for one in made["stills"])
    assert edges == pytest.approx(np.linspace(10, 40, 6) * 56 / 49, abs=2)


@pytest.mark.parametrize("name", REAL_VIDEOS)
def test_real_files_have_previews(name):
    clip = clip_of(lab.shared("files", "video", name))
    width, height = Image.open(io.BytesIO(preview(clip)["stills"][0])).size
    assert width / height == pytest.approx(np.divide(*clip.size()), rel=0.02)


@pytest.mark.parametrize("mirrored", [False, True])
@pytest.mark.parametrize("degrees", [0, 90, 180, 270])
def test_every_turn_and_mirror_is_shown_as_ffmpeg_shows_it(tmp_path, degrees, mirrored):
    assert_shown_as_by_ffmpeg(tmp_path, degrees, *["-display_hflip"] * mirrored)


def test_an_oblique_turn_is_shown_as_ffmpeg_shows_it(tmp_path):
    assert_shown_as_by_ffmpeg(tmp_path, 30)


def assert_shown_as_by_ffmpeg(folder, degrees, *flags):
    y, x = np.indices((64, 96))
    write_video(folder / "a.mp4", [np.dstack([2 * x, 3 * y, x + y]).astype(np.uint8)] * 2)
    for command in (
        [*flags, "-display_rotation", str(degrees), "-i", "a.mp4", "-c", "copy", "b.mov"],
        ["-i", "b.mov", "-frames:v", "1", "b.png"],
    ):
        subprocess.run(["ffmpeg", "-v", "error", *command], cwd=folder, check=True)
    clip, shown = clip_of(folder / "b.mov"), Image.open(folder / "b.png")
    assert clip.size() == shown.size
    assert np.abs(clip.sample(2, *shown.size)[0] - np.asarray(shown, int)).mean() < 4
    corner = clip_of(folder / "b.mov", crop=[20, 20, 40, 30]).sample(2, 20, 10)[0]
    assert np.abs(corner - np.asarray(shown, int)[20:30, 20:40]).mean() < 4
