"""One spelling of channels' names."""

import re
import unicodedata
from collections.abc import Collection

SITE = re.compile(  # the 10-05 system, with the ears, the mastoids and the cerebellar pair
    r"(?i)(N|Fp|AFp|AF|AFF|F|FF[CT]|F[CT]|FCC|FTT|C|T|CCP|TTP|CP|TP|CPP|TPP|P|PPO|PO|POO|O|OI|I"
    r"|A|M|CB)(z|(?:[1-9]|10)h?)"
)
DECORATION = re.compile(r"(?i)^EEG[ ._:-]*(?=\D)|[ -](REF|LE|AVG?|CAR|[AM][12])$|[. ]+$")
BANKED = re.compile(r"[A-H]([1-9]|[12][0-9]|3[0-2])")


def standard_name(name: str) -> str:
    """`FP1`, `Fc5.` and `EEG Cz-REF` as `Fp1`, `FC5` and `Cz`."""
    bare = DECORATION.sub("", unicodedata.normalize("NFKC", name).strip()).upper()
    site = SITE.fullmatch(bare)
    return site[1].replace("FP", "Fp") + site[2].lower() if site else bare


def on_sites(names: Collection[str]) -> set[str]:
    """The standard names that are 10-05 sites.

    BioSemi numbers its electrodes A1 to A32, B1 and so on. Its C3 is not the site C3, and no site
    is called A3 or B1.
    """
    banked = {name for name in names if BANKED.fullmatch(name)}
    numbered = len({name for name in banked if name[0] in "AB"} - {"A1", "A2"}) >= 3
    return {name for name in names if SITE.fullmatch(name)} - (banked if numbered else set())
