"""What the tilemark program has Python run.

Usage: tilemark_launcher.py LIBRARY PROGRAM ARGUMENT...    run a command inside Python
       tilemark_launcher.py --list PLUGIN SECONDS FD       describe a plug-in's variants
"""

import os
import sys


def main() -> int:
    # This copy of the package matches the program, which one from pip may not. Its folder is not ours to write in.
    sys.path.insert(0, os.path.dirname(__file__))
    setting, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    from tilemark import _bridge, _listing

    sys.dont_write_bytecode = setting
    if sys.argv[1] == "--list":
        _listing.write_listing(sys.argv[2], float(sys.argv[3]), int(sys.argv[4]))
    return _bridge.run_program(sys.argv[1], sys.argv[2:])


if __name__ == "__main__":
    sys.exit(main())
