# From videos to points in a space.

from robopref.core.tables import video

step = plan.add_step(
    "preview_videos",
    env="study",
    settings=["video.clips"],
    files=plan.inventory.files("videos"),
    tables=[video.CLIPS],
    when=plan.has("videos"),
)


rule preview_videos:
    """A film strip and a small movie of each video, for the report."""
    input:
        this_run.stamp(step),
        plan.made_by_jobs(step.files),
    output:
        **step.tables,
        previews=step.work("previews.npz"),
        receipt=step.receipt,
    log:
        step.log,
    conda:
        step.conda
    threads: 1
    resources:
        **needs(step.files, mem_mb=2000, minutes=20, minutes_per_input_mb=0.2),
    params:
        **step.params,
        cache=step.cache,
    script:
        "../scripts/preview_videos.py"


step = plan.add_step(
    "vgg_features",
    env="video-gpu" if plan.settings["video"]["gpu"] else "video",
    settings=[
        f"video.{key}"
        for key in ("backbone", "weights", "frames", "side", "clips", "precision", "gpu")
    ],
    files=plan.inventory.files("videos") + plan.weights,
    when=plan.has("videos"),
)


rule vgg_features:
    """ImageNet VGG features of each video's frames."""
    input:
        this_run.stamp(step),
        plan.made_by_jobs(step.files),
    output:
        features=step.work("features.npz"),
        receipt=step.receipt,
    log:
        step.log,
    conda:
        step.conda
    threads: 8
    resources:
        **needs(step.files, mem_mb=3000, minutes=20 + len(step.files), minutes_per_input_mb=0.2),
        **({"gpu": 1} if plan.settings["video"]["gpu"] else {}),
    params:
        **step.params,
        cache=step.cache,
    script:
        "../scripts/vgg_features.py"


step = plan.add_step(
    "embed_videos",
    env="video",
    settings=["seed", "video.latent", "video.steps"],
    tables=video.EMBEDDING,
    when=plan.has("videos"),
)


rule embed_videos:
    """Train the LSTM variational auto-encoder, and embed each video."""
    input:
        this_run.stamp(step),
        features=rules.vgg_features.output.features,
    output:
        **in_report(step, embeddings="Video"),
        embedder=step.result("video/embedder.npz"),
        receipt=step.receipt,
    log:
        step.log,
    conda:
        step.conda
    threads: 1
    resources:
        **needs(mem_mb=2000, minutes=20, mem_per_input_mb=10),
    params:
        **step.params,
    script:
        "../scripts/embed_videos.py"
