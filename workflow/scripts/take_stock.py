"""Read the study's tables and headers, and say what is there and what is wrong."""

from concurrent.futures import ThreadPoolExecutor

from _job import job, terminal
from robopref import store, tsv
from robopref.atomic import write_text
from robopref.check.checksums import checksums
from robopref.check.stock import take_stock
from robopref.check.text import check_text
from robopref.problems import Problem, count
from robopref.study.files import as_files
from robopref.study.inventory import take_inventory

inventory = take_inventory(job.params.files, job.params.settings)
used = set(as_files(job.params.files)) - set(inventory.unused)
with store.remembering(job.params.memory) as recall, ThreadPoolExecutor(1) as background:
    inputs = background.submit(checksums, used, recall)
    stock = take_stock(inventory, job.params.settings, recall)
    print(text := check_text(stock), file=terminal)
if blockers := stock.findings.blockers:
    cure = "\n".join(["Mend and run again:", *blockers[:100]])
    raise Problem("The study", f"has {count(len(blockers), 'problem')}", cure)
store.save(job.output.stock, stock)
tsv.write(job.output.inputs, inputs.result())
write_text(job.output.check, text)
