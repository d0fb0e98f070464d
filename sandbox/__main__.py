import sys

from sandbox.cli.app import main

sys.exit(main())
