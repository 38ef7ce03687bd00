"""Runs an evaluator under the harness: `start.py once|serve SCRIPT [ARGUMENT...]`."""

import sys

from caselens_harness import script

if __name__ == "__main__":
    mode = sys.argv[1]
    del sys.argv[:2]
    # The script's folder takes this place once the harness has imported what it needs.
    del sys.path[0]
    if mode == "serve":
        from caselens_harness import server

        server.serve()
    else:
        script.run_once()
