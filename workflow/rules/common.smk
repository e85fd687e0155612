# What the rule files share.
#
# Each rule stands under its step, which fingerprints the code, settings and files that the rule may
# use. Its first input is the stamp and its last output the receipt: see robopref/runner/freshness.py.


def in_report(step, **categories):
    """The step's tables as outputs. Those with a category also appear in `snakemake --report`."""
    outputs = step.tables
    for schema in step.schemas:
        if schema.key in categories:
            outputs[schema.key] = report(
                outputs[schema.key],
                f"../report/{schema.name}.rst",
                category=categories[schema.key],
            )
    return outputs
