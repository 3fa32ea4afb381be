"""`python -m vottool` is the `vottool` command."""

from vottool.cli import main

if __name__ == "__main__":
    main(prog_name="vottool")
