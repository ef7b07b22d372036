"""Numbers, ranges, units and rates. `rule.py` takes a set through these steps.

rewriting    respells what only the whole set shows
notation     lists the ways in which its numbers may be written
tokens       cuts each label into numbers and words, with `number_words`
amounts      makes an amount of the tokens, with `periods` for a rate
comparable   keeps the amounts that can be compared
trust        says how confident their order is
"""
