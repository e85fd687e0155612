"""Read the study's tables and headers, and say what is there and what is wrong."""

from concurrent.futures import ThreadPoolExecutor

from _job import job, terminal
from robopref.core.tables.study import INPUTS
from robopref.io import store, tsv
from robopref.io.atomic import write_text
from robopref.study.check.checksums import checksums
from robopref.study.check.study import check_study
from robopref.study.check.text import check_summary, check_text, stop_if_unusable
from robopref.study.files import as_files
from robopref.study.inventory import take_inventory

inventory = take_inventory(job.params.files, job.params.settings)
used = set(as_files(job.params.files)) - set(inventory.unused)
with (
    store.disk_cache(job.params.cache, job.params.code) as cached,
    ThreadPoolExecutor(1) as background,
):
    inputs = background.submit(checksums, used, cached)
    study = check_study(inventory, job.params.settings, cached)
print(text := check_text(study))  # the log keeps it, should the study be refused
stop_if_unusable(study)
store.save(job.output.study, study)
tsv.write_tables(job.output, [INPUTS], {"inputs": inputs.result()})
write_text(job.output.check, text)
print(check_summary(study, job.output.check), file=terminal)
