"""What runs in a child process: the native libraries, which can abort, panic or hold on for minutes.

A reader yields its messages to `importing.child_process`. Nothing here imports the core, so the child starts quickly.
"""
