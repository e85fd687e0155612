"""Sampling frames, VGG features and the auto-encoder."""

import av
import numpy as np
import pytest
import safetensors.torch
import torch
import torchvision

import lab
import stages
from robopref.problems import Problem
from robopref.study import limits, videos
from robopref.study.files import File
from robopref.video.autoencoder import embed
from robopref.video.vgg import frame_features, load_backbone


def as_file(path):
    return File(path.name, str(path))


def test_frames_are_sampled_by_their_own_time_stamps(tmp_path):
    clip = lab.put_video(tmp_path, "a.mp4", frames=5, times=[0, 0.1, 0.2, 3, 4])
    frames = videos.sample_frames(as_file(clip), 5, 64)
    assert [np.argmax(frame[4, :, 0] > 128) for frame in frames] == [0, 28, 28, 42, 56]


@pytest.mark.parametrize(
    "name", ["av1_video.mkv", "h265_10bits.mp4", "no_duration.webm", "real.gif", "unordered.mov"]
)
def test_real_files_give_frames(name):
    frames = videos.sample_frames(as_file(path := lab.shared("files", "video", name)), 6, 32)
    with av.open(str(path)) as container:
        means = [frame.to_ndarray(format="rgb24").mean() for frame in container.decode(video=0)]
    assert frames.shape == (6, 32, 32, 3)
    assert [frames[0].mean(), frames[-1].mean()] == pytest.approx([means[0], means[-1]], abs=3)


def test_the_rotation_flag_is_obeyed(tmp_path):
    """A display matrix of +90° turns the top-left corner to the bottom left."""
    clip = lab.put_video(tmp_path, "a.mp4", rotation=90)
    first = videos.sample_frames(as_file(clip), 4, 64)[0, ..., 0]
    assert first[-8:, :8].mean() > 200


def test_broken_and_overlong_videos_are_named(tmp_path, monkeypatch):
    clip = lab.put_video(tmp_path, "stimuli/videos/long.mp4", frames=30)
    lab.put(tmp_path, "stimuli/videos/cut.mp4", clip.read_bytes()[:500])
    lab.put(tmp_path, "stimuli/videos/list.mp4", "ffconcat version 1.0\nfile long.mp4\n")
    monkeypatch.setattr(limits, "VIDEO_SECONDS", 2)
    cut, playlist, overlong = stages.stock(tmp_path).findings.blockers
    assert "cut.mp4: cannot be read" in cut
    assert "list.mp4: cannot be read" in playlist
    assert "limit of 2 seconds" in overlong


def test_features_equal_torchvisions_own_pipeline(tmp_path):
    torch.manual_seed(0)
    with torch.device("meta"):
        network = torchvision.models.vgg11(init_weights=False).features
    for name, parameter in network.to_empty(device="cpu").named_parameters():
        torch.nn.init.normal_(parameter, std=0.03 if "weight" in name else 0.1)
    weights = str(tmp_path / "vgg11.safetensors")
    safetensors.torch.save_file(
        {f"features.{k}": v for k, v in network.state_dict().items()}, weights
    )

    frames = np.random.default_rng(0).integers(256, size=(2, 128, 128, 3), dtype=np.uint8)
    prepare = torchvision.models.VGG11_Weights.IMAGENET1K_V1.transforms(
        crop_size=128, resize_size=128
    )
    expected = network(prepare(torch.from_numpy(frames).permute(0, 3, 1, 2))).flatten(1).detach()
    np.testing.assert_allclose(
        frame_features(load_backbone("vgg11", weights), frames), expected, atol=1e-3
    )
    with pytest.raises(Problem, match="weights of vgg16"):
        load_backbone("vgg16", weights)


def test_the_embedding_sees_order_and_repeats_with_its_seed():
    rng = np.random.default_rng(0)
    first, other = rng.normal(size=(2, 8, 40)).cumsum(axis=1)
    clips = np.stack([first, first + rng.normal(0, 0.1, first.shape), first[::-1], other])
    means = embed(clips, latent=4, steps=120, seed=0).means
    copy, backwards, different = np.linalg.norm(means[1:] - means[0], axis=1)
    assert min(backwards, different) > 5 * copy
    np.testing.assert_array_equal(embed(clips, latent=4, steps=120, seed=0).means, means)


def test_a_collapsed_posterior_is_no_result():
    with pytest.raises(Problem, match="collapsed"):
        embed(np.tile(np.random.default_rng(0).normal(size=(8, 40)), (5, 1, 1)), 4, 20, 0)
