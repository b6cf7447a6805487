"""Checks what a user brings: IR, tests with RUN lines, cases, logs and pasted fragments.

`tasks` turns paths into tasks, `pool` shares them among processes, `run_task` carries one out,
and `results` adds up what came of them.
"""
