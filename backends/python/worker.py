"""Makes the interpreter that runs this file into an opconform worker.

It keeps to syntax that every Python reads, so that one too old can be told so.
"""

import os
import sys
import sysconfig

ADVICE = "name another with python=PATH"

if sys.hexversion < 0x03090000:
    sys.exit(sys.executable + " is older than Python 3.9; " + ADVICE)
if sysconfig.get_config_var("Py_GIL_DISABLED"):
    sys.exit(sys.executable + " is free-threaded, so it lacks the stable ABI; " + ADVICE)

sys.path.insert(0, os.path.dirname(os.path.abspath(__file__)))

if __name__ == "__main__":
    from opconform._worker import serve

    serve()
