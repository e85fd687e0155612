"""One spelling of channels' names, and what a name says of its channel."""

import re
import unicodedata
from collections.abc import Collection

SITE = re.compile(  # the 10-05 system, with the ears, the mastoids and the cerebellar pair
    r"(?i)(N|Fp|AFp|AF|AFF|F|FF[CT]|F[CT]|FCC|FTT|C|T|CCP|TTP|CP|TP|CPP|TPP|P|PPO|PO|POO|O|OI|I"
    r"|A|M|CB)(z|(?:[1-9]|10)h?)"
)
DECORATION = re.compile(r"(?i)^EEG[ ._:-]*(?=\D)|[ -](REF|LE|AVG?|CAR|[AM][12])$|[. ]+$")
TRIGGER = re.compile(r"(?i)^(STI\b|STI\d|status|trig|trg|stim|marker|mkr|event)")
ABOUT_MARKERS = re.compile(r"(?i)(index|type|count(er)?|time(stamp)?|duration|date)$")
EYE_SIGNAL = re.compile(r"(?i)EOG|^[VH]EO|^[LSI]O[12]$")
OTHER_SIGNAL = re.compile(
    r"(?i)E[CKM]G|^(EXG|ERG|AUX|BIP|ACC|GYR|MAG|GSR|EDA|RESP|TEMP|PPG|PLET|SpO2|PULSE|PHOTO|AUDIO"
    r"|COUNTER|BATTERY|TIME|PACKET|SAMPLE|INTERPOLATED|[XYZ]_?DIR|[XYZ]$)|\bAUX\b|EYE"
    r"|^(CQ|EQ|POW|MOT|PM|IMP|HSI)[._ ]|_CQ$|QUALITY|IMPEDANCE"  # a headset's reports on itself
)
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


def holds_codes(name: str) -> bool:
    """Whether a channel's name says that it is a trigger line, and not a count of its pulses."""
    return bool(TRIGGER.search(name)) and not ABOUT_MARKERS.search(name)


def may_be_eeg(name: str) -> bool:
    """Whether nothing in a channel's name speaks against EEG."""
    name = standard_name(name)
    return not (TRIGGER.search(name) or EYE_SIGNAL.search(name) or OTHER_SIGNAL.search(name))
