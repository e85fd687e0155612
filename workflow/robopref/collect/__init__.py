"""`robopref collect`: the experiment in a browser. The workflow never imports this package."""
