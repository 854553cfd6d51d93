"""``python -m survroc``."""

from survroc.cli.main import main

main()
