"""Where the ImageNet weights of each backbone come from."""

SOURCES = {  # torchvision's IMAGENET1K_V1 weights, as published by timm
    "vgg16": (
        "https://huggingface.co/timm/vgg16.tv_in1k/resolve/main/model.safetensors",
        "57b026918159a6bf9faf8405c3a551903768e7138989d9c6224a14227203fad8",
    ),
    "vgg11": ("https://huggingface.co/timm/vgg11.tv_in1k/resolve/main/model.safetensors", ""),
}
