"""Statistical quality control: control limits, the stability of a process, and acceptance plans."""
