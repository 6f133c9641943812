"""Proof by experiment: write small programs, run them, and require leaklint to agree.

    program = write_program(random.Random(seed))   # programs.py, from steps.py and boundaries.py
    reaction = judge(program.script)               # judge.py, which sees the text alone
    disagreement(program)                          # agreement.py, which asks leaklint

`python -m tests.generated 5000` tries that many programs.
"""
