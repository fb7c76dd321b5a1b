"""One module for each thing to look at, with a function `observe` of the type `runner.Observer`.

It returns facts alone: names, the cases' own text and yes or no. No word of a host's prompts goes into a record.
"""
