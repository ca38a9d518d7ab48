import sys

from miner.cli.app import main

sys.exit(main())
