# What the rule files share.
#
# Each rule stands under its step, which fingerprints the code, settings and files that the rule may
# use. Its first input is the stamp and its last output the receipt: see robopref/runner/freshness.py.

from itertools import islice


def lacks_rows(path):
    """Whether a table has been written, and holds nothing but its headings."""
    if not Path(path).is_file():
        return False
    with open(path, "rb") as stream:
        return len(list(islice(stream, 2))) < 2


def in_report(step, **categories):
    """The step's tables as outputs. Those with a category and rows are in `snakemake --report`."""
    outputs = step.tables
    for schema in step.schemas:
        if schema.key in categories and not lacks_rows(step.result(schema.path)):
            outputs[schema.key] = report(
                outputs[schema.key],
                f"../report/{schema.name}.rst",
                category=categories[schema.key],
                subcategory="Tables",
                labels={"table": schema.meaning.split(". ")[0].rstrip(".")},
            )
    return outputs
