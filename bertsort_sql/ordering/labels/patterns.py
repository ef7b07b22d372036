"""Pieces of patterns that several rules and label steps need."""

LETTER = r"[^\W\d_]"
DASH = "[‐-―−]"  # any but the plain one
CURRENCY_SIGNS = "$€£¥₹"
NTH = "st|nd|rd|th"
CAMEL_BREAK = "(?<=[a-z])(?=[A-Z][a-z])"  # VeryHigh
# Folding would make these mega: "5 mW".
MILLI = r"(?<=\d) ?m(?=(?:Wh?|Hz|Pa|[AJNVΩ])\b)"
