"""Checks what a user brings: IR, tests with RUN lines, cases, logs and pasted fragments.

`planning` turns paths into tasks, `pool` shares them among processes, `running` carries one out,
and `results` adds up what came of them.
"""
