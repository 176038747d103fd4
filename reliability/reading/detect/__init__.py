"""From a table to its plan. Each layout lists the readings that it allows; one is proved, or asked for.

Hints only order the readings. Agreement may make the reader ask, and never chooses.
"""
