import sys

from onehot_suite.cli import main

sys.exit(main())
