"""VGG features and the auto-encoder."""

import numpy as np
import pytest
import safetensors.torch
import torch
import torchvision
from scipy.ndimage import gaussian_filter
from scipy.spatial.distance import cdist, pdist

import lab
from lab import REAL_VIDEOS, clip_of
from robopref.core.errors import InputError
from robopref.core.footage import ClipFeatures
from robopref.io import store
from robopref.io.embedders import save_embedder
from robopref.io.film import write_video
from robopref.video import int8, vgg
from robopref.video.autoencoder import embed
from robopref.video.pace import pace
from robopref.video.saved import UNLIKE, Embedder
from robopref.video.vgg import Backbone, Extractor, arithmetic
from video_clips import imagenet_weights, write_variants

FLOATS = ("cpu", "float32")
needs_int8 = pytest.mark.skipif(not int8.is_supported(), reason="this CPU has no AVX2")


@pytest.fixture(scope="module")
def extractor():
    return Extractor.load("vgg16", imagenet_weights(), *arithmetic())


@pytest.fixture(scope="module")
def arm_clips():
    return sorted(lab.shared("studies/arm-clips/stimuli/videos").iterdir())


def features(extractor, paths, frames=8, side=96):
    return [extractor.describe(clip_of(path).footage(frames, side)) for path in paths]


def made_up(looks):
    return [ClipFeatures(1 + own[0, 0] ** 2 / 1e3, own, own[:, :2] ** 2 / 1e6) for own in looks]


@pytest.mark.parametrize("backbone", ["vgg11", "vgg16"])
def test_a_local_file_gives_torchvisions_own_network(tmp_path, backbone):
    torch.manual_seed(0)
    with torch.device("meta"):
        network = torchvision.models.get_model(backbone, init_weights=False).features
    for name, parameter in network.to_empty(device="cpu").named_parameters():
        torch.nn.init.normal_(parameter, std=0.03 if "weight" in name else 0.1)
    state = {f"features.{key}": value for key, value in network.state_dict().items()}
    safetensors.torch.save_file(state, weights := str(tmp_path / "own.safetensors"))

    frames = np.random.default_rng(0).integers(256, size=(2, 70, 70, 3), dtype=np.uint8)
    prepare = torchvision.models.VGG11_Weights.IMAGENET1K_V1.transforms(
        crop_size=70, resize_size=70
    )
    expected = network(prepare(torch.from_numpy(frames).permute(0, 3, 1, 2))).detach()
    for path, tolerance in ((FLOATS, 1e-5), (arithmetic(), 0.1)):
        maps = Extractor.load(backbone, weights, *path).network(vgg.normalised(frames))
        assert (maps - expected).norm() < tolerance * expected.norm()
    other = "vgg16" if backbone == "vgg11" else "vgg11"
    with pytest.raises(InputError, match=f"weights of {other}"):
        Extractor.load(other, weights, *FLOATS)


def test_softening_is_a_gaussian_blur():
    pixels = torch.randn(1, 3, 150, 150, generator=torch.Generator().manual_seed(0))
    sigma = 150 * vgg.SOFTNESS
    expected = gaussian_filter(pixels.numpy(), (0, 0, sigma, sigma), truncate=6)
    inner = np.s_[..., 8:-8, 8:-8]
    np.testing.assert_allclose(vgg.softened(pixels)[inner], expected[inner], atol=1e-4)


def test_a_setting_forces_floats_and_a_missing_gpu_is_no_silent_swap(monkeypatch):
    assert arithmetic("float32") == FLOATS
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    with pytest.raises(InputError, match="no GPU"):
        arithmetic(gpu=True)
    monkeypatch.setattr(torch.backends.cpu, "get_cpu_capability", lambda: "DEFAULT")
    assert arithmetic() == FLOATS


@needs_int8
def test_real_clips_keep_their_distances_across_arithmetic_and_seeds(extractor, arm_clips):
    quick = features(extractor, arm_clips)
    exact = features(Extractor.load("vgg16", imagenet_weights(), *FLOATS), arm_clips)
    assert not np.array_equal(quick[0].looks, exact[0].looks)
    runs = [embed(one, 16, 400, seed) for one, seed in ((quick, 0), (exact, 0), (quick, 1))]
    _, floats, reseeded = np.corrcoef([pdist(run.means) for run in runs])[0]
    assert floats > 0.998
    assert reseeded > 0.95


def test_backwards_is_far_and_a_copy_is_near(extractor, arm_clips, tmp_path):
    paths = [one for clip in arm_clips[:3] for one in (clip, *write_variants(clip, tmp_path))]
    means = embed(features(extractor, paths), 16, 300, 0).means.reshape(3, 3, -1)
    backwards, copy = np.linalg.norm(means[:, 1:] - means[:, :1], axis=2).T
    assert (backwards > 3 * copy).all()


def test_every_real_file_embeds(extractor):
    paths = [lab.shared("files", "video", name) for name in REAL_VIDEOS]
    embedding = embed(features(extractor, paths, 4, 64), 16, 300, 0)
    assert pdist(embedding.means).min() > 0.01
    assert embedding.quality["fidelity"] > 0.9


def test_motion_counts_for_more_than_the_background():
    rng = np.random.default_rng(0)
    rooms, motions = 2 * rng.normal(size=(2, 1, 40)), rng.normal(size=(2, 8, 40)).cumsum(axis=1)
    motions -= motions.mean(axis=1, keepdims=True)
    clips = np.stack([rooms[0] + motions[0], rooms[1] + motions[0], rooms[0] + motions[1]])
    clips = made_up(clips)
    means = embed(clips, latent=4, steps=200, seed=0).means
    other_room, other_motion = np.linalg.norm(means[1:] - means[0], axis=1)
    assert 0 < 2 * other_room < other_motion
    np.testing.assert_array_equal(embed(clips, latent=4, steps=200, seed=0).means, means)


@pytest.mark.parametrize(("differ", "steps"), [(0, 150), (1, 1)])
def test_a_collapsed_posterior_is_no_result(differ, steps):
    rng = np.random.default_rng(0)
    with pytest.raises(InputError, match="collapsed"):
        embed(made_up(rng.normal(size=(8, 40)) + differ * rng.normal(size=(5, 8, 40))), 4, steps, 0)


@pytest.mark.parametrize("clips", [2, 10, 100])
def test_small_variations_of_one_motion_are_no_collapse(clips):
    """As in a block of paths from one start to one goal."""
    rng = np.random.default_rng(0)
    motion, variations = rng.normal(size=(8, 40)), rng.normal(size=(clips, 8, 40))
    embedding = embed(made_up(motion.cumsum(axis=0) + 0.1 * variations.cumsum(axis=1)), 16, 300, 0)
    assert embedding.quality["separation"] > 1.5


@pytest.mark.parametrize("clips", [1, 2])
def test_one_clip_or_two_still_embed(clips):
    features = np.random.default_rng(0).random((clips, 4, 40))
    means = embed(made_up(features), 16, 200, 0).means
    assert means.shape == (clips, 16)
    assert np.isfinite(means).all()


def put_dot(path, seconds, arc=0.0, tremor=0.0, wait=0.0, rate=25):
    """A dot that crosses the picture."""
    times = np.arange(round((wait + seconds) * rate)) / rate
    phase = ((times - wait) / (times[-1] - wait)).clip(0)[:, None, None]
    shake = tremor * np.sin(2 * np.pi * 5 * times)[:, None, None]
    y, x = np.indices((96, 96))
    gaps = np.hypot(x - 10 - 76 * phase, y - 60 + arc * np.sin(np.pi * phase) + shake)
    grey = (255 * (gaps - 6).clip(0, 1)).astype(np.uint8)
    write_video(path, grey[..., None].repeat(3, axis=3), rate)
    return path


def test_pace_is_in_real_time_whatever_the_frame_rate(tmp_path):
    def speed(**how):
        return pace(clip_of(put_dot(tmp_path / "a.mp4", **how)).footage(8, 32))[:, 0].mean()

    slow = speed(seconds=8)
    assert speed(seconds=4) == pytest.approx(2 * slow, rel=0.1)
    assert speed(seconds=8, rate=10) == pytest.approx(slow, rel=0.1)
    assert speed(seconds=24) == pytest.approx(slow / 3, rel=0.15)  # glimpsed in bursts


def test_duration_and_a_tremor_set_clips_apart(extractor, tmp_path):
    kinds = [
        {"seconds": 2},
        {"seconds": 2, "rate": 50},
        {"seconds": 2, "arc": 40},
        {"seconds": 1},
        {"seconds": 4},
        {"seconds": 2, "tremor": 2},
    ]
    paths = [put_dot(tmp_path / f"{n}.mp4", **how) for n, how in enumerate(kinds)]
    means = embed(features(extractor, paths), 16, 300, 0).means
    copy, arc, quick, slow, trembling = np.linalg.norm(means[1:] - means[0], axis=1)
    assert min(quick, slow, trembling) > max(2 * copy, 0.2 * arc)
    assert np.linalg.norm(means[3] - means[4]) > 1.5 * max(quick, slow)


def test_a_saved_embedder_places_new_clips(extractor, tmp_path):
    paths = {
        (seconds, arc): put_dot(tmp_path / f"{seconds}-{arc}.mp4", seconds, arc)
        for seconds in (1, 2, 4)
        for arc in (0, 40)
    }
    embedding = embed(features(extractor, paths.values()), 16, 300, 0)
    save_embedder(saved := tmp_path / "e.npz", Backbone("vgg16", 8, 96, "auto"), embedding.encoder)
    write_video(other := tmp_path / "other.mp4", [int8.dead_leaves()[0]] * 9)
    videos = {
        "known": paths[2, 0],
        "new": put_dot(tmp_path / "new.mp4", 3.6, 36),
        "cut": {"file": put_dot(tmp_path / "late.mp4", 1, wait=2), "start": 2},
        "other": other,
    }
    table = Embedder.load(saved).embed(videos).set_index("item")
    assert (table.pop("strangeness") > UNLIKE).tolist() == [False, False, False, True]
    np.testing.assert_allclose(table.loc["known"], embedding.means[2], atol=1e-4)
    nearest = cdist(table.loc[["new", "cut"]], embedding.means).argmin(axis=1)
    assert [list(paths)[n] for n in nearest] == [(4, 40), (1, 0)]

    with pytest.raises(InputError, match="other weights than the study's"):
        Embedder.load(saved, weights=other).embed(videos)
    store.save(saved, {"format": 99})
    with pytest.raises(InputError, match="newer format 99"):
        Embedder.load(saved)


def test_an_embedder_of_format_1_still_opens():
    """It was trained on `made_up(default_rng(0).random((5, 4, 12)))`."""
    embedder = Embedder.load(lab.ROOT / "tests/data/embedder-format-1.npz")
    clips = made_up(np.random.default_rng(1).random((3, 4, 12)))
    expected = np.loadtxt(lab.ROOT / "tests/data/embedder-format-1.txt")
    np.testing.assert_allclose(embedder.encoder.encode(clips), expected, atol=1e-4)
    assert embedder.backbone == Backbone("vgg16", 4, 32, "auto")
