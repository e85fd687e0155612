"""A four-shell spherical head: how a current dipole inside shows at 32 electrodes."""

import mne
import numpy as np

from robopref.core.arrays import Floats

CHANNELS = (
    *("Fp1", "Fp2", "F7", "F3", "Fz", "F4", "F8", "FC5", "FC1", "FCz", "FC2", "FC6"),
    *("T7", "C3", "Cz", "C4", "T8", "TP9", "CP5", "CP1", "CP2", "CP6", "TP10"),
    *("P7", "P3", "Pz", "P4", "P8", "POz", "O1", "Oz", "O2"),
)
NOSE = (0, 0.87, -0.5)  # the reference electrode, in head radii
RADIUS = 0.095  # metres


def lead_fields(places: Floats, directions: Floats) -> Floats:
    """The potentials (channels, dipoles) of unit dipoles, against the nose.

    Places are in head radii, with x to the right, y to the nose and z up; the brain ends at 0.9.
    """
    sites = mne.channels.make_standard_montage("spherical_1005", RADIUS).get_positions()["ch_pos"]
    names, sites["nose"] = [*CHANNELS, "nose"], RADIUS * unit(np.array(NOSE))
    montage = mne.channels.make_dig_montage({n: sites[n] for n in names}, coord_frame="head")
    with mne.use_log_level("error"):
        info = mne.create_info(names, 1000.0, "eeg").set_montage(montage)
        sphere = mne.make_sphere_model((0, 0, 0), RADIUS)
        sources = mne.setup_volume_source_space(pos={"rr": RADIUS * places, "nn": unit(places)})
        gains = mne.make_forward_solution(info, None, sources, sphere, meg=False)["sol"]["data"]
    fields = np.sum(gains.reshape(len(names), len(places), 3) * unit(directions), axis=2)
    return np.asarray(fields[:-1] - fields[-1])


def unit(vectors: Floats) -> Floats:
    """Each row at length one."""
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True))
