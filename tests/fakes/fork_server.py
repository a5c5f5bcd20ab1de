"""The real fork server, but each worker starts in the folder that the running test is in."""

import os
import sys

from onehot_targets.worker import forking

TESTS_FOLDER = f"/proc/{os.getppid()}/cwd"
serve = forking.serve


def serve_in_the_tests_folder(channel):
    os.chdir(TESTS_FOLDER)
    serve(channel)


forking.serve = serve_in_the_tests_folder
forking.serve_forks(int(sys.argv[1]), sys.argv[2])
