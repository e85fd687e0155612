# From videos to points in a space.

step = plan.step(
    "preview_videos",
    env="study",
    settings=["video.clips"],
    files=plan.inventory.files("videos"),
    when=plan.has("videos"),
)


rule preview_videos:
    """A film strip and a small movie of each video, for the report."""
    input:
        plan.made_by_jobs(step.files),
        ancient(plan.after_check(step.work("previews.npz"))),
    output:
        previews=step.work("previews.npz"),
        clips=step.result("video/clips.tsv"),
    log:
        step.log,
    conda:
        step.conda
    threads: 1
    resources:
        **needs(step.files, mem_mb=2000, minutes=20, minutes_a_mb=0.2),
    params:
        **step.params,
        memory=step.memory(),
    script:
        "../scripts/preview_videos.py"


step = plan.step(
    "vgg_features",
    env="video-gpu" if plan.settings["video"]["gpu"] else "video",
    settings=[
        f"video.{key}" for key in ("backbone", "frames", "side", "clips", "precision", "gpu")
    ],
    files=plan.inventory.files("videos") + plan.weights,
    when=plan.has("videos"),
)


rule vgg_features:
    """ImageNet VGG features of each video's frames."""
    input:
        plan.made_by_jobs(step.files),
        ancient(plan.after_check(step.work("features.npz"))),
    output:
        features=step.work("features.npz"),
    log:
        step.log,
    conda:
        step.conda
    threads: 8
    resources:
        **needs(step.files, mem_mb=3000, minutes=20 + len(step.files), minutes_a_mb=0.2),
        **({"gpu": 1} if plan.settings["video"]["gpu"] else {}),
    params:
        **step.params,
        memory=step.memory(),
    script:
        "../scripts/vgg_features.py"


step = plan.step(
    "embed_videos",
    env="video",
    settings=["seed", "video.latent", "video.steps"],
    when=plan.has("videos"),
)


rule embed_videos:
    """Train the LSTM variational auto-encoder, and embed each video."""
    input:
        features=rules.vgg_features.output.features,
    output:
        embeddings=report(
            step.result("video/embeddings.tsv"), "../report/embeddings.rst", category="Video"
        ),
        training=step.result("video/training.tsv"),
        summary=step.result("video/summary.tsv"),
        receipt=touch(step.receipt()),
    log:
        step.log,
    conda:
        step.conda
    threads: 1
    resources:
        **needs(mem_mb=2000, minutes=20, mem_a_mb=10),
    params:
        **step.params,
    script:
        "../scripts/embed_videos.py"
