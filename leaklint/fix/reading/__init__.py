"""What the text of a program proves about its variables.

The trace says what may happen to the data, and forgives what it cannot follow. A repair needs the
opposite: every read of a variable, in code that ran or not, and a refusal where there is doubt.
"""
