"""A driver that is too old is an error, and no driver is a reason to use the host. It needs a build with CUDA."""

import os
import unittest
from pathlib import Path

from support import ProgramTest

MOCK_FOLDER = Path(os.environ["TILEMARK_MOCK_DRIVER"]).resolve().parent
RUN = "run -f gemm --size 2 --variant naive --timing none".split()
BOTH_VERSIONS = r"driver supports CUDA 11\.4, and this build uses CUDA 1[2-9]\.\d"


def driver(version):
    search_path = os.pathsep.join(filter(None, [str(MOCK_FOLDER), os.environ.get("LD_LIBRARY_PATH")]))
    return {"env": {**os.environ, "LD_LIBRARY_PATH": search_path, "MOCK_DRIVER_VERSION": str(version)}}


class Driver(ProgramTest):
    def test_an_old_driver_fails_with_both_versions(self):
        for command in (RUN, [*RUN, "--device", "cuda"], ["selftest"]):
            self.assertRegex(self.tilemark(*command, exits=4, **driver(11040)).stderr, BOTH_VERSIONS)
        self.assertEqual(self.files(), [])
        self.assertRegex(self.tilemark("list", **driver(11040)).stdout, BOTH_VERSIONS)

    def test_an_old_driver_does_not_stop_a_run_on_the_host(self):
        self.tilemark(*RUN, "--device", "host", says="PASSED", **driver(11040))

    def test_no_driver_falls_back_to_the_host(self):
        self.tilemark(*RUN, says=["no GPU is available", "PASSED"], **driver(0))
        self.tilemark(*RUN, "--device", "cuda", exits=4, says="no NVIDIA driver", **driver(0))


if __name__ == "__main__":
    unittest.main()
