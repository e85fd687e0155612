"""Reading a participant's windows as the decoders get them."""

from robopref.core.status import Outcome
from robopref.eeg.repair.model import Repair
from robopref.eeg.repair.stage import repair_windows
from robopref.eeg.windows import Windows
from robopref.io import store


def load_repaired(windows: str, repair: str) -> Outcome[Windows]:
    """Applying the repair again is quick, and spares the disk a second copy of the windows."""
    cut = store.load(windows, Outcome[Windows]).value
    fitted = store.load(repair, Outcome[Repair])
    if cut is None:
        return Outcome(fitted.participant, fitted.status)
    return fitted.then(lambda own: repair_windows(cut, own)[0])
