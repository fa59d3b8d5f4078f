"""`python -m xllexeme` runs the command."""

from xllexeme.cli.main import main

raise SystemExit(main())
