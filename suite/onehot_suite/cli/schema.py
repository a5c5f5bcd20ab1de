"""`onehot-suite schema`."""

import json
from argparse import Namespace

from onehot_suite.errors import Status
from onehot_suite.spec.document import json_schema


def main(arguments: Namespace) -> Status:
    print(json.dumps(json_schema(), indent=1))
    return Status.OK
