"""Read the study's tables and headers, and say what is there and what is wrong."""

from _job import job, terminal
from robopref import store
from robopref.atomic import write_text
from robopref.check.stock import take_stock
from robopref.check.text import check_text
from robopref.problems import Problem, count
from robopref.study.inventory import take_inventory

inventory = take_inventory(job.params.files, job.params.settings)
with store.remembering(job.params.memory) as recall:
    stock = take_stock(inventory, job.params.settings, recall)
print(text := check_text(stock), file=terminal)
if blockers := stock.findings.blockers:
    cure = "\n".join(["Mend and run again:", *blockers[:100]])
    raise Problem("The study", f"has {count(len(blockers), 'problem')}", cure)
store.save(job.output.stock, stock)
write_text(job.output.check, text)
