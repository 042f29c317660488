import sys

from gotlm_core.cli import main

sys.exit(main())
