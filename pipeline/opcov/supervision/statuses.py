"""The status codes with which CANN refuses a call or reports a failed kernel."""

import re

STATUSES = {
    "161001": "a required argument was a null pointer",
    "161002": "an argument was invalid: check dtypes, shapes and attributes",
    "361001": "a call into the device runtime failed",
    "561002": "tiling failed for this shape and dtype",
    "561003": "no kernel was found for this SoC and dtype; is the package installed?",
    "561103": "an internal step returned null, often for a dtype that it does not support",
    "507018": "an AI CPU kernel failed; some shared servers give this for every AI CPU call",
    "507035": "a vector core failed; this has been seen with the patch, on broadcast inputs",
}


def statuses_in(text: str) -> list[str]:
    numbers = set(re.findall(r"(?<![\d.])\d{6}(?!\.?\d)", text))
    return [code for code in STATUSES if code in numbers]
